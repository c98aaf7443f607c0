/* Prints "same" where the probe's walk of the stack agrees with backtrace(), in frames of all
 * kinds. */
#include <alloca.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "probe/sites/sites.h"
#include "probe/sites/unwind.h"

enum { DEPTH = 6 };

static __attribute__((noinline)) void compare(void)
{
    void *theirs[1 + DEPTH];
    uint64_t ours[DEPTH];
    size_t first;
    const size_t count = unwind((uintptr_t)__builtin_return_address(0), ours, 0, DEPTH, &first);
    int same = backtrace(theirs, 1 + DEPTH) == 1 + DEPTH && count == DEPTH;

    for (size_t i = 0; same && i < DEPTH; i++)
        same = ours[i] == (uintptr_t)theirs[1 + i];
    puts(same ? "same" : "different");
}

static __attribute__((noinline)) void realigned(int depth)
{
    _Alignas(64) volatile char aligned[64];
    volatile char *variable = alloca(depth + 9);

    variable[0] = aligned[0] = 1;
    if (depth > 0)
        realigned(depth - 1);
    else
        compare();
    variable[1] = aligned[0];
}

static __attribute__((noinline)) void *nested(void *unused)
{
    volatile char large[70000];

    large[0] = 1;
    realigned(DEPTH - 2);
    return large[0] ? NULL : unused;
}

static int from_libc(const void *left, const void *right)
{
    return nested(NULL) != NULL;
}

static void in_fibre(void)
{
    qsort((int[]){ 1, 2 }, 2, sizeof(int), from_libc);
}

int main(void)
{
    ucontext_t here, fibre;
    pthread_t thread;

    sites_open(&(struct dump_header){ 0 });
    nested(NULL);
    pthread_create(&thread, NULL, nested, NULL);
    pthread_join(thread, NULL);
    getcontext(&fibre);
    fibre.uc_stack = (stack_t){ .ss_sp = malloc(1 << 20), .ss_size = 1 << 20 };
    fibre.uc_link = &here;
    makecontext(&fibre, in_fibre, 0);
    return swapcontext(&here, &fibre);
}
