/*
 * The MPI library of the process. This folder is compiled once for each ABI and linked to no MPI,
 * so it names none of the library's symbols: everything goes through "library".
 */
#pragma once

#define OMPI_OMIT_MPI1_COMPAT_DECLS 1
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#include "probe/count/map.h"
#include "probe/shim/backend.h"

/* The functions that the probe calls itself. None of them communicates. */
/* clang-format off */
#define LIBRARY_FUNCTIONS(X) \
    X(Comm_rank) X(Comm_size) X(Comm_remote_size) X(Comm_test_inter) X(Comm_group) \
    X(Comm_remote_group) X(Comm_get_name) X(Comm_get_parent) X(Group_translate_ranks) \
    X(Group_free) X(Type_size_x) X(Topo_test) X(Cartdim_get) X(Cart_shift) \
    X(Graph_neighbors_count) X(Graph_neighbors) X(Dist_graph_neighbors_count) \
    X(Dist_graph_neighbors) X(Get_elements_x) X(Test_cancelled)
/* clang-format on */

struct library {
#define MEMBER(name) __typeof__(PMPI_##name) *(name);
    LIBRARY_FUNCTIONS(MEMBER)
#undef MEMBER
    const char *name;
    MPI_Comm world, self, no_comm;
    MPI_Request no_request;
    MPI_Op no_op;
    struct map predefined_types; /* to their sizes, which are 0 until first needed */
};

extern struct library library;

bool library_open(const struct backend *backend);

/* Handles of all sorts as keys of one table. */
#define HANDLE_KEY(handle, sort) ((uint64_t)(uintptr_t)(handle) << 3 | (sort))
#define COMM_KEY(handle) HANDLE_KEY(handle, 1)
#define WINDOW_KEY(handle) HANDLE_KEY(handle, 2)
#define FILE_KEY(handle) HANDLE_KEY(handle, 3)
#define REQUEST_KEY(handle) HANDLE_KEY(handle, 4)
#define MESSAGE_KEY(handle) HANDLE_KEY(handle, 5)
#define TYPE_KEY(handle) HANDLE_KEY(handle, 6)
#define NO_KEY HANDLE_KEY(0, 7)

/* Needs an open store. */
void library_list_types(void);

/* Asks the library, and remembers the size of a type that cannot be freed. */
uint64_t library_type_size(MPI_Datatype type);

/* 0 if the library must be asked. */
static inline uint64_t remembered_size(MPI_Datatype type)
{
    const uint64_t *remembered = map_find(&library.predefined_types, TYPE_KEY(type));

    return LIKELY(remembered) ? PEEK(*remembered) : 0;
}

/* Does not look at the type of an empty buffer. */
static inline uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    if (count <= 0)
        return 0;

    const uint64_t size = remembered_size(type);
    return (uint64_t)count * (LIKELY(size) ? size : library_type_size(type));
}

/* Asking the library costs more than all the rest, but only the standard ABI hides the layout. */
static inline uint64_t status_bytes(const MPI_Status *status)
{
#ifdef OPEN_MPI
    return status->_cancelled ? 0 : status->_ucount;
#elif defined(STANDARD_ABI)
    MPI_Count bytes = 0;
    int cancelled = 0;

    library.Test_cancelled(status, &cancelled);
    if (!cancelled)
        library.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
#else
    const uint32_t high = (uint32_t)status->count_hi_and_cancelled;
    return high & 1 ? 0 : (uint64_t)(high >> 1) << 32 | (uint32_t)status->count_lo;
#endif
}
