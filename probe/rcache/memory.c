#include "probe/rcache/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "probe/rcache/record.h"

enum { KIB = 1024, STATUS_BYTES = 4096, NOTABLE_SHARE = 16 };

static bool find_bytes(const char *status, const char *label, uint64_t *bytes)
{
    const char *line = strstr(status, label);
    char *unit;

    if (!line)
        return false;
    *bytes = strtoull(line + strlen(label), &unit, 10) * KIB;
    return *unit == ' ';
}

static bool read_status(uint64_t *pinned, uint64_t *locked)
{
    char status[STATUS_BYTES];
    int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return false;
    ssize_t length = read(fd, status, sizeof status - 1);
    close(fd);
    if (length < 0)
        return false;
    status[length] = '\0';
    return find_bytes(status, "\nVmPin:", pinned) && find_bytes(status, "\nVmLck:", locked);
}

void memory_measure(struct rcache_dump *dump)
{
    int saved_errno = errno;
    uint64_t pinned, locked;
    struct rlimit limit;

    dump->lock_limit =
        getrlimit(RLIMIT_MEMLOCK, &limit) == 0 ? record_limit(limit.rlim_cur) : UNKNOWN;
    if (read_status(&pinned, &locked)) {
        record_raise(&dump->peak_pinned, pinned);
        record_raise(&dump->peak_locked, locked);
        dump->memory_known = true;
    }
    errno = saved_errno;
}

void memory_note_growth(struct rcache_dump *dump, uint64_t bytes)
{
    static _Atomic uint64_t next_bytes;

    if (bytes <= next_bytes)
        return;
    record_raise(&next_bytes, bytes + bytes / NOTABLE_SHARE);
    memory_measure(dump);
}
