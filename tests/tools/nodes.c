/*
 * usage: nodes burst|year [KEY=VALUE...]
 *
 * Plays many nodes, each a process with its own RunDir and SpoolDir below those of MPIACCT_CONF.
 * They hand synthetic bundles to the collector's courier, all starting at one moment, and retry as
 * its timer does until their outboxes are empty. Prints the seconds that this took.
 *
 *   burst  the jobs of keys_nth_job; "jobs" says how many. Each node sends its own bundle of each.
 *   year   the jobs "job" and on, "jobs" in number, of a made-up site that runs "year_jobs" jobs of
 *          two steps in the year from "start". "senders" processes share them.
 *
 *   backwards=1  sends the last job first, and a job's facts before its steps
 *   retry_ms=N   the timer's period; 0 leaves what was not delivered in the outboxes
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collector/node/courier.h"
#include "common/clock.h"
#include "common/files.h"
#include "tests/support/keys.h"
#include "tests/support/random.h"

enum { YEAR_SECONDS = 365 * 86400, USERS = 500, FIRST_UID = 20000 };

static struct config config;
static struct courier courier = { &config, AT_STEP_END };
static struct error error;
static int ready[2], go[2];

static void must(bool succeeded)
{
    if (!succeeded)
        errx(1, "%s", error.text);
}

/* The pipes close when every node has made its first bundle, and when the parent has seen that. */
static void wait_for_the_others(void)
{
    if (ready[1] < 0)
        return;
    close(ready[1]);
    ready[1] = -1;
    must(read(go[0], &(char){ 0 }, 1) == 0);
}

static void send_and_free(struct bundle *bundle)
{
    struct bytes encoded;

    must(bundle_encode(bundle, &encoded, &error) == 0);
    wait_for_the_others();
    courier.has_failed = false;
    must(courier_send(&courier, encoded, &error) == 0);
    bundle_free(bundle);
}

static void send_job(struct synthetic job, uint32_t node, uint32_t steps)
{
    bool facts_first = key_number("backwards", 0);
    struct bundle bundle;

    for (uint32_t piece = 0; piece <= steps; piece++) {
        if (piece != (facts_first ? 0 : steps)) {
            synthetic_node(&job, node, &bundle);
            job.step_id++;
        } else if (node == 0) {
            synthetic_job(&job, &bundle);
        } else {
            continue;
        }
        send_and_free(&bundle);
    }
}

/* Low uids run the most jobs. Each user has one account, three programs and two partitions. */
static void send_job_of_year(struct synthetic job)
{
    uint64_t random = hash_add(0, job.job_id);
    uint64_t user = random_below(&random, random_below(&random, USERS) + 1);
    struct arena arena = { 0 };

    job.start += (uint64_t)job.job_id * YEAR_SECONDS / key_number("year_jobs", 500000);
    job.uid = (uint32_t)(FIRST_UID + user);
    job.user = arena_printf(&arena, "user%d", (int)user);
    job.account = arena_printf(&arena, "account%d", (int)(user % 50));
    job.app = arena_printf(&arena, "app%d", (int)((user + random_below(&random, 3)) % 200));
    job.partition = arena_printf(&arena, "part%d", (int)((user + random_below(&random, 2)) % 4));
    job.nodes = 1;
    job.ranks_per_node = 4;
    send_job(job, 0, 2);
    arena_free(&arena);
}

static void send_all(bool is_year, uint32_t index, uint32_t processes)
{
    uint32_t jobs = key_number("jobs", 1);

    for (uint32_t i = is_year ? index : 0; i < jobs; i += is_year ? processes : 1) {
        struct synthetic job = keys_nth_job(key_number("backwards", 0) ? jobs - 1 - i : i);
        if (is_year)
            send_job_of_year(job);
        else
            send_job(job, index, job.steps ? job.steps : 1);
    }
}

static void add_node_name(char directory[CONFIG_TEXT_SIZE], uint32_t index)
{
    size_t length = strlen(directory);

    snprintf(directory + length, CONFIG_TEXT_SIZE - length, "/n%u", index + 1);
}

static void play_node(bool is_year, uint32_t index, uint32_t processes)
{
    uint64_t period_ms = key_number("retry_ms", 30000), random = hash_add(0, index);

    close(go[1]);
    add_node_name(config.run_dir, index);
    add_node_name(config.spool_dir, index);
    courier.run_dir = open_own_directory(config.run_dir, 0755, &error);
    must(courier.run_dir >= 0);
    send_all(is_year, index, processes);
    wait_for_the_others();
    courier.occasion = AT_FLUSH;
    /* The timer's first run after the step's end comes at any point of its period. */
    for (uint64_t wait_ms = random_below(&random, period_ms + 1);
         period_ms && access(config.spool_dir, F_OK) == 0; wait_ms = period_ms) {
        usleep((useconds_t)wait_ms * 1000);
        courier.has_failed = false;
        if (courier_catch_up(&courier) == 0)
            break;
    }
    courier_close(&courier);
    _exit(0);
}

static int play_nodes(bool is_year, uint32_t processes)
{
    int failed = 0, status;

    must(config_load(&config, NULL, &error) == 0);
    if (pipe(ready) != 0 || pipe(go) != 0)
        err(1, "pipe");
    for (uint32_t index = 0; index < processes; index++) {
        pid_t pid = fork();
        if (pid < 0)
            err(1, "fork");
        if (pid == 0)
            play_node(is_year, index, processes);
    }
    close(ready[1]);
    must(read(ready[0], &(char){ 0 }, 1) == 0);
    int64_t start = clock_ms();
    close(go[1]);
    while (wait(&status) > 0)
        failed |= status != 0;
    printf("%.1f\n", (double)(clock_ms() - start) / MS_PER_SECOND);
    return failed;
}

int main(int argc, char **argv)
{
    bool is_year = argc > 1 && strcmp(argv[1], "year") == 0;

    if (!is_year && (argc < 2 || strcmp(argv[1], "burst") != 0))
        errx(2, "usage: nodes burst|year [KEY=VALUE...]");
    keys_use(argv + 2);
    return play_nodes(is_year, is_year ? key_number("senders", 16) : keys_job().nodes);
}
