#include "probe/count/clocks.h"

#include <dlfcn.h>

#ifdef __aarch64__
#define KERNEL_CLOCK "__kernel_clock_gettime"
#else
#define KERNEL_CLOCK "__vdso_clock_gettime"
#endif

enum { CALIBRATION_ROUNDS = 4, READS_PER_ROUND = 32 };

struct clocks clocks;

/* The quickest round is one that nothing interrupted. */
static uint64_t measure_read(void)
{
    uint64_t least = UINT64_MAX;

    for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
        uint64_t start = clocks_exact(), end = start;
        for (int i = 0; i < READS_PER_ROUND; i++)
            end = clocks_exact();
        if (end - start < least)
            least = end - start;
    }
    return least / READS_PER_ROUND;
}

void clocks_open(void)
{
    /* The kernel's own function saves a fifth of the cost of reading the tick through libc. */
    void *kernel = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *direct = kernel ? dlsym(kernel, KERNEL_CLOCK) : NULL;
    struct timespec resolution;

    clocks = (struct clocks){ .read = direct ? direct : clock_gettime };
    clocks.epoch_ns = clock_wall_ns() - clocks_exact();
    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    clocks.tick_ns = (uint64_t)resolution.tv_nsec;
    clocks.read_ns = measure_read();
}
