#include "server/comments.h"

#include <sys/mman.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "server/metrics.h"
#include "store/statement.h"

enum { SACCTMGR_MS = 15000 };

struct comment {
    struct arena arena;
    int64_t job;
    const char *job_id, *cluster, *text; /* as arguments of sacctmgr */
};

static int take_comment(void *context, const struct row *row)
{
    struct comment *comment = context;
    struct arena *arena = &comment->arena;

    comment->job = row_value(row, "job")->integer;
    comment->job_id = arena_printf(arena, "jobid=%s", row_text(row, "label"));
    comment->cluster = arena_printf(arena, "cluster=%s", row_text(row, "cluster"));
    if (row_text(row, "text"))
        comment->text = arena_printf(arena, "AdminComment=%s", row_text(row, "text"));
    return 1;
}

static int run_sacctmgr(const struct comment *comment, int output, struct error *err)
{
    const char *const argv[] = { "sacctmgr",       "-i",  "modify",      "job", comment->job_id,
                                 comment->cluster, "set", comment->text, NULL };
    char said[256] = "";
    pid_t pid = child_start(&(struct child){ argv, .output = output, .errors = output }, err);

    if (pid < 0)
        return -1;
    int status = child_wait(pid, clock_ms() + SACCTMGR_MS);
    if (status == CHILD_TIMED_OUT)
        return fail(err, "sacctmgr gave no answer within %d s", SACCTMGR_MS / MS_PER_SECOND);
    if (status == 0)
        return 0;
    if (pread(output, said, sizeof said - 1, 0) < 0)
        return fail_errno(err, "sacctmgr failed");
    said[strcspn(said, "\n")] = '\0';
    return fail(err, "sacctmgr failed for %s: %s; uid %u needs AdminLevel=Admin in slurmdbd",
                comment->job_id, said + strspn(said, " "), geteuid());
}

static int write_comment(const struct comment *comment, struct error *err)
{
    int output = memfd_create("sacctmgr", MFD_CLOEXEC);

    if (output < 0)
        return fail_errno(err, "cannot keep the output of sacctmgr");
    int status = run_sacctmgr(comment, output, err);
    close(output);
    if (status == 0)
        tallies.comments_written++;
    else
        tallies.comments_failed++;
    return status;
}

/* Reads first, so that an idle daemon never writes. */
static int queue_changed_jobs(struct store *store, bool enabled, struct error *err)
{
    int64_t behind;

    if (sql_find(store, "comments/behind.sql", NULL, 0, &behind, err) != 0)
        return -1;
    if (!behind)
        return 0;
    if (store_begin(store, err) == 0 &&
        (!enabled || sql_run(store, "comments/queue.sql", NULL, 0, err) == 0) &&
        sql_run(store, "comments/caught_up.sql", NULL, 0, err) == 0)
        return store_commit(store, err);
    store_rollback(store);
    return -1;
}

static int settle(struct store *store, const struct comment *comment, struct error *err)
{
    struct value job = sql_integer(comment->job);

    if (!comment->text || write_comment(comment, err) == 0)
        return sql_run(store, "comments/done.sql", SQL_BIND({ ":job", job }), err) == 0 ? 1 : -1;
    sql_run(store, "comments/postpone.sql", SQL_BIND({ ":job", job }), err);
    return -1;
}

int comments_write_next(struct store *store, bool enabled, struct error *err)
{
    struct comment comment = { 0 };
    int status = queue_changed_jobs(store, enabled, err);

    if (status == 0 && enabled)
        status = sql_each(store, "comments/next.sql", NULL, 0, take_comment, &comment, err);
    if (status == 0 && comment.job)
        status = settle(store, &comment, err);
    arena_free(&comment.arena);
    return status;
}
