/* Point to point: each rank sends at most one message and receives at most one. */
#include <sched.h>

#include "tests/generator/generator.h"

/* The large-count form of a call, now and then, where there is one. */
#if MPI_VERSION >= 4
#define SIZED(op, ...) (draw(2, 9, 9) ? MPI_##op##_c(__VA_ARGS__) : MPI_##op(__VA_ARGS__))
#else
#define SIZED(op, ...) MPI_##op(__VA_ARGS__)
#endif

struct exchange {
    const struct team *team;
    struct element element;
    int dest, source, count;
    long sent, received;
};

#define TO(x) out, (x)->count, (x)->element.type, (x)->dest, step, (x)->team->comm
#define ROOM(x) in, MOST_COUNT, (x)->element.type
#define FROM(x) ROOM(x), (x)->source, step, (x)->team->comm
#define NAMED(op, ...) (SIZED(op, __VA_ARGS__), #op)

static void expect_message(const struct exchange *x, const char *op, int calls, int messages)
{
    expect(x->team, op, calls, x->sent * messages, 0);
    for (int i = 0; i < messages && x->dest != MPI_PROC_NULL; i++)
        expect_transfer("p2p", world_rank, x->team->world_ranks[x->dest], x->sent);
}

/* The barrier makes ready sends legal. */
static void receive_first(const struct exchange *x)
{
    MPI_Request requests[2];
    const int mode = choose(8);

    SIZED(Irecv, FROM(x), &requests[0]);
    expect(x->team, "Irecv", 1, 0, x->received);
    MPI_Barrier(x->team->comm);
    expect_call(x->team, "Barrier");
    expect_message(x,
                   mode == 0   ? NAMED(Send, TO(x))
                   : mode == 1 ? NAMED(Bsend, TO(x))
                   : mode == 2 ? NAMED(Ssend, TO(x))
                   : mode == 3 ? NAMED(Rsend, TO(x))
                   : mode == 4 ? NAMED(Isend, TO(x), &requests[1])
                   : mode == 5 ? NAMED(Ibsend, TO(x), &requests[1])
                   : mode == 6 ? NAMED(Issend, TO(x), &requests[1])
                               : NAMED(Irsend, TO(x), &requests[1]),
                   1, 1);
    complete_with_receive(x->team, mode < 4 ? 1 : 2, requests, 0);
}

static void probe(const struct exchange *x, MPI_Message *message)
{
    MPI_Comm comm = x->team->comm;
    int found = choose(2);

    if (found && message)
        MPI_Mprobe(x->source, step, comm, message, MPI_STATUS_IGNORE);
    else if (found)
        MPI_Probe(x->source, step, comm, MPI_STATUS_IGNORE);
    if (found)
        expect_call(x->team, message ? "Mprobe" : "Probe");
    for (; !found; sched_yield()) {
        if (message)
            MPI_Improbe(x->source, step, comm, &found, message, MPI_STATUS_IGNORE);
        else
            MPI_Iprobe(x->source, step, comm, &found, MPI_STATUS_IGNORE);
        expect_call(x->team, message ? "Improbe" : "Iprobe");
    }
}

static void send_first(const struct exchange *x)
{
    MPI_Request requests[2];
    MPI_Message message;
    MPI_Status room, *status = choose(2) ? &room : MPI_STATUS_IGNORE;
    const int way = choose(3);

    blank_statuses(&room, 1);
    expect_message(x, NAMED(Isend, TO(x), &requests[0]), 1, 1);
    probe(x, way ? &message : NULL);
    expect(x->team,
           way == 0   ? NAMED(Recv, FROM(x), status)
           : way == 1 ? NAMED(Mrecv, ROOM(x), &message, status)
                      : NAMED(Imrecv, ROOM(x), &message, &requests[1]),
           1, 0, x->received);
    note_status(status);
    complete_with_receive(x->team, way == 2 ? 2 : 1, requests, 1);
}

static void both_at_once(const struct exchange *x)
{
    const char *op = x->received <= x->sent && x->source != MPI_PROC_NULL
                         ? NAMED(Sendrecv_replace, in, x->count, x->element.type, x->dest, step,
                                 x->source, step, x->team->comm, MPI_STATUS_IGNORE)
                         : NAMED(Sendrecv, out, x->count, x->element.type, x->dest, step, FROM(x),
                                 MPI_STATUS_IGNORE);

    expect_message(x, op, 1, 1);
    expect(x->team, op, 0, 0, x->received);
}

static void persistent(const struct exchange *x)
{
    MPI_Request requests[2];
    const int mode = choose(3);

    SIZED(Recv_init, FROM(x), &requests[0]);
    const char *op = mode == 0   ? NAMED(Send_init, TO(x), &requests[1])
                     : mode == 1 ? NAMED(Bsend_init, TO(x), &requests[1])
                                 : NAMED(Ssend_init, TO(x), &requests[1]);
    const int rounds = run_persistent(x->team, 2, requests);
    expect_message(x, op, 1, rounds);
    expect(x->team, "Recv_init", 1, 0, x->received * rounds);
}

static void cancelled(const struct exchange *x)
{
    MPI_Request request;

    MPI_Irecv(ROOM(x), MPI_ANY_SOURCE, step, x->team->comm, &request);
    expect_call(x->team, "Irecv");
    MPI_Cancel(&request);
    expect_call(x->team, "Cancel");
    complete_with_receive(x->team, 1, &request, 0);
}

/* So many fast calls that the probe stops timing each one, and takes its short ways. */
static void burst_to_self(const struct exchange *model)
{
    const struct element elements[] = { model->element, { MPI_SHORT, 2 }, { MPI_DOUBLE, 8 } };
    struct exchange x = *model;
    MPI_Request request;

    x.dest = x.source = x.team->rank;
    for (int i = 0; i < 3000; i++) {
        x.element = elements[i % 7 % 3];
        x.count = i % 5;
        x.sent = x.received = x.count * x.element.size;
        if (i % 3 == 0) {
            expect_message(&x, NAMED(Isend, TO(&x), &request), 1, 1);
            expect(x.team, NAMED(Recv, FROM(&x), MPI_STATUS_IGNORE), 1, 0, x.received);
        } else {
            expect(x.team, NAMED(Irecv, FROM(&x), &request), 1, 0, x.received);
            expect_message(&x, NAMED(Send, TO(&x)), 1, 1);
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        expect_call(x.team, "Wait");
    }
}

static void pair_up(struct exchange *x)
{
    const struct team *team = x->team;
    const int shift = choose(MOST_RANKS);

    if (team->inter) {
        x->dest = x->source = team->rank < team->peers ? team->rank : MPI_PROC_NULL;
        return;
    }
    x->dest = (team->rank + shift) % team->size;
    x->source = (team->rank + team->size - shift % team->size) % team->size;
    if (draw(6, team->rank, -1) == 0)
        x->dest = MPI_PROC_NULL;
    if (draw(6, x->source, -1) == 0)
        x->source = MPI_PROC_NULL;
}

void step_p2p(const struct team *team)
{
    static void (*const ways[])(const struct exchange *) = {
        receive_first, receive_first, send_first, send_first,
        both_at_once,  persistent,    cancelled,  burst_to_self,
    };
    struct exchange x = { .team = team, .element = choose_element() };

    pair_up(&x);
    x.count = draw_count(world_rank, 0);
    if (x.dest != MPI_PROC_NULL)
        x.sent = x.count * x.element.size;
    if (x.source != MPI_PROC_NULL)
        x.received = draw_count(team->world_ranks[x.source], 0) * x.element.size;
    ways[choose(team->inter ? 7 : 8)](&x);
    free_element(&x.element);
}
