/* The plugin's side of RunDir (see common/run_dir.h). Call these under guard_run. */
#pragma once

#include "common/config.h"
#include "common/run_dir.h"

struct step_paths {
    char job_dir[PATH_MAX], dump_dir[PATH_MAX];
};

/* The node's name in Slurm, from the daemon's own environment, which the user cannot set. */
const char *own_node_name(void);

int job_dir_path(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                 struct error *err);

/* Makes it if need be. */
int job_dir_create(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                   struct error *err);

/* Makes the job's directory if need be, then the dump directory and its note. */
int step_dir_create(struct step_paths *paths, const struct config *config,
                    const struct step_note *note, struct error *err);

/* Replaces the step's note. */
int step_dir_update(const struct step_paths *paths, const struct step_note *note,
                    struct error *err);

enum { KEY_NAME_SIZE = 32 };

/* Records the name of the key that excludes the job; NULL says that none does. */
int job_dir_set_exclusion(const struct config *config, uint32_t job_id, const char *key,
                          struct error *err);

/* Whether an exclusion was recorded for the job. If so, sets key. */
bool job_dir_has_exclusion(const struct config *config, uint32_t job_id, char key[KEY_NAME_SIZE]);

/* Makes this node the one to send the job's facts. */
int job_dir_appoint(const char *job_dir, const struct step_note *note, struct error *err);

/* Renames the job's directory to ended, which is set to "" if the job has none. */
int job_dir_end(char ended[PATH_MAX], const struct config *config, uint32_t job_id,
                struct error *err);

bool has_entry(const char *directory, const char *name);

/* Makes a new file there. Call it with the user's privileges. */
int dump_dir_add_text(const char *dump_dir, const char *name, const char *text, struct error *err);
