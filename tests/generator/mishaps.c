/*
 * What real programs do and a profiler easily gets wrong: erroneous calls, MPI calls from
 * callbacks, leaving a call without returning, and freeing handles that are still in use.
 */
#include <setjmp.h>
#include <stdio.h>
#include <ucontext.h>

#include "tests/generator/generator.h"

enum { WORDS = 10, MESSAGE_BYTES = WORDS * sizeof(int), FIBER_STACK_BYTES = 1 << 20 };
enum reaction { RETURN, COMMUNICATE, JUMP, SWITCH_FIBER, REACTIONS };

static const struct team *team;
static enum reaction reaction;
static jmp_buf escape;
static ucontext_t failing_fiber, other_fiber;

static int next_rank(const struct team *ring)
{
    return (ring->rank + 1) % ring->size;
}

static int previous_rank(const struct team *ring)
{
    return (ring->rank + ring->size - 1) % ring->size;
}

static void expect_ring_message(const struct team *ring, const char *op, long bytes)
{
    expect(ring, op, 1, bytes, 0);
    expect_transfer("p2p", world_rank, ring->world_ranks[next_rank(ring)], bytes);
}

/* Ordinary traffic, which must count wherever it is called from. */
static __attribute__((noinline)) void pass_round(void)
{
    MPI_Status status;

    blank_statuses(&status, 1);
    MPI_Sendrecv(out, WORDS, MPI_INT, next_rank(team), step, in, WORDS, MPI_INT,
                 previous_rank(team), step, team->comm, &status);
    note_status(&status);
    expect_ring_message(team, "Sendrecv", MESSAGE_BYTES);
    expect(team, "Sendrecv", 0, 0, MESSAGE_BYTES);
}

/* The ledger does not say how calls on the copy count, since some of them fail. */
static struct team copy_team(void)
{
    struct team copy = *team;

    MPI_Comm_dup(team->comm, &copy.comm);
    expect_call(team, "Comm_dup");
    snprintf(copy.name, sizeof copy.name, "mishap");
    MPI_Comm_set_name(copy.comm, copy.name);
    return copy;
}

static void handle_error(MPI_Comm *comm, int *code, ...)
{
    note("the handler got error %d", error_class(*code));
    if (reaction == COMMUNICATE)
        pass_round();
    else if (reaction == JUMP)
        longjmp(escape, 1);
    else if (reaction == SWITCH_FIBER)
        swapcontext(&failing_fiber, &other_fiber);
}

static void set_handler(MPI_Comm comm, enum reaction wanted)
{
    MPI_Errhandler handler;

    reaction = wanted;
    MPI_Comm_create_errhandler(handle_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
}

static int call_wrongly(MPI_Comm comm)
{
    MPI_Request request;

    switch (choose(9)) {
    case 0:
        return MPI_Send(out, 1, MPI_INT, MOST_RANKS, 0, comm);
    case 1:
        return MPI_Isend(out, -1, MPI_INT, 0, 0, comm, &request);
    case 2:
        return MPI_Ssend(out, 1, MPI_DATATYPE_NULL, 0, 0, comm);
    case 3:
        return MPI_Recv(in, 1, MPI_INT, MOST_RANKS, 0, comm, MPI_STATUS_IGNORE);
    case 4:
        return MPI_Irecv(in, 1, MPI_DATATYPE_NULL, 0, 0, comm, &request);
    case 5:
        return MPI_Send_init(out, 1, MPI_INT, 0, -5, comm, &request);
    case 6:
        return MPI_Bcast(in, 1, MPI_INT, MOST_RANKS, comm);
    case 7:
        return MPI_Allreduce(out, in, 1, MPI_INT, MPI_OP_NULL, comm);
    default:
        return MPI_Alltoall(out, 1, MPI_DATATYPE_NULL, in, 1, MPI_INT, comm);
    }
}

/* Its stack is far from the thread's, above or below. */
static void prepare_fiber(char *stack)
{
    getcontext(&other_fiber);
    other_fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = FIBER_STACK_BYTES };
    other_fiber.uc_link = &failing_fiber;
    makecontext(&other_fiber, pass_round, 0);
}

static void wrong_arguments(void)
{
    static char far_stack[FIBER_STACK_BYTES];
    static struct team copy;
    char near_stack[FIBER_STACK_BYTES];

    copy = copy_team();
    set_handler(copy.comm, choose(REACTIONS));
    prepare_fiber(choose(2) ? far_stack : near_stack);
    if (setjmp(escape) == 0)
        note("the call gave error %d", error_class(call_wrongly(copy.comm)));
    pass_round();
    MPI_Comm_free(&copy.comm);
}

/* MPICH raises a request's error on the world, and Open MPI on the request's communicator. */
static void short_receive(void)
{
    struct team copy = copy_team();
    const int way = choose(3), source = previous_rank(team);
    int room[2];
    MPI_Request send, receive;

    set_handler(copy.comm, RETURN);
    set_handler(MPI_COMM_WORLD, RETURN);
    MPI_Isend(out, WORDS, MPI_INT, next_rank(team), step, copy.comm, &send);
    expect_ring_message(&copy, "Isend", MESSAGE_BYTES);
    MPI_Probe(source, step, copy.comm, MPI_STATUS_IGNORE);
    if (way == 0) {
        const int code = MPI_Recv(room, 2, MPI_INT, source, step, copy.comm, MPI_STATUS_IGNORE);
        note("the receive gave error %d", error_class(code));
    } else {
        (way == 1 ? MPI_Irecv : MPI_Recv_init)(room, 2, MPI_INT, source, step, copy.comm, &receive);
        if (way == 2)
            MPI_Start(&receive);
        complete_with_receive(&copy, 1, &receive, 0);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_free(&copy.comm);
}

static int on_copy(MPI_Comm comm, int key, void *state, void *value, void *copied, int *keep)
{
    pass_round();
    *(void **)copied = value;
    *keep = true;
    return MPI_SUCCESS;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
    pass_round();
    return MPI_SUCCESS;
}

static void attribute_callbacks(void)
{
    struct team copy = copy_team();
    MPI_Comm second;
    int key;

    MPI_Comm_create_keyval(on_copy, on_delete, &key, NULL);
    MPI_Comm_set_attr(copy.comm, key, NULL);
    MPI_Comm_dup(copy.comm, &second);
    MPI_Comm_set_name(second, copy.name);
    if (choose(2))
        MPI_Comm_delete_attr(second, key);
    MPI_Comm_free(&second);
    MPI_Comm_free(&copy.comm);
    MPI_Comm_free_keyval(&key);
}

static MPI_Datatype make_words(int count)
{
    MPI_Datatype type;

    MPI_Type_contiguous(count, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

/* A new type of another size may get the handle of the one that was freed. */
static void type_freed_early(void)
{
    const int words = 1 + choose(WORDS);
    const long bytes = 3L * words * (long)sizeof(int);
    const bool persistent = choose(2);
    MPI_Datatype type = make_words(words);
    MPI_Request requests[2];
    int rounds = 1;

    (persistent ? MPI_Recv_init : MPI_Irecv)(in, 3, type, previous_rank(team), step, team->comm,
                                             &requests[0]);
    (persistent ? MPI_Send_init : MPI_Isend)(out, 3, type, next_rank(team), step, team->comm,
                                             &requests[1]);
    MPI_Type_free(&type);
    type = make_words(words + 1);
    if (persistent)
        rounds = run_persistent(team, 2, requests);
    else
        complete_with_receive(team, 2, requests, 0);
    MPI_Type_free(&type);
    expect(team, persistent ? "Recv_init" : "Irecv", 1, 0, bytes * rounds);
    expect(team, persistent ? "Send_init" : "Isend", 1, bytes * rounds, 0);
    for (int i = 0; i < rounds; i++)
        expect_transfer("p2p", world_rank, team->world_ranks[next_rank(team)], bytes);
}

/* The barrier keeps the send's buffer as it is until the message has arrived. */
static void request_and_communicator_freed_early(void)
{
    struct team copy = copy_team();
    MPI_Request send, receive;

    MPI_Irecv(in, WORDS, MPI_INT, previous_rank(team), step, copy.comm, &receive);
    MPI_Isend(out, WORDS, MPI_INT, next_rank(team), step, copy.comm, &send);
    expect_ring_message(&copy, "Isend", MESSAGE_BYTES);
    MPI_Request_free(&send);
    MPI_Barrier(copy.comm);
    MPI_Comm_free(&copy.comm);
    complete_with_receive(&copy, 1, &receive, 0);
    MPI_Barrier(team->comm);
    expect_call(team, "Barrier");
}

void step_mishap(const struct team *members)
{
    static void (*const mishaps[])(void) = {
        wrong_arguments,
        wrong_arguments,
        attribute_callbacks,
        short_receive,
        short_receive,
        type_freed_early,
        request_and_communicator_freed_early,
    };

    team = members;
    mishaps[choose(sizeof mishaps / sizeof *mishaps)]();
}
