#include "probe/mpi/library.h"

#include <dlfcn.h>
#include <string.h>

struct library library = { .predefined_types = EMPTY_MAP };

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
    bool complete = true;

    find = backend->find;
#define RESOLVE(name)                                                                              \
    complete &= (library.name = find("PMPI_" #name) ?: find_substitute(#name)) != NULL;
    LIBRARY_FUNCTIONS(RESOLVE)
    library.name = backend->library;
    library.world = MPI_COMM_WORLD;
    library.self = MPI_COMM_SELF;
    library.no_comm = MPI_COMM_NULL;
    library.no_request = MPI_REQUEST_NULL;
    library.no_op = MPI_NO_OP;
    return complete && library.world;
}

void library_list_types(void)
{
    /* clang-format off */
    const MPI_Datatype types[] = {
        MPI_DOUBLE, MPI_INT, MPI_BYTE, MPI_CHAR, MPI_FLOAT, MPI_LONG, MPI_LONG_LONG, MPI_UNSIGNED,
        MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UNSIGNED_CHAR, MPI_PACKED, MPI_INT32_T,
        MPI_INT64_T, MPI_UINT8_T, MPI_UINT32_T, MPI_UINT64_T, MPI_C_DOUBLE_COMPLEX, MPI_DOUBLE_INT,
        MPI_INTEGER, MPI_REAL, MPI_DOUBLE_PRECISION, MPI_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_LOGICAL,
        MPI_CHARACTER,
    };
    /* clang-format on */
    static uint64_t sizes[sizeof types / sizeof *types];

    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        map_put(&library.predefined_types, TYPE_KEY(types[i]), &sizes[i]);
}

uint64_t library_type_size(MPI_Datatype type)
{
    uint64_t *remembered = map_find(&library.predefined_types, TYPE_KEY(type));
    MPI_Count size = 0;

    library.Type_size_x(type, &size);
    if (remembered)
        POKE(*remembered, (uint64_t)size);
    return size > 0 ? (uint64_t)size : 0;
}
