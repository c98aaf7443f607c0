/* link-errors and slow-link, from made-up counters on either side of each threshold. */
#include "common/bundle/ports.h"
#include "report/diagnosis/finding.h"
#include "tests/support/database.h"
#include "tests/support/made_job.h"
#include "tests/support/unit.h"

#define GBPS(gigabits) (UINT64_C(125000000) * (gigabits))

enum { MIB = 1 << 20, MOST_NODES = 12, PORTS_PER_NODE = 2 };

/* A port without a device is absent. */
struct step {
    struct port_record nodes[MOST_NODES][PORTS_PER_NODE];
};

static struct port_record infiniband(unsigned gigabits)
{
    return (struct port_record){ "mlx5_0:1", "InfiniBand", GBPS(gigabits), .model = "15b3:101b" };
}

static struct port_record ethernet(unsigned gigabits, uint64_t bytes)
{
    return (
        struct port_record){ "eth0", "Ethernet", GBPS(gigabits), { [PORT_SENT_BYTES] = bytes } };
}

static struct port_record with(struct port_record port, enum port_counter counter, uint64_t count)
{
    port.moved[counter] = count;
    return port;
}

static void load_step(struct store *store, const struct step *step, uint32_t id, bool backwards)
{
    for (uint32_t i = 0; i < MOST_NODES; i++) {
        const uint32_t node = backwards ? MOST_NODES - 1 - i : i;
        struct bundle bundle;

        if (!step->nodes[node]->device)
            continue;
        made_step(&bundle, 1, id, node + 1, MOST_NODES, -1);
        struct ports_section *section = bundle_data(&bundle, &data_kind_ports);
        for (size_t port = 0; port < PORTS_PER_NODE && step->nodes[node][port].device; port++)
            *LIST_ADD(&bundle.arena, &section->ports) = step->nodes[node][port];
        must_load(store, &bundle);
    }
}

/* Neither the order of the nodes nor a second step like the first may matter. */
static void expect(struct step step, const char *expected, const char *advice)
{
    for (int backwards = 0; backwards < 2; backwards++) {
        struct call call = { .parameters = json_object(), .source.store = open_empty_store() };
        struct findings findings = { 0 };
        const char *text = "";

        load_step(call.source.store, &step, 0, backwards);
        if (backwards)
            load_step(call.source.store, &step, 1, backwards);
        assert_int_equal(find_links(&call, &findings), 0);
        EACH (finding, findings) {
            text = arena_printf(&call.arena, "%s%s: %s", text, finding->kind, finding->evidence);
            assert_non_null(strstr(finding->advice, advice));
        }
        assert_string_equal(text, expected);
        source_close(&call.source);
        json_decref(call.parameters);
        arena_free(&call.arena);
    }
}

static void expect_of_one(struct port_record port, const char *expected)
{
    expect((struct step){ { { port } } }, expected, "mpiacct nics -j 1.");
}

static void errors_count_from_ten_and_from_one_in_ten_million_packets(void **state)
{
    struct port_record port = with(infiniband(200), PORT_RECV_PACKETS, 1000);

    expect_of_one(with(port, PORT_ERRORS, 9), "");
    port.mishaps = "symbol_error=10";
    port = with(port, PORT_ERRORS, 10);
    expect_of_one(port,
                  "link-errors: mlx5_0:1 on n1 had 10 errors in 1000 packets (symbol_error=10).");
    expect_of_one(with(port, PORT_SENT_PACKETS, 100000000), "");

    port = with(with(infiniband(200), PORT_ERRORS, 535), PORT_SENT_PACKETS, UNKNOWN);
    port.at_least = 1 << PORT_ERRORS;
    expect_of_one(port, "link-errors: mlx5_0:1 on n1 had at least 535 errors.");
    expect_of_one(with(infiniband(200), PORT_ERRORS, UNKNOWN), "");
}

static void one_fall_of_a_link_counts_and_drops_do_not(void **state)
{
    expect_of_one(with(infiniband(200), PORT_LINK_DOWNS, 1),
                  "link-errors: mlx5_0:1 on n1 went down 1 time.");
    expect_of_one(with(infiniband(200), PORT_DROPS, 5000), "");
}

static void retries_count_from_one_in_a_thousand_and_blame_no_node(void **state)
{
    const struct port_record port = with(infiniband(200), PORT_SENT_PACKETS, 20000);

    expect((struct step){ { { with(port, PORT_RETRIES, 20) } } },
           "link-errors: mlx5_0:1 on n1 had 20 retries in 20000 packets.", "the node may be sound");
    expect_of_one(with(port, PORT_RETRIES, 19), "");
}

static void the_worst_link_is_described_and_all_bad_nodes_are_listed(void **state)
{
    const struct port_record port = infiniband(200);

    expect(
        (struct step){
            { { port }, { with(port, PORT_ERRORS, 20) }, { with(port, PORT_ERRORS, 30) } } },
        "link-errors: mlx5_0:1 on n3 had 30 errors in 0 packets. It is the worst of 2 such nodes.",
        "--exclude=n[2-3].");
}

static void an_interface_counts_only_if_it_carried_the_job(void **state)
{
    const struct port_record busy = with(infiniband(200), PORT_SENT_BYTES, 100 * MIB);

    expect_of_one(with(ethernet(1, MIB), PORT_LINK_DOWNS, 2),
                  "link-errors: eth0 on n1 went down 2 times.");
    expect_of_one(with(ethernet(1, MIB - 1), PORT_LINK_DOWNS, 2), "");
    expect((struct step){ { { with(ethernet(1, MIB), PORT_ERRORS, 99), busy } } }, "", "");
    expect((struct step){ { { ethernet(1, MIB), busy }, { ethernet(10, MIB), busy } } }, "", "");
    expect((struct step){ { { ethernet(1, MIB) }, { ethernet(10, MIB) } } },
           "slow-link: eth0 on n1 came up at 1 Gb/s, against 10 Gb/s on other nodes.", "=n1.");
}

static void a_link_is_slow_beside_half_of_its_fellows(void **state)
{
    struct step step = { 0 };

    for (int node = 0; node < MOST_NODES; node++)
        step.nodes[node][0] = infiniband(200);
    expect(step, "", "");
    step.nodes[MOST_NODES - 1][0] = infiniband(50);
    expect(step, "slow-link: mlx5_0:1 on n12 came up at 50 Gb/s, against 200 Gb/s on other nodes.",
           "--exclude=n12.");
    /* One that is faster than the rest makes none of them slow. */
    step.nodes[MOST_NODES - 1][0] = infiniband(400);
    expect(step, "", "");
    step.nodes[MOST_NODES - 1][0].rate = UNKNOWN;
    expect(step, "", "");
}

static void other_models_and_a_nodes_other_ports_are_no_fellows(void **state)
{
    struct port_record older = infiniband(100), storage = infiniband(100);

    older.model = "15b3:1013";
    storage.device = "mlx5_1:1";
    expect((struct step){ { { older }, { infiniband(200) }, { infiniband(200) } } }, "", "");
    expect((struct step){ { { infiniband(200), storage }, { infiniband(200), storage } } }, "", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_count_from_ten_and_from_one_in_ten_million_packets),
        cmocka_unit_test(one_fall_of_a_link_counts_and_drops_do_not),
        cmocka_unit_test(retries_count_from_one_in_a_thousand_and_blame_no_node),
        cmocka_unit_test(the_worst_link_is_described_and_all_bad_nodes_are_listed),
        cmocka_unit_test(an_interface_counts_only_if_it_carried_the_job),
        cmocka_unit_test(a_link_is_slow_beside_half_of_its_fellows),
        cmocka_unit_test(other_models_and_a_nodes_other_ports_are_no_fellows),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
