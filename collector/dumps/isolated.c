#include "collector/dumps/isolated.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/child.h"
#include "common/clock.h"
#include "common/files.h"

/* Writes the encoded bundle, or else the cause, and returns the exit code. */
static int work_in_child(struct bundle *bundle, const struct isolated_work *work, int output)
{
    struct bytes encoded;
    struct error err;

    /* Its deadline is the parent's to keep, so it must not outlive the parent. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close_other_descriptors(output, work->kept_fd);
    if (work->fill(bundle, work->context, &err) == 0 && dumps_encode(bundle, &encoded, &err) == 0)
        return write_all(output, encoded.data, encoded.size) < 0 ? EX_TEMPFAIL : EX_OK;
    write_all(output, err.text, strlen(err.text));
    return EX_DATAERR;
}

static int adopt(struct bundle *bundle, struct bytes answer, struct error *err)
{
    struct bundle decoded;

    if (bundle_decode(&decoded, answer, SECTION_ALL, err) < 0 || decoded.kind != bundle->kind) {
        bundle_free(&decoded);
        return fail(err, "it returned a damaged bundle");
    }
    bundle_free(bundle);
    *bundle = decoded;
    return 0;
}

static int take_answer(struct bundle *bundle, int output, int status, struct error *err)
{
    size_t size;

    if (WIFSIGNALED(status))
        return fail(err, "it ended with signal %d", WTERMSIG(status));
    char *answer =
        lseek(output, 0, SEEK_SET) == 0 ? read_to_end(output, BUNDLE_MAX_BYTES, &size) : NULL;
    if (!answer)
        return fail_errno(err, "cannot read its answer");

    int result;
    if (WEXITSTATUS(status) == EX_OK)
        result = adopt(bundle, (struct bytes){ answer, size }, err);
    else if (WEXITSTATUS(status) == EX_DATAERR)
        result = fail(err, "%s", answer);
    else
        result = fail(err, "it ended with exit code %d", WEXITSTATUS(status));
    free(answer);
    return result;
}

static enum isolated_result judge(struct bundle *bundle, int output, int status, struct error *err)
{
    if (status == CHILD_TIMED_OUT || (WIFEXITED(status) && WEXITSTATUS(status) == EX_TEMPFAIL)) {
        fail(err, status == CHILD_TIMED_OUT ? "it took too long" : "memory ran out");
        return ISOLATED_STARVED;
    }
    if (status == CHILD_LOST || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) {
        fail(err, "it was killed");
        return ISOLATED_KILLED;
    }
    return take_answer(bundle, output, status, err) < 0 ? ISOLATED_FAILED : ISOLATED_DONE;
}

enum isolated_result isolated_fill(struct bundle *bundle, const struct isolated_work *work,
                                   struct error *err)
{
    enum isolated_result result = ISOLATED_STARVED;
    int output = memfd_create("bundle", MFD_CLOEXEC);
    pid_t pid = output < 0 ? -1 : fork();

    if (pid == 0)
        _exit(work_in_child(bundle, work, output));
    if (pid < 0)
        fail_errno(err, "cannot start a process");
    else
        result = judge(bundle, output, child_wait(pid, clock_ms() + work->timeout_ms), err);
    if (output >= 0)
        close(output);
    return result;
}
