#include "tests/nettest/clock.h"

#include <stdint.h>
#include <sys/auxv.h>
#include <time.h>

static struct timespec start;
static _Thread_local double elapsed_ns;

__attribute__((constructor)) static void start_clock(void)
{
    REAL(clock_gettime)(CLOCK_MONOTONIC, &start);
}

bool is_in_program(const void *address)
{
    Dl_info caller, program;

    return dladdr(address, &caller) && dladdr((const void *)getauxval(AT_PHDR), &program) &&
           caller.dli_fbase == program.dli_fbase;
}

void simulate_delay(void)
{
    elapsed_ns += 100e3;
}

void simulate_bytes(size_t bytes)
{
    elapsed_ns += (double)bytes * 1e6 / (1 << 20);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC || !CALLED_BY_PROGRAM())
        return REAL(clock_gettime)(clock, now);

    int64_t nanoseconds = (int64_t)elapsed_ns;
    *now = (struct timespec){ start.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000 };
    return 0;
}
