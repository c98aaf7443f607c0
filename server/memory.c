#include "server/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <sqlite3.h>
#include <unistd.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/metrics.h"

enum { OWN_MAPPING_BYTES = 1 << 20, KEPT_FREE_BYTES = 2 << 20, LOOK_AGAIN_US = 1000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t reserved;
static atomic_bool is_demanded;

void memory_start(void)
{
    sqlite3_soft_heap_limit64(SQLITE_HEAP_BYTES);
    /* Left to itself, glibc raises both until each thread's heap keeps 64 MiB that are free. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
}

static bool take(size_t *held, size_t bytes, size_t most)
{
    if (bytes <= UNRESERVED_BYTES || bytes <= *held)
        return true;
    pthread_mutex_lock(&lock);
    const size_t of_others = reserved - *held;
    const bool fits = of_others == 0 || of_others + bytes + (size_t)tallies.held_bytes <= most;
    if (fits) {
        reserved = of_others + bytes;
        *held = bytes;
    }
    pthread_mutex_unlock(&lock);
    return fits;
}

bool memory_reserve(size_t *held, size_t bytes, size_t most)
{
    return bytes <= UNRESERVED_BYTES || (!is_demanded && take(held, bytes, most));
}

bool memory_demand(size_t *held, size_t bytes, int wait_ms)
{
    const int64_t deadline = clock_ms() + wait_ms;
    bool fits;

    while (!(fits = take(held, bytes, RESERVED_FOR_ANY_BYTES)) && clock_ms() < deadline) {
        is_demanded = true;
        usleep(LOOK_AGAIN_US);
    }
    is_demanded = false;
    return fits;
}

void memory_release(size_t *held)
{
    if (*held == 0)
        return;
    /* Small blocks that are still in use keep glibc from returning the free ones below them. */
    malloc_trim(0);
    pthread_mutex_lock(&lock);
    reserved -= *held;
    pthread_mutex_unlock(&lock);
    *held = 0;
}
