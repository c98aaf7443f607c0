/*
 * Runs the SQL under sql/, for code that works inside the store. That SQL may call:
 *
 *   exact_sum(x)     a sum that is NULL if any x is
 *   present_sum(x)   a sum of those that are not; NULL if all are
 *   giga_sum(g, x)   the present_sum of g * 10^9 + x
 *   rank_union(x)    the union of lists of ranks, such as "0-3,8"
 *   host_list(x)     the names of hosts as one list, such as "n[1-3]"
 *
 * Unlike sum(), no sum fails on overflow: past 2^63 it gives its decimal digits as text.
 */
#pragma once

#include <sqlite3.h>

#include "common/embedded.h"
#include "store/store.h"

extern const struct embedded sql_files[];

sqlite3 *store_handle(struct store *store);

/* Values for a statement's parameters. UNKNOWN, NaN and NULL become NULL. */
struct value sql_count(uint64_t count);
struct value sql_integer(int64_t integer);
struct value sql_seconds(uint64_t nanoseconds);
struct value sql_real(double real);
struct value sql_text(const char *text);
/* An array, an object or nothing becomes NULL. */
struct value sql_json(const json_t *json);

struct binding {
    const char *name; /* with its colon */
    struct value value;
};

#define SQL_BIND(...)                                                                              \
    (const struct binding[]){ __VA_ARGS__ },                                                       \
        sizeof((const struct binding[]){ __VA_ARGS__ }) / sizeof(struct binding)

/*
 * Each takes the name of a file with one statement, such as "load/comm.sql", which stays prepared.
 * Pass the values as SQL_BIND({ ":name", sql_text(name) }, { ":bytes", sql_count(bytes) }), or as
 * NULL, 0. A parameter without a value is an error, and so is a value without a parameter.
 */
int sql_run(struct store *store, const char *file, const struct binding *values, size_t count,
            struct error *err);

/* Sets *result to the first column of the first row; to 0 if there is none, or it is NULL. */
int sql_find(struct store *store, const char *file, const struct binding *values, size_t count,
             int64_t *result, struct error *err);

/* Sets *id to the new row's. */
int sql_insert(struct store *store, const char *file, const struct binding *values, size_t count,
               int64_t *id, struct error *err);

int sql_each(struct store *store, const char *file, const struct binding *values, size_t count,
             row_handler *on_row, void *context, struct error *err);

/* Runs every statement of a file that has no parameters. */
int sql_script(struct store *store, const char *file, struct error *err);
