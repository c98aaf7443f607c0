/* The general wrappers, which can count any call. call.h explains their steps. */
#include "probe/mpi/wrapper.h"

/* Defines tool_SYMBOL, and opens the body of wrap_SYMBOL. */
#define WRAPPER(symbol, ...)                                                                       \
    int wrap_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    int tool_##symbol PARAMETERS(__VA_ARGS__);                                                     \
    __attribute__((cold)) int tool_##symbol PARAMETERS(__VA_ARGS__)                                \
    {                                                                                              \
        handover = (struct handover){ CALLER, true };                                              \
        return wrap_##symbol ARGUMENTS(__VA_ARGS__);                                               \
    }                                                                                              \
    __attribute__((noinline)) int wrap_##symbol PARAMETERS(__VA_ARGS__)

#define TAKE_HANDOVER(symbol)                                                                      \
    const void *const caller = FIRST_CALLER;                                                       \
    __typeof__(wrap_##symbol) *const next =                                                        \
        NEXT(symbol, handover.to_tool ? ENTRY_MPI : ENTRY_PMPI);                                   \
    handover = (struct handover)                                                                   \
    {                                                                                              \
        0                                                                                          \
    }

#define WRAP(symbol, operation, uncounted, find, before, after, ...)                               \
    WRAPPER(symbol, __VA_ARGS__)                                                                   \
    {                                                                                              \
        TAKE_HANDOVER(symbol);                                                                     \
        struct call call;                                                                          \
        if (UNLIKELY(!call_enter(&call, OP_##operation, FRAME, caller, CALL_##symbol))) {          \
            uncounted;                                                                             \
            return next ARGUMENTS(__VA_ARGS__);                                                    \
        }                                                                                          \
        (void)(find);                                                                              \
        before;                                                                                    \
        call_begin_general(&call, caller);                                                         \
        int result = next ARGUMENTS(__VA_ARGS__);                                                  \
        call_stop_general(&call, caller);                                                          \
        if (UNLIKELY(call.is_unsure) && result == MPI_SUCCESS) {                                   \
            call.is_accepted = true;                                                               \
            (void)(find);                                                                          \
        }                                                                                          \
        after;                                                                                     \
        call_leave(&call);                                                                         \
        return result;                                                                             \
    }

#define HOOK(symbol, before, after, ...)                                                           \
    WRAPPER(symbol, __VA_ARGS__)                                                                   \
    {                                                                                              \
        TAKE_HANDOVER(symbol);                                                                     \
        (void)caller;                                                                              \
        before;                                                                                    \
        const int result = next ARGUMENTS(__VA_ARGS__);                                            \
        after;                                                                                     \
        return result;                                                                             \
    }

#include "probe/calls/calls.def"
