#include "report/call/source.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "report/call/call.h"
#include "store/remote/protocol.h"
#include "store/rights.h"

enum { BUSY_MS = 30000 };

/* NULL for a user without a home. */
static const char *own_database(struct arena *arena)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");

    if (data && *data == '/')
        return arena_printf(arena, "%s/mpiacct/mpiacct.db", data);
    if (!home || !*home) {
        const struct passwd *user = getpwuid(geteuid());
        home = user ? user->pw_dir : NULL;
    }
    return home ? arena_printf(arena, "%s/.local/share/mpiacct/mpiacct.db", home) : NULL;
}

static int use_own_database(struct call *call)
{
    source_close(&call->source);
    call->source.is_site = false;
    call->source.path = own_database(&call->arena);
    if (!call->source.path)
        return fail(&call->err, "you have no home for a database; set XDG_DATA_HOME or give --db");
    return 0;
}

int source_locate(struct call *call)
{
    struct source *source = &call->source;
    const char *file = call_option(call, "db");

    if (source->config)
        return 0;
    if (file && call_option(call, "local"))
        return call_fail(call, STATUS_USAGE, "choose one of --db and --local");
    if (file && !*file)
        return call_fail(call, STATUS_USAGE, "--db needs the name of a file");
    struct config *config = arena_alloc(&call->arena, 1, sizeof *config);
    if (config_load(config, call_option(call, "conf"), &call->err) != 0)
        return STATUS_FAILED;
    if (*config->warning.text)
        notice("warning: %s", config->warning.text);
    source->config = config;
    source->path = file;
    if (file)
        return 0;
    if (call_option(call, "local") || !config->found || !(*config->server || *config->database))
        return use_own_database(call);
    source->is_site = true;
    source->path = *config->server ? NULL : config->database;
    source->server = client_server(config, QUERY_PATIENCE_MS);
    return 0;
}

/*
 * Checks the file and its directory, where SQLite puts the -wal file. If they do not exist, checks
 * the nearest parent that does.
 */
static bool may_write(struct arena *arena, const char *path)
{
    char *place = arena_printf(arena, "%s", path);

    if (eaccess(place, W_OK) != 0 && errno != ENOENT)
        return false;
    while (eaccess(place = dirname(place), W_OK) != 0)
        if (errno != ENOENT || strcmp(place, ".") == 0)
            return false;
    return true;
}

int source_open_for_writing(struct call *call)
{
    struct source *source = &call->source;
    int status = source_locate(call);

    if (status)
        return status;
    if (source->is_site && !(source->path && may_write(&call->arena, source->path))) {
        const char *cause = source->path
                                ? "you may not write the site's database"
                                : "Server is set, and only mpiacctd writes the site's database";
        if (use_own_database(call) != 0)
            return STATUS_FAILED;
        notice("%s, so this goes into your own, %s; --local selects it, and --db writes to another",
               cause, source->path);
    }
    source_close(source);
    source->store = store_open(source->path, STORE_WRITE, BUSY_MS, &call->err);
    return source->store ? 0 : STATUS_FAILED;
}

int source_query(struct call *call, const struct query *query)
{
    struct source *source = &call->source;
    int status = source->store ? 0 : source_locate(call);

    if (status)
        return status;
    if (!source->store && !source->path)
        return ahead_answer(&source->ahead, query)
                   ? 0
                   : client_query(&source->server, query, &call->err);
    if (!source->store && call_option(call, "db") && access(source->path, F_OK) != 0)
        return fail_errno(&call->err, "cannot open the database %s", source->path);
    if (!source->store)
        source->store = store_open(source->path, STORE_READ, BUSY_MS, &call->err);
    if (!source->store)
        return STATUS_FAILED;
    struct caller caller = source->is_site ? rights_of(source->config, geteuid())
                                           : (struct caller){ geteuid(), .sees_all = true };
    return store_query(source->store, query, &caller, &call->err);
}

void source_expect(struct call *call, const char *const *names)
{
    struct source *source = &call->source;

    if (source->config && !source->store && !source->path)
        ahead_fetch(&source->ahead, &call->arena, &source->server, names, call->parameters);
}

/* When the caller's newest selected job was recorded; minus infinity if there is none. */
static int find_newest(struct call *call, double *recorded)
{
    struct rows rows = { 0 };
    int status = call_fetch(call, "newest", &rows);

    *recorded = rows.count ? row_number(rows.items, "recorded") : -INFINITY;
    return status;
}

static bool may_mean_own_job(const json_t *select)
{
    const json_t *jobs = json_object_get(select, "jobs"), *job;
    size_t index;

    json_array_foreach (jobs, index, job)
        if (!json_object_get(job, "local"))
            return false;
    return jobs || json_object_get(select, "last");
}

int source_follow_selection(struct call *call)
{
    double at_site, at_home;

    /* Locate the source again: diff's other job may have been in the other database. */
    source_close(&call->source);
    call->source = (struct source){ 0 };
    int status = source_locate(call);
    const char *own = own_database(&call->arena);
    if (status || !call->source.is_site || !own || access(own, R_OK) != 0 ||
        !may_mean_own_job(json_object_get(call->parameters, "select")))
        return status;
    if (find_newest(call, &at_site) != 0)
        return fail(&call->err, "%s; --local looks in your own database alone",
                    arena_printf(&call->arena, "%s", call->err.text));

    struct source site = call->source;
    site.store = NULL;
    if (use_own_database(call) != 0 || find_newest(call, &at_home) != 0)
        return STATUS_FAILED;
    if (at_home <= at_site) {
        source_close(&call->source);
        call->source = site;
    }
    return 0;
}

void source_close(struct source *source)
{
    if (source->store)
        store_close(source->store);
    source->store = NULL;
}
