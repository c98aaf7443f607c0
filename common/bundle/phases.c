#include "common/bundle/phases.h"

#include <string.h>
#include <sys/param.h>

/* The shares of an interval outside MPI that count as working, and as waiting (never quite 0). */
enum { WORKS_FROM = PHASE_WHOLE * 3 / 4, WAITS_UP_TO = PHASE_WHOLE * 15 / 100 };

/*
 * Merges two neighbouring intervals. If their busiest ranks differ, each one's share of the other
 * interval is not known, and the second busiest rank's share there stands in for it.
 */
static struct phase_point join_halves(struct phase_point early, struct phase_point late)
{
    if (early.rank == late.rank)
        return (struct phase_point){ (early.most + late.most) / 2, early.rank,
                                     (early.second + late.second) / 2 };

    const uint32_t of_early = (early.most + late.second) / 2;
    const uint32_t of_late = (late.most + early.second) / 2;
    return of_early >= of_late ? (struct phase_point){ of_early, early.rank, of_late }
                               : (struct phase_point){ of_late, late.rank, of_early };
}

/* Nobody works before the first point or after the last. */
static struct phase_point point_at(const struct phases *phases, uint64_t index)
{
    return index - phases->first < phases->points.count
               ? phases->points.items[index - phases->first]
               : (struct phase_point){ 0 };
}

static uint64_t last_index(const struct phases *phases)
{
    return phases->first + phases->points.count - 1;
}

static void halve(struct phases *phases)
{
    const uint64_t first = phases->first / 2, count = last_index(phases) / 2 - first + 1;

    for (uint64_t i = 0; i < count; i++)
        phases->points.items[i] =
            join_halves(point_at(phases, 2 * (first + i)), point_at(phases, 2 * (first + i) + 1));
    phases->first = first;
    phases->points.count = count;
    phases->shift++;
}

static struct phase_point join_ranks(struct phase_point some, struct phase_point others)
{
    if (others.most > some.most || (others.most == some.most && others.rank < some.rank))
        return (struct phase_point){ others.most, others.rank, MAX(others.second, some.most) };
    return (struct phase_point){ some.most, some.rank, MAX(some.second, others.most) };
}

static struct phases copy_into(struct phase_point *points, const struct phases *phases)
{
    struct phases copy = *phases;

    copy.points.items = memcpy(points, phases->points.items, phases->points.count * sizeof *points);
    return copy;
}

void phases_add(struct arena *arena, struct phases *sum, const struct phases *part)
{
    struct phase_point old_points[TIMELINE_MAX_POINTS], new_points[TIMELINE_MAX_POINTS];

    sum->ranks = count_add(sum->ranks, part->ranks);
    if (!part->points.count)
        return;
    if (!sum->points.count) {
        sum->points.capacity = TIMELINE_MAX_POINTS;
        sum->points.items = arena_alloc(arena, TIMELINE_MAX_POINTS, sizeof *sum->points.items);
        sum->points.count = 1;
        sum->shift = part->shift;
        sum->first = part->first;
    }

    struct phases old = copy_into(old_points, sum), new = copy_into(new_points, part);
    while (old.shift != new.shift ||
           MAX(last_index(&old), last_index(&new)) - MIN(old.first, new.first) >=
               TIMELINE_MAX_POINTS)
        halve(old.shift < new.shift ? &old : &new);
    sum->shift = old.shift;
    sum->first = MIN(old.first, new.first);
    sum->points.count = MAX(last_index(&old), last_index(&new)) - sum->first + 1;
    for (size_t i = 0; i < sum->points.count; i++)
        sum->points.items[i] =
            join_ranks(point_at(&old, sum->first + i), point_at(&new, sum->first + i));
}

static bool is_serial(const struct phase_point *point)
{
    return point->most >= WORKS_FROM && point->second <= WAITS_UP_TO;
}

static void weigh_rank(const struct phases *phases, uint32_t rank, struct serial_phases *judged)
{
    uint64_t all = 0, run = 0, longest = 0, start = 0;

    for (size_t i = 0; i < phases->points.count; i++) {
        const struct phase_point *point = &phases->points.items[i];
        run = is_serial(point) && point->rank == rank ? run + 1 : 0;
        all += run > 0;
        if (run > longest) {
            longest = run;
            start = i + 1 - run;
        }
    }
    if (all * judged->interval_ns <= judged->rank_ns)
        return;
    judged->rank = rank;
    judged->rank_ns = all * judged->interval_ns;
    judged->stretch_start_ns = start * judged->interval_ns;
    judged->stretch_ns = longest * judged->interval_ns;
}

struct serial_phases phases_judge(const struct phases *phases)
{
    const uint64_t interval_ns = TIMELINE_BASE_NS << phases->shift;
    struct serial_phases judged = { interval_ns, .rank = UNKNOWN, .stretch_start_ns = UNKNOWN };

    EACH (point, phases->points) {
        judged.busiest_ns += interval_ns / PHASE_WHOLE * point->most;
        if (point->second > WAITS_UP_TO)
            judged.parallel_ns += interval_ns;
        if (is_serial(point))
            weigh_rank(phases, point->rank, &judged);
    }
    return judged;
}
