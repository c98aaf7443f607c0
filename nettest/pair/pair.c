/* A run of pair, on either side. The client keeps the record. */
#include <inttypes.h>
#include <string.h>

#include "common/hostlist.h"
#include "nettest/modes.h"
#include "nettest/pair/trial.h"
#include "nettest/progress.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"

struct trials {
    LIST(struct trial) list;
};

static struct trials plan_trials(struct session *session)
{
    const struct options *options = &session->options;
    int64_t longest =
        options->iterations == UNKNOWN ? NS_PER_SECOND : (int64_t)options->time_ms * NS_PER_MS;
    struct trials trials = { 0 };

    for (enum test_id test = TAG_LATENCY; test <= TAG_BANDWIDTH; test++) {
        bool sweeps = options->first_size != UNKNOWN;
        size_t size = sweeps ? options->first_size : options->sizes[tests[test].size];
        size_t last = sweeps ? options->last_size : size;

        for (bool more = options->tests & 1u << test; more; size *= 2) {
            more = size < last;
            *LIST_ADD(&session->arena, &trials.list) =
                (struct trial){ session, test, more ? size : last, longest };
        }
    }
    return trials;
}

static void record_switches(struct session *session, struct nettest_run *run)
{
    const struct switch_path path = task_switches(&session->arena);
    const char *own = switch_path_leaf(&path), *peer = session->peer_leaf;

    if (!own || !peer)
        return;
    const bool is_shared = strcmp(own, peer) == 0;
    nettest_add_switch(&session->arena, run, own, 0)->nodes = is_shared ? run->node_count : 1;
    if (!is_shared)
        nettest_add_switch(&session->arena, run, peer, 0)->nodes = 1;
}

static struct nettest_run *start_record(struct session *session)
{
    const struct options *options = &session->options;
    struct arena *arena = &session->arena;
    struct nettest_run *run = record_start(arena, options);
    const char *nodes[] = { session->peer_node, task_node_name() };

    run->node_list = hostlist_compress(arena, nodes, LENGTH(nodes));
    run->node_count = strcmp(nodes[0], nodes[1]) == 0 ? 1 : 2;
    record_switches(session, run);
    run->ranks = 2;
    run->threads = options->threads;
    run->ucx_version = ucp_get_version_string();
    record_setting(arena, run,
                   arena_printf(arena, "%s, %s, window %" PRIu64 ", %s buffers%s",
                                options->both_ways ? "both ways" : "one way",
                                progress_names[options->progress], options->window,
                                options->fresh_buffers ? "fresh" : "reused",
                                options->verify ? ", verified" : ""));
    record_checkpoint(run);
    return run;
}

static int be_client(struct session *session, struct trials *trials)
{
    const struct options *options = &session->options;
    int64_t deadline = now_ns() + (int64_t)options->time_ms * NS_PER_MS;
    int64_t left = (int64_t)trials->list.count;
    struct nettest_run *run = start_record(session);

    progress_start((unsigned)left, options->verbose);
    EACH (trial, trials->list) {
        const struct test *test = &tests[trial->test];
        trial->budget = least(trial->budget, most(0, deadline - now_ns()) / left--);
        progress_step("%s, %zu B", test->name, trial->size);
        trial_lead(trial,
                   nettest_add_result(&session->arena, run, test->name, trial->size, test->units));
        record_checkpoint(run);
    }
    return record_finish(run);
}

static int be_server(struct session *session, struct trials *trials)
{
    EACH (trial, trials->list)
        trial_follow(trial);
    if (!session->place.launched)
        printf("Served %s, which has the results.\n", session->links->peer);
    return EXIT_SUCCESS;
}

int run_pair(const struct options *options, char **argv)
{
    struct session session = { .options = *options };
    struct error err;
    int status;

    if (meeting_place_find(&session.arena, options, &session.place, &err) == 0) {
        session_open(&session, argv);
        struct trials trials = plan_trials(&session);
        status = (session.place.serves ? be_server : be_client)(&session, &trials);
        session_close(&session);
    } else {
        fprintf(stderr, "mpiacct-nettest: %s\n", err.text);
        status = EXIT_USAGE;
    }
    arena_free(&session.arena);
    return status;
}
