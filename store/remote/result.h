/*
 * A query's rows on the wire: a series of zstd frames, each of which unpacks to the number of
 * columns, their names, and whole rows. A value is its enum value_type as one byte, then nothing,
 * eight little-endian bytes, or text that ends in a NUL. The number and the names are values too.
 */
#pragma once

#include <event2/buffer.h>

#include "common/bundle/bundle.h"
#include "store/row.h"

struct result_writer {
    struct evbuffer *output; /* the caller's */
    struct evbuffer *frame;
    const char *fault;
};

/* A row_handler whose context is a result_writer with only its output set. */
int result_add_row(void *writer, const struct row *row);

/* Must come between rows whose columns differ. */
void result_end_frame(struct result_writer *writer);

/* Must follow the last row. Fails if any could not be added. */
int result_finish(struct result_writer *writer, struct error *err);

/* Validates all that it reads. */
int result_read(struct bytes result, row_handler *on_row, void *context, struct error *err);
