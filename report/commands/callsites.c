#include <string.h>
#include <unistd.h>

#include "report/cli/command.h"
#include "report/selection/jobs.h"
#include "report/sites/sites.h"

enum { NAME = COLUMN_DEFAULT | COLUMN_SHRINKS, MOST_NOTICES = 3 };

static const struct column columns[] = {
    { "Op", COLUMN_TEXT, NAME | COLUMN_BRIEF, "the MPI function" },
    { "Function", COLUMN_TEXT, NAME | COLUMN_KEEPS_END,
      "the function that called it; object+offset where that has no name" },
    { "File", COLUMN_TEXT, NAME, "its source file, without the directory" },
    { "Line", COLUMN_INTEGER, COLUMN_DEFAULT, "the line of the call" },
    { "Object", COLUMN_TEXT, NAME | COLUMN_SPARE, "the program or shared library" },
    { "Site", COLUMN_TEXT, COLUMN_BRIEF | COLUMN_SHRINKS | COLUMN_KEEPS_END,
      "File:Line, or else Function" },
    { "Time", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SUMS,
      "time in the calls, summed over ranks", "estimated" },
    { "TimePct", COLUMN_PERCENT, COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SUMS,
      "the same as a percentage of all time in MPI", "estimated" },
    { "Ranks", COLUMN_INTEGER, COLUMN_DEFAULT, "how many world ranks spent time there" },
    { "Callers", COLUMN_TEXT, 0, "with --depth, the callers of Function, nearest first" },
    { "RankList", COLUMN_TEXT, COLUMN_SHRINKS, "those ranks" },
    { "Path", COLUMN_TEXT, 0, "the source file, as the compiler saw it" },
    { "ObjectPath", COLUMN_TEXT, 0, "the object's file, as the ranks saw it" },
    { "Offset", COLUMN_TEXT, 0, "the call's address for addr2line, if there is only one" },
    { "BuildID", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SPARE, "the object's build id" },
    { 0 },
};

/* The query gives only the raw stacks: report/sites/ makes the rows. */
static const struct view view = { "callsites", "sites/stacks", columns, "-Time" };

/* Callers are too long for any screen, and cutting the other names would not change that. */
static const struct view *view_with_callers(struct call *call)
{
    struct view *wide = arena_alloc(&call->arena, 1, sizeof *wide);
    struct column *uncut = arena_alloc(&call->arena, LENGTH(columns), sizeof *uncut);

    for (size_t i = 0; i < LENGTH(columns); i++) {
        uncut[i] = columns[i];
        uncut[i].flags &= ~COLUMN_SHRINKS;
    }
    *wide = view;
    wide->columns = uncut;
    return view_with_defaults(call, wide, "Callers", "");
}

/* So that functions' names have room, people are spared the fields that tell them nothing. */
static const struct view *view_for_people(struct call *call, const struct view *base,
                                          const struct rows *sites)
{
    const char *first_object = row_text(sites->items, "Object");
    const bool has_lines = sites_have_lines(sites);
    bool has_several_objects = false;

    EACH (site, *sites) {
        const char *object = row_text(site, "Object");
        has_several_objects |= object && first_object && strcmp(object, first_object) != 0;
    }
    return view_with_defaults(call, base, "",
                              arena_printf(&call->arena, "BuildID%s%s",
                                           has_lines ? "" : ",File,Line",
                                           has_several_objects && !has_lines ? "" : ",Object"));
}

static void notice_unnamed(const struct rows *sites)
{
    const char *told[MOST_NOTICES];
    size_t count = 0;

    EACH (site, *sites) {
        const char *build = row_text(site, "BuildID");
        if (!build || row_number(site, "is_named") > 0 || row_number(site, "TimePct") < 1)
            continue;
        for (size_t i = 0; build && i < count; i++)
            build = strcmp(told[i], build) == 0 ? NULL : build;
        if (!build || count == MOST_NOTICES)
            continue;
        told[count++] = build;
        notice("%s, of build id %s, lacks names; --object takes a copy that has them",
               row_text(site, "Object"), build);
    }
}

static int run(struct call *call)
{
    const char *object = call_option(call, "object");
    struct rows sites = { 0 };
    struct table *table;
    int64_t depth = 1;
    int status = call_option_number(call, "depth", 1, SITES_DEEPEST, &depth);

    if (!status && object && access(object, R_OK) != 0)
        return fail_errno(&call->err, "cannot read %s", object);
    if (status || (status = call_need_detail(call)) ||
        (status = sites_load(call, (size_t)depth, true, &sites)))
        return status;
    if (!sites.count && call->overview.detail_dropped)
        return call_fail(call, STATUS_NO_DATA, "%s has no call sites left", call->overview.label);
    if (!sites.count)
        return call_fail(call, STATUS_NO_DATA,
                         "%s has no call sites: no call was timed, or an older release or another "
                         "tool recorded it",
                         call->overview.label);

    const struct view *chosen = depth > 1 ? view_with_callers(call) : &view;
    if (table_is_for_people(call))
        chosen = view_for_people(call, chosen, &sites);
    if ((status = table_open(call, chosen, &table)))
        return status;
    EACH (site, sites)
        table_add(table, site);
    status = table_close(table);
    if (!status && table_is_for_people(call))
        notice_unnamed(&sites);
    return status;
}

const struct command command_callsites = {
    .name = "callsites",
    .summary = "the lines of the program at which time in MPI went",
    .description = "Shows each place that called MPI, the costliest first. The times add up to "
                   "MPITime, with one row for what has no site. Lines need a program built with "
                   "-g; otherwise the function is shown. A tail call shows at its caller. Without "
                   "-j or another filter, shows your last job.",
    .takes = TAKES_REPORT | TAKES_LIVE,
    .options =
        (const struct command_option[]){
            { "depth", 0, "N", "tell sites apart by N frames, from 1 to 8, and show the callers" },
            { "object", 0, "FILE", "take missing names from this copy of the same build" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct callsites -j 4711 --top=5", "The five lines that took longest." },
            { "mpiacct callsites --depth=3", "Who called your own wrappers around MPI." },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};
