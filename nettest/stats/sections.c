#include "nettest/stats/sections.h"

#include <string.h>

static const double TAIL = 0.99;

struct tally *sections_at(struct sections *sections, double progress)
{
    if (sections->count < SECTIONS && progress * SECTIONS >= sections->count)
        sections->count++;
    return &sections->tallies[sections->count - 1];
}

static void sum_range(const struct sections *sections, unsigned first, unsigned end,
                      struct tally *sum)
{
    memset(sum, 0, sizeof *sum);
    for (unsigned i = first; i < end; i++)
        tally_append(sum, &sections->tallies[i]);
}

void sections_sum(const struct sections *sections, struct tally *whole)
{
    sum_range(sections, 0, sections->count, whole);
}

void sections_blend(const struct sections *parts, unsigned count, struct sections *blend,
                    struct tally *whole)
{
    struct tally sum;

    memset(blend, 0, sizeof *blend);
    memset(whole, 0, sizeof *whole);
    blend->count = SECTIONS;
    for (const struct sections *part = parts; part < parts + count; part++)
        if (part->count < blend->count)
            blend->count = part->count;
    for (const struct sections *part = parts; part < parts + count; part++) {
        sections_sum(part, &sum);
        tally_blend(whole, &sum);
        for (unsigned i = 0; i < blend->count; i++) {
            sum_range(part, i * part->count / blend->count, (i + 1) * part->count / blend->count,
                      &sum);
            tally_blend(&blend->tallies[i], &sum);
        }
    }
}

struct estimate sections_mean(const struct sections *sections, const struct tally *whole)
{
    struct estimate estimate = { .whole = tally_mean(whole), .count = sections->count };

    for (unsigned i = 0; i < sections->count; i++)
        estimate.sections[i] = tally_mean(&sections->tallies[i]);
    return estimate;
}

struct estimate sections_tail(const struct sections *sections, const struct tally *whole,
                              struct scale scale)
{
    struct estimate estimate = { .whole = tally_tail(whole, scale, TAIL),
                                 .count = sections->count };

    for (unsigned i = 0; i < sections->count; i++)
        estimate.sections[i] = tally_tail(&sections->tallies[i], scale, TAIL);
    return estimate;
}
