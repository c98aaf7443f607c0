#include "nettest/stats/impact.h"

#include <math.h>

#include "nettest/stats/histogram.h"

/* Student's t for 95%, two-sided, by degrees of freedom from 1. */
static const double STUDENT[2 * SECTIONS - 2] = { 12.706, 4.303, 3.182, 2.776, 2.571, 2.447,
                                                  2.365,  2.306, 2.262, 2.228, 2.201, 2.179,
                                                  2.160,  2.145, 2.131, 2.120, 2.110, 2.101 };

typedef double deviation_of(double ratio);

static double linear_deviation(double ratio)
{
    return ratio - 1;
}

/* The variance of the logarithm of the whole. */
static double variance(const struct estimate *estimate, deviation_of *deviation)
{
    double squares = 0;

    for (unsigned i = 0; i < estimate->count; i++)
        squares += pow(deviation(estimate->sections[i] / estimate->whole), 2);
    return squares / (estimate->count * (estimate->count - 1));
}

/* Half the width of Welch's interval for the logarithm of the ratio. */
static double half_width(const struct estimate *first, const struct estimate *second,
                         deviation_of *deviation)
{
    double one = variance(first, deviation), other = variance(second, deviation);
    double sum = one + other;
    double freedom =
        sum * sum / (one * one / (first->count - 1) + other * other / (second->count - 1));
    size_t most = LENGTH(STUDENT);

    return STUDENT[(size_t)fmin(fmax(freedom, 1), (double)most) - 1] * sqrt(sum);
}

static struct nettest_impact impact(const struct estimate *isolated, const struct estimate *loaded,
                                    enum nettest_units units, deviation_of *deviation,
                                    double resolution)
{
    struct nettest_impact result = { NAN, NAN, NAN };

    if (!(isolated->whole > 0 && loaded->whole > 0))
        return result;
    result.factor =
        units == UNITS_USEC ? loaded->whole / isolated->whole : isolated->whole / loaded->whole;
    if (isolated->count < LEAST_SECTIONS || loaded->count < LEAST_SECTIONS)
        return result;

    double spread = exp(half_width(isolated, loaded, deviation) + resolution);
    if (isfinite(spread * result.factor)) {
        result.low = result.factor / spread;
        result.high = result.factor * spread;
    }
    return result;
}

struct nettest_impact impact_on_mean(const struct estimate *isolated, const struct estimate *loaded,
                                     enum nettest_units units)
{
    return impact(isolated, loaded, units, linear_deviation, 0);
}

/* One stall can multiply a section's percentile many times over, hence logarithms. */
struct nettest_impact impact_on_tail(const struct estimate *isolated, const struct estimate *loaded,
                                     enum nettest_units units)
{
    return impact(isolated, loaded, units, log, 2 * HISTOGRAM_ERROR);
}
