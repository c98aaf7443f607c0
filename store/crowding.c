#include "store/crowding.h"

#include <string.h>

#include "common/bundle/usage.h"
#include "common/ranklist.h"

/* More sets than this are not compared with each other, since that takes their number squared. */
enum { WORDS = MAX_CPUS / 64, MOST_SETS = 1024 };

struct cpu_set {
    uint64_t words[WORDS];
};

/* The ranks that share one set. */
struct binding_group {
    const char *text;
    struct cpu_set set;
    uint64_t threads;
};

struct groups {
    LIST(struct binding_group) list;
    size_t *of_rank;
};

static bool parse_set(const char *text, struct cpu_set *set)
{
    struct arena scratch = { 0 };
    struct ranklist cpus = { 0 };
    bool is_valid = ranklist_parse(&scratch, text, MAX_CPUS, &cpus) == 0 && cpus.ranks.count > 0;

    EACH (cpu, cpus.ranks)
        if ((is_valid &= *cpu < MAX_CPUS))
            set->words[*cpu / 64] |= UINT64_C(1) << *cpu % 64;
    arena_free(&scratch);
    return is_valid;
}

static bool is_within(const struct cpu_set *inner, const struct cpu_set *outer)
{
    for (size_t i = 0; i < WORDS; i++)
        if (inner->words[i] & ~outer->words[i])
            return false;
    return true;
}

static uint64_t count_cpus(const struct cpu_set *set)
{
    uint64_t count = 0;

    for (size_t i = 0; i < WORDS; i++)
        count += (uint64_t)__builtin_popcountll(set->words[i]);
    return count;
}

static const char *format_set(struct arena *arena, const struct cpu_set *set)
{
    uint32_t cpus[MAX_CPUS];
    size_t count = 0;

    for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++)
        if (set->words[cpu / 64] >> cpu % 64 & 1)
            cpus[count++] = cpu;
    return ranklist_format(arena, cpus, count);
}

static bool group_ranks(struct bundle *bundle, const struct part *part, struct groups *groups)
{
    groups->of_rank = arena_alloc(&bundle->arena, part->count, sizeof *groups->of_rank);
    for (size_t i = 0; i < part->count; i++) {
        const struct rank_usage *usage = usage_of(bundle, &part->ranks[i]);
        size_t place = 0;
        if (!usage || !usage->cpus)
            return false;
        while (place < groups->list.count &&
               strcmp(groups->list.items[place].text, usage->cpus) != 0)
            place++;
        if (place == groups->list.count &&
            (place == MOST_SETS ||
             !parse_set(usage->cpus, &LIST_ADD(&bundle->arena, &groups->list)->set)))
            return false;

        struct binding_group *group = &groups->list.items[place];
        group->text = usage->cpus;
        group->threads =
            count_add(group->threads, usage->busy_threads == UNKNOWN ? 1 : usage->busy_threads);
        groups->of_rank[i] = place;
    }
    return true;
}

static uint64_t threads_within(const struct groups *groups, const struct cpu_set *set)
{
    uint64_t threads = 0;

    EACH (group, groups->list)
        if (is_within(&group->set, set))
            threads = count_add(threads, group->threads);
    return threads;
}

static double load_of(const struct groups *groups, const struct cpu_set *set)
{
    return (double)threads_within(groups, set) / (double)count_cpus(set);
}

struct crowding crowding_of(struct bundle *bundle, const struct part *part)
{
    struct groups groups = { 0 };
    struct cpu_set all = { 0 };
    struct ranklist within = { 0 };

    if (!group_ranks(bundle, part, &groups))
        return (struct crowding){ NULL, NULL, UNKNOWN, UNKNOWN };
    EACH (group, groups.list)
        for (size_t i = 0; i < WORDS; i++)
            all.words[i] |= group->set.words[i];

    const struct cpu_set *crowded = &all;
    double highest = load_of(&groups, &all);
    EACH (group, groups.list) {
        const double load = load_of(&groups, &group->set);
        if (load > highest) {
            highest = load;
            crowded = &group->set;
        }
    }
    for (size_t i = 0; i < part->count; i++)
        if (is_within(&groups.list.items[groups.of_rank[i]].set, crowded))
            *LIST_ADD(&bundle->arena, &within.ranks) = part->ranks[i].rank;
    return (struct crowding){
        .crowded_cpus = format_set(&bundle->arena, crowded),
        .crowded_cpu_count = count_cpus(crowded),
        .crowded_ranks = ranklist_format(&bundle->arena, within.ranks.items, within.ranks.count),
        .crowded_threads = threads_within(&groups, crowded),
    };
}
