#include "report/sacct/derive.h"

#include <grp.h>
#include <math.h>
#include <pwd.h>
#include <string.h>
#include <time.h>

#include "common/bundle/slurm_details.h"
#include "report/sacct/tres.h"

enum { SECONDS_PER_MINUTE = 60 };

struct deriver {
    struct call *call;
    row_handler *on_row;
    void *context;
    double window_start, window_end; /* for --truncate */
    double gid;                      /* the last one that was looked up, and its name */
    const char *group;
    /* The row in the making. Its own columns come first, and so hide the query's of their name. */
    LIST(const char *) names;
    LIST(struct value) values;
    bool has_names;
    struct arena texts;
};

/* A row's times, in seconds. Each may be NaN. */
struct course {
    double start, end, elapsed, suspended;
};

static void add(struct deriver *deriver, const char *name, struct value value)
{
    struct arena *arena = &deriver->call->arena;

    if (!deriver->has_names)
        *LIST_ADD(arena, &deriver->names) = arena_printf(arena, "%s", name);
    *LIST_ADD(arena, &deriver->values) = value;
}

static void add_number(struct deriver *deriver, const char *name, double number)
{
    add(deriver, name, number_value(number));
}

static bool is_step(const struct row *row)
{
    return row_number(row, "is_step") > 0;
}

static void cut_to_window(const struct deriver *deriver, struct course *course)
{
    const double end = course->start + course->elapsed;

    if (isnan(end))
        return;
    const double from = fmax(course->start, deriver->window_start);
    const double to = fmin(end, deriver->window_end);
    /* When it was suspended is not recorded, so how much of that lies within is unknown. */
    if (course->suspended > 0 && (from > course->start || to < end))
        course->suspended = NAN;
    if (from > to)
        *course = (struct course){ NAN, NAN, 0, 0 };
    else
        *course = (struct course){ from, to, to - from, course->suspended };
}

static struct course course_of(const struct deriver *deriver, const struct row *row)
{
    const double of_job = row_number(row, "job_suspended");
    struct course course = { row_number(row, "Start"), row_number(row, "End"),
                             row_number(row, "Elapsed"), of_job > 0 ? of_job : 0 };

    /* Which of a job's steps ran while it was suspended is not recorded. */
    if (of_job > 0 && is_step(row))
        course.suspended = NAN;
    if (call_option(deriver->call, "truncate"))
        cut_to_window(deriver, &course);
    return course;
}

static void add_times(struct deriver *deriver, const struct row *row, double cpus)
{
    const struct course course = course_of(deriver, row);
    /* Slurm keeps each moment in whole seconds. */
    const double end = isnan(course.end) ? course.start + course.elapsed : course.end;
    const double ran = floor(end) - floor(course.start) - course.suspended;
    const double seconds = course.elapsed == 0 ? 0 : ran;
    const double waited = is_step(row) ? NAN : course.start - row_number(row, "Eligible");
    const double cpus_waited =
        waited * tres_amount(&deriver->texts, row_text(row, "ReqTRES"), "cpu");

    add_number(deriver, "Start", course.start);
    add_number(deriver, "End", course.end);
    add_number(deriver, "Elapsed", round(course.elapsed * 1e3) / 1e3);
    add_number(deriver, "Suspended",
               isnan(row_number(row, "job_suspended")) ? NAN : course.suspended);
    add_number(deriver, "ElapsedRaw", seconds);
    add_number(deriver, "CPUTime", seconds * cpus);
    add_number(deriver, "CPUTimeRAW", seconds * cpus);
    add_number(deriver, "Planned", waited);
    add_number(deriver, "PlannedCPU", cpus_waited);
    add_number(deriver, "PlannedCPURAW", cpus_waited);
    add_number(deriver, "Reserved", waited);
    add_number(deriver, "ResvCPU", cpus_waited);
    add_number(deriver, "ResvCPURAW", cpus_waited);
}

static void add_limit(struct deriver *deriver, const struct row *row)
{
    const double minutes = row_number(row, "TimelimitRaw");
    const struct value unlimited = text_value("UNLIMITED");
    const bool is_unlimited = minutes == TIME_UNLIMITED;

    add(deriver, "Timelimit",
        is_unlimited ? unlimited : number_value(minutes * SECONDS_PER_MINUTE));
    add(deriver, "TimelimitRaw", is_unlimited ? unlimited : number_value(minutes));
}

static void add_resources(struct deriver *deriver, const struct row *row, double cpus)
{
    struct arena *texts = &deriver->texts;
    const char *unit = call_option(deriver->call, "units");
    const struct size_style style = { (char)(unit ? *unit : 0),
                                      !call_option(deriver->call, "noconvert") };
    const char *asked = row_text(row, "ReqTRES");
    const double nodes = row_number(row, "NNodes");

    add_number(deriver, "NCPUS", cpus);
    add_number(deriver, "AllocNodes", nodes);
    add_number(deriver, "ReqCPUS", is_step(row) ? cpus : tres_amount(texts, asked, "cpu"));
    add_number(deriver, "ReqNodes", is_step(row) ? nodes : tres_amount(texts, asked, "node"));
    add_number(deriver, "ReqMem", tres_amount(texts, asked, "mem"));
    add(deriver, "AllocTRES", text_value(tres_as_sacct(texts, row_text(row, "AllocTRES"), style)));
    add(deriver, "ReqTRES", text_value(tres_as_sacct(texts, asked, style)));
}

static void add_owner(struct deriver *deriver, const struct row *row)
{
    const double gid = row_number(row, "GID");
    const char *name = call_option(deriver->call, "use-local-uid") ? row_text(row, "User") : NULL;
    const struct passwd *user = name ? getpwnam(name) : NULL;

    add_number(deriver, "UID", user ? user->pw_uid : row_number(row, "UID"));
    if (!isnan(gid) && gid != deriver->gid) {
        const struct group *group = getgrgid((gid_t)gid);
        struct arena *arena = &deriver->call->arena;
        deriver->gid = gid;
        deriver->group = group ? arena_text(arena, group->gr_name, strlen(group->gr_name)) : NULL;
    }
    add(deriver, "Group", text_value(isnan(gid) ? NULL : deriver->group));
}

static int derive(void *context, const struct row *row)
{
    struct deriver *deriver = context;
    const double cpus = row_number(row, "AllocCPUS");
    const double cpu_time = row_number(row, "UserCPU") + row_number(row, "SystemCPU");

    deriver->values.count = 0;
    add_times(deriver, row, cpus);
    add_limit(deriver, row);
    add_resources(deriver, row, cpus);
    add_owner(deriver, row);
    add_number(deriver, "AveCPU", cpu_time / row_number(row, "NTasks"));
    for (size_t i = 0; i < row->count; i++)
        add(deriver, row->names[i], row->values[i]);
    deriver->has_names = true;

    const struct row whole = { deriver->values.count, deriver->names.items, deriver->values.items };
    const int status = deriver->on_row(deriver->context, &whole);
    arena_free(&deriver->texts);
    return status;
}

int sacct_query_list(struct call *call, row_handler *on_row, void *context)
{
    const json_t *select = json_object_get(call->parameters, "select");
    const json_t *end = json_object_get(select, "end");
    struct deriver deriver = {
        .call = call,
        .on_row = on_row,
        .context = context,
        .window_start = json_number_value(json_object_get(select, "start")),
        .window_end = end ? json_number_value(end) : INFINITY,
        .gid = NAN,
    };

    return call_query(call, "list", derive, &deriver);
}
