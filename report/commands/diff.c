#include "report/cli/command.h"
#include "report/diff/tables.h"

static int check_sides(struct call *call, const struct side *sides, bool tests)
{
    for (const struct side *side = sides; side < sides + SIDES; side++) {
        if (tests && !side->tests.count)
            return call_fail(call, STATUS_NO_DATA,
                             "%s has no network test; \"mpiacct nettest\" lists those that do",
                             side->overview.label);
        if (!tests && !side_has_mpi(side))
            return call_fail(call, STATUS_NO_DATA, "%s has no MPI data to compare: %s",
                             side->overview.label,
                             side->tests.count ? "it is a network test, and the other is not"
                                               : side->overview.reason);
    }
    return 0;
}

static int print_everything(struct call *call, const struct side *sides, bool tests)
{
    if (!tests)
        diff_print_changes(call, sides);
    int status = diff_print_job(call, sides, tests);
    putchar('\n');
    if (status || tests)
        return status ? status : diff_print_tests(call, sides);
    if (sides[SIDE_A].sites.count && sides[SIDE_B].sites.count) {
        if ((status = diff_print_sites(call, sides, true)))
            return status;
        putchar('\n');
    }
    status = diff_print_traffic(call, sides, true);
    putchar('\n');
    return status ? status : diff_print_traffic(call, sides, false);
}

static int run(struct call *call)
{
    struct side sides[SIDES] = { 0 };
    bool per_comm = call_option_is(call, "by", "comm"), per_op = call_option_is(call, "by", "op");
    int status = 0;

    if (call->operand_count != SIDES)
        return call_fail(call, STATUS_USAGE,
                         "diff takes two jobs, as in \"mpiacct diff 4711 last\"");
    for (int side = SIDE_A; side < SIDES && !status; side++)
        status = side_load(call, call->operands[side], &sides[side]);
    bool tests = call_option_is(call, "by", "test") ||
                 (sides[SIDE_A].tests.count && sides[SIDE_B].tests.count && !per_comm && !per_op);
    if (status || (status = check_sides(call, sides, tests)))
        return status;

    if (!call_option(call, "by") && table_is_default(call))
        return print_everything(call, sides, tests);
    if (call_option_is(call, "by", "site"))
        return diff_print_sites(call, sides, false);
    if (call_option_is(call, "by", "job"))
        return diff_print_job(call, sides, tests);
    return tests ? diff_print_tests(call, sides) : diff_print_traffic(call, sides, per_comm);
}

const struct command command_diff = {
    .name = "diff",
    .summary = "two runs side by side",
    .question = ASKS_COMPARISON,
    .operands = "A B",
    .description = "Shows what changed from job or step A to B: first in transport, binding, "
                   "library, settings and efficiency; then in nodes and totals, "
                   "in time for the call sites that changed most, and "
                   "then in time and bytes for each communicator and operation, the largest "
                   "change of time first. Communicators are matched by name. Of two network "
                   "tests, compares the results.\n"
                   "With an option for tables, such as -o or --json, prints one table: that of "
                   "--by, or else the last.",
    .takes = TAKES_SOURCE | TAKES_FORMATS,
    .options =
        (const struct command_option[]){
            { "by", 0, "job|comm|op|site|test", "print only this table" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct diff 4711 last", "What your last job did differently." },
            { "mpiacct diff 4711.0 4711.1 --by=comm --csv", "Two steps, for a spreadsheet." },
            { 0 },
        },
    .views = (const struct view *const[]){ &diff_traffic_view, &diff_job_view, &diff_test_view,
                                           &diff_sites_view, NULL },
    .run = run,
};
