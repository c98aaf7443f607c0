/*
 * A row is a communicator's record in the dump, which outlives the communicator. Its members agree
 * on its id without a message. All of these but rows_open need the store's lock.
 */
#pragma once

#include <stdbool.h>

#include "common/dump/mpi.h"

struct row {
    struct dump_comm *record;
    uint32_t offset;
    uint32_t constructors; /* called on it so far */
    bool live;

    /* Rows with the same parent, constructor and members are a family, whose first keeps count. */
    struct row *eldest;
    uint32_t place; /* in the family */
    uint32_t born, lowest_free;
};

struct row_origin {
    struct row *parent; /* NULL if the members do not share one */
    uint32_t op;
    uint32_t ordinal;     /* among the parent's constructors, or 0 to count within the family */
    uint64_t fingerprint; /* of the members */
    uint32_t size;
    enum dump_comm_kind kind;
};

/* For what no longer fits under the cap, and for calls on no communicator. */
extern struct row overflow_row, no_comm_row;

bool rows_open(void);

/* The row for a new communicator: a fresh one, one that a loop has used before, or overflow_row. */
struct row *row_take(const struct row_origin *origin);
void row_release(struct row *row);

/* The world ranks are in rising order. */
void row_set_members(struct row *row, const uint32_t *ranks, uint32_t count);

void row_set_name(struct row *row, const char *name, bool by_program);
