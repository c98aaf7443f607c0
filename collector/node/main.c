/* mpiacct-collect: the node's side of mpiacct. The plugin runs it, and so does a timer. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sysexits.h>
#include <unistd.h>

#include "collector/node/log.h"
#include "collector/node/snapshot.h"
#include "collector/node/sweep.h"
#include "collector/node/watch.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/quantity.h"
#include "common/run_dir.h"
#include "store/ends/ends.h"

enum { SETTLE_BUSY_MS = 1000 };

static const char usage[] =
    "usage: mpiacct-collect [--conf FILE] flush\n"
    "Delivers all that this node still holds. The exit code is 0 if nothing is left, and 75 if\n"
    "something waits for another try. Its other commands are the plugin's.\n";

static int conclude(size_t waiting)
{
    return waiting ? EX_TEMPFAIL : EX_OK;
}

static int run_begin(struct courier *courier, const char *job_dir)
{
    size_t waiting = sweep_job(courier, job_dir, NULL);

    return conclude(waiting + courier_catch_up(courier));
}

static int run_step(struct courier *courier, const char *dump_dir)
{
    size_t waiting = sweep_step(courier, dump_dir);

    return conclude(waiting + courier_catch_up(courier));
}

static int run_epilog(struct courier *courier, const char *job_dir)
{
    const char *allocation = getenv("SLURM_JOB_NODELIST");
    size_t waiting =
        sweep_job(courier, job_dir, allocation ? allocation : getenv("SLURM_NODELIST"));

    waiting += courier_catch_up(courier);
    return conclude(waiting ? waiting : sweep_leftovers(courier));
}

static int run_retry(struct courier *courier, const char *unused)
{
    (void)unused;
    return conclude(courier_catch_up(courier));
}

/* Where no daemon owns the database, the timer also looks for the ends that nobody reported. */
static void settle_ends(const struct config *config)
{
    struct error err;
    uint64_t ended = 0;

    if (*config->server || !config->end_check_ms || access(config->database, F_OK) != 0)
        return;
    struct store *store = store_open(config->database, STORE_WRITE, SETTLE_BUSY_MS, &err);
    if (store && ends_take_turn(store, config->end_check_ms) &&
        ends_settle(store, &ended, &err) != 0)
        node_log("%s", err.text);
    store_close(store);
}

static int run_flush(struct courier *courier, const char *unused)
{
    size_t waiting = sweep_leftovers(courier);

    (void)unused;
    waiting += courier_catch_up(courier);
    if (!waiting)
        settle_ends(courier->config);
    return conclude(waiting);
}

static const struct command {
    const char *name;
    bool has_operand;
    enum occasion occasion;
    int (*run)(struct courier *courier, const char *operand);
} commands[] = {
    { "begin", true, IN_PASSING, run_begin },  { "step", true, AT_STEP_END, run_step },
    { "epilog", true, AT_EPILOG, run_epilog }, { "retry", false, IN_PASSING, run_retry },
    { "flush", false, AT_FLUSH, run_flush },
};

/* The plugin starts some commands without waiting for them, so each enforces its own deadline. */
static void set_deadline(const struct config *config)
{
    sigset_t alarm_only;

    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm((unsigned)(config->collect_timeout_ms / MS_PER_SECOND) + 2);
}

static int run(const struct command *command, const char *config_path, const char *operand)
{
    static struct config config;
    struct courier courier = { &config, command->occasion, .run_dir = -1 };
    bool is_flush = command->occasion == AT_FLUSH;
    struct error err;

    if ((is_flush ? config_load : config_load_ignoring_environment)(&config, config_path, &err) <
        0) {
        node_log("%s", err.text);
        return EX_CONFIG;
    }
    if (!is_flush)
        set_deadline(&config);
    /* Carry on if RunDir cannot be opened: the outbox can be emptied without it. */
    courier.run_dir = open_own_directory(config.run_dir, RUN_DIR_MODE, &err);
    if (courier.run_dir < 0)
        node_log("%s", err.text);
    int code = command->run(&courier, operand);
    courier_close(&courier);
    return code;
}

/* Runs as a task of the job's owner. */
static int run_snapshot(void)
{
    const char *job_dir = getenv(ENV_JOB_DIR), *task = getenv("SLURM_PROCID");
    struct error err;
    uint64_t index;

    if (!job_dir || !task || !parse_count(task, &index))
        fail(&err, "this node's Slurm does not load the plugin of this installation");
    else if (snapshot_write(stdout, (uint32_t)index, job_dir, &err) == 0)
        return EX_OK;
    node_log("%s", err.text);
    return EX_UNAVAILABLE;
}

static int run_watch(const char *dump_dir)
{
    struct error err;

    if (watch_step(dump_dir, &err) == 0)
        return EX_OK;
    node_log("%s", err.text);
    return EX_UNAVAILABLE;
}

int main(int argc, char **argv)
{
    bool has_config = argc > 2 && strcmp(argv[1], "--conf") == 0;
    char **words = argv + (has_config ? 3 : 1);
    int count = argc - (int)(words - argv);

    close_other_descriptors(-1, -1);
    umask(022);
    signal(SIGPIPE, SIG_IGN);
    if (count == 1 && strcmp(words[0], "snapshot") == 0)
        return run_snapshot();
    if (count == 2 && strcmp(words[0], "watch") == 0)
        return run_watch(words[1]);
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (count == 1 + commands[i].has_operand && strcmp(words[0], commands[i].name) == 0)
            return run(&commands[i], has_config ? argv[2] : NULL, words[1]);

    bool wants_help = count == 1 && strcmp(words[0], "--help") == 0;
    fputs(usage, wants_help ? stdout : stderr);
    return wants_help ? EX_OK : EX_USAGE;
}
