#include "collector/node/snapshot.h"

#include <stdlib.h>

#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { NODES = 3, MAX_BYTES = 3000 };

/* Each node's bundle begins with its index. */
struct answers {
    unsigned char data[NODES][MAX_BYTES];
    size_t sizes[NODES], received;
};

static int check_bundle(void *context, struct bytes bundle, struct error *err)
{
    struct answers *answers = context;
    unsigned node = *(const unsigned char *)bundle.data;

    assert_int_equal(bundle.size, answers->sizes[node]);
    assert_memory_equal(bundle.data, answers->data[node], bundle.size);
    answers->received++;
    return 0;
}

static FILE *answer_of(struct answers *answers, uint32_t node, uint64_t *random)
{
    FILE *file = tmpfile();

    answers->sizes[node] = 1 + random_below(random, MAX_BYTES);
    for (size_t i = 0; i < MAX_BYTES; i++)
        answers->data[node][i] = (unsigned char)(i ? random_next(random) : node);
    fputs("2 modules loaded\nWelcome\n", file);
    snapshot_write_bundle(file, node, (struct bytes){ answers->data[node], answers->sizes[node] });
    fprintf(file, "%u end\n", node);
    rewind(file);
    return file;
}

static void bundles_survive_any_mixing_of_the_nodes_lines(void **state)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct answers answers = { 0 };
        uint64_t random = seed << 16;
        FILE *outputs[NODES], *mixed = tmpfile();
        struct error err;
        char line[1024];

        for (uint32_t node = 0; node < NODES; node++)
            outputs[node] = answer_of(&answers, node, &random);
        while (!feof(outputs[0]) || !feof(outputs[1]) || !feof(outputs[2]))
            if (fgets(line, sizeof line, outputs[random_below(&random, NODES)]))
                fputs(line, mixed);
        rewind(mixed);
        assert_int_equal(snapshot_read(mixed, NODES, check_bundle, &answers, &err), NODES);
        assert_int_equal(answers.received, NODES);
        for (uint32_t node = 0; node < NODES; node++)
            fclose(outputs[node]);
        fclose(mixed);
    }
}

static void a_node_that_is_cut_off_gives_nothing_and_is_not_counted(void **state)
{
    char text[] = "0 AAAA\n1 end\n0 AA";
    FILE *input = fmemopen(text, strlen(text), "r");
    struct answers answers = { 0 };
    struct error err;

    assert_int_equal(snapshot_read(input, NODES, check_bundle, &answers, &err), 1);
    assert_int_equal(answers.received, 0);
    fclose(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bundles_survive_any_mixing_of_the_nodes_lines),
        cmocka_unit_test(a_node_that_is_cut_off_gives_nothing_and_is_not_counted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
