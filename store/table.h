/*
 * A table-valued function over stored bundles: tables/NAME.c defines bundle_table_NAME, is found
 * by its file name, and is called in SQL as bundle_NAME(bundle.id). A bundle whose detail was
 * dropped has no rows.
 */
#pragma once

#include "store/store.h"

struct table_rows {
    struct store *store;
    int64_t bundle_id;
    struct bundle bundle; /* its arena may hold the rows' text */
    LIST(struct value) cells;
    /* These two last from one bundle to the next, until the query ends. */
    struct arena cache_arena;
    void *cache;
    /* The last answer of table_world_id. */
    uint64_t world_key;
    int64_t world_id;
};

struct bundle_table {
    const char *columns; /* "rank, state, time" */
    unsigned sections;   /* enum bundle_section */
    int (*fill)(struct table_rows *rows, struct error *err);
};

/* Each appends the next cell; a row is one call per column. UNKNOWN, NaN and NULL become NULL. */
void cell_count(struct table_rows *rows, uint64_t count);
void cell_key(struct table_rows *rows, uint64_t key);
void cell_seconds(struct table_rows *rows, uint64_t nanoseconds);
void cell_text(struct table_rows *rows, const char *text);

/* The id in table "world" of one of the bundle's ranks, or UNKNOWN. */
uint64_t table_world_id(struct table_rows *rows, const struct rank_record *rank);
