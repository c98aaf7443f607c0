#include "report/selection/filters.h"

#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/hostlist.h"
#include "common/quantity.h"
#include "report/selection/job_id.h"
#include "report/selection/moment.h"
#include "report/selection/ranges.h"
#include "report/text/text.h"
#include "report/text/units.h"

#define EVERY_USER "-1"

static const struct {
    const char *code, *name;
} states[] = {
    { "BF", "BOOT_FAIL" }, { "CA", "CANCELLED" }, { "CD", "COMPLETED" },      { "DL", "DEADLINE" },
    { "F", "FAILED" },     { "NF", "NODE_FAIL" }, { "OOM", "OUT_OF_MEMORY" }, { "PD", "PENDING" },
    { "PR", "PREEMPTED" }, { "R", "RUNNING" },    { "RQ", "REQUEUED" },       { "RS", "RESIZING" },
    { "RV", "REVOKED" },   { "S", "SUSPENDED" },  { "TO", "TIMEOUT" },
};

static json_t *selection(const struct call *call)
{
    return json_object_get(call->parameters, "select");
}

static bool is_selected(const struct call *call, const char *member)
{
    return json_object_get(selection(call), member);
}

static void select_value(struct call *call, const char *list, json_t *value)
{
    if (!is_selected(call, list))
        json_object_set_new(selection(call), list, json_array());
    json_array_append_new(json_object_get(selection(call), list), value);
}

static int add_text(struct call *call, const char *list, const char *item)
{
    select_value(call, list, json_string(arena_text(&call->arena, item, strlen(item))));
    return 0;
}

/* Slurm keeps the names of accounts, clusters and qualities of service in lower case. */
static int add_any_case(struct call *call, const char *list, const char *item)
{
    char *lower = arena_printf(&call->arena, "%s", item);

    for (char *letter = lower; *letter; letter++)
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    add_text(call, list, item);
    return add_text(call, list, lower);
}

static int add_user(struct call *call, const char *list, const char *item)
{
    const struct passwd *user = getpwnam(item);
    char *end;
    long long uid = user ? user->pw_uid : strtoll(item, &end, 10);

    if (!user && (*end || uid < 0 || uid > UINT32_MAX))
        return call_fail(call, STATUS_USAGE, "unknown user \"%s\"; give a user's name or number",
                         item);
    select_value(call, list, json_integer(uid));
    return 0;
}

static int add_group(struct call *call, const char *list, const char *item)
{
    const struct group *group = getgrnam(item);
    uint64_t gid = group ? group->gr_gid : 0;

    if (!group && (!parse_count(item, &gid) || gid > UINT32_MAX))
        return call_fail(call, STATUS_USAGE,
                         "unknown group \"%.64s\"; give a group's name or number", item);
    select_value(call, list, json_integer((json_int_t)gid));
    return 0;
}

static int add_association(struct call *call, const char *list, const char *item)
{
    uint64_t number;

    if (!parse_count(item, &number) || number > UINT32_MAX)
        return call_fail(call, STATUS_USAGE,
                         "\"%.64s\" is not an association's number; -o AssocID shows them", item);
    select_value(call, list, json_integer((json_int_t)number));
    return 0;
}

void filters_print_states(void)
{
    for (size_t i = 0; i < LENGTH(states); i++)
        printf("%-4s%s\n", states[i].code, states[i].name);
}

static int add_state(struct call *call, const char *list, const char *item)
{
    const char *known = "";

    for (size_t i = 0; i < LENGTH(states); i++) {
        if (strcasecmp(item, states[i].code) == 0 || strcasecmp(item, states[i].name) == 0)
            return add_text(call, list, states[i].name);
        known = arena_printf(&call->arena, "%s%s%s (%s)", known, i ? ", " : "", states[i].name,
                             states[i].code);
    }
    return call_fail(call, STATUS_USAGE, "unknown state \"%.64s\"; the states are %s", item, known);
}

static const struct list_filter {
    const char *option, *list;
    int (*add)(struct call *call, const char *list, const char *item);
} list_filters[] = {
    { "user", "uids", add_user },
    { "uid", "uids", add_user },
    { "accounts", "accounts", add_any_case },
    { "partition", "partitions", add_text },
    { "qos", "qos", add_any_case },
    { "state", "states", add_state },
    { "name", "names", add_text },
    { "clusters", "clusters", add_any_case },
    { "group", "gids", add_group },
    { "associations", "associations", add_association },
    { "wckeys", "wckeys", add_any_case },
    { "constraints", "constraints", add_text },
};

static int apply_list(struct call *call, const struct list_filter *filter)
{
    const char *text = call_option(call, filter->option);

    if (!text || (filter->add == add_user && strcmp(text, EVERY_USER) == 0))
        return 0;
    char **items = text_split(&call->arena, text);
    if (!*items)
        return call_fail(call, STATUS_USAGE, "--%s is empty; give a list, or leave it out",
                         filter->option);
    for (; *items; items++) {
        int status = filter->add(call, filter->list, *items);
        if (status)
            return status;
    }
    return 0;
}

static int apply_nodes(struct call *call)
{
    const char *text = call_option(call, "nodelist");
    struct hosts hosts = { 0 };

    if (!text)
        return 0;
    if (hostlist_expand(&call->arena, text, &hosts, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--nodelist: %s", call->err.text);
    if (!hosts.names.count)
        return call_fail(call, STATUS_USAGE, "--nodelist is empty; give a list, or leave it out");
    EACH (name, hosts.names)
        add_text(call, "nodes", *name);
    return 0;
}

static void select_between(struct call *call, const char *what, uint64_t least, uint64_t most)
{
    json_object_set_new(selection(call), arena_printf(&call->arena, "min_%s", what),
                        json_integer((json_int_t)least));
    json_object_set_new(selection(call), arena_printf(&call->arena, "max_%s", what),
                        json_integer((json_int_t)most));
}

static int apply_range(struct call *call, const char *option, const char *what)
{
    const char *text = call_option(call, option);
    uint64_t least, most;

    if (!text)
        return 0;
    if (!range_parse(text, &least, &most))
        return call_fail(call, STATUS_USAGE,
                         "--%s takes a number or a rising range, such as 4 or 2-8, not \"%.64s\"",
                         option, text);
    select_between(call, what, least, most);
    return 0;
}

static int read_time_limit(struct call *call, const char *option, uint64_t *minutes)
{
    const char *text = call_option(call, option);

    if (text && !time_limit_parse(text, minutes))
        return call_fail(call, STATUS_USAGE,
                         "--%s takes a time limit such as 90, 1:30:00 or 2-12, not \"%.64s\"",
                         option, text);
    return 0;
}

/* As in sacct, -k alone asks for exactly that limit. */
static int apply_time_limits(struct call *call)
{
    uint64_t least = 0;
    int status = read_time_limit(call, "timelimit-min", &least);
    uint64_t most = least;

    if (status || (status = read_time_limit(call, "timelimit-max", &most)))
        return status;
    if (least)
        select_between(call, "minutes", least, most);
    else if (most)
        notice("as in sacct, -K is ignored without -k; add -k 1 for every limit up to that");
    return 0;
}

static int read_moment(struct call *call, const char *option, time_t now, time_t *moment)
{
    const char *text = call_option(call, option);

    if (text && moment_parse(text, now, moment, &call->err) != 0)
        return call_fail(call, STATUS_USAGE, "--%s: %s", option, call->err.text);
    return 0;
}

/* The defaults are those under DEFAULT TIME WINDOW in sacct's manual. */
static int apply_window(struct call *call)
{
    bool by_id = call_option(call, "jobs"), by_state = call_option(call, "state");
    bool has_start = !by_id || call_option(call, "starttime");
    time_t now = time(NULL), start = by_id ? 0 : now;

    if (!by_id && !by_state)
        moment_parse("today", now, &start, &call->err);
    int status = read_moment(call, "starttime", now, &start);
    time_t end = by_state && has_start ? start : now;
    if (status || (status = read_moment(call, "endtime", now, &end)))
        return status;
    if (start > end)
        return call_fail(call, STATUS_USAGE,
                         "the window would start (%s) after it ends (%s); give an earlier -S or a "
                         "later -E",
                         format_moment((double)start).text, format_moment((double)end).text);
    if (has_start)
        json_object_set_new(selection(call), "start", json_integer(start));
    /* Without -E, leave the end open, so as not to hide jobs from a node whose clock runs ahead. */
    if (call_option(call, "endtime") || (by_state && has_start))
        json_object_set_new(selection(call), "end", json_integer(end));
    return 0;
}

/* As in sacct, the default is the caller's own jobs, except for root and with -j or -N. */
static void apply_owner(struct call *call)
{
    if (call_option(call, "allusers") || call_option_is(call, "user", EVERY_USER) ||
        call_option_is(call, "uid", EVERY_USER))
        json_object_del(selection(call), "uids");
    else if (!is_selected(call, "uids") && !call_option(call, "jobs") &&
             !is_selected(call, "nodes") && geteuid() != 0)
        select_value(call, "uids", json_integer(geteuid()));
}

static bool wants_all_clusters(const struct call *call)
{
    const char *text = call_option(call, "clusters");

    return call_option(call, "allclusters") ||
           (text && (strcasecmp(text, "all") == 0 || strcmp(text, "-1") == 0));
}

int filters_select_jobs(struct call *call, const char *ids)
{
    overview_end(call);
    json_object_set_new(call->options, "jobs", json_string_nocheck(ids));
    return filters_apply(call);
}

int filters_apply_lists(struct call *call)
{
    const char *ids = call_option(call, "jobs");

    json_object_set_new(call->parameters, "select", json_object());
    if (ids && job_ids_parse(ids, selection(call), &call->err) != 0)
        return STATUS_USAGE;
    for (size_t i = 0; i < LENGTH(list_filters); i++) {
        int status = apply_list(call, &list_filters[i]);
        if (status)
            return status;
    }
    if (wants_all_clusters(call))
        json_object_del(selection(call), "clusters");
    return apply_nodes(call);
}

int filters_apply(struct call *call)
{
    int status = filters_apply_lists(call);

    if (status || (status = apply_range(call, "nnodes", "nodes")) ||
        (status = apply_range(call, "ncpus", "cpus")) || (status = apply_time_limits(call)))
        return status;
    if (call_option(call, "whole-hetjob"))
        json_object_set_new(selection(call), "whole_hetjob",
                            json_boolean(!call_option_is(call, "whole-hetjob", "no")));
    apply_owner(call);
    if (call_option(call, "duplicates"))
        json_object_set_new(selection(call), "duplicates", json_true());
    return apply_window(call);
}

bool filters_given(const struct call *call)
{
    static const char *const others[] = {
        "jobs",   "allusers", "nodelist",      "starttime",     "endtime",
        "nnodes", "ncpus",    "timelimit-min", "timelimit-max",
    };
    bool given = false;

    for (size_t i = 0; i < LENGTH(list_filters); i++)
        given |= call_option(call, list_filters[i].option) != NULL;
    for (size_t i = 0; i < LENGTH(others); i++)
        given |= call_option(call, others[i]) != NULL;
    return given;
}

const char *filters_window_text(struct call *call)
{
    const json_t *start = json_object_get(selection(call), "start");
    const json_t *end = json_object_get(selection(call), "end");
    struct figure from = format_moment(json_number_value(start));
    struct figure to = format_moment(json_number_value(end));

    if (!start)
        return end ? arena_printf(&call->arena, "up to %s", to.text) : NULL;
    if (json_equal(start, end))
        return arena_printf(&call->arena, "at %s", from.text);
    return arena_printf(&call->arena, "between %s and %s", from.text, end ? to.text : "now");
}
