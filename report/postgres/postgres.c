#include "report/postgres/postgres.h"

#include <inttypes.h>

#include "report/postgres/libpq.h"
#include "store/statement.h"

enum { FORMAT_VERSION = 1, JOBS_PER_BATCH = 2000 };

struct export
{
    struct call *call;
    PGconn *server;
    PGresult *result;     /* of the last statement */
    const char *names[2]; /* of the source and its reader */
    int64_t jobs, steps;
};

static int fail_postgres(struct export *export)
{
    const char *message = libpq.errorMessage(export->server);

    return fail(&export->call->err, "PostgreSQL: %.*s", (int)strcspn(message, "\n"), message);
}

static int expect(struct export *export, PGresult *result)
{
    ExecStatusType status = libpq.resultStatus(result);

    libpq.clear(export->result);
    export->result = result;
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_IN)
        return 0;
    return fail_postgres(export);
}

static int run_file(struct export *export, const char *file)
{
    return expect(export, libpq.exec(export->server, embedded_text(sql_files, file)));
}

static int64_t result_number(const struct export *export, int column)
{
    const char *text =
        libpq.ntuples(export->result) ? libpq.getvalue(export->result, 0, column) : "0";

    return strtoll(text, NULL, 10);
}

static int begin_batch(struct export *export)
{
    const char *position = embedded_text(sql_files, "postgres/position.sql");

    if (run_file(export, "postgres/begin.sql") != 0 ||
        (!result_number(export, 0) && run_file(export, "postgres/schema.sql") != 0) ||
        expect(export, libpq.execParams(export->server, position, LENGTH(export->names), NULL,
                                        export->names, NULL, NULL, 0)) != 0)
        return -1;
    if (result_number(export, 0) != FORMAT_VERSION)
        return fail(&export->call->err,
                    "PostgreSQL's schema mpiacct has format %" PRId64
                    ", and this mpiacct writes %d; upgrade mpiacct",
                    result_number(export, 0), FORMAT_VERSION);
    json_object_set_new(export->call->parameters, "after", json_integer(result_number(export, 1)));
    return 0;
}

/* In the text format of COPY. */
static void print_value(FILE *out, const struct value *value)
{
    if (value->type == VALUE_NULL)
        fputs("\\N", out);
    else if (value->type == VALUE_INTEGER)
        fprintf(out, "%" PRId64, value->integer);
    else if (value->type == VALUE_REAL)
        fprintf(out, "%.17g", value->real);
    else
        for (const char *letter = value->text; *letter; letter++)
            if (strchr("\\\t\n\r", *letter))
                fprintf(out, "\\%03o", (unsigned)*letter);
            else
                putc_unlocked(*letter, out);
}

static int print_row(void *out, const struct row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        print_value(out, &row->values[i]);
        fputc(i + 1 < row->count ? '\t' : '\n', out);
    }
    return ferror(out);
}

static ssize_t send_rows(void *server, const char *data, size_t size)
{
    return libpq.putCopyData(server, data, (int)size) == 1 ? (ssize_t)size : 0;
}

static int copy_changes(struct export *export)
{
    if (run_file(export, "postgres/incoming.sql") != 0)
        return -1;
    FILE *out = fopencookie(export->server, "w", (cookie_io_functions_t){ .write = send_rows });
    if (!out)
        return fail(&export->call->err, "out of memory");
    int status = call_query(export->call, "changes", print_row, out);
    bool sent = !ferror(out);
    sent &= fclose(out) == 0;
    if (status)
        return status;
    if (!sent || libpq.putCopyEnd(export->server, NULL) != 1)
        return fail_postgres(export);
    return expect(export, libpq.getResult(export->server));
}

/* Each batch is one transaction, which also stores the position from which to resume. */
static int copy_batches(struct export *export)
{
    json_object_set_new(export->call->parameters, "limit", json_integer(JOBS_PER_BATCH));
    for (int64_t changes = JOBS_PER_BATCH; changes == JOBS_PER_BATCH;) {
        int status = begin_batch(export);
        if (status || (status = copy_changes(export)) ||
            (status = run_file(export, "postgres/merge.sql")))
            return status;
        changes = result_number(export, 0);
        export->jobs += result_number(export, 1);
        export->steps += result_number(export, 2);
        if (expect(export, libpq.exec(export->server, "COMMIT")) != 0)
            return -1;
    }
    return 0;
}

int export_postgres(struct call *call, const char *connection)
{
    /*
     * libpq takes the later of two values for a key. So the user's string may set the name, but not
     * the encoding.
     */
    const char *const keys[] = { "fallback_application_name", "dbname", "client_encoding", NULL };
    const char *const values[] = { "mpiacct", connection, "UTF8", NULL };
    struct rows source = { 0 };
    int status = call_fetch(call, "source", &source);

    if (status)
        return status;
    if (source.count != 1)
        return fail(&call->err, "the database has lost its identity; run \"mpiacct admin check\"");
    if (libpq_load(&call->err) != 0)
        return -1;
    struct export export = {
        .call = call,
        .server = libpq.connectdbParams(keys, values, true),
        .names = { row_text(source.items, "identity"), row_text(source.items, "reader") },
    };
    status = libpq.status(export.server) == CONNECTION_OK ? copy_batches(&export)
                                                          : fail_postgres(&export);
    libpq.clear(export.result);
    libpq.finish(export.server);
    if (status == 0)
        notice("copied %" PRId64 " job(s) and %" PRId64 " step(s) to PostgreSQL", export.jobs,
               export.steps);
    return status;
}
