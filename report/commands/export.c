#include "report/prof/export.h"
#include "report/cli/command.h"
#include "report/postgres/postgres.h"
#include "report/selection/filters.h"

static int run_export(struct call *call)
{
    const char *connection = call_option(call, "postgres"), *prefix = call_option(call, "output");

    if (!connection == !call_option(call, "prof"))
        return call_fail(call, STATUS_USAGE, "export needs either --prof or --postgres=CONNINFO");
    if (!connection)
        return export_prof(call, prefix);
    if (filters_given(call) || prefix || call_option(call, "world"))
        return call_fail(call, STATUS_USAGE,
                         "--postgres copies every job that you may see, so it takes no filter, "
                         "--output or --world");
    return export_postgres(call, connection);
}

const struct command command_export = {
    .name = "export",
    .summary = "write a job as Open MPI's .prof files, or jobs to PostgreSQL",
    .question = ASKS_IN_AND_OUT,
    .description =
        "--prof writes one job in the format of Open MPI's monitoring, whichever MPI it used: all "
        "ranks on standard output, or a file for each.\n"
        "--postgres copies the summary of every job and step that you may see, and on later calls "
        "whatever has changed.",
    .takes = TAKES_SOURCE | TAKES_FILTERS,
    .options =
        (const struct command_option[]){
            { "prof", 0, NULL, "write the format of Open MPI's monitoring" },
            { "output", 0, "PREFIX", "with --prof, write the files PREFIX.RANK.prof" },
            { "world", 0, "N", "with --prof, the Nth of the job's MPI runs" },
            { "postgres", 0, "CONNINFO", "copy to the database of this libpq string or URI" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct export --prof -j 4711.0 >all.prof", "every rank in one file" },
            { "mpiacct export --prof -j 4711.0 --output run", "run.0.prof, run.1.prof and so on" },
            { "mpiacct export --postgres=dbname=hpc", "bring PostgreSQL up to date" },
            { 0 },
        },
    .run = run_export,
};
