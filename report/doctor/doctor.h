/* The checks of "mpiacct doctor". None of them changes anything. */
#pragma once

#include "common/arena.h"
#include "common/config.h"

enum verdict { VERDICT_OK, VERDICT_SKIPPED, VERDICT_WARNING, VERDICT_FAULT };

struct diagnosis {
    enum verdict verdict;
    const char *check, *detail;
    const char *fix; /* NULL if there is nothing to do */
};

struct doctor {
    struct arena *arena;
    const struct config *config;
    LIST(struct diagnosis) diagnoses;
};

void diagnose(struct doctor *doctor, const char *check, enum verdict verdict, const char *fix,
              const char *format, ...) __attribute__((format(printf, 5, 6)));

/* The text of a small file; empty if it cannot be read. */
const char *doctor_read(struct doctor *doctor, const char *path);

/* The rest of the first line that begins with prefix, without leading blanks; or NULL. */
const char *doctor_line(struct doctor *doctor, const char *text, const char *prefix);

/* The part of path that keeps other users from the access that mode's "other" bits name, or NULL.
 */
const char *doctor_closed_part(struct doctor *doctor, const char *path, unsigned mode);

void check_exclusions(struct doctor *doctor);
void check_slurm(struct doctor *doctor);
/* Takes what "scontrol show config" prints, and this host's slurm.conf or NULL. */
void check_slurm_fit(struct doctor *doctor, const char *settings, const char *conf);
void check_probe(struct doctor *doctor);
void check_containers(struct doctor *doctor);
void check_node(struct doctor *doctor);
void check_storage(struct doctor *doctor);
