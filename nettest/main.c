#include "nettest/modes.h"
#include "nettest/task.h"

int main(int argc, char **argv)
{
    struct options options;
    struct error err;
    bool speaks = task_find().rank == 0;

    if (options_parse(&options, argc, argv, &err) != 0) {
        if (speaks)
            fprintf(stderr, "mpiacct-nettest: %s\n", err.text);
        return task_exit_status(EXIT_USAGE);
    }
    if (options.help || options.version) {
        if (speaks && options.help)
            options_print_help(stdout);
        else if (speaks)
            puts("mpiacct-nettest " MPIACCT_VERSION);
        return EXIT_SUCCESS;
    }
    if (options.mode != NETTEST_PAIR)
        return run_over_mpi(&options);
#if HAVE_UCX
    return run_pair(&options, argv);
#else
    fputs("mpiacct-nettest: pair needs UCX; install its headers and build again\n", stderr);
    return EXIT_FAILURE;
#endif
}
