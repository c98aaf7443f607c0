/* Prints all that a program can notice of its surroundings, and exits with 42. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

/* Names that the probe has too. It must neither replace these nor call them. */
int clocks = 1, library = 2;

int store_open(void)
{
    return puts("the program's store_open");
}

int mapping_create(void)
{
    return puts("the program's mapping_create");
}

static int count_entries(const char *path)
{
    DIR *directory = opendir(path);
    int count = 0;

    while (readdir(directory))
        count++;
    closedir(directory);
    return count;
}

static void show_process(const char *moment)
{
    struct sigaction action;
    sigset_t blocked;

    printf("%s: %d descriptors, signals ", moment, count_entries("/proc/self/fd"));
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < 32; number++) {
        sigaction(number, NULL, &action);
        putchar(action.sa_handler == SIG_DFL ? '.' : action.sa_handler == SIG_IGN ? 'i' : 'h');
        if (sigismember(&blocked, number))
            putchar('b');
    }
    printf(", %s\n", dlerror() ? "a dlerror" : "no dlerror");
}

int main(int argc, char **argv)
{
    int value = 0, changes = 0, class;
    MPI_Comm comm;

    printf("errno %d\n", errno);
    show_process("at the start");
    MPI_Init(&argc, &argv);
    show_process("in MPI");
    /* Enough communicators to make the dump grow. */
    for (int i = 0; i < 300; i++) {
        errno = EDOM;
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, comm, MPI_STATUS_IGNORE);
        changes += errno != EDOM;
    }
    printf("errno changed %d times\n", changes);

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Error_class(MPI_Send(&value, 1, MPI_INT, 99, 0, MPI_COMM_WORLD), &class);
    printf("a wrong rank %s\n", class == MPI_ERR_RANK ? "is refused" : "is not");
    MPI_Error_class(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, MPI_COMM_WORLD), &class);
    printf("a wrong type %s\n", class == MPI_ERR_TYPE ? "is refused" : "is not");
    MPI_Finalize();
    show_process("at the end");
    printf("%d %d %d\n", clocks, library, store_open() + mapping_create());
    return 42;
}
