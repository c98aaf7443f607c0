/* Percentiles against exact ones, means as GPCNeT defines them, and the intervals' coverage. */
#include <math.h>
#include <stdlib.h>

#include "common/bundle/nettest_verdict.h"
#include "nettest/stats/sections.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { SAMPLES = 20000, EXPERIMENTS = 2000 };

static const struct scale USEC = { UNITS_USEC, 1 };

#define assert_near(actual, expected, share)                                                       \
    do {                                                                                           \
        if (!(fabs((actual) - (expected)) <= (share) * (expected))) {                              \
            print_error("%s is %.9g, not %.9g\n", #actual, (double)(actual), (double)(expected));  \
            _fail(__FILE__, __LINE__);                                                             \
        }                                                                                          \
    } while (0)

static double uniform(uint64_t *seed)
{
    return ((double)(random_next(seed) >> 11) + 0.5) / (double)(UINT64_C(1) << 53);
}

static double normal(uint64_t *seed)
{
    double radius = sqrt(-2 * log(uniform(seed)));

    return radius * cos(2 * M_PI * uniform(seed));
}

/* Distributions of nanoseconds, each as its quantile function. */

static double flat(double fraction)
{
    return 1000 + 9000 * fraction;
}

static double exponential(double fraction)
{
    return -50000 * log(1 - fraction);
}

static double pareto(double fraction)
{
    return 800 / pow(1 - fraction, 1 / 1.1);
}

static double rarely_stalled(double fraction)
{
    return fraction < 0.995 ? 2000 + 100 * fraction : 4e9 * fraction;
}

static double every_magnitude(double fraction)
{
    return pow(2, 41 * fraction);
}

static double constant(double fraction)
{
    return 123457;
}

static double (*const distributions[])(double) = { flat,           exponential,     pareto,
                                                   rarely_stalled, every_magnitude, constant };

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void every_percentile_of_merged_parts_is_within_one_percent_of_the_exact_one(void **state)
{
    static struct histogram parts[7], whole;
    static uint64_t values[SAMPLES];
    uint64_t seed = 1;

    for (size_t kind = 0; kind < LENGTH(distributions); kind++) {
        memset(parts, 0, sizeof parts);
        memset(&whole, 0, sizeof whole);
        for (size_t i = 0; i < SAMPLES; i++) {
            values[i] = (uint64_t)distributions[kind](uniform(&seed));
            histogram_add(&parts[1 + random_below(&seed, LENGTH(parts) - 2)], values[i]);
        }
        for (size_t i = 0; i < LENGTH(parts); i++)
            histogram_merge(&whole, &parts[i], 1);
        qsort(values, SAMPLES, sizeof *values, by_value);

        assert_int_equal(whole.min, values[0]);
        assert_int_equal(whole.max, values[SAMPLES - 1]);
        for (size_t permille = 1; permille <= 1000; permille++)
            assert_near(histogram_quantile(&whole, (double)permille / 1000),
                        (double)values[permille * SAMPLES / 1000 - 1], 0.01);
    }
}

static void figures_match_the_formulas_of_known_distributions(void **state)
{
    enum { STEPS = 200000 };
    static struct tally tally;

    for (size_t kind = 0; kind < LENGTH(distributions); kind++) {
        double (*quantile)(double) = distributions[kind];
        memset(&tally, 0, sizeof tally);
        for (size_t i = 0; i < STEPS; i++)
            histogram_add(&tally.times, llround(quantile(((double)i + 0.5) / STEPS)));
        tally_end_batch(&tally, USEC, STEPS, 1);

        struct nettest_figures figures = tally_figures(&tally, USEC);
        assert_near(figures.median, quantile(0.5) / 1000, 0.01);
        assert_near(figures.p99, quantile(0.99) / 1000, 0.01);
        assert_near(figures.p999, quantile(0.999) / 1000, 0.01);
    }
}

static void no_duration_falls_outside_the_bins(void **state)
{
    static struct histogram histogram;

    assert_true(isnan(histogram_quantile(&histogram, 0.5)));
    for (unsigned bit = 1; bit < 64; bit++) {
        uint64_t power = UINT64_C(1) << bit;
        assert_in_range(histogram_bin(power) - histogram_bin(power - 1), 0, 1);
    }
    assert_int_equal(histogram_bin(0), 0);
    assert_int_equal(histogram_bin(UINT64_MAX), HISTOGRAM_BINS - 1);
}

static void add_batch(struct tally *tally, struct scale scale, uint64_t iterations, uint64_t each)
{
    for (uint64_t i = 0; i < iterations; i++)
        histogram_add(&tally->times, each);
    tally_end_batch(tally, scale, iterations, iterations * each);
}

static void a_bandwidth_is_the_mean_of_the_ranks_means_and_its_tail_is_the_slow_one(void **state)
{
    static struct tally fast, slow, idle, all;
    const struct scale mebibyte = { UNITS_MIB_PER_SECOND, 1 << 20 };

    add_batch(&fast, mebibyte, 95, 1000000);
    add_batch(&slow, mebibyte, 5, 4000000);
    tally_merge(&all, &idle);
    assert_int_equal(tally_figures(&all, mebibyte).samples, UNKNOWN);
    tally_merge(&all, &fast);
    tally_merge(&all, &slow);

    struct nettest_figures figures = tally_figures(&all, mebibyte);
    assert_int_equal(figures.samples, 100);
    assert_near(figures.avg, (1000.0 + 250) / 2, 1e-12);
    assert_near(figures.worst_avg, 250, 1e-12);
    assert_near(figures.min, 250, 1e-12);
    assert_near(figures.max, 1000, 1e-12);
    assert_near(figures.median, 1000, 0.01);
    assert_near(figures.p99, 250, 0.01);
}

/* A harsh congestor lets few iterations through, and must not be outvoted for that. */
static void turns_have_an_equal_say_and_their_difference_is_no_error(void **state)
{
    static struct sections turns[2], blend;
    static struct tally whole;

    for (int i = 0; i < SECTIONS; i++) {
        add_batch(sections_at(&turns[0], (i + 0.5) / SECTIONS), USEC, 1000, 10000);
        if (i < 4)
            add_batch(sections_at(&turns[1], i / 4.0), USEC, 1, 990000);
    }
    sections_blend(turns, 2, &blend, &whole);

    struct estimate mean = sections_mean(&blend, &whole);
    assert_near(mean.whole, 500, 1e-12);
    assert_int_equal(mean.count, 4);
    for (unsigned i = 0; i < mean.count; i++)
        assert_near(mean.sections[i], 500, 1e-12);
    assert_near(sections_tail(&blend, &whole, USEC).whole, 990, 0.01);
}

/*
 * Relative errors of sqrt(0.02 / 6) and 0, so 2 degrees of freedom, for which the tables give a t
 * of 4.303.
 */
static void an_interval_is_welchs(void **state)
{
    struct estimate isolated = { 10, 3, { 9, 10, 11 } }, loaded = { 30, 3, { 30, 30, 30 } };
    double spread = exp(4.303 * sqrt(0.02 / 6));
    struct nettest_impact impact = impact_on_mean(&isolated, &loaded, UNITS_USEC);

    assert_near(impact.factor, 3, 1e-12);
    assert_near(impact.low, 3 / spread, 1e-9);
    assert_near(impact.high, 3 * spread, 1e-9);
    assert_near(impact_on_mean(&isolated, &loaded, UNITS_MIB_PER_SECOND).factor, 1 / 3.0, 1e-12);

    impact = impact_on_mean(&loaded, &loaded, UNITS_USEC);
    assert_true(impact.low == 1 && impact.high == 1);
    loaded.count = LEAST_SECTIONS - 1;
    impact = impact_on_mean(&isolated, &loaded, UNITS_USEC);
    assert_true(impact.factor == 3 && isnan(impact.low) && isnan(impact.high));
    loaded.whole = NAN;
    assert_true(isnan(impact_on_mean(&isolated, &loaded, UNITS_USEC).factor));
}

static struct estimate noisy_estimate(uint64_t *seed, double truth, double noise)
{
    struct estimate estimate = { .count = 4 + (unsigned)random_below(seed, SECTIONS - 3) };

    for (unsigned i = 0; i < estimate.count; i++) {
        estimate.sections[i] = truth * exp(noise * normal(seed) - noise * noise / 2);
        estimate.whole += estimate.sections[i] / estimate.count;
    }
    return estimate;
}

static void intervals_hold_the_true_mean_impact_19_times_in_20(void **state)
{
    uint64_t seed = 2, held = 0;

    for (int i = 0; i < EXPERIMENTS; i++) {
        struct estimate isolated = noisy_estimate(&seed, 2, 0.1);
        struct estimate loaded = noisy_estimate(&seed, 14, 0.3);
        struct nettest_impact impact = impact_on_mean(&isolated, &loaded, UNITS_USEC);
        held += impact.low <= 7 && impact.high >= 7;
    }
    assert_in_range(held, EXPERIMENTS * 93 / 100, EXPERIMENTS * 97 / 100);
}

static struct estimate measured_tail(uint64_t *seed, double factor)
{
    static struct sections sections;
    static struct tally whole;

    memset(&sections, 0, sizeof sections);
    for (int section = 0; section < SECTIONS; section++) {
        struct tally *tally = sections_at(&sections, (section + 0.5) / SECTIONS);
        for (int i = 0; i < 400; i++)
            histogram_add(&tally->times, (uint64_t)(factor * exponential(uniform(seed))));
        tally_end_batch(tally, USEC, 400, 1);
    }
    sections_sum(&sections, &whole);
    return sections_tail(&sections, &whole, USEC);
}

static void intervals_hold_the_true_tail_impact_and_are_narrow(void **state)
{
    uint64_t seed = 3, held = 0;

    for (int i = 0; i < 200; i++) {
        struct estimate isolated = measured_tail(&seed, 1), loaded = measured_tail(&seed, 4);
        struct nettest_impact impact = impact_on_tail(&isolated, &loaded, UNITS_USEC);
        held += impact.low <= 4 && impact.high >= 4;
        assert_true(impact.high / impact.low < 1.5);
    }
    assert_in_range(held, 190, 200);
}

static void an_impact_has_a_plain_word(void **state)
{
    static const struct {
        struct nettest_impact impact;
        const char *word;
    } cases[] = {
        { { 1.05, 0.95, 1.15 }, "none" },  { { 3, 0.9, 10 }, "unclear" },
        { { 0.8, 0.7, 0.9 }, "faster" },   { { 1.1, 1.05, 1.15 }, "slight" },
        { { 1.5, 1.4, 1.6 }, "moderate" }, { { 2, 1.9, 2.1 }, "high" },
        { { 5, 4, 6 }, "severe" },         { { 1.0, NAN, NAN }, "none" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++)
        assert_string_equal(nettest_effect(&cases[i].impact), cases[i].word);
    assert_null(nettest_effect(&(struct nettest_impact){ NAN, NAN, NAN }));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_percentile_of_merged_parts_is_within_one_percent_of_the_exact_one),
        cmocka_unit_test(figures_match_the_formulas_of_known_distributions),
        cmocka_unit_test(no_duration_falls_outside_the_bins),
        cmocka_unit_test(a_bandwidth_is_the_mean_of_the_ranks_means_and_its_tail_is_the_slow_one),
        cmocka_unit_test(turns_have_an_equal_say_and_their_difference_is_no_error),
        cmocka_unit_test(an_interval_is_welchs),
        cmocka_unit_test(intervals_hold_the_true_mean_impact_19_times_in_20),
        cmocka_unit_test(intervals_hold_the_true_tail_impact_and_are_narrow),
        cmocka_unit_test(an_impact_has_a_plain_word),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
