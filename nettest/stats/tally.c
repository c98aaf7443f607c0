#include "nettest/stats/tally.h"

#include <math.h>

static const double NS_PER_USEC = 1e3, NS_PER_SECOND = 1e9, MIB = 1 << 20;

double scale_value(struct scale scale, double nanoseconds)
{
    if (scale.units == UNITS_USEC)
        return nanoseconds / NS_PER_USEC / scale.per_iteration;
    /* A coarse clock can show no time at all, and no figure may be infinite. */
    return scale.per_iteration / MIB * NS_PER_SECOND / (nanoseconds < 1 ? 1 : nanoseconds);
}

double tally_mean(const struct tally *tally)
{
    return tally->batches > 0 ? tally->batch_sum / tally->batches : NAN;
}

static void note_own_mean(struct tally *tally)
{
    tally->least_mean = tally->greatest_mean = tally_mean(tally);
}

void tally_end_batch(struct tally *tally, struct scale scale, uint64_t iterations,
                     uint64_t nanoseconds)
{
    tally->samples += iterations;
    tally->batch_sum += scale_value(scale, (double)nanoseconds / (double)iterations);
    tally->batches++;
    note_own_mean(tally);
}

static void add(struct tally *sum, const struct tally *part, double time_scale, double batch_scale)
{
    histogram_merge(&sum->times, &part->times, time_scale);
    sum->samples += part->samples;
    sum->batch_sum += batch_scale * part->batch_sum;
    sum->batches += batch_scale * part->batches;
}

void tally_append(struct tally *sum, const struct tally *part)
{
    add(sum, part, 1, 1);
    note_own_mean(sum);
}

void tally_blend(struct tally *sum, const struct tally *part)
{
    if (part->samples == 0)
        return;
    add(sum, part, 1 / part->times.total, 1 / part->batches);
    note_own_mean(sum);
}

void tally_merge(struct tally *sum, const struct tally *part)
{
    if (part->samples == 0)
        return;
    if (sum->samples == 0 || part->least_mean < sum->least_mean)
        sum->least_mean = part->least_mean;
    if (sum->samples == 0 || part->greatest_mean > sum->greatest_mean)
        sum->greatest_mean = part->greatest_mean;
    add(sum, part, 1, 1);
}

double tally_tail(const struct tally *tally, struct scale scale, double fraction)
{
    return scale_value(scale, histogram_quantile(&tally->times, fraction));
}

struct nettest_figures tally_figures(const struct tally *tally, struct scale scale)
{
    if (tally->samples == 0)
        return nettest_unknown_figures;

    double fastest = scale_value(scale, (double)tally->times.min);
    double slowest = scale_value(scale, (double)tally->times.max);
    return (struct nettest_figures){
        .samples = tally->samples,
        .min = fmin(fastest, slowest),
        .avg = tally_mean(tally),
        .median = tally_tail(tally, scale, 0.5),
        .p99 = tally_tail(tally, scale, 0.99),
        .p999 = tally_tail(tally, scale, 0.999),
        .max = fmax(fastest, slowest),
        .worst_avg = scale.units == UNITS_USEC ? tally->greatest_mean : tally->least_mean,
    };
}
