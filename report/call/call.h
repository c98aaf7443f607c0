/*
 * One run of mpiacct: what the user asked for, and the way to the data.
 *
 * An int returned here is a status: 0, or else a value to hand up to main, which prints call->err
 * unless it is empty and exits with the status. The -1 of fail(&call->err, ...) is STATUS_FAILED.
 */
#pragma once

#include "report/call/overview.h"
#include "report/call/rows.h"
#include "report/call/source.h"
#include "store/cut.h"
#include "store/store.h"

enum status {
    STATUS_FAILED = 1,  /* the database, the server, a file */
    STATUS_USAGE = 2,   /* a mistake on the command line */
    STATUS_NO_DATA = 3, /* no such job, or nothing of this kind recorded for it */
};

struct call {
    const struct command *command;
    struct arena arena; /* lasts as long as the call */
    struct error err;
    json_t *options;
    char **operands; /* ends with NULL */
    size_t operand_count;
    /* Given to every query. "select" holds the filters; a command may add members of its own. */
    json_t *parameters;
    struct source source;
    struct overview overview; /* set by call_find_jobs */
};

/* The argument of the option with this long name; "" if it takes none; NULL if not given. */
const char *call_option(const struct call *call, const char *name);

/* Whether an option with choices was given this one. */
bool call_option_is(const struct call *call, const char *name, const char *choice);

/* Sets a parameter of later queries to true, or removes it. */
void call_set_flag(struct call *call, const char *parameter, bool on);

/* Sets *value to the option's whole number, if the option was given. */
int call_option_number(struct call *call, const char *name, int64_t least, int64_t most,
                       int64_t *value);

/* Sets call->err and returns status. */
int call_fail(struct call *call, enum status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Prints "mpiacct: " and a line on stderr, with control characters made harmless. */
void notice(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs sql/queries/NAME.sql with call->parameters, on the file or through the server. */
int call_query(struct call *call, const char *name, row_handler *on_row, void *context);

/* The same, and asks the source for a cut. As store/cut.h says, on_row must cut again. */
int call_query_cut(struct call *call, const char *name, struct cut_plan plan, row_handler *on_row,
                   void *context);

/* As call_query, for a small result, which is appended to rows and lives in the call's arena. */
int call_fetch(struct call *call, const char *name, struct rows *rows);

/* The same, with a cut as in call_query_cut. */
int call_fetch_cut(struct call *call, const char *name, struct cut_plan plan, struct rows *rows);

/* The same for a query's top rows by some columns, such as "-Bytes,Src", and in that order. */
int call_fetch_top(struct call *call, const char *name, const char *by, size_t count,
                   struct rows *rows);
