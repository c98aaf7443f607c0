/*
 * The rows of calls.def. The shim takes the symbols from that table, and a back end the rest.
 * Define these before including it or one of its parts:
 *
 *   WRAP(symbol, op, uncounted, find, before, after, parameters...)
 *       A call of the operation OP_op. "find" is an expression that says what the call is on and
 *       what it will move: see probe/mpi/call.h. "before" may replace arguments, and "after" sees
 *       the result. "uncounted" replaces all three for a call that is not the program's.
 *   HOOK(symbol, before, after, parameters...)
 *       A call that is watched but not counted.
 *
 * A parameter is (type, name). A row costs nothing where the library lacks its symbol, so all rows
 * are built for every MPI, whatever its mpi.h declares.
 */
#pragma once

/* "after" runs only on success, since the arguments of a failed call may be anything. */
#define CALL(symbol, op, find, before, after, ...)                                                 \
    WRAP(                                                                                          \
        symbol, op, , find, before, if (result == MPI_SUCCESS) { after; }, __VA_ARGS__)

/* A call and its large-count form. SIGNATURE takes the types of counts and of displacements. */
#define SIZED(op, find, before, after, SIGNATURE, ...)                                             \
    CALL(MPI_##op, op, find, before, after, SIGNATURE(int, int), ##__VA_ARGS__)                    \
    CALL(MPI_##op##_c, op, find, before, after, SIGNATURE(MPI_Count, MPI_Aint), ##__VA_ARGS__)

#define ON_COMM on_object(&call, COMM_KEY(comm))
#define COMM (MPI_Comm, comm)
#define INFO (MPI_Info, info)
#define REQUEST (MPI_Request *, request)
#define STATUS (MPI_Status *, status)
#define BUFFER(POINTER, COUNT) (POINTER, buffer), (COUNT, count), (MPI_Datatype, type)
#define TO (int, dest), (int, tag)
#define FROM (int, source), (int, recv_tag)
#define SEND(COUNT, _) BUFFER(const void *, COUNT), TO, COMM
#define RECV(COUNT, _) BUFFER(void *, COUNT), FROM, COMM
#define REDUCING(COUNT)                                                                            \
    (const void *, out), (void *, in), (COUNT, count), (MPI_Datatype, type), (MPI_Op, reduction)
#define ALLREDUCE(COUNT, _) REDUCING(COUNT), COMM
#define SENDRECV(COUNT, _)                                                                         \
    BUFFER(const void *, COUNT), TO, (void *, recv_buffer), (COUNT, recv_count),                   \
        (MPI_Datatype, recv_type), FROM, COMM

/*
 * Frees a communicator, window or file. The handle stays known until the call returns, since the
 * delete callbacks of its attributes may use it. One that the library frees must be noticed too.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): TYPE is a type */
#define RELEASE(op, TYPE, KEY)                                                                     \
    WRAP(MPI_##op, op, if (handle) comm_release(KEY(*handle), comm_claim(KEY(*handle))),           \
         SLOW && !call.is_accepted && on_object(&call, handle ? KEY(*handle) : NO_KEY),            \
         const uint64_t key = handle ? KEY(*handle) : NO_KEY;                                      \
         struct comm *claimed = comm_claim(key),                                                   \
         if (result == MPI_SUCCESS) comm_release(key, claimed);                                    \
         else comm_keep(claimed), (TYPE *, handle))
/* NOLINTEND(bugprone-macro-parentheses) */
