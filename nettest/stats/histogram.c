#include "nettest/stats/histogram.h"

#include <math.h>

void histogram_merge(struct histogram *sum, const struct histogram *part, double scale)
{
    if (part->total == 0)
        return;
    if (sum->total == 0 || part->min < sum->min)
        sum->min = part->min;
    if (part->max > sum->max)
        sum->max = part->max;
    sum->total += scale * part->total;
    for (unsigned bin = 0; bin < HISTOGRAM_BINS; bin++)
        sum->weights[bin] += scale * part->weights[bin];
}

static double bin_middle(unsigned bin)
{
    unsigned octave = bin >> HISTOGRAM_BITS;
    unsigned shift = octave ? octave - 1 : 0;
    uint64_t lowest = (uint64_t)(bin - (shift << HISTOGRAM_BITS)) << shift;
    uint64_t width = UINT64_C(1) << shift;

    return (double)lowest + (double)(width - 1) / 2;
}

double histogram_quantile(const struct histogram *histogram, double fraction)
{
    /* 0.99 is not exact in binary, and 0.99 of 100 values must be 99 of them. */
    const double rounding = 1 - 1e-12;
    double wanted = fraction * histogram->total * rounding;
    double seen = histogram->weights[0];
    unsigned bin = 0;

    if (histogram->total == 0)
        return NAN;
    while (seen < wanted && bin < HISTOGRAM_BINS - 1)
        seen += histogram->weights[++bin];
    return fmin(fmax(bin_middle(bin), (double)histogram->min), (double)histogram->max);
}
