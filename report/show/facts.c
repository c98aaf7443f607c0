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

const char *facts_heading(struct call *call)
{
    struct arena *arena = &call->arena;
    const struct row *subject = call->overview.subject;
    const char *user = facts_common(call, "User");
    const char *state = subject ? row_text(subject, "State") : facts_common(call, "State");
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

int facts_message_sizes(struct call *call, const char **text)
{
    static const struct {
        int last_bin;
        const char *name;
    } ranges[] = {
        { 8, "under 256 B" },
        { 13, "to 8 KiB" },
        { 20, "to 1 MiB" },
        { SIZE_BINS, "larger" },
    };
    struct rows bins = { 0 };
    double counts[LENGTH(ranges)] = { 0 }, all = 0;
    int status = call_fetch(call, "message_sizes", &bins);

    EACH (bin, bins) {
        size_t range = 0;
        while (row_number(bin, "bin") > ranges[range].last_bin && range < LENGTH(ranges) - 1)
            range++;
        counts[range] += row_number(bin, "count");
        all += row_number(bin, "count");
    }
    *text = NULL;
    for (size_t i = 0; all > 0 && i < LENGTH(ranges); i++) {
        double percent = 100 * counts[i] / all;
        *text = arena_printf(&call->arena, "%s%s%s%.0f%% %s", i ? *text : "", i ? ", " : "",
                             percent > 0 && percent < 1 ? "<" : "",
                             percent > 0 ? fmax(percent, 1) : 0, ranges[i].name);
    }
    return status;
}
