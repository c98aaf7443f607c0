/* Ranks that wait for each other in a circle, with like ranks on one line. */
#include "report/hangs/deadlock.h"

#include <math.h>
#include <string.h>

#include "report/diagnosis/finding.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { SHORT_CYCLE = 4, CYCLE_ENDS = 3, MOST_GROUPS = 6, LIST_WIDTH = 30 };

struct member {
    const struct blocked_rank *blocked;
    const char *likeness; /* equal for those that share a line */
};

struct group {
    const struct member *members;
    size_t count;
};

static const char *cut(struct arena *arena, const char *text)
{
    char *copy = text_inert(arena, text);

    text_cut(copy, LIST_WIDTH);
    return copy;
}

static const char *describe_cycle(struct arena *arena, const struct ranklist *cycle)
{
    const size_t count = cycle->ranks.count;
    const char *text = "The cycle: ";

    for (size_t i = 0; i < count; i++) {
        if (i == CYCLE_ENDS && count > 2 * CYCLE_ENDS + 1) {
            text = arena_printf(arena, "%s... -> ", text);
            i = count - CYCLE_ENDS;
        }
        text = arena_printf(arena, "%s%u -> ", text, cycle->ranks.items[i]);
    }
    return arena_printf(arena, "%s%u", text, cycle->ranks.items[0]);
}

static const char *describe_peers(struct arena *arena, const struct group *group, uint32_t size)
{
    const struct blocked_rank *first = group->members->blocked;
    const struct company *company = first->wait->company;
    const uint32_t distance = (first->blocker + size - first->held->rank) % size;
    bool same_company = company != NULL, same_distance = group->count > 1;
    struct ranklist peers = { 0 };

    for (size_t i = 0; i < group->count; i++) {
        const struct blocked_rank *blocked = group->members[i].blocked;
        same_company &= blocked->wait->company == company;
        same_distance &= (blocked->held->rank + distance) % size == blocked->blocker;
        *LIST_ADD(arena, &peers.ranks) = blocked->blocker;
    }
    if (company && first->wait->record.kind == WAIT_RECEIVE)
        return "any rank";
    if (same_distance && !company)
        return distance <= size / 2 ? arena_printf(arena, "their own rank + %u", distance)
                                    : arena_printf(arena, "their own rank - %u", size - distance);
    const char *list = same_company ? company->text : held_set_text(arena, &peers);
    return arena_printf(arena, "rank%s %s", strpbrk(list, ",-") ? "s" : "", cut(arena, list));
}

static const char *describe_message(struct arena *arena, const struct group *group)
{
    const uint32_t kind = group->members->blocked->wait->record.kind;
    struct ranklist tags = { 0 };

    if (kind == WAIT_COLLECTIVE)
        return "";
    for (size_t i = 0; i < group->count; i++)
        *LIST_ADD(arena, &tags.ranks) = group->members[i].blocked->wait->record.tag;
    const char *list = held_set_text(arena, &tags);
    return arena_printf(arena, " to %s, tag%s %s,", kind == WAIT_SEND ? "receive" : "send",
                        strpbrk(list, ",-") ? "s" : "", cut(arena, list));
}

static const char *describe_group(struct arena *arena, const struct group *group, uint32_t size)
{
    const struct held_call *held = group->members->blocked->held;
    const char *comm = group->members->blocked->wait->comm_name;
    const bool one = group->count == 1;
    struct ranklist ranks = { 0 };

    for (size_t i = 0; i < group->count; i++)
        *LIST_ADD(arena, &ranks.ranks) = group->members[i].blocked->held->rank;
    return arena_printf(
        arena, "%s %s wait%s for %s%s in %s%s%s%s%s%s",
        one ? "Rank" : arena_printf(arena, "%zu ranks,", group->count),
        arena_printf(arena, "%s%s", cut(arena, held_set_text(arena, &ranks)), one ? "" : ","),
        one ? "s" : "", describe_peers(arena, group, size), describe_message(arena, group),
        held->op_name, comm ? " on " : "", comm ? cut(arena, comm) : "", held->site ? " at " : "",
        held->site ? text_inert(arena, held->site) : "",
        group->members->blocked->has_others ? "; or for another of that call's messages" : "");
}

/* The ranks of a short cycle have a line each. */
static const char *likeness(struct arena *arena, const struct deadlock *deadlock,
                            const struct blocked_rank *blocked)
{
    const bool apart = blocked->on_cycle && deadlock->cycle.ranks.count <= SHORT_CYCLE;
    const char *comm = blocked->wait->comm_name, *site = blocked->held->site;

    return arena_printf(arena, "%d %d %u %u %u %d %s\n%s", blocked->on_cycle, blocked->has_others,
                        apart ? blocked->held->rank : 0, blocked->held->op,
                        blocked->wait->record.kind, blocked->wait->company != NULL,
                        comm ? comm : "", site ? site : "");
}

static int by_likeness(const void *left_item, const void *right_item)
{
    const struct member *left = left_item, *right = right_item;
    const int order = strcmp(left->likeness, right->likeness);

    return order ? order : COMPARE(left->blocked, right->blocked);
}

/* The cycle comes first, and then the odd ones. */
static int by_interest(const void *left_item, const void *right_item)
{
    const struct group *left = left_item, *right = right_item;

    if (left->members->blocked->on_cycle != right->members->blocked->on_cycle)
        return left->members->blocked->on_cycle ? -1 : 1;
    return left->count != right->count ? COMPARE(left->count, right->count)
                                       : COMPARE(left->members->blocked, right->members->blocked);
}

static const char *describe_ranks(struct arena *arena, const struct deadlock *deadlock,
                                  uint32_t size)
{
    LIST(struct member) members = { 0 };
    LIST(struct group) groups = { 0 };
    const char *text = "";

    EACH (blocked, deadlock->ranks)
        *LIST_ADD(arena, &members) = (struct member){ blocked, likeness(arena, deadlock, blocked) };
    LIST_SORT(&members, by_likeness);
    EACH (member, members) {
        if (member == members.items || strcmp(member->likeness, member[-1].likeness) != 0)
            LIST_ADD(arena, &groups)->members = member;
        groups.items[groups.count - 1].count++;
    }
    LIST_SORT(&groups, by_interest);
    for (size_t i = 0; i < groups.count; i++) {
        if (i == MOST_GROUPS - 1 && groups.count > MOST_GROUPS) {
            text = arena_printf(arena, "%s\n(%zu more groups)", text, groups.count - MOST_GROUPS);
            i = groups.count - 1;
        }
        text = arena_printf(arena, "%s\n%s", text, describe_group(arena, &groups.items[i], size));
    }
    return text;
}

static const char *title_of(struct arena *arena, const struct ranklist *cycle)
{
    const uint32_t *ranks = cycle->ranks.items;

    if (cycle->ranks.count == 1)
        return arena_printf(arena, "Deadlock: rank %u waits for itself", ranks[0]);
    if (cycle->ranks.count == 2)
        return arena_printf(arena, "Deadlock: ranks %u and %u wait for each other", ranks[0],
                            ranks[1]);
    return arena_printf(arena, "Deadlock: %zu ranks wait in a cycle", cycle->ranks.count);
}

static const char *advise(const struct deadlock *deadlock)
{
    bool all_send = true;

    EACH (blocked, deadlock->ranks) {
        if (blocked->on_cycle && blocked->wait->record.kind == WAIT_COLLECTIVE)
            return "see why a rank skips the collective, or makes its calls in another order than "
                   "the rest; a longer time limit will not help.";
        all_send &= !blocked->on_cycle || blocked->wait->record.kind == WAIT_SEND;
    }
    if (all_send)
        return "a send may wait until its receive is posted, as large ones do: post MPI_Irecv "
               "first, or use MPI_Sendrecv.";
    return "check each receive's rank, tag and communicator against its send, and that the send "
           "comes first; a longer time limit will not help.";
}

static void add_world(struct call *call, struct findings *findings, struct held_world *world)
{
    struct arena *arena = &call->arena;
    const struct deadlock deadlock = deadlock_find(arena, world);
    double lost = 0, shortest = INFINITY;

    if (!deadlock.ranks.count)
        return;
    EACH (blocked, deadlock.ranks) {
        lost += blocked->held->stuck;
        shortest = fmin(shortest, blocked->held->stuck);
    }
    findings_add(
        call, findings,
        (struct finding){
            .kind = "deadlock",
            .title = finding_title(call, world->row, title_of(arena, &deadlock.cycle)),
            .evidence = arena_printf(arena, "%s. %zu of %u ranks are stuck, for %s or more.%s",
                                     describe_cycle(arena, &deadlock.cycle), deadlock.ranks.count,
                                     world->size, format_seconds(shortest).text,
                                     describe_ranks(arena, &deadlock, world->size)),
            .advice = advise(&deadlock),
            .cost = lost,
            .first = true,
            .world = world->id,
        });
}

int find_deadlock(struct call *call, struct findings *findings)
{
    struct held_worlds worlds = { 0 };
    const int status = held_load(call, STUCK_SECONDS, &worlds);

    if (status)
        return status;
    EACH (world, worlds)
        add_world(call, findings, world);
    return 0;
}
