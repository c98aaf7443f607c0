/* What quick.c, timed.c and general.c share, which each turn the rows of calls.def into wrappers.
 */
#pragma once

#include "probe/count/regions.h"
#include "probe/mpi/access.h"
#include "probe/mpi/batch.h"
#include "probe/mpi/lifecycle.h"
#include "probe/mpi/types.h"
#include "probe/mpi/volume.h"

extern call_table next_functions __attribute__((visibility("hidden")));

/* What a wrapper that hands a call on tells the next one. It is cleared when it is read. */
struct handover {
    const void *caller;
    bool to_tool; /* the call was to MPI_X, and another tool defines that name */
};

extern _Thread_local struct handover handover;

/* Applies F to each of up to 13 (type, name) pairs. */
#define PAIRS_1(F, pair) F pair
#define PAIRS_2(F, pair, ...) F pair, PAIRS_1(F, __VA_ARGS__)
#define PAIRS_3(F, pair, ...) F pair, PAIRS_2(F, __VA_ARGS__)
#define PAIRS_4(F, pair, ...) F pair, PAIRS_3(F, __VA_ARGS__)
#define PAIRS_5(F, pair, ...) F pair, PAIRS_4(F, __VA_ARGS__)
#define PAIRS_6(F, pair, ...) F pair, PAIRS_5(F, __VA_ARGS__)
#define PAIRS_7(F, pair, ...) F pair, PAIRS_6(F, __VA_ARGS__)
#define PAIRS_8(F, pair, ...) F pair, PAIRS_7(F, __VA_ARGS__)
#define PAIRS_9(F, pair, ...) F pair, PAIRS_8(F, __VA_ARGS__)
#define PAIRS_10(F, pair, ...) F pair, PAIRS_9(F, __VA_ARGS__)
#define PAIRS_11(F, pair, ...) F pair, PAIRS_10(F, __VA_ARGS__)
#define PAIRS_12(F, pair, ...) F pair, PAIRS_11(F, __VA_ARGS__)
#define PAIRS_13(F, pair, ...) F pair, PAIRS_12(F, __VA_ARGS__)
#define FOURTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) n
#define PAIRS(F, ...)                                                                              \
    FOURTEENTH(__VA_ARGS__, PAIRS_13, PAIRS_12, PAIRS_11, PAIRS_10, PAIRS_9, PAIRS_8, PAIRS_7,     \
               PAIRS_6, PAIRS_5, PAIRS_4, PAIRS_3, PAIRS_2, PAIRS_1, )                             \
    (F, __VA_ARGS__)
#define DECLARED(type, name) type name
#define NAMED(type, name) name
#define PARAMETERS(...) (PAIRS(DECLARED, __VA_ARGS__))
#define ARGUMENTS(...) (PAIRS(NAMED, __VA_ARGS__))

/* Tells a call from all others that have not returned. */
#define FRAME __builtin_dwarf_cfa()
#define CALLER __builtin_return_address(0)
/* A call from a signal handler may have used up what was handed over. */
#define FIRST_CALLER (handover.caller ? handover.caller : CALLER)

#define NEXT(symbol, entry) ((__typeof__(wrap_##symbol) *)next_functions[CALL_##symbol][entry])

/* Only the status says how much arrived, so a receive always gets one. */
#define NEED_STATUS                                                                                \
    MPI_Status own_status;                                                                         \
    if (status == MPI_STATUS_IGNORE)                                                               \
    status = &own_status

/* A library need not fill in the status of an empty read. */
#define NEED_EMPTY_STATUS                                                                          \
    MPI_Status own_status = { 0 };                                                                 \
    if (status == MPI_STATUS_IGNORE)                                                               \
    status = &own_status
