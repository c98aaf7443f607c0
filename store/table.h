/*
 * A table-valued function over stored bundles: tables/NAME.c defines bundle_table_NAME, is found
 * by its file name, and is called in SQL as bundle_NAME(bundle.id). A bundle whose detail was
 * dropped has no rows.
 */
#pragma once

#include "store/store.h"

enum { TABLE_MOST_ARGUMENTS = 5 };

/* What a fill returns to be called again, once SQLite has taken the rows that it has made. */
enum { TABLE_MORE = 1 };

struct table_rows {
    struct store *store;
    int64_t bundle_id;
    struct value arguments[TABLE_MOST_ARGUMENTS]; /* those after the bundle's id */
    struct bundle bundle;                         /* its arena may hold the rows' text */
    size_t turn;                                  /* how often fill was called for this bundle */
    struct arena turn_arena;                      /* for text that lasts until the next turn */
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
    unsigned sections;   /* enum bundle_section; 0 if the id is NULL, and fill opens bundles */
    int (*fill)(struct table_rows *rows, struct error *err);
    int arguments; /* how many follow the bundle's id */
    void (*release)(
        struct table_rows *rows); /* optional: frees what the cache has outside arenas */
};

/* A fill for tables that are far larger than a bundle's ranks: each turn is one rank. */
int table_fill_by_rank(struct table_rows *rows,
                       void (*fill_rank)(struct table_rows *, const struct rank_record *));

/* 0 and NULL for an argument of another type. */
int64_t table_integer_argument(const struct table_rows *rows, int place);
const char *table_text_argument(const struct table_rows *rows, int place);

/* Each appends the next cell; a row is one call per column. UNKNOWN, NaN and NULL become NULL. */
void cell_value(struct table_rows *rows, struct value value);
void cell_count(struct table_rows *rows, uint64_t count);
void cell_key(struct table_rows *rows, uint64_t key);
void cell_seconds(struct table_rows *rows, uint64_t nanoseconds);
void cell_text(struct table_rows *rows, const char *text);

/* The id in table "world" of one of the bundle's ranks, or UNKNOWN. */
uint64_t table_world_id(struct table_rows *rows, const struct rank_record *rank);
