/*
 * The quick wrappers: the same rows and steps as the general ones, for an untimed call that finds
 * all that it needs in the caches. They give any other call to the timed wrapper before they have
 * changed anything, so the compiler can drop the rare cases and keep the call in registers.
 */
#define QUICK true
#include "probe/mpi/quick.h"

#include "probe/mpi/wrapper.h"

#define WRAP(symbol, operation, uncounted, find, before, after, ...)                               \
    int wrap_##symbol PARAMETERS(__VA_ARGS__), timed_##symbol PARAMETERS(__VA_ARGS__);             \
    __attribute__((flatten)) static int quick_##symbol PARAMETERS(__VA_ARGS__)                     \
    {                                                                                              \
        {                                                                                          \
            struct call call = { .thread = this_thread, .frame = FRAME, .op = OP_##operation };    \
            if (LIKELY(call.thread && thread_may_be_quick(call.thread) && (find) &&                \
                       call_begin_quick(&call, CALLER))) {                                         \
                before;                                                                            \
                int result = NEXT(symbol, ENTRY_PMPI) ARGUMENTS(__VA_ARGS__);                      \
                call_stop_quick(&call, CALLER);                                                    \
                after;                                                                             \
                call_leave(&call);                                                                 \
                return result;                                                                     \
            }                                                                                      \
        }                                                                                          \
        handover.caller = CALLER;                                                                  \
        return timed_##symbol ARGUMENTS(__VA_ARGS__);                                              \
    }
#define HOOK(...)

#include "probe/calls/frequent.def"

#undef WRAP
#define WRAP(symbol, ...) [CALL_##symbol] = (function)quick_##symbol,

const function quick_wrappers[CALL_COUNT] = {
#include "probe/calls/frequent.def"
};
