#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "report/call/progress.h"
#include "report/cli/command.h"
#include "report/text/text.h"
#include "store/retention.h"
#include "store/rights.h"
#include "store/upkeep.h"

enum { BUSY_MS = 30000 };

static const struct column status_columns[] = {
    { "Format", COLUMN_INTEGER, COLUMN_DEFAULT, "the version of the database's format" },
    { "Scope", COLUMN_TEXT, COLUMN_DEFAULT, "whose jobs are counted: all, or your own" },
    { "Jobs", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_BRIEF, "jobs stored" },
    { "Steps", COLUMN_COUNT, COLUMN_DEFAULT | COLUMN_BRIEF, "steps stored" },
    { "DetailSteps", COLUMN_COUNT, COLUMN_DEFAULT, "steps that still have their per-rank detail" },
    { "Size", COLUMN_BYTES, COLUMN_DEFAULT | COLUMN_BRIEF, "the size of the database" },
    { "Free", COLUMN_BYTES, 0, "the part of it that is unused" },
    { "Oldest", COLUMN_MOMENT, COLUMN_SPARE, "when the oldest job ended" },
    { "LastRecorded", COLUMN_MOMENT, COLUMN_DEFAULT, "when the newest job was first heard of" },
    { "CommentsDue", COLUMN_COUNT, 0, "AdminComments still to be written" },
    { "OverDetail", COLUMN_TEXT, 0, "users(steps) that met UserDetailPerDay in the last 7 days" },
    { "OverRunDir", COLUMN_TEXT, 0, "the same for UserRunDirSize" },
    { 0 },
};

static const struct view status_view = { "admin status", "status", status_columns, NULL };

/* These tasks work on the file itself, also where a server has it open. */
static int open_file(struct call *call, enum store_access mode)
{
    struct source *source = &call->source;
    int status = source_locate(call);

    if (status)
        return status;
    bool has_server = !source->path;
    if (has_server)
        source->path = source->config->database;
    bool may_write = eaccess(source->path, W_OK) == 0;
    if (eaccess(source->path, mode == STORE_WRITE ? W_OK : R_OK) != 0) {
        fail_errno(&call->err, "cannot open the database %s", source->path);
        return has_server ? fail_within(&call->err, "run this on the host of mpiacctd, as its user")
                          : STATUS_FAILED;
    }
    if (source->is_site && !may_write && !rights_of(source->config, geteuid()).sees_all)
        return fail(&call->err, "this reads every user's jobs, so it is for root and AdminGroup");
    progress_begin("opening the database");
    source->store = store_open(source->path, mode, BUSY_MS, &call->err);
    progress_end();
    return source->store ? 0 : STATUS_FAILED;
}

static void print_bounded(struct call *call, const char *key, const char *users)
{
    if (users)
        printf("\nUsers (and how many steps) that met %s in the last 7 days:\n  %s\n", key,
               text_inert(&call->arena, users));
}

static int show_status(struct call *call)
{
    struct rows rows = { 0 };
    struct table *table;

    if (!table_is_default(call))
        return table_print(call, &status_view);
    int status = call_fetch(call, status_view.query, &rows);
    if (status || (status = table_open(call, &status_view, &table)))
        return status;
    EACH (row, rows)
        table_add(table, row);
    status = table_close(table);
    EACH (row, rows) {
        print_bounded(call, "UserDetailPerDay", row_text(row, "OverDetail"));
        print_bounded(call, "UserRunDirSize", row_text(row, "OverRunDir"));
    }
    return status;
}

static int back_up(struct call *call)
{
    int status = open_file(call, STORE_READ);

    if (status)
        return status;
    progress_begin("copying the database");
    status = store_backup(call->source.store, call->operands[1], &call->err);
    progress_end();
    if (status)
        return status;
    notice("copied %s to %s", call->source.path, call->operands[1]);
    return 0;
}

static void print_fault(void *count, const char *fault)
{
    struct arena arena = { 0 };

    ++*(size_t *)count;
    progress_before_output();
    puts(text_inert(&arena, fault));
    arena_free(&arena);
}

static int check(struct call *call)
{
    size_t faults = 0;
    int status = open_file(call, STORE_READ);

    if (status)
        return status;
    progress_begin("checking the database");
    status = store_check(call->source.store, print_fault, &faults, &call->err);
    progress_end();
    if (status)
        return status;
    if (faults)
        return fail(&call->err, "%s is damaged; restore a backup", call->source.path);
    puts("ok");
    return 0;
}

/* The configured retention applies only to the site's database, not to --db or --local. */
static int choose_periods(struct call *call, struct retention *retention)
{
    int status = source_locate(call);

    if (status)
        return status;
    int64_t detail_days = call->source.is_site ? (int64_t)call->source.config->detail_days : 0;
    int64_t job_days = call->source.is_site ? (int64_t)call->source.config->job_days : 0;
    if ((status = call_option_number(call, "detail-days", 0, CONFIG_MAX_DAYS, &detail_days)) ||
        (status = call_option_number(call, "job-days", 0, CONFIG_MAX_DAYS, &job_days)))
        return status;
    if (!detail_days && !job_days)
        return call_fail(call, STATUS_USAGE,
                         "everything is kept for ever; give --detail-days or --job-days, or set "
                         "the site's DetailDays or JobDays");
    *retention = (struct retention){ (uint64_t)detail_days, (uint64_t)job_days, 0, 0 };
    return 0;
}

static int prune(struct call *call)
{
    bool dry = call_option(call, "dry-run");
    struct retention retention;
    int status = choose_periods(call, &retention);

    if (status || (status = open_file(call, dry ? STORE_READ : STORE_WRITE)))
        return status;
    progress_begin(dry ? "counting what is old" : "dropping what is old");
    if (dry)
        status = retention_preview(call->source.store, &retention, &call->err);
    while (!dry && (status = retention_slice(call->source.store, &retention, &call->err)) > 0)
        usleep(RETENTION_PAUSE_MS * 1000);
    progress_end();
    if (status == 0)
        printf("%s the detail of %" PRIu64 " step(s), and %" PRIu64 " job(s)\n",
               dry ? "would drop" : "dropped", retention.steps_thinned, retention.jobs_deleted);
    return status;
}

static const struct task {
    const char *name, *usage;
    size_t operands;
    int (*run)(struct call *call);
} tasks[] = {
    { "status", "status", 1, show_status },
    { "backup", "backup FILE", 2, back_up },
    { "check", "check", 1, check },
    { "prune", "prune [--detail-days=N] [--job-days=N] [--dry-run]", 1, prune },
};

static int run(struct call *call)
{
    bool pruning = call_option(call, "detail-days") || call_option(call, "job-days") ||
                   call_option(call, "dry-run");

    for (const struct task *task = tasks; task < tasks + LENGTH(tasks); task++) {
        if (call->operand_count == 0 || strcmp(call->operands[0], task->name) != 0)
            continue;
        if (call->operand_count != task->operands || (pruning && task->run != prune))
            return call_fail(call, STATUS_USAGE, "usage: mpiacct admin %s", task->usage);
        return task->run(call);
    }
    return call_fail(call, STATUS_USAGE, "admin needs one of status, backup FILE, check and prune");
}

const struct command command_admin = {
    .name = "admin",
    .summary = "the database's status, backup, integrity check and retention",
    .question = ASKS_SITE,
    .operands = "status | backup FILE | check | prune",
    .description =
        "status counts what is stored, and names the users who met a bound. backup copies the "
        "database, as of one moment, to a new "
        "file. check reads all of it, and prints ok or each fault. prune drops old per-rank "
        "detail, then old jobs, and keeps the sums behind \"mpiacct site\"; mpiacctd does that by "
        "itself every hour.\n"
        "All are safe while jobs are being stored. All but status work on the file, so run them "
        "on its host.",
    .takes = TAKES_SOURCE | TAKES_FORMATS,
    .options =
        (const struct command_option[]){
            { "detail-days", 0, "N", "keep detail for N days, in place of DetailDays" },
            { "job-days", 0, "N", "keep jobs for N days, in place of JobDays" },
            { "dry-run", 0, NULL, "only say what prune would drop" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "mpiacct admin backup /backup/mpiacct.db", "A copy, while the daemon runs." },
            { "mpiacct admin prune --detail-days=30 --dry-run",
              "What keeping a month of detail would drop." },
            { 0 },
        },
    .views = (const struct view *const[]){ &status_view, NULL },
    .run = run,
};
