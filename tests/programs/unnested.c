/*
 * usage: unnested CASE, on 2 ranks
 * MPI calls that do not return in the order in which they began. Rank 0 sends rank 1 messages of 4
 * B.
 */
#include <mpi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 20 };

static int rank, word;
static jmp_buf escape;
static ucontext_t first, second;

__attribute__((noinline)) static void pass(int messages)
{
    for (int i = 0; i < messages; i++)
        if (rank == 0)
            MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void on_error(MPI_Comm_errhandler_function *function)
{
    MPI_Errhandler handler;

    MPI_Comm_create_errhandler(function, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
}

static void jump_out(MPI_Comm *comm, int *code, ...)
{
    longjmp(escape, 1);
}

/* 10 + 1,000 messages. */
static void jumps(void)
{
    on_error(jump_out);
    pass(10);
    if (!setjmp(escape))
        MPI_Send(&word, 1, MPI_INT, 99, 0, MPI_COMM_WORLD);
    pass(1000);
}

static int yield_in_query(void *state, MPI_Status *status)
{
    swapcontext(&first, &second);
    return MPI_Status_set_cancelled(status, 0);
}

static int free_nothing(void *state)
{
    return MPI_SUCCESS;
}

static int cancel_nothing(void *state, int is_complete)
{
    return MPI_SUCCESS;
}

static void post(MPI_Request *request)
{
    if (rank == 0)
        MPI_Isend(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, request);
    else
        MPI_Irecv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, request);
}

static void other_fiber(void)
{
    MPI_Request request;

    for (int i = 0; i < 1000; i++) {
        post(&request);
        MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
    }
    for (;;)
        swapcontext(&second, &first);
}

/* 10 + 1,000 messages, of which the 1,000 pass on another stack while the tenth is waited for. */
static void fibers(void)
{
    MPI_Request requests[2];

    getcontext(&second);
    second.uc_stack = (stack_t){ .ss_sp = malloc(STACK_BYTES), .ss_size = STACK_BYTES };
    makecontext(&second, other_fiber, 0);
    pass(9);
    MPI_Grequest_start(yield_in_query, free_nothing, cancel_nothing, NULL, &requests[0]);
    MPI_Grequest_complete(requests[0]);
    post(&requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void *unreadable;
static volatile sig_atomic_t was_interrupted;

static void wait_on_fault(int number)
{
    MPI_Request none = MPI_REQUEST_NULL;

    mprotect(unreadable, sizeof word, PROT_READ);
    MPI_Waitall(1, &none, MPI_STATUSES_IGNORE);
    was_interrupted = 1;
}

/* 1,009 + 1 messages. MPI_Startall has no callback, so a page fault runs another call inside it. */
static void interrupted_start(void)
{
    MPI_Request request;

    pass(1009);
    /* A library whose queue is full would read the buffer only later. */
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0) {
        pass(1);
        return;
    }
    unreadable = mmap(NULL, sizeof word, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Send_init(unreadable, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    sigaction(SIGSEGV, &(struct sigaction){ .sa_handler = wait_on_fault }, NULL);
    MPI_Startall(1, &request);
    if (!was_interrupted)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
}

/* Compiled to a jump, so that MPI_Barrier returns straight to the library. */
/* NOLINTNEXTLINE(clang-diagnostic-unknown-attributes): gcc builds it */
__attribute__((optimize("O2"))) static int end_with_barrier(MPI_Comm comm, int key, void *value,
                                                            void *state)
{
    return MPI_Barrier(MPI_COMM_WORLD);
}

/* No message, and one barrier. */
static void tail_call(void)
{
    MPI_Comm comm;
    int key;

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_with_barrier, &key, NULL);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_attr(comm, key, NULL);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strcmp(argv[1], "longjmp") == 0)
        jumps();
    else if (strcmp(argv[1], "fibers") == 0)
        fibers();
    else if (strcmp(argv[1], "start") == 0)
        interrupted_start();
    else
        tail_call();
    return MPI_Finalize();
}
