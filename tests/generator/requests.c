/* Every way to start and to finish requests. */
#include <sched.h>
#include <string.h>

#include "tests/generator/generator.h"

enum { MOST_REQUESTS = 2 };
enum way { WAIT, TEST, WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME, WAYS };

/* What one call did: statuses[i] is of the request indexes[i]. */
struct attempt {
    int code, completed;
    int indexes[MOST_REQUESTS];
    MPI_Status statuses[MOST_REQUESTS];
};

static struct attempt try_once(enum way way, bool ignore, int count, MPI_Request *requests,
                               int done)
{
    struct attempt made = { .completed = 1, .indexes = { done, 1 } };
    MPI_Status *status = ignore ? MPI_STATUS_IGNORE : made.statuses;
    MPI_Status *statuses = ignore ? MPI_STATUSES_IGNORE : made.statuses;

    blank_statuses(made.statuses, MOST_REQUESTS);
    switch (way) {
    case WAIT:
        made.code = MPI_Wait(&requests[done], status);
        break;
    case TEST:
        made.code = MPI_Test(&requests[done], &made.completed, status);
        break;
    case WAITALL:
        made.code = MPI_Waitall(count, requests, statuses);
        break;
    case TESTALL:
        made.code = MPI_Testall(count, requests, &made.completed, statuses);
        break;
    case WAITANY:
        made.code = MPI_Waitany(count, requests, made.indexes, status);
        break;
    case TESTANY:
        made.code = MPI_Testany(count, requests, made.indexes, &made.completed, status);
        break;
    case WAITSOME:
        made.code = MPI_Waitsome(count, requests, &made.completed, made.indexes, statuses);
        break;
    default:
        made.code = MPI_Testsome(count, requests, &made.completed, made.indexes, statuses);
    }
    if (way == WAITALL || way == TESTALL)
        made.completed *= count;
    return made;
}

static void complete_by(const struct team *team, enum way way, int count, MPI_Request *requests,
                        int receive)
{
    static const char *const names[WAYS] = { "Wait",    "Test",    "Waitall",  "Testall",
                                             "Waitany", "Testany", "Waitsome", "Testsome" };
    const bool ignore = draw(2, way, 0);

    for (int done = 0; done < count; sched_yield()) {
        const struct attempt made = try_once(way, ignore, count, requests, done);
        expect_call(team, names[way]);
        if (made.code != MPI_SUCCESS)
            note("%s gave error %d", names[way], error_class(made.code));
        for (int i = 0; i < made.completed; i++)
            if (made.indexes[i] == receive && !ignore)
                (made.code == MPI_SUCCESS ? note_status : note_envelope)(&made.statuses[i]);
        if (made.completed == MPI_UNDEFINED || made.code != MPI_SUCCESS)
            break;
        done += made.completed;
    }
    for (int i = 0; i < count; i++)
        note("after %s, request %d is %s", names[way], i,
             requests[i] == MPI_REQUEST_NULL ? "null" : "kept");
}

void complete(const struct team *team, int count, MPI_Request *requests)
{
    complete_by(team, choose(WAYS), count, requests, NO_RECEIVE);
}

void complete_with_receive(const struct team *team, int count, MPI_Request *requests, int receive)
{
    complete_by(team, choose(WAYS), count, requests, receive);
}

/* Intel MPI 2021.17 reports a persistent request of MPI_PROC_NULL as done again and again. */
static bool repeats_completions(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    MPI_Get_library_version(version, &length);
    return strncmp(version, "Intel", strlen("Intel")) == 0;
}

/* MPICH 4.0 fails in MPI_Testall of a persistent collective, which is the one lone request. */
static enum way choose_persistent_way(int count)
{
    const enum way way = choose(repeats_completions() ? WAITANY : WAYS);

#ifdef MPICH
    return way == TESTALL && count == 1 ? WAITALL : way;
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
        complete_by(team, choose_persistent_way(count), count, requests,
                    count == 1 ? NO_RECEIVE : 0);
    }
    for (int i = 0; i < count; i++)
        MPI_Request_free(&requests[i]);
    expect(team, "Request_free", count, 0, 0);
    return rounds;
}
