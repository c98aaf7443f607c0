/*
 * A rank waits for its threads' calls, a call for its peers or companies, and a company for its
 * ranks. Whatever is not known to be stuck counts as free, so a doubt never makes a deadlock.
 */
#include "report/hangs/deadlock.h"

#include <math.h>

#include "common/operations.h"
#include "report/hangs/graph.h"

/* A message whose two ends are both waiting is taken to move at least this fast. */
enum { SLOWEST_BYTES_PER_SECOND = 100000 };

/* A rank that died before the others began to wait may have been sent what it waited for. */
static const double LEAST_OVERLAP_SECONDS = 0.5;

/* The graph begins with one waiter that is free, and one for each call and for each call's rank. */
enum { FREE_WAITER };

struct search {
    struct wait_graph graph;
    struct held_world *world;
};

static size_t call_waiter(const struct search *search, const struct held_call *held)
{
    return 1 + 2 * (size_t)(held - search->world->calls.items);
}

static size_t rank_waiter(const struct search *search, uint32_t rank)
{
    const struct held_call *held = held_first(search->world, rank);

    return held ? call_waiter(search, held) + 1 : FREE_WAITER;
}

static bool is_blocked(const struct search *search, size_t waiter)
{
    return search->graph.waiters.items[waiter].blocked;
}

static bool is_match(const struct wait_record *send, uint32_t sender,
                     const struct wait_record *receive, uint32_t receiver)
{
    return (receive->kind == WAIT_RECEIVE || receive->kind == WAIT_POSTED_RECEIVE) &&
           send->comm == receive->comm && send->peer == receiver &&
           (receive->peer == sender || receive->peer == WILDCARD) &&
           (receive->tag == send->tag || receive->tag == WILDCARD);
}

static bool may_take(const struct wait_record *send, double seconds)
{
    return (double)send->most_bytes > seconds * SLOWEST_BYTES_PER_SECOND;
}

/* An open receive of the send's peer that it could end, or NULL. */
static struct held_wait *find_receive(const struct held_world *world, uint32_t sender,
                                      const struct wait_record *send)
{
    for (struct held_call *receiver = held_first(world, send->peer); receiver;
         receiver = held_next(world, receiver))
        EACH (receive, receiver->waits)
            if (receive->progress == WAIT_OPEN &&
                is_match(send, sender, &receive->record, receiver->rank))
                return receive;
    return NULL;
}

static bool has_posted_receive(const struct held_world *world, uint32_t sender,
                               const struct wait_record *send)
{
    const struct held_call *receiver = held_first(world, send->peer);

    if (!receiver)
        return false;
    EACH (receive, receiver->posted)
        if (is_match(send, sender, receive, receiver->rank))
            return true;
    return false;
}

static void match_send(const struct held_world *world, const struct held_call *sender,
                       struct held_wait *send)
{
    const bool is_large = may_take(&send->record, sender->stuck);
    struct held_wait *receive = find_receive(world, sender->rank, &send->record);

    if (receive)
        send->progress = receive->progress = is_large ? WAIT_UNDER_WAY : WAIT_MET;
    else if (is_large && has_posted_receive(world, sender->rank, &send->record))
        send->progress = WAIT_UNDER_WAY;
}

/* After MPI_Isend a message moves on while its sender waits for something else. */
static void match_posted_sends(const struct held_world *world, const struct held_call *sender)
{
    EACH (send, sender->posted) {
        if (send->kind != WAIT_POSTED_SEND || !may_take(send, sender->stuck))
            continue;
        struct held_wait *receive = find_receive(world, sender->rank, send);
        if (receive)
            receive->progress = WAIT_UNDER_WAY;
    }
}

static bool needs_all_requests(uint32_t op)
{
    return op == OP_Waitall || op == OP_Sendrecv || op == OP_Sendrecv_replace;
}

static bool is_stuck(const struct held_call *held)
{
    bool has_open_wait = false;

    if (!(held->stuck >= STUCK_SECONDS && held->stuck >= STUCK_TIMES_USUAL * held->usual))
        return false;
    EACH (wait, held->waits) {
        if (wait->progress == WAIT_UNDER_WAY ||
            (wait->progress == WAIT_MET && !needs_all_requests(held->op)))
            return false;
        has_open_wait |= wait->progress == WAIT_OPEN && wait->record.kind != WAIT_UNLISTED;
    }
    return has_open_wait;
}

static size_t company_waiter(struct search *search, struct company *company)
{
    if (!company->all_needed && !company->is_whole)
        return FREE_WAITER;
    if (!company->waiter) {
        company->waiter =
            wait_graph_add(&search->graph, company->all_needed ? NEEDS_ALL : NEEDS_ONE);
        EACH (rank, company->list.ranks)
            wait_graph_link(&search->graph, company->waiter, rank_waiter(search, *rank));
    }
    return company->waiter;
}

static size_t awaited_by(struct search *search, const struct held_wait *wait)
{
    if (wait->company)
        return company_waiter(search, wait->company);
    return wait->record.kind == WAIT_UNKNOWN ? FREE_WAITER : rank_waiter(search, wait->record.peer);
}

static double latest_start(const struct held_world *world)
{
    double latest = 0;

    EACH (held, world->calls)
        if (is_stuck(held))
            latest = fmax(latest, held->until - held->stuck);
    return latest;
}

/*
 * Of several requests it is unknown which are still open, so any one may be all that is lacking.
 * That holds for one that looks met too: what it matches may have gone to an earlier request.
 */
static void build(struct search *search)
{
    struct wait_graph *graph = &search->graph;
    const double all_waited_at = latest_start(search->world) + LEAST_OVERLAP_SECONDS;

    wait_graph_add(graph, NEEDS_NOTHING);
    EACH (held, search->world->calls) {
        wait_graph_add(graph,
                       is_stuck(held) && held->until >= all_waited_at ? NEEDS_ONE : NEEDS_NOTHING);
        wait_graph_add(graph, held->has_free_thread ? NEEDS_NOTHING : NEEDS_ONE);
    }
    EACH (held, search->world->calls) {
        wait_graph_link(graph, rank_waiter(search, held->rank), call_waiter(search, held));
        EACH (wait, held->waits)
            wait_graph_link(graph, call_waiter(search, held), awaited_by(search, wait));
    }
}

/* A small send is often done at once, so a receive or a collective says more. */
static const struct held_wait *choose_wait(const struct held_call *held)
{
    const struct held_wait *chosen = NULL;

    EACH (wait, held->waits)
        if (wait->progress == WAIT_OPEN && wait->record.kind != WAIT_UNLISTED &&
            (!chosen || (chosen->record.kind == WAIT_SEND && wait->record.kind != WAIT_SEND)))
            chosen = wait;
    return chosen;
}

static size_t count_open_waits(const struct held_call *held)
{
    size_t count = 0;

    EACH (wait, held->waits)
        count += wait->progress == WAIT_OPEN;
    return count;
}

static uint32_t choose_blocker(const struct search *search, uint32_t own_rank,
                               const struct held_wait *wait)
{
    if (!wait->company)
        return wait->record.peer;

    struct company *company = wait->company;
    const uint32_t *ranks = company->list.ranks.items;
    while (!is_blocked(search, rank_waiter(search, ranks[company->first_blocked])))
        company->first_blocked++;
    /* A receive from anyone has its own rank in its company, all of whom are then blocked. */
    const size_t first = company->first_blocked;
    if (!company->all_needed && ranks[first] == own_rank && first + 1 < company->list.ranks.count)
        return ranks[first + 1];
    return ranks[first];
}

static int by_rank(const void *rank, const void *item)
{
    return COMPARE(*(const uint32_t *)rank, ((const struct blocked_rank *)item)->held->rank);
}

static struct blocked_rank *blocker_of(const struct deadlock *deadlock,
                                       const struct blocked_rank *blocked)
{
    return bsearch(&blocked->blocker, deadlock->ranks.items, deadlock->ranks.count, sizeof *blocked,
                   by_rank);
}

static void trace_cycle(struct arena *arena, struct deadlock *deadlock)
{
    struct blocked_rank *blocked = deadlock->ranks.items;

    /* Each has a blocked blocker, so as many steps as there are ranks end on a cycle. */
    for (size_t step = 0; step < deadlock->ranks.count; step++)
        blocked = blocker_of(deadlock, blocked);
    struct blocked_rank *lowest = blocked;
    for (; !blocked->on_cycle; blocked = blocker_of(deadlock, blocked)) {
        blocked->on_cycle = true;
        lowest = blocked < lowest ? blocked : lowest;
    }
    blocked = lowest;
    do {
        *LIST_ADD(arena, &deadlock->cycle.ranks) = blocked->held->rank;
        blocked = blocker_of(deadlock, blocked);
    } while (blocked != lowest);
}

struct deadlock deadlock_find(struct arena *arena, struct held_world *world)
{
    struct search search = { { .arena = arena }, world };
    struct deadlock deadlock = { 0 };

    EACH (held, world->calls)
        EACH (wait, held->waits)
            if (wait->record.kind == WAIT_SEND)
                match_send(world, held, wait);
    EACH (held, world->calls)
        match_posted_sends(world, held);
    build(&search);
    wait_graph_settle(&search.graph);

    EACH (held, world->calls) {
        if (held != held_first(world, held->rank) ||
            !is_blocked(&search, rank_waiter(&search, held->rank)))
            continue;
        const struct held_wait *wait = choose_wait(held);
        *LIST_ADD(arena, &deadlock.ranks) =
            (struct blocked_rank){ held, wait, choose_blocker(&search, held->rank, wait),
                                   count_open_waits(held) > 1 };
    }
    if (deadlock.ranks.count)
        trace_cycle(arena, &deadlock);
    return deadlock;
}
