/* Where the data is: a file, or mpiacctd. Functions return a status, as in call.h. */
#pragma once

#include "report/call/ahead.h"

struct call;
struct config;

struct source {
    const struct config *config; /* the site's, or the defaults */
    const char *path;            /* the database, or NULL where there is a server */
    struct server server;
    struct ahead ahead;
    bool is_site; /* by the configuration: not --db, --local or the user's own for want of one */
    struct store *store;
};

/* Sets call->source from --db, --local and the configuration, without opening it. */
int source_locate(struct call *call);

/*
 * Opens call->source.store for writing: --db's file, or the site's, or the user's own, with a
 * notice where that is because the site's is out of reach. Later queries go there too.
 */
int source_open_for_writing(struct call *call);

/*
 * Locates the source afresh. "last" and ids such as L7 can mean a job in the site's database or in
 * the user's own: this takes the one in which the caller's job was recorded later.
 */
int source_follow_selection(struct call *call);

/* Locates and opens the source as needed. */
int source_query(struct call *call, const struct query *query);

/* Says that these queries will follow, with the present parameters. They end with NULL. */
void source_expect(struct call *call, const char *const *names);

void source_close(struct source *source);
