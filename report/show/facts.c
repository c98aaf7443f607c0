#include "report/show/facts.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/text/text.h"
#include "report/text/units.h"

enum { NAME_WIDTH = 30 };

static const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

const char *facts_common(struct call *call, const char *field)
{
    const char *common = NULL;

    EACH (job, call->overview.jobs) {
        const char *text = row_text(job, field);
        if (text && common && strcmp(text, common) != 0)
            return NULL;
        if (text)
            common = text;
    }
    return common ? text_inert(&call->arena, common) : NULL;
}

static int by_jobs(const void *left_item, const void *right_item)
{
    const struct state_count *left = left_item, *right = right_item;

    return left->jobs != right->jobs ? COMPARE(right->jobs, left->jobs)
                                     : strcmp(left->name, right->name);
}

struct state_counts facts_count_states(struct call *call)
{
    struct state_counts counts = { 0 };

    EACH (job, call->overview.jobs) {
        const char *state = row_text(job, "State") ? row_text(job, "State") : "unknown";
        size_t place = 0;
        while (place < counts.count && strcmp(counts.items[place].name, state) != 0)
            place++;
        if (place == counts.count)
            *LIST_ADD(&call->arena, &counts) = (struct state_count){ state, 0 };
        counts.items[place].jobs++;
    }
    LIST_SORT(&counts, by_jobs);
    return counts;
}

static const char *states_text(struct call *call)
{
    const struct state_counts counts = facts_count_states(call);
    const char *text = NULL;

    EACH (state, counts)
        text = arena_printf(&call->arena, "%s%s%zu %s", text ? text : "", text ? ", " : "",
                            state->jobs, state->name);
    return text;
}

const char *facts_heading(struct call *call)
{
    struct arena *arena = &call->arena;
    const struct row *subject = call->overview.subject;
    const char *user = facts_common(call, "User");
    const char *state = subject ? row_text(subject, "State") : states_text(call);
    const char *name = facts_common(call, "JobName");
    char *text = text_inert(arena, call->overview.label);

    *text = (char)toupper((unsigned char)*text);
    if (name) {
        char *cut = text_inert(arena, name);
        text_cut(cut, NAME_WIDTH);
        text = arena_printf(arena, "%s (%s)", text, cut);
    }
    if (user)
        text = arena_printf(arena, "%s of %s", text, user);
    if (!state)
        return text;
    state = text_inert(arena, state);
    const double elapsed = subject ? row_number(subject, "Elapsed") : NAN;
    if (isnan(elapsed))
        return arena_printf(arena, "%s: %s", text, state);
    return arena_printf(arena, "%s: %s, %s", text, state, format_elapsed(elapsed).text);
}

const char *facts_size(struct call *call)
{
    const struct overview *overview = &call->overview;
    char *text =
        arena_printf(&call->arena, "%.0f rank%s", overview->ranks, plural(overview->ranks));

    if (overview->worlds > 1)
        text = arena_printf(&call->arena, "%s in %zu MPI worlds", text, overview->worlds);
    if (isnan(overview->nodes))
        return text;
    return arena_printf(&call->arena, "%s on %.0f node%s", text, overview->nodes,
                        plural(overview->nodes));
}

/* The bounds between the shares are rounded, so that the three add up to 100. */
const char *facts_allocation(struct call *call)
{
    const struct overview *overview = &call->overview;
    const double useful = round(100 * overview->useful_time / overview->capacity_time);
    const double peak = round(100 * overview->peak_time / overview->capacity_time);

    if (!isfinite(useful))
        return NULL;
    return arena_printf(&call->arena, "%.0f%% useful work, %.0f%% imbalance, %.0f%% communication",
                        useful, peak - useful, 100 - peak);
}

const char *facts_transport(struct call *call)
{
    const char *transport = facts_common(call, "Transport");
    const char *shared = facts_common(call, "WireShared");
    const double bytes = call->overview.wire_bytes;

    if (!transport || !(bytes > 0))
        return transport;
    return arena_printf(&call->arena, "%s, with %s%s on the wire", transport,
                        shared && strcmp(shared, "no") == 0 ? "" : "at most ",
                        format_size(bytes).text);
}

const char *facts_time(struct call *call)
{
    const struct overview *overview = &call->overview;
    double share = overview->mpi_time / overview->wall_time;
    bool sampled = overview->estimated_time > 0.01 * overview->mpi_time;

    if (!isfinite(share))
        return NULL;
    return arena_printf(&call->arena, "%s%s%% of rank time (%s of %s)", sampled ? "about " : "",
                        format_percent(100 * share).text, format_seconds(overview->mpi_time).text,
                        format_seconds(overview->wall_time).text);
}

static const char *count_and_bytes(struct call *call, double count, double bytes)
{
    if (isnan(count))
        return NULL;
    if (count == 0)
        return "none";
    if (isnan(bytes))
        return arena_printf(&call->arena, "%s", format_count(count).text);
    return arena_printf(&call->arena, "%s with %s", format_count(count).text,
                        format_size(bytes).text);
}

const char *facts_messages(struct call *call)
{
    double bytes = call->overview.p2p_bytes, off = call->overview.offnode_bytes;
    const char *text = count_and_bytes(call, call->overview.p2p_msgs, bytes);

    if (!text || !(bytes > 0) || isnan(off))
        return text;
    return arena_printf(&call->arena, "%s: %s on-node, %s (%.0f%%) off-node", text,
                        format_size(bytes - off).text, format_size(off).text, 100 * off / bytes);
}

const char *facts_collectives(struct call *call)
{
    return count_and_bytes(call, call->overview.coll_calls, call->overview.coll_bytes);
}

int facts_size_ranges(struct call *call, struct size_range ranges[SIZE_RANGES])
{
    static const double bounds[SIZE_RANGES + 1] = { 0, 256, 8 << 10, 1 << 20, INFINITY };
    struct rows bins = { 0 };
    const int status = call_fetch(call, "message_sizes", &bins);

    for (size_t i = 0; i < SIZE_RANGES; i++)
        ranges[i] = (struct size_range){ bounds[i], bounds[i + 1], 0 };
    EACH (bin, bins) {
        /* Bin n holds sizes below 2^n. */
        struct size_range *range = ranges;
        while (exp2(row_number(bin, "bin")) > range->below)
            range++;
        range->messages += row_number(bin, "count");
    }
    return status;
}

static const char *range_text(struct arena *arena, const struct size_range *range)
{
    if (range->from == 0)
        return arena_printf(arena, "under %s", format_size(range->below).text);
    if (isinf(range->below))
        return arena_printf(arena, "of %s or more", format_size(range->from).text);
    return arena_printf(arena, "between %s and %s", format_size(range->from).text,
                        format_size(range->below).text);
}

int facts_message_sizes(struct call *call, const char **text)
{
    struct size_range ranges[SIZE_RANGES];
    const int status = facts_size_ranges(call, ranges);
    double all = 0;

    for (size_t i = 0; i < SIZE_RANGES; i++)
        all += ranges[i].messages;
    *text = NULL;
    for (size_t i = 0; i < SIZE_RANGES; i++) {
        const double percent = 100 * ranges[i].messages / all;
        if (percent > 0)
            *text = arena_printf(&call->arena, "%s%s%s%.0f%% %s", *text ? *text : "",
                                 *text ? ", " : "", percent < 1 ? "<" : "", fmax(percent, 1),
                                 range_text(&call->arena, &ranges[i]));
    }
    return status;
}
