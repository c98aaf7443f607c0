/*
 * Cuts a query's rows to the top ones at the source, so that the others never travel.
 *
 * The rows that stay keep their order, and are followed by one that stands for the rest. A cut may
 * let more rows through, with several rests, and an older server ignores it. So whoever asks for
 * one must cut what arrives once more.
 */
#pragma once

#include "store/top.h"

/* A column that the rows gain, unless they have it: how many rows this one stands for, or NULL. */
#define CUT_REST "rest_rows"

/* A query's parameters cut_rows, cut_by and so on. The texts list columns, and may be NULL. */
struct cut_plan {
    int64_t rows;      /* to keep; all, unless it is above 0 */
    const char *by;    /* as "-Bytes,Src"; a column that the rows lack is ignored */
    const char *sums;  /* for TOP_SUM */
    const char *marks; /* for TOP_ANY */
};

/* Starts out zeroed but for the first four. */
struct cut {
    struct cut_plan plan;
    struct arena *arena;
    row_handler *on_row;
    void *context;

    struct top top;
    const char **names;   /* of the rows that go on */
    struct value *values; /* likewise */
    size_t rest_column;
};

/* Their context is the cut. All rows have the same columns. */
row_handler cut_hold; /* only adds the row to cut->top */
row_handler cut_add;  /* also flushes, where that keeps the cut's memory within a few MiB */

/* Hands on what the cut holds, and starts afresh. Returns non-zero if on_row has had enough. */
int cut_flush(struct cut *cut);

/* After a failure, instead. */
void cut_discard(struct cut *cut);
