#include "common/solitude.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/run_dir.h"

/* Slurm numbers the batch, extern and interactive steps from here on. */
static const uint64_t FIRST_SPECIAL_STEP = 0xFFFFFFF0;

static bool is_running_job(const char *name)
{
    return isdigit((unsigned char)*name) && !has_suffix(name, ENDED_SUFFIX);
}

/* A job's script runs beside all of its steps, and is no company for them. */
static bool is_numbered_step(const char *name)
{
    return has_suffix(name, NOTE_SUFFIX) && strtoull(name, NULL, 10) < FIRST_SPECIAL_STEP;
}

static bool has_several(int dump_dir, const char *path, bool (*matches)(const char *name))
{
    DIR *listing = list_directory_at(dump_dir, path);
    int count = 0;

    if (!listing)
        return true;
    for (const char *name; count < 2 && (name = next_name(listing));)
        count += matches(name);
    closedir(listing);
    return count > 1;
}

uint64_t solitude_of(int dump_dir)
{
    struct stat run_dir;

    if (fstatat(dump_dir, "../..", &run_dir, 0) < 0 ||
        has_several(dump_dir, "../..", is_running_job) ||
        has_several(dump_dir, "..", is_numbered_step))
        return NOT_ALONE;
    return (uint64_t)run_dir.st_mtim.tv_sec * NS_PER_SECOND + (uint64_t)run_dir.st_mtim.tv_nsec;
}
