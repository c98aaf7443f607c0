/* Slurm's address of a node, as each of its topology plugins spells it. */
#include "common/bundle/topology.h"

#include "tests/support/random.h"
#include "tests/support/unit.h"

static struct arena arena;

static const char *parsed(const char *address, const char *pattern, const char *node)
{
    const struct switch_path path = switch_path_parse(&arena, address, pattern, node);
    const char *text = "";

    EACH (name, path.names)
        text = arena_printf(&arena, "%s/%s", text, *name);
    return text;
}

static void trees_and_blocks_have_switches(void **state)
{
    assert_string_equal(parsed("top.leaf1.n1", "switch.switch.node", "n1"), "/top/leaf1");
    assert_string_equal(parsed("s[1-4].l7.n1", "switch.switch.node", "n1"), "/s[1-4]/l7");
    assert_string_equal(parsed("top..l7.n1", "switch.switch.switch.node", "n1"), "/top/l7");
    assert_string_equal(parsed("l7.n1.site.org", "switch.node", "n1.site.org"), "/l7");
    assert_string_equal(parsed("top.r1.s2.n1", "switch.switch.node", "n1"), "/top.r1.s2");
    assert_string_equal(parsed("b2.n1", "block.node", "n1"), "/b2");
}

static void other_topologies_and_other_nodes_have_none(void **state)
{
    assert_string_equal(parsed("n1", "node", "n1"), "");
    assert_string_equal(parsed("..n1", "switch.switch.node", "n1"), "");
    assert_string_equal(parsed("r0:3.n1", "ring:position.node", "n1"), "");
    assert_string_equal(parsed("t:0:1:2.n1", "torus:x:y:z.node", "n1"), "");
    assert_string_equal(parsed("(null)", "(null)", "n1"), "");
    assert_string_equal(parsed(NULL, NULL, "n1"), "");
    assert_string_equal(parsed("leaf1.gn1", "switch.node", "n1"), "");
}

static void any_tree_comes_back(void **state)
{
    uint64_t seed = 16;

    for (int i = 0; i < 200; i++) {
        const char *address = "", *pattern = "", *expected = "";
        for (uint64_t levels = 1 + random_below(&seed, MAX_SWITCH_LEVELS); levels > 0; levels--) {
            const unsigned number = (unsigned)random_below(&seed, 4);
            const char *name = number ? arena_printf(&arena, "s%u", number) : "";
            address = arena_printf(&arena, "%s%s.", address, name);
            pattern = arena_printf(&arena, "%sswitch.", pattern);
            expected = arena_printf(&arena, "%s%s%s", expected, number ? "/" : "", name);
        }
        assert_string_equal(parsed(arena_printf(&arena, "%sn1", address),
                                   arena_printf(&arena, "%snode", pattern), "n1"),
                            expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trees_and_blocks_have_switches),
        cmocka_unit_test(other_topologies_and_other_nodes_have_none),
        cmocka_unit_test(any_tree_comes_back),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failed;
}
