/* usage: habits CASE, on 2 ranks. Valid uses of handles and statuses that are easy to miscount. */
#include <mpi.h>
#include <setjmp.h>
#include <string.h>

static int words[100];
static jmp_buf escape;

static int sum_on_dying(MPI_Comm comm, int key, void *value, void *state)
{
    return MPI_Allreduce(MPI_IN_PLACE, words, 1, MPI_INT, MPI_SUM, comm);
}

/* One barrier and one reduction on each of two communicators, which get the same handle. */
static void used_while_freed(void)
{
    MPI_Comm comm;
    int key;

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sum_on_dying, &key, NULL);
    for (int i = 0; i < 2; i++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comm);
        MPI_Comm_set_attr(comm, key, NULL);
        MPI_Barrier(comm);
        MPI_Comm_free(&comm);
    }
}

static void jump_out(MPI_Comm *comm, int *code, ...)
{
    longjmp(escape, 1);
}

/* Two barriers on the world, around a free of it that fails and never returns. */
static void free_abandoned(void)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Errhandler handler;

    MPI_Comm_create_errhandler(jump_out, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Barrier(MPI_COMM_WORLD);
    if (!setjmp(escape))
        MPI_Comm_free(&world);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* The first request to finish at once is a receive. Then 10 waits on the world and 10 on a copy. */
static void message_from_nobody(void)
{
    MPI_Comm comms[2] = { MPI_COMM_WORLD };
    MPI_Request requests[2];
    MPI_Message message;

    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    MPI_Mprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Imrecv(words, 1, MPI_INT, &message, requests);
    MPI_Request_free(requests);
    for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 2; i++)
            MPI_Isend(words, 1, MPI_INT, MPI_PROC_NULL, 0, comms[i], &requests[i]);
        for (int i = 0; i < 2; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
}

static MPI_Status *dirty(MPI_Status *status)
{
    return memset(status, 0x55, sizeof *status);
}

/* Reads 40, 80 and 120 B into statuses that hold whatever was on the stack. */
static void dirty_status(void)
{
    MPI_Request request;
    MPI_Status status;
    MPI_File file;

    MPI_File_open(MPI_COMM_WORLD, "numbers", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, words, 100, MPI_INT, dirty(&status));
    MPI_File_read(file, words, 10, MPI_INT, dirty(&status));
    MPI_File_read_all_begin(file, words, 20, MPI_INT);
    MPI_File_read_all_end(file, words, dirty(&status));
    MPI_File_iread(file, words, 30, MPI_INT, &request);
    MPI_Wait(&request, dirty(&status));
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "used-while-freed") == 0)
        used_while_freed();
    else if (strcmp(argv[1], "free-abandoned") == 0)
        free_abandoned();
    else if (strcmp(argv[1], "message-from-nobody") == 0)
        message_from_nobody();
    else
        dirty_status();
    return MPI_Finalize();
}
