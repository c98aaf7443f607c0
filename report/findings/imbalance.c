/*
 * Ranks that wait for each other: for one rank, or else for one node, or else for nobody in
 * particular. The three share a file because each explains waiting that the next must not claim.
 */
#include <math.h>
#include <string.h>

#include "report/diagnosis/finding.h"
#include "report/text/text.h"
#include "report/text/units.h"

/* Less than this for each rank is within the noise of starting up. */
static const double LEAST_SECONDS = 0.25;
static const double LEAST_LEAD = 0.1, LEAST_SHARE_OF_ALL = 0.02, LEAST_WAITING = 0.25;
/* More than any working network needs, even with more ranks than cores. */
static const double SLOWEST_CALL = 0.02, LEAST_BYTES_PER_SECOND = 100e6;

struct inquiry {
    struct call *call;
    struct findings *findings;
    struct rows comms; /* those with any waiting worth the name */
    double explained;
    bool threaded; /* so a long call may be a helper thread that listens, and costs nothing */
};

/* Whether the least time in MPI stands apart from the next, seen from inside MPI or outside. */
static bool stands_apart(double least, double next, double wall)
{
    double lead = next - least;

    return lead >= LEAST_SECONDS &&
           ((lead >= LEAST_LEAD * wall && next >= 2 * least) ||
            (lead >= 2 * LEAST_LEAD * wall && wall - least >= 2 * (wall - next)));
}

static bool add(struct inquiry *inquiry, struct finding finding)
{
    if (finding.cost < LEAST_SHARE_OF_ALL * inquiry->call->overview.wall_time)
        return false;
    inquiry->explained += finding.cost;
    findings_add(inquiry->call, inquiry->findings, finding);
    return true;
}

static double straggler_cost(const struct row *comm)
{
    return row_number(comm, "lead") * (row_number(comm, "ranks") - 1);
}

/* The world's communicator that lost most to a straggler: to this rank, unless that is NaN. */
static const struct row *worst_comm(const struct inquiry *inquiry, const struct row *world,
                                    double rank)
{
    const struct row *worst = NULL;

    EACH (comm, inquiry->comms) {
        double straggler = row_number(comm, "Straggler");
        if (row_number(comm, "world_id") == row_number(world, "world") && !isnan(straggler) &&
            (isnan(rank) || rank == straggler) &&
            (!worst || straggler_cost(comm) > straggler_cost(worst)))
            worst = comm;
    }
    return worst;
}

static const char *comm_evidence(struct arena *arena, const struct row *comm)
{
    return arena_printf(arena, "On \"%s\" %s waited about %s for it in collectives.",
                        text_inert(arena, row_text(comm, "Comm")),
                        row_number(comm, "ranks") == 2 ? "its partner" : "each other member",
                        format_seconds(row_number(comm, "lead")).text);
}

static bool add_straggler(struct inquiry *inquiry, const struct row *world, double rank,
                          const char *evidence, double cost)
{
    struct call *call = inquiry->call;
    const char *title =
        arena_printf(&call->arena, "Straggler: rank %.0f keeps others waiting", rank);

    return add(inquiry, (struct finding){
                            .kind = "straggler",
                            .calls = "p2p,coll,wait,rma,comm",
                            .title = finding_title(call, world, title),
                            .evidence = evidence,
                            .advice = "see whether it has more work or does the I/O, or shares its "
                                      "core; then spread its work or move it.",
                            .cost = cost,
                        });
}

static bool find_rank(struct inquiry *inquiry, const struct row *world)
{
    struct arena *arena = &inquiry->call->arena;
    double least = row_number(world, "rank_time"), next = row_number(world, "next_rank_time");
    double rank = row_number(world, "rank"), wall = row_number(world, "wall_time");
    const struct row *comm = worst_comm(inquiry, world, rank);

    /* A rank that died or hangs outside MPI keeps the others waiting too, but is no straggler. */
    if (!stands_apart(least, next, wall) || (row_number(world, "cut_short") > 0 && !comm))
        return false;
    const char *evidence = arena_printf(
        arena, "Of %s it spent %s in MPI (on %s), and every other rank at least %s.%s%s",
        format_seconds(wall).text, format_seconds(least).text,
        text_inert(arena, row_text(world, "rank_node")), format_seconds(next).text, comm ? " " : "",
        comm ? comm_evidence(arena, comm) : "");
    return add_straggler(inquiry, world, rank, evidence,
                         (next - least) * (row_number(world, "ranks") - 1));
}

static bool find_node(struct inquiry *inquiry, const struct row *world)
{
    struct call *call = inquiry->call;
    double least = row_number(world, "node_time"), next = row_number(world, "next_node_time");
    double ranks = row_number(world, "node_ranks"), wall = row_number(world, "wall_time");

    /* The mean of a node can be pulled down by one of its ranks. */
    bool one_rank = row_number(world, "next_rank_time") > (least + next) / 2;
    if (ranks < 2 || one_rank || row_number(world, "cut_short") > 0 ||
        !stands_apart(least, next, wall))
        return false;
    const char *node = text_inert(&call->arena, row_text(world, "node"));
    return add(
        inquiry,
        (struct finding){
            .kind = "slow-node",
            .calls = "p2p,coll,wait,rma,comm",
            .title = finding_title(
                call, world,
                arena_printf(&call->arena, "Straggler: node %s keeps others waiting", node)),
            .evidence = arena_printf(&call->arena,
                                     "Of %s its %.0f ranks spent %s each in MPI, and every other "
                                     "rank at least %s.",
                                     format_seconds(wall).text, ranks, format_seconds(least).text,
                                     format_seconds(next).text),
            .advice = arena_printf(&call->arena,
                                   "run again with --exclude=%s: if that helps, report the node; "
                                   "if not, its ranks have more work.",
                                   node),
            .cost = (next - least) * (row_number(world, "ranks") - ranks),
        });
}

/* A rank can hold up its own communicator and no other. */
static void find_rank_in_comm(struct inquiry *inquiry, const struct row *world)
{
    const struct row *comm = worst_comm(inquiry, world, NAN);

    if (comm && row_number(comm, "lead") >=
                    fmax(LEAST_SECONDS, 2 * LEAST_LEAD * row_number(world, "wall_time")))
        add_straggler(inquiry, world, row_number(comm, "Straggler"),
                      comm_evidence(&inquiry->call->arena, comm), straggler_cost(comm));
}

/* Time by which some ranks' collectives took longer than other ranks'. */
static double uneven_time(const struct inquiry *inquiry, const char **evidence)
{
    const struct row *worst = NULL;
    struct arena *arena = &inquiry->call->arena;
    double sum = 0;

    EACH (comm, inquiry->comms) {
        sum += row_number(comm, "WaitTime");
        if (!worst || row_number(comm, "WaitTime") > row_number(worst, "WaitTime"))
            worst = comm;
    }
    if (worst)
        *evidence = arena_printf(arena,
                                 "On \"%s\", about %s of the %s in synchronising collectives went "
                                 "on waiting for the last rank to arrive.",
                                 text_inert(arena, row_text(worst, "Comm")),
                                 format_seconds(row_number(worst, "WaitTime")).text,
                                 format_seconds(row_number(worst, "sync_time")).text);
    return sum;
}

/* Time that neither calls nor bytes account for. This sees ranks that are late in turn. */
static double idle_time(struct arena *arena, const struct rows *ops, const char **evidence)
{
    double sum = 0, most = 0;

    EACH (op, *ops) {
        const char *class = row_text(op, "Class");
        if (strcmp(class, "io") == 0 || strcmp(class, "comm") == 0)
            continue;
        double excess =
            fmax(row_number(op, "returned_time") - SLOWEST_CALL * row_number(op, "Calls"), 0);
        sum += excess - fmax(row_number(op, "SentBytes"), row_number(op, "RecvBytes")) /
                            LEAST_BYTES_PER_SECOND;
        if (excess <= most)
            continue;
        most = excess;
        *evidence = arena_printf(arena,
                                 "%s calls of %s took %s each, far longer than moving their data "
                                 "can take.",
                                 format_count(row_number(op, "Calls")).text, row_text(op, "Op"),
                                 format_seconds(row_number(op, "AvgTime")).text);
    }
    return sum;
}

static void find_waiting(struct inquiry *inquiry, const struct rows *ops)
{
    const struct overview *overview = &inquiry->call->overview;
    const char *uneven_evidence = NULL, *idle_evidence = NULL;
    double uneven = uneven_time(inquiry, &uneven_evidence);
    double idle = inquiry->threaded ? 0 : idle_time(&inquiry->call->arena, ops, &idle_evidence);
    double cost = fmax(uneven, idle) - inquiry->explained;

    if (!(cost >= LEAST_WAITING * overview->wall_time && cost >= LEAST_SECONDS * overview->ranks))
        return;
    add(inquiry, (struct finding){
                     .kind = "waiting",
                     .calls = "p2p,coll,wait,rma,comm",
                     .title = "Ranks spend their MPI time waiting, not transferring",
                     .evidence = idle > uneven ? idle_evidence : uneven_evidence,
                     .advice = "balance the work between ranks, or synchronise less often; a "
                               "faster network would not help.",
                     .cost = cost,
                 });
}

int find_imbalance(struct call *call, struct findings *findings)
{
    struct inquiry inquiry = { call, findings };
    struct rows worlds = { 0 };
    const struct rows *ops;

    if (isnan(call->overview.ranks))
        return 0;
    call_set_flag(call, "waited", true);
    int status = call_fetch(call, "comms", &inquiry.comms);
    call_set_flag(call, "waited", false);
    if (status || (status = call_fetch(call, "findings/least_in_mpi", &worlds)) ||
        (status = overview_operations(call, &ops)))
        return status;
    EACH (world, worlds) {
        bool threaded = row_number(world, "threaded") > 0;
        inquiry.threaded |= threaded;
        if (threaded || row_number(world, "unevenly_paused") > 0 ||
            (!find_rank(&inquiry, world) && !find_node(&inquiry, world)))
            find_rank_in_comm(&inquiry, world);
    }
    find_waiting(&inquiry, ops);
    return 0;
}
