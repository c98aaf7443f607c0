/*
 * What the plugin leaves in RunDir for the collector. All is root's but the dump directories
 * and the roster.
 *
 *   JOB.NODE/             a job that runs here; its epilog renames it to JOB.NODE.TIME.ended
 *     STEP-START/         a step's dump directory, the user's
 *     STEP-START.note     what Slurm told the plugin of that step
 *     reporter            one step's note, if it is for this node to send the job's facts
 *     roster, script    which steps the job has started: see roster.h
 *     topology            Slurm's pattern and address of this node, a line each, if it has any
 *     groups.UID          the supplementary groups that Slurm gave that user's tasks, as gid_t
 *     excluded            the key that excludes the job's partition or account, if one does
 */
#pragma once

#include <inttypes.h>

#define NOTE_SUFFIX ".note"
#define ENDED_SUFFIX ".ended"
/* Takes the path of a running job's directory, and the time in nanoseconds. */
#define ENDED_FORMAT "%s.%" PRIu64 ENDED_SUFFIX
#define REPORTER_FILE "reporter"
#define TOPOLOGY_FILE "topology"
#define GROUPS_FORMAT "groups.%u"
#define EXCLUDED_FILE "excluded"
/* In a job's directory: the facts as they were while it ran. */
#define FACTS_FILE "facts"
/* In a dump directory: a line of text that says why there may be no dump. */
#define SILENCE_FILE "silence"
/* In RunDir, from a failed delivery until the next that succeeds. */
#define BACKOFF_FILE "backoff"

/* Tells the collector which job's directory to take a snapshot of. */
#define ENV_JOB_DIR "MPIACCT_JOB_DIR"

enum { NOTE_VERSION = 1, NOTE_TEXT_SIZE = 256, RUN_DIR_MODE = 0755 };

/* The step's tasks on this node: see plugin/tasks.h. A max_rss of 0 is unknown. */
struct task_note {
    uint32_t cpus, ended;
    uint64_t memory_mb;
    uint64_t user_us, system_us, min_cpu_us, max_rss;
    uint32_t min_cpu_task, max_rss_task;
};

/*
 * What Slurm told the plugin about a step. The file never leaves its node, so it is this struct's
 * bytes. It grows only at its end, because a step can outlast an upgrade.
 */
struct step_note {
    uint32_t version;
    uint32_t job_id, step_id, restart;
    uint32_t uid, gid;
    uint32_t nodes, tasks;
    uint32_t parts;
    uint32_t has_ended; /* if set, the end time and exit status are known */
    uint64_t start_ns, end_ns;
    uint32_t exit_code, exit_signal;
    char cluster[NOTE_TEXT_SIZE], node[NOTE_TEXT_SIZE], name[NOTE_TEXT_SIZE];
    struct task_note local; /* all zeros if the first release wrote the note */
};
