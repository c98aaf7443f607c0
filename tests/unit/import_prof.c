/* The sums of the fixtures were taken with awk. */
#include <stdio.h>

#include "tests/support/importing.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

#define TOTALS "SELECT ranks, tasks, p2p_msgs, p2p_bytes, rma_bytes, coll_bytes, mpi_time FROM step"
#define CAVEAT "SELECT coalesce(caveat, '') FROM world"
#define COMMS                                                                                      \
    "SELECT name, members, coll_calls, o2a_bytes, a2o_bytes, a2a_bytes FROM comm "                 \
    "WHERE kind != 'none' ORDER BY name, members"
#define PEERS(kind) "SELECT sum(messages), sum(bytes) FROM bundle_peers(1) WHERE kind = " #kind
#define PAIRS "SELECT rank, peer, kind, messages, bytes FROM bundle_peers(1) ORDER BY 1, 2, 3"
#define SIZES "SELECT bin, count FROM comm_size ORDER BY bin"

#define HEADINGS "# POINT TO POINT\n# OSC\n# COLLECTIVES\n"
#define CLASSES(rank, a2a)                                                                         \
    "O2A\t" #rank "\t0 bytes\t0 msgs sent\nA2O\t" #rank "\t0 bytes\t0 msgs sent\nA2A\t" #rank      \
    "\t" #a2a " bytes\t1 msgs sent\n"

static const char *rank_file(int level, int rank)
{
    char name[32];

    snprintf(name, sizeof name, "ompi/enable%d.%d.prof", level, rank);
    return fixture(name);
}

#define RUN(level)                                                                                 \
    FILES(rank_file(level, 2), rank_file(level, 0), rank_file(level, 3), rank_file(level, 1))

static void assert_collectives_and_sizes(void)
{
    /* A broadcast counts at its root alone in the files, and is a call of all four. */
    assert_string_equal(imported(COMMS), "MPI COMMUNICATOR 3 SPLIT FROM 0|0,2|2|0|0|2048;"
                                         "MPI COMMUNICATOR 3 SPLIT FROM 0|1,3|2|0|0|2048;"
                                         "MPI COMMUNICATOR 5 DUP FROM 0|0-3|32|12408|0|144;"
                                         "MPI_COMM_WORLD|0-3|40|0|0|528;"
                                         "my solver|0-3|4|3072|0|0");
    assert_string_equal(imported(PEERS(4)), "214|20248");
    assert_string_equal(imported(SIZES), "0|30;3|58;4|12;5|8;11|47;13|3");
}

static void level_2_keeps_the_librarys_messages_apart(void **state)
{
    must_import(RUN(2));
    assert_string_equal(imported(TOTALS), "4|4|40|40960|4096|NULL|NULL");
    assert_string_equal(imported(PEERS(0)), "40|40960");
    assert_string_equal(imported(PEERS(3)), "118|20032");
    assert_string_equal(imported(CAVEAT), "");
    assert_collectives_and_sizes();
}

static void level_1_counts_them_once_and_says_so(void **state)
{
    must_import(RUN(1));
    assert_string_equal(imported(TOTALS), "4|4|158|60992|4096|NULL|NULL");
    assert_string_equal(imported(PEERS(3)), "NULL|NULL");
    assert_text_contains(imported(CAVEAT), "include the library's own messages");
    assert_collectives_and_sizes();
}

static const char *all_in_one_file(int level)
{
    return replaced(replaced(replaced(replaced("@0@1@2@3", "@3", rank_file(level, 3)), "@2",
                                      rank_file(level, 2)),
                             "@1", rank_file(level, 1)),
                    "@0", rank_file(level, 0));
}

static void one_file_may_hold_every_rank_however_it_is_saved(void **state)
{
    for (int level = 1; level <= 2; level++) {
        must_import(FILES(all_in_one_file(level)));
        assert_collectives_and_sizes();
        assert_any_saving_gives_same(all_in_one_file(level), PAIRS ";" COMMS ";" SIZES ";" TOTALS);
    }
}

/* A communicator's four lines are written at once. */
static const char *end_of_record(const char *text)
{
    for (int lines = *text == 'D' ? 4 : 1; lines > 0; lines--)
        text = strchr(text, '\n') + 1;
    return text;
}

static void ranks_may_have_written_to_one_terminal(void **state)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        const char *rest[] = { rank_file(2, 0), rank_file(2, 1), rank_file(2, 2), rank_file(2, 3) };
        char log[8192] = "", *end = log;
        uint64_t random = seed << 32;

        for (size_t rank = 0; *rest[0] || *rest[1] || *rest[2] || *rest[3];) {
            if (!*rest[rank] || random_below(&random, 1 + seed % 10) == 0) {
                rank = random_below(&random, LENGTH(rest));
                if (!*rest[rank])
                    continue;
            }
            const char *next = end_of_record(rest[rank]);
            end = mempcpy(end, rest[rank], (size_t)(next - rest[rank]));
            rest[rank] = next;
        }
        must_import(FILES(log));
        assert_string_equal(imported(TOTALS), "4|4|40|40960|4096|NULL|NULL");
        assert_collectives_and_sizes();
    }
}

static void missing_ranks_leave_sums_partial_and_calls_unknown(void **state)
{
    must_import(FILES(rank_file(2, 3)));
    assert_string_equal(imported(TOTALS), "1|4|10|10240|1024|NULL|NULL");
    assert_string_equal(imported("SELECT p2p_recv_bytes FROM bundle_ranks(1)"), "NULL");
    assert_string_equal(imported("SELECT coll_calls FROM comm WHERE name = 'my solver'"), "NULL");
}

static void the_old_layout_has_only_messages(void **state)
{
    const char *old = "E\t1\t0\t30 bytes\t3 msgs sent\nE\t0\t1\t100 bytes\t1 msgs sent\n"
                      "I\t1\t0\t7 bytes\t2 msgs sent\n";

    must_import(FILES(old));
    assert_string_equal(imported(TOTALS), "2|2|4|130|NULL|NULL|NULL");
    assert_string_equal(imported(PEERS(3)), "2|7");
    assert_text_contains(imported(CAVEAT), "highest rank mentioned");
    assert_null(strstr(imported(CAVEAT), "--swap"));
    assert_any_saving_gives_same(old, PAIRS);

    next_hints.ranks = 8;
    must_import(FILES(old));
    assert_string_equal(imported(TOTALS), "2|8|4|130|NULL|NULL|NULL");

    must_import(FILES("I\t0\t1\t108 bytes\t27 msgs sent\n"));
    assert_string_equal(imported(PAIRS), "0|1|0|27|108");
    assert_text_contains(imported(CAVEAT), "include the library's own messages");
}

static void old_tags_in_the_old_order_are_flagged_and_can_be_swapped(void **state)
{
    const char *old = "I\t0\t1\t7 bytes\t2 msgs sent\nE\t0\t1\t30 bytes\t3 msgs sent\n";

    must_import(FILES(old));
    assert_string_equal(imported(PAIRS), "0|1|0|3|30;0|1|3|2|7");
    assert_text_contains(import_notices(), "--swap");
    next_hints.swap = true;
    must_import(FILES(old));
    assert_string_equal(imported(PAIRS), "0|1|0|2|7;0|1|3|3|30");
    assert_null(strstr(import_notices(), "--swap"));
}

static void sizes_are_shown_as_far_as_they_are_known(void **state)
{
    const char *file = rank_file(2, 3), *histogram = strstr(file, "\t0,0,0,10,2");

    must_import(FILES(replaced(file, cut_before(histogram, "\n"), "")));
    assert_string_equal(imported(SIZES), "0|5;4|1;5|2;11|11");
    assert_text_contains(imported(CAVEAT), "only the lines that have a histogram");
    must_import(FILES(replaced(file, "\t0,0,0,10,2", "\t0,0,0,10,3")));
    assert_string_equal(imported(SIZES), "");
    assert_text_contains(imported(CAVEAT), "do not add up");
}

static void a_get_is_one_access(void **state)
{
    must_import(FILES("# POINT TO POINT\n# OSC\nS\t0\t1\t8 bytes\t3 msgs sent\n"
                      "R\t0\t1\t500 bytes\t2 msgs sent\n# COLLECTIVES\n"));
    assert_string_equal(imported(PAIRS), "0|1|1|1|8;0|1|2|2|500");
    assert_string_equal(imported("SELECT rma_bytes FROM step"), "508");
}

static void names_are_not_escaped(void **state)
{
    must_import(FILES(HEADINGS "D\t\tprocs: 0\n" CLASSES(0, 1)    //
                      "D\ta|b procs: 7\tprocs: 0\n" CLASSES(0, 2) //
                      "D\ttwo\nlines\tprocs: 0\n" CLASSES(0, 3)   //
                      "D\ttwin\tprocs: 0\n" CLASSES(0, 4)         //
                      "D\ttwin\tprocs: 0\n" CLASSES(0, 5)));
    assert_string_equal(imported("SELECT name, a2a_bytes FROM comm WHERE size ORDER BY 2"),
                        "NULL|1;a|b procs: 7|2;two\nlines|3;twin|9");
}

static void an_intercommunicator_lists_the_other_group(void **state)
{
    must_import(
        FILES(HEADINGS "D\tall\tprocs: 0,1\n" CLASSES(0, 1) "D\tbridge\tprocs: 1\n" CLASSES(1, 8)));
    assert_string_equal(imported("SELECT ranks FROM step; SELECT kind, members, a2a_bytes FROM "
                                 "comm WHERE name = 'bridge'"),
                        "1;inter|NULL|8");
}

static void sums_past_63_bits_are_unknown(void **state)
{
    must_import(FILES("E 0 1 9223372036854775807 bytes 1 msgs sent\nE 1 0 1 bytes 1 msgs sent\n"));
    assert_string_equal(imported("SELECT p2p_msgs, p2p_bytes FROM step"), "2|NULL");
    assert_text_contains(refusal_of(FILES("E 0 1 9223372036854775808 bytes 1 msgs sent\n")),
                         "f1:1: the line is cut off or damaged");
}

static void runs_are_not_mixed_and_nothing_is_read_twice(void **state)
{
    const char *line = "E\t0\t1\t8 bytes\t1 msgs sent\n";

    assert_text_contains(refusal_of(FILES(rank_file(2, 0), rank_file(2, 0))),
                         "f2:2: rank 0 was already read from f1:1");
    assert_text_contains(refusal_of(FILES(rank_file(2, 0), rank_file(1, 1))),
                         "f2:1: rank 1 has no I lines");
    assert_text_contains(refusal_of(FILES(replaced("@@", "@", line))), "f1:2: line 1 already has");
    assert_text_contains(
        refusal_of(FILES(replaced("@@", "@", HEADINGS "D x procs: 0\n" CLASSES(0, 8)))),
        "2 sections for 1 ranks");
    assert_text_contains(refusal_of(FILES(replaced(all_in_one_file(2), "# OSC\nS\t1", "S\t1"))),
                         "\"# OSC\" is missing");
    assert_text_contains(refusal_of(FILES(rank_file(2, 1), line)), "the layout is not that of");
    assert_text_contains(
        refusal_of(FILES(rank_file(2, 0), replaced(rank_file(2, 1), "0,1,2,3", "0,1,2,3,4"))),
        "the world has 5 ranks here, but 4 by f1");
}

static void foreign_text_is_refused_with_its_line(void **state)
{
    assert_text_contains(refusal_of(FILES("\n\nname,bytes\n")), "f1:3: this is not the output of");
    assert_text_contains(refusal_of(FILES(rank_file(2, 0), "")), "f2:1: the file is empty");
    assert_text_contains(refusal_of(FILES(replaced(rank_file(2, 0), "# OSC", "hello\n# OSC"))),
                         "f1:6: this line stands inside");
    assert_text_contains(refusal_of(FILES(replaced(rank_file(2, 0), "6260", "62x0"))),
                         "f1:4: the line is cut off or damaged");
}

/* No mark ends a file, so one that ends between two communicators can only be flagged. */
static void no_cut_gives_a_wrong_figure_silently(void **state)
{
    struct arena arena = { 0 };
    const char *file = rank_file(2, 0);

    for (size_t length = 0; length < strlen(file) - 1; length++) {
        const char *refusal = try_import(FILES(rank_file(2, 1), arena_text(&arena, file, length)));
        if (refusal) {
            assert_memory_equal(refusal, "f2:", 3);
            continue;
        }
        assert_true(strncmp(file + length, "\nD\t", 3) == 0 || file[length] == 'D');
        assert_text_contains(import_notices(), "communicators that the files do not list");
    }
    arena_free(&arena);
}

static void random_matrices_keep_their_sums_in_any_order(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct arena arena = { 0 };
        uint64_t random = seed << 32, size = 1 + random_below(&random, 12);
        unsigned long long sums[2][2] = { 0 };
        const char *file = "";

        for (unsigned line = 0; line < 2 * size * size; line++) {
            unsigned long long bytes = random_below(&random, UINT64_C(1) << 50);
            unsigned long long messages = 1 + random_below(&random, 1000000);
            const char *text =
                arena_printf(&arena, "%c\t%u\t%u\t%llu bytes\t%llu msgs sent\n", "EI"[line % 2],
                             line / 2 / (unsigned)size, line / 2 % (unsigned)size, bytes, messages);
            bool in_front = random_below(&random, 2);
            file = arena_printf(&arena, "%s%s", in_front ? text : file, in_front ? file : text);
            sums[line % 2][0] += messages;
            sums[line % 2][1] += bytes;
        }
        must_import(FILES(file));
        assert_string_equal(imported("SELECT p2p_msgs, p2p_bytes FROM step;" PEERS(3)),
                            arena_printf(&arena, "%llu|%llu;%llu|%llu", sums[0][0], sums[0][1],
                                         sums[1][0], sums[1][1]));
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(level_2_keeps_the_librarys_messages_apart),
        cmocka_unit_test(level_1_counts_them_once_and_says_so),
        cmocka_unit_test(one_file_may_hold_every_rank_however_it_is_saved),
        cmocka_unit_test(ranks_may_have_written_to_one_terminal),
        cmocka_unit_test(missing_ranks_leave_sums_partial_and_calls_unknown),
        cmocka_unit_test(the_old_layout_has_only_messages),
        cmocka_unit_test(old_tags_in_the_old_order_are_flagged_and_can_be_swapped),
        cmocka_unit_test(sizes_are_shown_as_far_as_they_are_known),
        cmocka_unit_test(a_get_is_one_access),
        cmocka_unit_test(names_are_not_escaped),
        cmocka_unit_test(an_intercommunicator_lists_the_other_group),
        cmocka_unit_test(sums_past_63_bits_are_unknown),
        cmocka_unit_test(runs_are_not_mixed_and_nothing_is_read_twice),
        cmocka_unit_test(foreign_text_is_refused_with_its_line),
        cmocka_unit_test(no_cut_gives_a_wrong_figure_silently),
        cmocka_unit_test(random_matrices_keep_their_sums_in_any_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
