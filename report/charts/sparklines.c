#include "report/charts/sparklines.h"

#include <math.h>
#include <sys/param.h>

#include "report/charts/terminal.h"
#include "report/text/units.h"

enum { LABEL_WIDTH = 15, FIGURE_WIDTH = 13, FEWEST_POINTS = 8, MOST_COLUMNS_PER_POINT = 8 };

static const char *const BARS[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };

static const struct series {
    const char *label, *field;
    bool is_percent; /* or else bytes */
    bool optional;   /* left out where it is all zero */
} SERIES[] = {
    { "Time in MPI", "MPIPct", true, false },
    { "Point-to-point", "P2PBytes", false, false },
    { "Collective", "CollBytes", false, false },
    { "One-sided", "RMABytes", false, true },
};

struct chart {
    const struct rows *points;
    double interval;
    size_t slots;     /* points, and the gaps between steps */
    unsigned stretch; /* columns to a slot */
};

unsigned sparklines_room(void)
{
    int room = (int)terminal_size().columns - LABEL_WIDTH - FIGURE_WIDTH - 1;

    return (unsigned)MIN(MAX(room, FEWEST_POINTS), TIMELINE_MAX_POINTS);
}

/* Rounds up, so that any value above zero gets a visible bar. */
static const char *bar(double value, double top)
{
    size_t levels = LENGTH(BARS);

    if (isnan(value))
        return "?";
    return value > 0 ? BARS[(size_t)fmin(ceil(value / top * (double)levels), (double)levels) - 1]
                     : " ";
}

static void print_series(const struct chart *chart, const struct series *series)
{
    double peak = NAN;
    bool estimated = false;

    EACH (point, *chart->points) {
        peak = fmax(peak, row_number(point, series->field));
        estimated |= row_number(point, "estimated") > 0;
    }
    if (isnan(peak) || (series->optional && peak == 0))
        return;

    size_t slot = 0;
    printf("%-*s", LABEL_WIDTH, series->label);
    EACH (point, *chart->points) {
        size_t gap = (size_t)row_number(point, "position") - slot;
        printf("%*s", (int)(gap * chart->stretch), "");
        for (unsigned column = 0; column < chart->stretch; column++)
            fputs(bar(row_number(point, series->field), peak), stdout);
        slot += gap + 1;
    }
    if (series->is_percent)
        printf(" %s%s%%\n", estimated ? "~" : "", format_percent(peak).text);
    else
        printf(" %s/s\n", format_size(peak / chart->interval).text);
}

void sparklines_show(struct call *call, const struct rows *points)
{
    const struct row *first = &points->items[0], *last = &points->items[points->count - 1];
    struct chart chart = { points, row_number(first, "Interval"),
                           .slots = (size_t)row_number(last, "position") + 1 };

    chart.stretch = (unsigned)MIN(MAX(sparklines_room() / chart.slots, 1), MOST_COLUMNS_PER_POINT);
    int width = (int)(chart.slots * chart.stretch);
    printf("Timeline of %s from %s, in intervals of %s\n", call->overview.label,
           format_moment(row_number(first, "Start")).text, format_seconds(chart.interval).text);
    printf("%*s Peak\n", LABEL_WIDTH + width, "");
    for (size_t i = 0; i < LENGTH(SERIES); i++)
        print_series(&chart, &SERIES[i]);
    printf("%*s0%*s\n", LABEL_WIDTH, "", width - 1,
           format_seconds((double)chart.slots * chart.interval).text);
}
