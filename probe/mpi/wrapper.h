/* Turns each row of the table of calls that is included after it into a wrapper. */
#pragma once

#include "probe/mpi/access.h"
#include "probe/mpi/batch.h"
#include "probe/mpi/lifecycle.h"
#include "probe/mpi/volume.h"

extern call_table next_functions __attribute__((visibility("hidden")));

/* Set by the wrapper of MPI_X, and only where another tool defines that name. */
extern _Thread_local bool entered_through_tool;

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

/* Where the caller's stack ends: the same for all wrappers that one function calls. */
#define FRAME __builtin_dwarf_cfa()

/* Defines tool_SYMBOL, and opens the body of wrap_SYMBOL. */
#define WRAPPER(symbol, ...)                                                                       \
    int wrap_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    int tool_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    __attribute__((cold)) int tool_##symbol PARAMETERS(__VA_ARGS__)                                \
    {                                                                                              \
        entered_through_tool = true;                                                               \
        return wrap_##symbol ARGUMENTS(__VA_ARGS__);                                               \
    }                                                                                              \
    __attribute__((noinline, WRAPPER_SPEED)) int wrap_##symbol PARAMETERS(__VA_ARGS__)

#define CHOOSE_NEXT(symbol)                                                                        \
    const bool through_tool = entered_through_tool;                                                \
    __typeof__(wrap_##symbol) *const next = (__typeof__(wrap_##symbol) *)                          \
        next_functions[CALL_##symbol][through_tool ? ENTRY_MPI : ENTRY_PMPI];                      \
    entered_through_tool = false

#define WRAP(symbol, op, uncounted, before, after, ...)                                            \
    WRAPPER(symbol, __VA_ARGS__)                                                                   \
    {                                                                                              \
        CHOOSE_NEXT(symbol);                                                                       \
        struct call call;                                                                          \
        if (UNLIKELY(!call_enter(&call, OP_##op, FRAME))) {                                        \
            uncounted;                                                                             \
            return next ARGUMENTS(__VA_ARGS__);                                                    \
        }                                                                                          \
        call.thread->record->current.caller = (uintptr_t)__builtin_return_address(0);              \
        before;                                                                                    \
        const int result = next ARGUMENTS(__VA_ARGS__);                                            \
        call_stop(&call, result);                                                                  \
        after;                                                                                     \
        call_leave(&call);                                                                         \
        return result;                                                                             \
    }

#define HOOK(symbol, before, after, ...)                                                           \
    WRAPPER(symbol, __VA_ARGS__)                                                                   \
    {                                                                                              \
        CHOOSE_NEXT(symbol);                                                                       \
        before;                                                                                    \
        const int result = next ARGUMENTS(__VA_ARGS__);                                            \
        after;                                                                                     \
        return result;                                                                             \
    }
