/* The communicators, windows and files that the program holds. None of these changes errno. */
#pragma once

#include "probe/count/rows.h"
#include "probe/count/thread.h"
#include "probe/mpi/shape.h"

/* A window or file has a copy of its communicator's, since it can outlive that. */
struct comm {
    uint32_t offset; /* of the row */
    bool owns_row;
    bool is_claimed; /* by a call that is freeing it */
    struct shape *shape;
    struct row *row;
    struct comm *next_released;
};

/* Stands in where a handle is unknown or a call has none. */
extern struct comm no_comm;

/* Before MPI_Init; and after it, for the predefined communicators. */
void comms_open(void);
void comms_add_predefined(void);

/* Looks past the thread's cache and fills it; thread may be NULL. NULL if the key is unknown. */
struct comm *comm_find(struct thread *thread, uint64_t key);

/* For a valid handle that no counted call has made. */
struct comm *comm_adopt(MPI_Comm handle);

/* After a constructor. A copy is not looked at, since that of MPI_Comm_idup is not ready yet. */
void comm_copied(struct comm *parent, uint32_t op, MPI_Comm made);
void comm_derived(struct comm *parent, uint32_t op, MPI_Comm made);
void comm_attach(const struct comm *comm, uint64_t key);
void comm_named(MPI_Comm handle, const char *name);

/*
 * Before a call that frees the handle. NULL if it is unknown, or an outer call is freeing it. The
 * result, NULL too, goes to comm_release if the call succeeds, and to comm_keep if it fails.
 */
struct comm *comm_claim(uint64_t key);
void comm_release(uint64_t key, struct comm *comm);
void comm_keep(struct comm *comm);
