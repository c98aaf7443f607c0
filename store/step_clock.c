#include "store/step_clock.h"

#include <sys/param.h>

#include "common/clock.h"
#include "store/statement.h"

static const uint64_t SKEW_NS = (uint64_t)CLOCK_SKEW_SECONDS * NS_PER_SECOND;

struct run_times {
    bool lacks_step;           /* the job has a run, and the step's start is outside it */
    uint64_t start_ns, end_ns; /* the end is UNKNOWN while it runs */
};

static uint64_t nanoseconds(const struct value *seconds)
{
    const bool fits =
        seconds->type == VALUE_INTEGER && (uint64_t)seconds->integer < COUNT_MAX / NS_PER_SECOND;

    return fits ? (uint64_t)seconds->integer * NS_PER_SECOND : UNKNOWN;
}

static int take_run(void *context, const struct row *row)
{
    struct run_times *run = context;
    const uint64_t start_ns = nanoseconds(row_value(row, "start_time"));

    if (start_ns != UNKNOWN)
        *run = (struct run_times){ row_number(row, "holds_step") == 0, start_ns,
                                   nanoseconds(row_value(row, "end_time")) };
    return 0;
}

/* Moves the step so that it ends at last_ns. It keeps its length if that fits after first_ns. */
static void move_step(struct load *load, uint64_t first_ns, uint64_t last_ns)
{
    struct step_facts *step = &load->bundle->step;
    const bool has_length = step->end_ns != UNKNOWN && step->end_ns >= step->start_ns;
    const uint64_t length = has_length ? step->end_ns - step->start_ns : UNKNOWN;

    load->move = (struct step_move){ true, step->start_ns, last_ns };
    step->start_ns = last_ns - MIN(length, last_ns - first_ns);
    if (step->end_ns != UNKNOWN)
        step->end_ns = last_ns;
}

int step_clock_correct(struct load *load, struct error *err)
{
    struct bundle *bundle = load->bundle;
    struct step_facts *step = &bundle->step;
    const uint64_t now = clock_wall_ns();
    struct run_times run = { .end_ns = UNKNOWN };

    if (bundle->origin != ORIGIN_SLURM)
        return 0;
    if (sql_each(load->store, "load/run_of_clock.sql",
                 SQL_BIND({ ":cluster", sql_text(bundle->cluster ? bundle->cluster : "") },
                          { ":job_id", sql_integer(bundle->job_id) },
                          { ":uid", sql_integer(bundle->uid) },
                          { ":restart", sql_integer(bundle->restart) },
                          { ":start_time", sql_seconds(step->start_ns) },
                          { ":now", sql_seconds(now) },
                          { ":skew", sql_integer(CLOCK_SKEW_SECONDS) }),
                 take_run, &run, err) != 0)
        return -1;

    const uint64_t latest = MAX(run.start_ns, run.end_ns == UNKNOWN ? now : run.end_ns);
    if (run.lacks_step)
        move_step(load, run.start_ns, MAX(run.start_ns, MIN(now, latest)));
    /* If the step starts in the future too, it may be this host's clock that is wrong. */
    if (step->start_ns <= now + SKEW_NS && step->end_ns != UNKNOWN &&
        (step->end_ns < step->start_ns || step->end_ns > latest + SKEW_NS))
        step->end_ns = MAX(step->start_ns, latest);
    return 0;
}

uint64_t step_clock_rank_start(const struct load *load, const struct rank_record *rank)
{
    const struct step_move *move = &load->move;
    const uint64_t step_start_ns = load->bundle->step.start_ns;

    if (rank->start_ns == UNKNOWN)
        return step_start_ns;
    if (!move->is_moved)
        return rank->start_ns;
    return MIN(move->last_ns,
               step_start_ns + MAX(rank->start_ns, move->given_start_ns) - move->given_start_ns);
}

/* A bundle comes within moments of its step's end, so around midnight this host's clock decides. */
time_t step_clock_counted(const struct bundle *bundle)
{
    const struct step_facts *step = &bundle->step;
    const uint64_t now = clock_wall_ns();
    const uint64_t end_ns = step->end_ns == UNKNOWN ? step->start_ns : step->end_ns;
    const bool is_fresh =
        bundle->origin == ORIGIN_SLURM && MAX(now, end_ns) - MIN(now, end_ns) <= SKEW_NS;

    return (time_t)((is_fresh ? now : end_ns) / NS_PER_SECOND);
}
