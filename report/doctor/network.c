#include "report/doctor/network.h"

#include <string.h>
#include <unistd.h>

#include "store/remote/client.h"

/* Well within the time that NHC gives all of its checks. */
enum { TIMEOUT_MS = 5000 };

struct last_test {
    struct arena *arena;
    const char *job;
    bool is_slow;
};

static int take_test(void *context, const struct row *row)
{
    struct last_test *test = context;

    test->job = arena_printf(test->arena, "%s", row_text(row, "label"));
    test->is_slow = row_number(row, "is_slow") == 1;
    return 0;
}

static const char *node_name(struct arena *arena)
{
    const char *name = getenv("SLURMD_NODENAME");
    char host[HOST_NAME_MAX + 1] = "";

    gethostname(host, HOST_NAME_MAX);
    return name ? arena_text(arena, name, strlen(name))
                : arena_text(arena, host, strcspn(host, "."));
}

void check_network(struct doctor *doctor)
{
    struct arena *arena = doctor->arena;
    const struct server server = client_server(doctor->config, TIMEOUT_MS);
    const char *node = node_name(arena);
    struct last_test test = { .arena = arena };
    struct error err;
    json_t *parameters = json_pack("{ssss}", "node", node, "uids",
                                   arena_printf(arena, ",0,%u,", server.service_uid));
    const struct query query = { .name = "nettest/last_on_node",
                                 .parameters = parameters,
                                 .on_row = take_test,
                                 .context = &test };

    if (client_query(&server, &query, &err) != 0)
        diagnose(doctor, "server", VERDICT_FAULT, "run \"mpiacct doctor\"", "%s", err.text);
    else if (!test.job)
        diagnose(doctor, "network", VERDICT_SKIPPED, NULL,
                 "no test on %s in the last week, as far as you may see", node);
    else if (test.is_slow)
        diagnose(doctor, "network", VERDICT_WARNING,
                 arena_printf(arena, "see \"mpiacct nettest -j %s --by=node\", and check its link",
                              test.job),
                 "the last test found %s slower than the other nodes", node);
    else
        diagnose(doctor, "network", VERDICT_OK, NULL, "%s did not stand out in job %s", node,
                 test.job);
    json_decref(parameters);
}
