#include "plugin/task.h"

#include <unistd.h>

#include "common/executable.h"
#include "common/ports.h"
#include "plugin/directories.h"
#include "plugin/guard.h"

struct silence {
    const char *dump_dir;
    const char *cause; /* or NULL to look at the command */
    char *const *argv;
    const char *search_path;
    bool has_whole_node;
};

static int write_silence(void *state, struct error *err)
{
    const struct silence *silence = state;
    char path[PATH_MAX], explanation[EXPLANATION_SIZE] = NO_MPI_CALL;
    const char *text = silence->cause ? silence->cause : explanation;

    /* Under --multi-prog the command is a list of programs, which tells nothing. */
    if (!silence->cause && executable_find(silence->argv[0], silence->search_path, path))
        executable_explain_silence(silence->argv, silence->search_path, explanation);
    return dump_dir_add_text(silence->dump_dir, SILENCE_FILE, text, err);
}

static int note_start(void *state, struct error *err)
{
    const struct silence *silence = state;
    const int result = write_silence(state, err);

    ports_note_start(silence->dump_dir, silence->has_whole_node);
    return result;
}

int task_monitor(const struct environment *environment, const struct config *config,
                 const struct job *job, const char *dump_dir, bool leaves_word, struct error *err)
{
    int result = access(dump_dir, W_OK) < 0
                     ? fail_errno(err, "the task cannot write to %s", dump_dir)
                     : environment_monitor(environment, config, job->note.parts, dump_dir, err);
    struct silence silence = { dump_dir, result < 0 ? err->text : NULL, job->argv,
                               environment_get(environment, "PATH"), job->has_whole_node };
    struct error ignored;

    if (leaves_word)
        guard_run(note_start, &silence, sizeof silence, &ignored);
    /* Unguarded, since the task is about to open the same file. */
    if (executable_is_32_bit(job->argv[0], environment_get(environment, "PATH")))
        environment_unmonitor(environment);
    return result;
}
