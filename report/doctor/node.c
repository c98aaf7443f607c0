/* This host's RunDir, SpoolDir and outbox. */
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "collector/node/outbox.h"
#include "common/clock.h"
#include "common/files.h"
#include "report/doctor/doctor.h"
#include "report/text/units.h"

/* Ten of the timer's retries. */
enum { OVERDUE_SECONDS = 300, LEAST_FREE_BYTES = 16 << 20 };

/* Returns whether the directory exists or can be made, with room in it. */
static bool check_place(struct doctor *doctor, const char *key, const char *path)
{
    const char *fix =
        arena_printf(doctor->arena, "set %s to a writable directory on this host", key);
    char *place = arena_printf(doctor->arena, "%s", path);
    struct statvfs system = { 0 };
    struct stat status;

    while (stat(place, &status) != 0 && strlen(place) > 1)
        place = dirname(place);
    statvfs(place, &system);
    if (!S_ISDIR(status.st_mode))
        diagnose(doctor, key, VERDICT_FAULT, fix, "%s is not a directory", place);
    else if (system.f_flag & ST_RDONLY)
        diagnose(doctor, key, VERDICT_FAULT, fix, "%s is on a read-only file system", place);
    else if (system.f_blocks && system.f_bavail * system.f_frsize < LEAST_FREE_BYTES)
        diagnose(doctor, key, VERDICT_FAULT, "free some space there", "%s has only %s free", place,
                 format_size((double)(system.f_bavail * system.f_frsize)).text);
    else
        return true;
    return false;
}

static void check_run_dir(struct doctor *doctor, const char *path)
{
    const char *closed = doctor_closed_part(doctor, path, S_IXOTH);
    struct error err;
    int directory = -1;

    if (closed)
        diagnose(doctor, "RunDir", VERDICT_FAULT,
                 arena_printf(doctor->arena, "chmod o+x %s", closed),
                 "other users' ranks cannot reach %s", path);
    else if (access(path, F_OK) != 0)
        diagnose(doctor, "RunDir", VERDICT_OK, NULL, "%s will be made by the first job", path);
    else if ((directory = open_own_directory(path, 0, &err)) < 0)
        diagnose(doctor, "RunDir", VERDICT_FAULT,
                 arena_printf(doctor->arena, "chown root %s; chmod 755 %s", path, path), "%s",
                 err.text);
    else
        diagnose(doctor, "RunDir", VERDICT_OK, NULL, "%s", path);
    if (directory >= 0)
        close(directory);
}

static void check_outbox(struct doctor *doctor, const struct outbox *outbox, const char *path)
{
    uint64_t lost = outbox_lost(outbox);

    if (lost)
        diagnose(
            doctor, "outbox", VERDICT_FAULT,
            arena_printf(doctor->arena, "raise OutboxSize, then remove %s/" OUTBOX_LOST_FILE, path),
            "it was full, and lost %" PRIu64 " bundle(s)", lost);
    if (outbox->entries.count == 0) {
        diagnose(doctor, "outbox", VERDICT_OK, NULL, "empty");
        return;
    }
    double age = ((double)clock_wall_ns() - (double)outbox->entries.items[0].queued_ns) / 1e9;
    diagnose(doctor, "outbox", age > OVERDUE_SECONDS ? VERDICT_FAULT : VERDICT_WARNING,
             "mend any fault of the server or database, and enable mpiacct-flush.timer",
             "%zu bundle(s) of %s wait, the oldest for %s", outbox->entries.count,
             format_size((double)outbox->bytes).text, format_elapsed(age).text);
}

static void check_spool_dir(struct doctor *doctor, const char *path)
{
    struct outbox outbox;
    struct error err;

    if (access(path, R_OK) != 0) {
        bool missing = errno == ENOENT;
        diagnose(doctor, "SpoolDir", missing ? VERDICT_OK : VERDICT_SKIPPED, NULL, "%s %s", path,
                 missing ? "will be made when it is needed" : "can be checked only by root");
    } else if (outbox_open(&outbox, path, &err) != 0) {
        diagnose(doctor, "SpoolDir", VERDICT_FAULT,
                 arena_printf(doctor->arena, "chown root %s; chmod 700 %s", path, path), "%s",
                 err.text);
    } else {
        diagnose(doctor, "SpoolDir", VERDICT_OK, NULL, "%s", path);
        check_outbox(doctor, &outbox, path);
        outbox_close(&outbox);
    }
}

void check_node(struct doctor *doctor)
{
    if (check_place(doctor, "RunDir", doctor->config->run_dir))
        check_run_dir(doctor, doctor->config->run_dir);
    if (check_place(doctor, "SpoolDir", doctor->config->spool_dir))
        check_spool_dir(doctor, doctor->config->spool_dir);
}
