/*
 * A job's roster says which steps it started, so that one of which no node reports is missed.
 *
 * It is a file in the job's directory (see run_dir.h) whose nth byte is the mark of step n. The
 * first node of any step makes it, and each node that has one marks the steps that begin there.
 * srun marks its step in the roster of the node that it runs on, so that of a job's script lists
 * all its steps. The file is the user's, and goes with the job's final facts.
 */
#pragma once

#include <stdbool.h>

#define ROSTER_FILE "roster"
/* Beside it, on the node that runs the job's script: the note of that step, monitored or not. */
#define SCRIPT_FILE "script"

/* Three times Slurm's default for MaxStepCount. */
enum { ROSTER_MAX_STEPS = 120000 };

enum roster_mark {
    ROSTER_UNKNOWN = '?',
    ROSTER_UNMONITORED = '-',
    ROSTER_SNAPSHOT = 's', /* of --live */
    ROSTER_EXCLUDED = 'x', /* by ExcludeExecutables */
    ROSTER_MONITORED = 'm',
    ROSTER_WHOLE_JOB = 'w', /* monitored, and its srun made the allocation */
};

/*
 * Returns the roster in a job's directory as a text of marks, for the caller to free, or NULL if
 * it has none.
 */
char *roster_read(int job_dir);

/* Whether any of the marks is that of a monitored step. */
bool roster_has_monitored(const char *marks);
