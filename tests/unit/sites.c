/* From the ranks' dumps of call sites to a bundle. */
#include <stdio.h>

#include "collector/dumps/kind.h"
#include "collector/sites/merge.h"
#include "collector/sites/naming.h"
#include "common/operations.h"
#include "tests/support/random.h"
#include "tests/support/sites_dump.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

extern const struct dump_kind dump_kind_sites;

static struct bundle bundle;
static struct made_sites dump;

static void begin(uint32_t ranks)
{
    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 1, .ranks_per_node = ranks }, 0,
                   &bundle);
    made_sites_begin(&dump, bundle.ranks.items);
}

static int read_dump(void)
{
    struct error err;

    return dump_kind_sites.read(&bundle, "", (struct bytes){ &dump, dump.header.used }, &err);
}

/* The section as it is after a trip through its encoding. */
static const struct sites_section *finish(void)
{
    struct bundle decoded;
    struct bytes encoded;
    struct error err;

    sites_trim(&bundle.arena, bundle_data(&bundle, &data_kind_sites));
    bundle_finish(&bundle);
    assert_int_equal(bundle_encode(&bundle, &encoded, &err), 0);
    assert_int_equal(bundle_decode(&decoded, encoded, SECTION_ALL, &err), 0);
    bundle_free(&bundle);
    bundle = decoded;
    return bundle_data(&bundle, &data_kind_sites);
}

static void an_address_belongs_to_the_object_that_was_loaded_then(void **state)
{
    begin(1);
    made_sites_object(&dump, 0x1000, 0xaa, "/lib/first.so");
    made_sites_stack(&dump, OP_Recv, (uint64_t[]){ 0x1101 }, 1, 2000);
    made_sites_object(&dump, 0x1000, 0xbb, "/lib/second.so");
    made_sites_stack(&dump, OP_Recv, (uint64_t[]){ 0x1101 }, 1, 1000);
    assert_int_equal(read_dump(), 0);

    const struct sites_section *section = finish();
    assert_int_equal(section->stacks.count, 2);
    for (int i = 0; i < 2; i++) {
        const struct site_place *place =
            sites_find_place(section, section->stacks.items[i].places[0]);
        assert_string_equal(place->build, i ? "bb" : "aa");
        assert_int_equal(place->offset, 0x100);
    }
    bundle_free(&bundle);
}

static void a_binding_is_no_site_and_its_time_goes_to_its_last_caller(void **state)
{
    begin(1);
    made_sites_object(&dump, 0x1000, 1, "/app");
    made_sites_object(&dump, 0x900000, 2, "/libmpifort.so")->is_mpi = true;
    struct sites_stack *binding =
        made_sites_stack(&dump, OP_Wait, (uint64_t[]){ 0x900010 }, 1, 500);
    binding->unsampled_ns = 30;
    binding->heir = dump.header.used;
    made_sites_stack(&dump, OP_Wait, (uint64_t[]){ 0x1010 }, 1, 1000);
    assert_int_equal(read_dump(), 0);

    const struct sites_section *section = finish();
    assert_int_equal(section->stacks.count, 1);
    assert_int_equal(section->stacks.items->ns, 1030);
    assert_int_equal(section->stacks.items->estimated_ns, 30);
    bundle_free(&bundle);
}

/* Far more chains of callers than a bundle keeps, from ranks that load the program anywhere. */
static void each_site_keeps_its_time_and_ranks_whatever_is_trimmed(void **state)
{
    enum { RANKS = 8, SITES = 40, STACKS = 2000 };
    uint64_t seed = 1, expected_ns[SITES] = { 0 }, expected_ranks[SITES] = { 0 };

    begin(RANKS);
    EACH (rank, bundle.ranks) {
        const uint64_t base = (1 + random_below(&seed, 1000)) << 20;
        made_sites_begin(&dump, rank);
        made_sites_object(&dump, base, 1, "/app");
        for (int i = 0; i < STACKS; i++) {
            const uint64_t site = random_below(&seed, SITES - rank->rank);
            const uint64_t frames[] = { base + 1 + site, base + 1 + random_below(&seed, 5000) };
            const uint64_t ns = 1 + random_below(&seed, 1000);
            made_sites_stack(&dump, OP_Wait, frames, 2, ns);
            expected_ns[site] += ns;
            expected_ranks[site] |= 1U << rank->rank;
        }
        assert_int_equal(read_dump(), 0);
    }

    const struct sites_section *section = finish();
    uint64_t ns[SITES] = { 0 }, ranks[SITES] = { 0 };
    assert_in_range(section->stacks.count, SITES, 256 + SITES);
    EACH (stack, section->stacks) {
        const uint64_t site = sites_find_place(section, stack->places[0])->offset;
        ns[site] += stack->ns;
        EACH (rank, stack->ranks)
            ranks[site] |= 1U << *rank;
    }
    assert_memory_equal(ns, expected_ns, sizeof ns);
    assert_memory_equal(ranks, expected_ranks, sizeof ranks);
    bundle_free(&bundle);
}

static void a_call_that_never_returned_has_its_site_and_its_time(void **state)
{
    begin(1);
    struct rank_record *rank = bundle.ranks.items;
    struct op_record *op = rank->comms.items->ops.items;
    struct stuck_call call = { .op = op->op, .stuck_ns = 700 };

    op->stuck_ns = call.stuck_ns;
    rank->stuck.calls.items = &call;
    rank->stuck.calls.count = 1;
    rank->call_address = 0x1101;
    made_sites_object(&dump, 0x1000, 1, "/app");
    assert_int_equal(read_dump(), 0);

    const struct sites_section *section = bundle_data(&bundle, &data_kind_sites);
    assert_int_equal(section->stops.count, 1);
    assert_int_equal(sites_find_place(section, section->stops.items->place)->offset, 0x100);
    assert_int_equal(section->stacks.items->ns, 700);
    bundle_free(&bundle);
}

static void a_damaged_dump_is_refused_and_adds_nothing(void **state)
{
    begin(1);
    made_sites_object(&dump, 0x1000, 1, "/app");
    made_sites_stack(&dump, OP_Recv, (uint64_t[]){ 0x1101 }, 1, 2000);
    made_sites_stack(&dump, OP_Recv, (uint64_t[]){ 0x1102 }, 1, 2000)->depth = 2;
    assert_int_equal(read_dump(), -1);
    assert_null(bundle_find(&bundle, &data_kind_sites));
    bundle_free(&bundle);
}

static unsigned count_chosen(uint32_t nodes, uint32_t ranks_per_node, uint32_t world_size)
{
    struct rank_record ranks[16];
    unsigned chosen = 0;

    for (uint32_t node = 0; node < nodes; node++) {
        char name[16];
        snprintf(name, sizeof name, "n%u", node);
        for (uint32_t i = 0; i < ranks_per_node; i++)
            ranks[i] = (struct rank_record){ .world_size = world_size,
                                             .rank = (node * ranks_per_node + i) % world_size };
        chosen += sites_node_is_chosen(&(struct bundle){
            .step = { .nodes = nodes, .node = name },
            .ranks = { ranks, ranks_per_node },
        });
    }
    return chosen;
}

static void few_of_10000_nodes_read_the_program(void **state)
{
    assert_in_range(count_chosen(10000, 16, 160000), 16, 50);
    assert_in_range(count_chosen(10000, 1, 10000), 16, 50);
    assert_in_range(count_chosen(10000, 16, 16), 1, 50);
    assert_in_range(count_chosen(10000, 16, 1), 1, 50);
    assert_in_range(count_chosen(10000, 16, 1600), 1, 50);
    assert_int_equal(count_chosen(4, 2, 8), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_belongs_to_the_object_that_was_loaded_then),
        cmocka_unit_test(a_binding_is_no_site_and_its_time_goes_to_its_last_caller),
        cmocka_unit_test(each_site_keeps_its_time_and_ranks_whatever_is_trimmed),
        cmocka_unit_test(a_call_that_never_returned_has_its_site_and_its_time),
        cmocka_unit_test(a_damaged_dump_is_refused_and_adds_nothing),
        cmocka_unit_test(few_of_10000_nodes_read_the_program),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
