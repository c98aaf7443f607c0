/*
 * libpq is loaded only for an export. Linked in, it and the twenty libraries that it needs would
 * double the time that every other command takes to start.
 */
#pragma once

#include <libpq-fe.h>

#include "common/error.h"

/* clang-format off */
#define LIBPQ_FUNCTIONS(F) \
    F(clear) F(connectdbParams) F(errorMessage) F(exec) F(execParams) F(finish) F(getResult) \
    F(getvalue) F(ntuples) F(putCopyData) F(putCopyEnd) F(resultStatus) F(status)
/* clang-format on */

#define MEMBER(name) __typeof__(PQ##name) *(name);
extern struct libpq {
    LIBPQ_FUNCTIONS(MEMBER)
} libpq;
#undef MEMBER

int libpq_load(struct error *err);
