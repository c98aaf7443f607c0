/* A window, on which each rank makes one access. */
#include <string.h>

#include "tests/generator/generator.h"

enum { PLACE_BYTES = MOST_COUNT * sizeof(double), NONE = -1 };

#define CALL(op, ...) (MPI_##op(__VA_ARGS__), expect_call(team, #op))

/* Bytes put and bytes got, or NONE. */
static void expect_access(const struct team *team, const char *op, int target, long put, long got)
{
    expect(team, op, 1, put == NONE ? 0 : put, got == NONE ? 0 : got);
    if (put != NONE)
        expect_transfer("rma", world_rank, team->world_ranks[target], put);
    if (got != NONE)
        expect_transfer("rma", team->world_ranks[target], world_rank, got);
}

static void access_one(const struct team *team, MPI_Win window, int target, bool passive)
{
    const struct element number = choose_number();
    const int count = 1 + draw_count(world_rank, 0) / 2, way = choose(passive ? 9 : 7);
    const long bytes = count * number.size;
    const MPI_Aint place = (MPI_Aint)team->rank * PLACE_BYTES;
    MPI_Request request;

#define HERE(buffer) buffer, count, number.type
#define THERE target, place, count, number.type
    switch (way) {
    case 0:
        MPI_Put(HERE(out), THERE, window);
        expect_access(team, "Put", target, bytes, NONE);
        break;
    case 1:
        MPI_Get(HERE(in), THERE, window);
        expect_access(team, "Get", target, NONE, bytes);
        break;
    case 2:
        MPI_Accumulate(HERE(out), THERE, MPI_REPLACE, window);
        expect_access(team, "Accumulate", target, bytes, NONE);
        break;
    case 3:
        MPI_Get_accumulate(HERE(out), HERE(in), THERE, MPI_REPLACE, window);
        expect_access(team, "Get_accumulate", target, bytes, bytes);
        break;
    case 4:
        MPI_Get_accumulate(HERE(out), HERE(in), THERE, MPI_NO_OP, window);
        expect_access(team, "Get_accumulate", target, NONE, bytes);
        break;
    case 5:
        MPI_Fetch_and_op(out, in, MPI_INT, target, place, MPI_SUM, window);
        expect_access(team, "Fetch_and_op", target, 4, 4);
        break;
    case 6:
        MPI_Compare_and_swap(out, out + 8, in, MPI_INT, target, place, window);
        expect_access(team, "Compare_and_swap", target, 4, 4);
        break;
    case 7:
        MPI_Rput(HERE(out), THERE, window, &request);
        expect_access(team, "Rput", target, bytes, NONE);
        complete(team, 1, &request);
        break;
    default:
        MPI_Rget(HERE(in), THERE, window, &request);
        expect_access(team, "Rget", target, NONE, bytes);
        complete(team, 1, &request);
    }
}

void step_rma(const struct team *team)
{
    const int target = draw(team->size, team->rank, 0);
    MPI_Group all;
    MPI_Win window;
    void *base;

    CALL(Win_allocate, (MPI_Aint)MOST_RANKS * PLACE_BYTES, 1, MPI_INFO_NULL, team->comm, &base,
         &window);
    memset(base, 0, MOST_RANKS * PLACE_BYTES);
    CALL(Barrier, team->comm);
    switch (choose(4)) {
    case 0:
        CALL(Win_fence, 0, window);
        access_one(team, window, target, false);
        CALL(Win_fence, 0, window);
        break;
    case 1:
        CALL(Win_lock, MPI_LOCK_SHARED, target, 0, window);
        access_one(team, window, target, true);
        CALL(Win_flush, target, window);
        CALL(Win_unlock, target, window);
        break;
    case 2:
        CALL(Win_lock_all, 0, window);
        access_one(team, window, target, true);
        CALL(Win_flush_all, window);
        CALL(Win_unlock_all, window);
        break;
    default:
        MPI_Comm_group(team->comm, &all);
        CALL(Win_post, all, 0, window);
        CALL(Win_start, all, 0, window);
        access_one(team, window, target, false);
        CALL(Win_complete, window);
        CALL(Win_wait, window);
        MPI_Group_free(&all);
    }
    CALL(Win_free, &window);
}
