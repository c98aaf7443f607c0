/* Every way to start and to finish requests. */
#include <sched.h>

#include "tests/generator/generator.h"

enum { MOST_REQUESTS = 2, TESTALL = 3, WAYS = 8 };

/* Makes one call, and returns how many of the requests it completed. */
static int try_once(const struct team *team, int way, int count, MPI_Request *requests, int done)
{
    static const char *const names[] = { "Wait",    "Test",    "Waitall",  "Testall",
                                         "Waitany", "Testany", "Waitsome", "Testsome" };
    MPI_Status room[MOST_REQUESTS];
    const bool ignore = draw(2, way, done);
    MPI_Status *status = ignore ? MPI_STATUS_IGNORE : room;
    MPI_Status *statuses = ignore ? MPI_STATUSES_IGNORE : room;
    int completed = 1, indexes[MOST_REQUESTS];

    expect_call(team, names[way]);
    switch (way) {
    case 0:
        MPI_Wait(&requests[done], status);
        return 1;
    case 1:
        MPI_Test(&requests[done], &completed, status);
        return completed;
    case 2:
        MPI_Waitall(count, requests, statuses);
        return count;
    case TESTALL:
        MPI_Testall(count, requests, &completed, statuses);
        return completed ? count : 0;
    case 4:
        MPI_Waitany(count, requests, indexes, status);
        return 1;
    case 5:
        MPI_Testany(count, requests, indexes, &completed, status);
        return completed;
    case 6:
        MPI_Waitsome(count, requests, &completed, indexes, statuses);
        return completed == MPI_UNDEFINED ? count : completed;
    default:
        MPI_Testsome(count, requests, &completed, indexes, statuses);
        return completed == MPI_UNDEFINED ? count : completed;
    }
}

static void complete_by(const struct team *team, int way, int count, MPI_Request *requests)
{
    for (int done = 0; done < count; sched_yield())
        done += try_once(team, way, count, requests, done);
}

void complete(const struct team *team, int count, MPI_Request *requests)
{
    complete_by(team, choose(WAYS), count, requests);
}

/* MPICH 4.0 fails in MPI_Testall of a persistent collective, which is the one lone request. */
static int choose_persistent_way(int count)
{
    const int way = choose(WAYS);

#ifdef MPICH
    return way == TESTALL && count == 1 ? TESTALL - 1 : way;
#else
    return way;
#endif
}

int run_persistent(const struct team *team, int count, MPI_Request *requests)
{
    const int rounds = choose(4);

    for (int round = 0; round < rounds; round++) {
        if (choose(2)) {
            MPI_Startall(count, requests);
            expect_call(team, "Startall");
        } else {
            for (int i = 0; i < count; i++)
                MPI_Start(&requests[i]);
            expect(team, "Start", count, 0, 0);
        }
        complete_by(team, choose_persistent_way(count), count, requests);
    }
    for (int i = 0; i < count; i++)
        MPI_Request_free(&requests[i]);
    expect(team, "Request_free", count, 0, 0);
    return rounds;
}
