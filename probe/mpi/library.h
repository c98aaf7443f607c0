/*
 * The MPI library of the process. This folder is compiled once for each ABI and linked to no MPI,
 * so it names none of the library's symbols: everything goes through "library".
 */
#pragma once

#define OMPI_OMIT_MPI1_COMPAT_DECLS 1
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/dump/mpi.h"
#include "probe/count/relaxed.h"
#include "probe/shim/backend.h"

/* The functions that the probe calls itself. None of them communicates. */
/* clang-format off */
#define LIBRARY_FUNCTIONS(X) \
    X(Comm_rank) X(Comm_size) X(Comm_remote_size) X(Comm_test_inter) X(Comm_group) \
    X(Comm_remote_group) X(Comm_get_name) X(Comm_get_parent) X(Group_translate_ranks) \
    X(Group_free) X(Type_size_x) X(Topo_test) X(Cartdim_get) X(Cart_shift) \
    X(Graph_neighbors_count) X(Graph_neighbors) X(Dist_graph_neighbors_count) \
    X(Dist_graph_neighbors) X(Get_elements_x) X(Test_cancelled) X(Group_rank) X(Group_size) \
    X(Query_thread) ERROR_FUNCTIONS(X)
#ifdef OPEN_MPI /* for batch_raise_error */
#define ERROR_FUNCTIONS(X) X(Grequest_start) X(Grequest_complete) X(Request_free) X(Waitall)
#else
#define ERROR_FUNCTIONS(X)
#endif
/* clang-format on */

/* An mpi.h from before MPI 4 has no MPI_Session, which in every ABI is as wide as an MPI_Comm. */
typedef MPI_Comm session_handle;

struct library {
#define MEMBER(name) __typeof__(PMPI_##name) *(name);
    LIBRARY_FUNCTIONS(MEMBER)
#undef MEMBER
    int (*Group_from_session_pset)(session_handle, const char *, MPI_Group *); /* or NULL */
    const char *name;
    MPI_Comm world, self, no_comm;
    MPI_Request no_request;
    MPI_Op no_op;
    bool has_threads; /* which may call MPI at once */
    bool is_plain;    /* nothing that is there only for speed is used */
};

extern struct library library __attribute__((visibility("hidden")));

bool library_open(const struct backend *backend);

/* Handles of all sorts as keys of one table. */
#define HANDLE_NUMBER(handle)                                                                      \
    (__builtin_choose_expr(sizeof(__typeof__(handle)) == sizeof(uint32_t),                         \
                           (uint64_t)(uint32_t)(uintptr_t)(handle),                                \
                           (uint64_t)(uintptr_t)(handle)))
#define HANDLE_KEY(handle, sort) (HANDLE_NUMBER(handle) * 8 + (sort))
#define COMM_KEY(handle) HANDLE_KEY(handle, 1)
#define WINDOW_KEY(handle) HANDLE_KEY(handle, 2)
#define FILE_KEY(handle) HANDLE_KEY(handle, 3)
#define REQUEST_KEY(handle) dump_request_key(HANDLE_NUMBER(handle))
#define MESSAGE_KEY(handle) HANDLE_KEY(handle, 5)
#define TYPE_KEY(handle) HANDLE_KEY(handle, 6)
#define NO_KEY HANDLE_KEY(0, 7)

static inline bool is_comm_key(uint64_t key)
{
    return key % 8 == COMM_KEY(0);
}

static inline MPI_Comm comm_of_key(uint64_t key)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it has been a pointer */
    return (MPI_Comm)(uintptr_t)((int64_t)key >> 3);
}

/* Whether the library gives this handle to all requests that finish at once. */
bool library_shares(MPI_Request request);

#ifdef OPEN_MPI
enum { REQUEST_SPACING = 128 }; /* the least size of a request */
#define EXCHANGE_HAS_STATUS true
#else
enum { REQUEST_SPACING = 1 };
#define EXCHANGE_HAS_STATUS false /* MPICH does not fill in that of MPI_Isendrecv */
#endif

/* Differs for all requests that exist at once, and by little for those that were made together. */
static inline uint64_t request_number(MPI_Request request)
{
    return HANDLE_NUMBER(request) / REQUEST_SPACING;
}

/* Asking the library costs more than all the rest, but only the standard ABI hides the layout. */
static inline uint64_t status_bytes(const MPI_Status *status)
{
#ifdef OPEN_MPI
    return status->_ucount;
#elif defined(STANDARD_ABI)
    MPI_Count bytes = 0;

    library.Get_elements_x(status, MPI_BYTE, &bytes);
    return bytes > 0 ? (uint64_t)bytes : 0;
#else
    const uint32_t high = (uint32_t)status->count_hi_and_cancelled >> 1;
    return (uint64_t)high << 32 | (uint32_t)status->count_lo;
#endif
}

/* Only for a receive's request. Other calls, such as MPI-IO's, leave that flag uninitialised. */
static inline uint64_t status_bytes_unless_cancelled(const MPI_Status *status)
{
#ifdef OPEN_MPI
    const int cancelled = status->_cancelled;
#elif defined(STANDARD_ABI)
    int cancelled = 0;

    library.Test_cancelled(status, &cancelled);
#else
    const int cancelled = status->count_hi_and_cancelled & 1;
#endif
    return cancelled ? 0 : status_bytes(status);
}
