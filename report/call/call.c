#include "report/call/call.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "report/call/progress.h"
#include "report/text/text.h"

const char *call_option(const struct call *call, const char *name)
{
    return json_string_value(json_object_get(call->options, name));
}

bool call_option_is(const struct call *call, const char *name, const char *choice)
{
    const char *value = call_option(call, name);

    return value && strcmp(value, choice) == 0;
}

void call_set_flag(struct call *call, const char *parameter, bool on)
{
    if (on)
        json_object_set_new(call->parameters, parameter, json_true());
    else
        json_object_del(call->parameters, parameter);
}

int call_option_number(struct call *call, const char *name, int64_t least, int64_t most,
                       int64_t *value)
{
    const char *text = call_option(call, name);
    char *end;

    if (!text)
        return 0;
    errno = 0;
    int64_t number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most)
        return call_fail(call, STATUS_USAGE,
                         "--%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                         name, least, most, text);
    *value = number;
    return 0;
}

int call_fail(struct call *call, enum status status, const char *format, ...)
{
    struct error err; /* an argument may be call->err.text */
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(err.text, sizeof err.text, format, arguments);
    va_end(arguments);
    call->err = err;
    return (int)status;
}

void notice(const char *format, ...)
{
    struct arena arena = { 0 };
    char text[2 * sizeof(struct error)];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    progress_end();
    fflush(stdout);
    fprintf(stderr, "mpiacct: %s\n", text_inert(&arena, text));
    arena_free(&arena);
}

struct receiver {
    struct call *call;
    const struct query *query;
};

static int receive_row(void *context, const struct row *row)
{
    const struct receiver *receiver = context;
    const struct query *query = receiver->query;
    const char *stamp = row_stamp(row);

    if (stamp) {
        overview_compare_stamp(receiver->call, stamp);
        return 0;
    }
    progress_add_row();
    return query->on_row ? query->on_row(query->context, row) : 0;
}

static int run_query(struct call *call, struct query query)
{
    struct receiver receiver = { call, &query };

    progress_begin("reading the data");
    int status =
        source_query(call, &(struct query){ query.name, query.parameters, receive_row, &receiver });
    progress_end();
    /* Spares the rest of a reading that will be thrown away. */
    return call->overview.has_changed && call->overview.will_read_again ? STATUS_FAILED : status;
}

int call_query(struct call *call, const char *name, row_handler *on_row, void *context)
{
    return run_query(call, (struct query){ name, call->parameters, on_row, context });
}

int call_query_cut(struct call *call, const char *name, struct cut_plan plan, row_handler *on_row,
                   void *context)
{
    json_t *parameters = json_pack("{sI ss* ss* ss*}", "cut_rows", (json_int_t)plan.rows, "cut_by",
                                   plan.by, "cut_sums", plan.sums, "cut_marks", plan.marks);

    json_object_update_missing(parameters, call->parameters);
    int status = run_query(call, (struct query){ name, parameters, on_row, context });
    json_decref(parameters);
    return status;
}

struct fetch {
    struct arena *arena;
    struct rows *rows;
};

static int keep_row(void *context, const struct row *row)
{
    struct fetch *fetch = context;

    rows_add(fetch->arena, fetch->rows, row);
    return 0;
}

int call_fetch(struct call *call, const char *name, struct rows *rows)
{
    return call_query(call, name, keep_row, &(struct fetch){ &call->arena, rows });
}

int call_fetch_cut(struct call *call, const char *name, struct cut_plan plan, struct rows *rows)
{
    return call_query_cut(call, name, plan, keep_row, &(struct fetch){ &call->arena, rows });
}

int call_fetch_top(struct call *call, const char *name, const char *by, size_t count,
                   struct rows *rows)
{
    const struct cut_plan plan = { (int64_t)count, by };
    struct cut cut = { plan, &call->arena };
    const int status = call_query_cut(call, name, plan, cut_hold, &cut);

    top_sort(&cut.top, count);
    EACH (row, cut.top.rows)
        rows_add(&call->arena, rows, &(struct row){ cut.top.columns, cut.names, row->values });
    cut_discard(&cut);
    return status;
}
