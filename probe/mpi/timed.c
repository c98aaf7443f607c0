/*
 * The timed wrappers: quick ones that can read the clock. An operation that averages a microsecond
 * has every call timed, so these take most calls of most programs. A cache miss goes on to the
 * general wrapper.
 */
#define QUICK true
#include "probe/mpi/wrapper.h"

#define WRAP(symbol, operation, uncounted, find, before, after, ...)                               \
    int wrap_##symbol PARAMETERS(__VA_ARGS__), timed_##symbol PARAMETERS(__VA_ARGS__);             \
    __attribute__((flatten)) int timed_##symbol PARAMETERS(__VA_ARGS__)                            \
    {                                                                                              \
        {                                                                                          \
            struct call call = { .thread = this_thread, .frame = FRAME, .op = OP_##operation };    \
            if (LIKELY(call.thread && thread_is_prepared(call.thread) && (find) &&                 \
                       !call.is_unsure)) {                                                         \
                const void *const caller = FIRST_CALLER;                                           \
                handover.caller = NULL;                                                            \
                before;                                                                            \
                call_begin(&call, caller);                                                         \
                int result = NEXT(symbol, ENTRY_PMPI) ARGUMENTS(__VA_ARGS__);                      \
                call_stop(&call, caller);                                                          \
                after;                                                                             \
                call_leave(&call);                                                                 \
                thread_allow_quick(call.thread);                                                   \
                return result;                                                                     \
            }                                                                                      \
        }                                                                                          \
        return wrap_##symbol ARGUMENTS(__VA_ARGS__);                                               \
    }
#define HOOK(...)

#include "probe/calls/frequent.def"
