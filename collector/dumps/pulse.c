#include "collector/dumps/pulse.h"

#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/clock.h"
#include "common/dump/mpi.h"
#include "common/files.h"

enum { SHORTEST_NS = 1 << 25, BEATS_PER_AGE = 64 };

/* Slurm and mpirun resume a suspended rank to kill it, which must not make it look stuck. */
static const uint64_t SETTLING_NS = UINT64_C(2) * NS_PER_SECOND;

struct rank {
    struct dump_header *header; /* mapped */
    int status; /* its /proc/PID/stat, which a new process with that id cannot reuse */
    uint64_t found_ns, suspended_ns; /* when it was first seen, and last seen suspended */
};

struct pulse {
    struct arena arena;
    int directory;
    time_t listed_at;
    void *names; /* a tsearch tree of the dumps that have been looked at */
    size_t name_count;
    LIST(struct rank) ranks;
};

uint64_t pulse_interval_ns(uint64_t age_ns)
{
    uint64_t interval = SHORTEST_NS;

    while (interval < PULSE_LONGEST_NS && 2 * interval * BEATS_PER_AGE <= age_ns)
        interval *= 2;
    return interval;
}

/* In a container the dump's pid may be of another namespace, and mean some other process here. */
static bool maps_file(uint32_t pid, const char *name)
{
    char path[sizeof "/proc/4294967295/maps"], *line = NULL;
    size_t room = 0;
    bool found = false;

    snprintf(path, sizeof path, "/proc/%u/maps", pid);
    FILE *maps = fopen(path, "re");
    while (maps && !found && getline(&line, &room, maps) > 0)
        found = strstr(line, name) != NULL;
    free(line);
    if (maps)
        fclose(maps);
    return found;
}

static int open_status(const struct dump_header *header, const char *name)
{
    char path[sizeof "/proc/4294967295/stat"];

    if (header->version != DUMP_VERSION || header->state != DUMP_RUNNING ||
        !maps_file(header->pid, name))
        return -1;
    snprintf(path, sizeof path, "/proc/%u/stat", header->pid);
    return open(path, O_RDONLY | O_CLOEXEC);
}

static void adopt(struct pulse *pulse, const char *name)
{
    const int fd = openat(pulse->directory, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct dump_header copy;
    struct rank rank = { MAP_FAILED, -1, clock_wall_ns(), 0 };

    if (fd < 0)
        return;
    if (read_fully(fd, &copy, sizeof copy) == sizeof copy)
        rank.status = open_status(&copy, name);
    if (rank.status >= 0)
        rank.header = mmap(NULL, sizeof copy, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    if (rank.header != MAP_FAILED)
        *LIST_ADD(&pulse->arena, &pulse->ranks) = rank;
    else if (rank.status >= 0)
        close(rank.status);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

static void find_new_ranks(struct pulse *pulse)
{
    struct stat status;

    /* The second of slack is for the coarse clock that stamps files. */
    if (fstat(pulse->directory, &status) < 0 || status.st_mtime + 1 < pulse->listed_at)
        return;
    pulse->listed_at = time(NULL);
    DIR *listing = list_directory(pulse->directory);
    if (!listing)
        return;
    for (const char *name; pulse->name_count < DUMPS_MAX_FILES && (name = next_name(listing));) {
        if (!has_suffix(name, DUMP_SUFFIX) || tfind(name, &pulse->names, compare_names))
            continue;
        tsearch(arena_printf(&pulse->arena, "%s", name), &pulse->names, compare_names);
        pulse->name_count++;
        adopt(pulse, name);
    }
    closedir(listing);
}

/* Returns false once the rank has ended. A suspended one is not stamped: it is not stuck in MPI. */
static bool stamp(struct rank *rank, uint64_t now)
{
    char text[128] = "";

    if (pread(rank->status, text, sizeof text - 1, 0) <= 0)
        return false;
    const char *after_name = strrchr(text, ')');
    if (!after_name || strchr("ZX", after_name[2]) ||
        __atomic_load_n(&rank->header->state, __ATOMIC_RELAXED) != DUMP_RUNNING)
        return false;
    if (after_name[2] == 'T')
        rank->suspended_ns = now;
    else if (now - rank->suspended_ns > SETTLING_NS)
        __atomic_store_n(&rank->header->alive_ns, now, __ATOMIC_RELAXED);
    return true;
}

static void stamp_all(struct pulse *pulse, uint64_t now)
{
    size_t kept = 0;

    EACH (rank, pulse->ranks)
        if (stamp(rank, now)) {
            pulse->ranks.items[kept++] = *rank;
        } else {
            munmap(rank->header, sizeof *rank->header);
            close(rank->status);
        }
    pulse->ranks.count = kept;
}

static void *beat(void *context)
{
    struct pulse *pulse = context;
    const uint64_t start = clock_wall_ns();

    for (;;) {
        find_new_ranks(pulse);
        const uint64_t now = clock_wall_ns();
        stamp_all(pulse, now);
        const size_t count = pulse->ranks.count;
        const uint64_t newest = count ? pulse->ranks.items[count - 1].found_ns : start;
        const uint64_t interval = pulse_interval_ns(now - MIN(newest, now));
        /* At multiples of the interval, so that all nodes are disturbed together. */
        usleep((useconds_t)((interval - now % interval) / 1000));
    }
    return NULL;
}

void pulse_start(const char *dump_dir)
{
    static struct pulse pulse;
    sigset_t all, before;
    pthread_t thread;

    pulse.directory = open(dump_dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pulse.directory >= 0 && pthread_create(&thread, NULL, beat, &pulse) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
