/*
 * Turns a query's rows into its answer. Whatever passes one page goes to a temporary file, and is
 * sent from there. So an answer costs no memory, and a slow client keeps no query open.
 */
#pragma once

#include <stdio.h>

#include "server/request.h"
#include "store/remote/result.h"

struct answer_writer {
    struct request *request;
    bool in_pages; /* a client of the first release takes its answer only in one piece */
    struct result_writer rows;
    FILE *file;
    size_t pages;
    enum reply_status status;
    struct error fault;
};

struct answer_writer answer_begin(struct request *request, bool in_pages);

/* A row_handler whose context is an answer_writer. */
int answer_add_row(void *writer, const struct row *row);

/* Says that the rows from here on are those of another query. */
void answer_next_query(struct answer_writer *writer, const char *name);

/* Makes the rows the request's answer, or else says there why they cannot be. */
void answer_finish(struct answer_writer *writer);

/* In place of answer_finish. Leaves the request's answer empty. */
void answer_discard(struct answer_writer *writer);
