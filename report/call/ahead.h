/*
 * Each request to mpiacctd costs four calls to MUNGE, which is more than a small query does. So a
 * report that knows what it will ask can have several answers sent at once.
 */
#pragma once

#include "report/call/rows.h"
#include "store/remote/client.h"

struct early_answer {
    const char *query; /* NULL once it has been used */
    struct rows stamp, rows;
};

/* Starts out zeroed. */
struct ahead {
    const char *parameters; /* of all the answers, as JSON */
    LIST(struct early_answer) answers;
};

/* The names end with NULL. If this fails, or the server is too old, each is later asked alone. */
void ahead_fetch(struct ahead *ahead, struct arena *arena, const struct server *server,
                 const char *const *names, const json_t *parameters);

/* Delivers the rows and returns true, if just that query has been fetched and not yet used. */
bool ahead_answer(struct ahead *ahead, const struct query *query);
