#include "probe/mpi/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* 1 turns off all that is there only for speed: see docs/probe-internals.md. */
#define ENV_PLAIN "MPIACCT_PLAIN"

struct library library;

static void *(*find)(const char *symbol);

#ifdef OPEN_MPI
/* Open MPI's handles are addresses of variables, of which the program may hold the live copy. */
static void *find_variable(const char *symbol)
{
    void *address = dlsym(RTLD_DEFAULT, symbol);

    return address ? address : find(symbol);
}

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, variable) ((type)find_variable(#variable))
#endif

static int no_parent(MPI_Comm *parent)
{
    *parent = library.no_comm;
    return MPI_SUCCESS;
}

/* What does the work of a call that the library lacks, or NULL. MPI 4.1 deprecates the _x calls. */
static void *find_substitute(const char *name)
{
    if (strcmp(name, "Type_size_x") == 0)
        return find("PMPI_Type_size_c");
    if (strcmp(name, "Get_elements_x") == 0)
        return find("PMPI_Get_elements_c");
    return strcmp(name, "Comm_get_parent") == 0 ? (void *)no_parent : NULL;
}

bool library_open(const struct backend *backend)
{
    const char *plain = getenv(ENV_PLAIN);
    bool complete = true;

    find = backend->find;
#define RESOLVE(name)                                                                              \
    complete &= (library.name = find("PMPI_" #name) ?: find_substitute(#name)) != NULL;
    LIBRARY_FUNCTIONS(RESOLVE)
    library.Group_from_session_pset = find("PMPI_Group_from_session_pset");
    library.is_plain = plain && strcmp(plain, "1") == 0;
    library.name = backend->library;
    library.world = MPI_COMM_WORLD;
    library.self = MPI_COMM_SELF;
    library.no_comm = MPI_COMM_NULL;
    library.no_request = MPI_REQUEST_NULL;
    library.no_op = MPI_NO_OP;
    return complete && library.world;
}

bool library_shares(MPI_Request request)
{
#ifdef OPEN_MPI
    /* A shared request is a static variable, which dladdr finds. All others are on the heap. */
    const int saved_errno = errno;
    Dl_info info;
    const bool is_variable = dladdr(request, &info);

    errno = saved_errno;
    return is_variable;
#else
    /* MPICH's built-in objects have 01 as the first two of their 32 bits. */
    return HANDLE_NUMBER(request) >> 30 == 1;
#endif
}
