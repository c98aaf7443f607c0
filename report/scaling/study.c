#include "report/scaling/study.h"

#include "report/text/units.h"

static int by_size(const void *left_item, const void *right_item)
{
    const struct scaled_run *left = left_item, *right = right_item;

    if (left->ranks != right->ranks)
        return COMPARE(left->ranks, right->ranks);
    return left->nodes != right->nodes ? COMPARE(left->nodes, right->nodes)
                                       : COMPARE(left->given, right->given);
}

static bool finished(const struct scaled_run *run)
{
    return row_number(run->row, "unfinished") == 0;
}

static double size_of(const struct study *study, const struct scaled_run *run)
{
    return study->by_nodes ? run->nodes : run->ranks;
}

static void take_times(struct study *study)
{
    EACH (run, study->runs)
        study->by_elapsed |= finished(run) && isnan(row_number(run->row, "RunTime"));
    EACH (run, study->runs) {
        const double seconds = row_number(run->row, study->by_elapsed ? "step_time" : "RunTime");
        run->seconds = finished(run) && seconds > 0 ? seconds : NAN;
        if (!study->base && !isnan(run->seconds))
            study->base = run;
    }
}

/* To the digits that are printed, so that a run at exactly the threshold holds. */
static double rounded(double value)
{
    return round(1e4 * value) / 1e4;
}

void study_judge(struct study *study)
{
    LIST_SORT(&study->runs, by_size);
    take_times(study);
    const struct scaled_run *base = study->base;
    if (!base)
        return;

    study->by_nodes = study->runs.items[0].ranks == study->runs.items[study->runs.count - 1].ranks;
    EACH (run, study->runs) {
        run->growth = size_of(study, run) / size_of(study, base);
        const double speedup = base->seconds / run->seconds * (study->weak ? run->growth : 1);
        run->speedup = rounded(speedup);
        run->efficiency = rounded(100 * speedup / run->growth);
        if (!study->fails && run->growth > 1 && run->efficiency < study->threshold)
            study->fails = run;
    }
    EACH (run, study->runs)
        if (!isnan(run->seconds) && (!study->fails || run->growth < study->fails->growth))
            study->holds = run;
}

static const char *size_text(struct arena *arena, const struct scaled_run *run)
{
    return arena_printf(arena, "%.0f node%s (%.0f rank%s)", run->nodes, run->nodes == 1 ? "" : "s",
                        run->ranks, run->ranks == 1 ? "" : "s");
}

/* Which factor fell furthest. If neither did, the useful work itself has grown. */
static const char *what_fell(struct arena *arena, const struct study *study)
{
    static const char *const factors[] = { "LoadBalance", "CommEff" };
    static const double NOTABLE_RATIO = 0.95;
    const struct row *base = study->base->row, *fails = study->fails->row;
    const char *factor = NULL;
    double least = NOTABLE_RATIO;

    if (isnan(row_number(base, "ParallelEff") + row_number(fails, "ParallelEff")))
        return "";
    for (size_t i = 0; i < LENGTH(factors); i++) {
        const double ratio = row_number(fails, factors[i]) / row_number(base, factors[i]);
        if (ratio < least) {
            least = ratio;
            factor = factors[i];
        }
    }
    const double computation = study->fails->efficiency / 100 * row_number(base, "ParallelEff") /
                               row_number(fails, "ParallelEff");
    if (!factor || computation < least)
        return arena_printf(arena, ", mostly because time outside MPI is %.2f times the ideal",
                            1 / computation);
    return arena_printf(arena, ", mostly because %s falls from %.0f%% to %.0f%%", factor,
                        row_number(base, factor), row_number(fails, factor));
}

const char *study_verdict(struct arena *arena, const struct study *study)
{
    const char *kind = study->weak ? "Weak" : "Strong";
    const char *holds = size_text(arena, study->holds);

    if (!study->fails && study->holds->growth == 1)
        return arena_printf(arena, "Only runs on %s finished; add one of another size.", holds);
    const char *lead = arena_printf(arena, "%s scaling holds %s%% efficiency up to %s", kind,
                                    format_exact(study->threshold).text, holds);
    if (!study->fails)
        return arena_printf(arena, "%s, the largest size that was timed.", lead);
    return arena_printf(arena, "%s.\nOn %s it is %s%%%s.", lead, size_text(arena, study->fails),
                        format_percent(study->fails->efficiency).text, what_fell(arena, study));
}

void study_rows(const struct study *study, row_handler *on_row, void *context)
{
    enum { SECONDS_PER_HOUR = 3600, OWN_FIELDS = 5 };
    static const char *const names[] = {
        "Speedup",     "Efficiency", "NodeHours",   "Holds",   "Ideal",
        "JobID",       "Ranks",      "NNodes",      "Elapsed", "RunTime",
        "LoadBalance", "CommEff",    "ParallelEff", "App",     "estimated",
    };

    EACH (run, study->runs) {
        const char *holds = run->growth <= study->holds->growth ? "yes" : "no";
        struct value values[LENGTH(names)] = {
            number_value(run->speedup),
            number_value(run->efficiency),
            number_value(run->nodes * run->seconds / SECONDS_PER_HOUR),
            text_value(isnan(run->seconds) ? NULL : holds),
            number_value(run->growth),
        };
        for (size_t i = OWN_FIELDS; i < LENGTH(names); i++)
            values[i] = *row_value(run->row, names[i]);
        on_row(context, &(struct row){ LENGTH(names), names, values });
    }
}
