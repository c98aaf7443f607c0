/* Expected figures are those that the fixtures print. */
#include "tests/support/importing.h"
#include "tests/support/unit.h"

#define RESULTS(columns) "SELECT " columns " FROM nettest_result ORDER BY id"
#define RUNS(columns) "SELECT " columns " FROM nettest_run ORDER BY id"
#define PAIR RESULTS("test, size, units, round(avg, 3), median, p99, samples, message_rate")
#define EVERYTHING                                                                                 \
    "SELECT * FROM nettest_run; SELECT * FROM nettest_result; SELECT * FROM nettest_congestor"

#define UCX(name) fixture("ucx_perftest/" name ".txt")
#define GPCNET(name) fixture("gpcnet/" name ".txt")
#define UCXX(name) fixture("ucxx/" name ".txt")

static const struct {
    const char *file, *results;
} perftests[] = {
    { "ucx_perftest/1.13.1-long-sleep.txt",
      "tag-latency|NULL|usec|32.722|15.268|NULL|40000|30561.0" },
    { "ucx_perftest/1.13.1-tag_bw-T2.txt", "tag-bandwidth|NULL|MiB/s|10.87|NULL|NULL|50|11127.0" },
    { "ucx_perftest/1.13.1-tag_bw.txt", "tag-bandwidth|NULL|MiB/s|7.27|NULL|NULL|200|7442.0" },
    { "ucx_perftest/1.13.1-tag_lat.txt", "tag-latency|NULL|usec|3909.19|3997.84|NULL|200|256.0" },
    { "ucx_perftest/1.13.1-tag_lat.server.txt", "tag-latency|1024|usec|NULL|NULL|NULL|NULL|NULL" },
    { "ucx_perftest/local-1.13.1-batch.txt",
      "tag-bandwidth|8|MiB/s|101.91|NULL|NULL|1000|13357656.0;"
      "tag-bandwidth|65536|MiB/s|7327.98|NULL|NULL|1000|117248.0" },
    { "ucx_perftest/local-1.13.1-batchcsv.txt",
      "tag-bandwidth|8|MiB/s|105.96|NULL|NULL|1000|13888424.0;"
      "tag-bandwidth|65536|MiB/s|9277.13|NULL|NULL|1000|148434.0" },
    { "ucx_perftest/local-1.13.1-batchf.txt",
      "tag-bandwidth|8|MiB/s|110.34|NULL|NULL|1000|14463117.0;"
      "tag-bandwidth|65536|MiB/s|8922.23|NULL|NULL|1000|142756.0" },
    { "ucx_perftest/local-1.13.1-csv.txt",
      "tag-bandwidth|4096|MiB/s|672.8|NULL|NULL|1000|172237.0" },
    { "ucx_perftest/local-1.13.1-final.txt",
      "tag-latency|8|usec|0.038|0.035|NULL|1000|26296577.0" },
    { "ucx_perftest/local-1.13.1-p99.txt", "tag-latency|8|usec|0.034|NULL|0.055|1000|29026325.0" },
    { "ucx_perftest/without-stage.txt",
      "tag-bandwidth|1048576|MiB/s|4000.0|NULL|NULL|8000|4000.0" },
    { "osu/latency.txt",
      "osu-latency|0|usec|1.25|NULL|NULL|NULL|NULL;osu-latency|8|usec|1.5|NULL|NULL|NULL|NULL;"
      "osu-latency|1048576|usec|100.0|NULL|NULL|NULL|NULL" },
    { "verbs/latency.txt", "ib-rdma-read-latency|2|usec|1.8|1.75|2.25|1000|NULL" },
    /* 100 Gb/s are 12.5 * 10^9 bytes a second. */
    { "verbs/bandwidth.txt",
      "ib-rdma-write-bw|65536|MiB/s|10000.0|NULL|NULL|5000|160000.0;"
      "ib-send-bidirectional-bw|65536|MiB/s|11920.929|NULL|NULL|1000|190735.0" },
    { "imb/binary.txt", "imb-pingpong|1|usec|2.0|NULL|NULL|1000|NULL;"
                        "imb-pingpong|1048576|usec|100.0|NULL|NULL|40|NULL" },
    { "imb/decimal.txt", "imb-pingpong|0|usec|1.0|NULL|NULL|1000|NULL;"
                         "imb-pingpong|1048576|usec|100.0|NULL|NULL|40|NULL;"
                         "imb-pingpong|4194304|usec|NULL|NULL|NULL|NULL|NULL;"
                         "imb-barrier|0|usec|2.0|NULL|NULL|1000|NULL;"
                         "imb-sendrecv|1048576|usec|390.0|NULL|NULL|40|NULL" },
    { "osu/several.txt",
      "osu-allreduce-latency|4|usec|3.0|2.5|9.0|1000|NULL;"
      "osu-barrier-latency|0|usec|7.75|NULL|NULL|NULL|NULL;"
      "osu-multiple-bandwidth-message-rate|1024|MiB/s|1000.004|NULL|NULL|NULL|1024000.0" },
    { "osu/bandwidth.txt", "osu-bandwidth|1024|MiB/s|1000.004|NULL|NULL|NULL|NULL;"
                           "osu-bandwidth|4096|MiB/s|1999.998|NULL|NULL|NULL|NULL;"
                           "osu-bandwidth|4096|MiB/s|3999.996|NULL|NULL|NULL|NULL" },
    /* 1048.58 MB of a million bytes each. */
    { "ucxx/client.txt", "tag-bandwidth|1048576|MiB/s|1000.004|NULL|NULL|2000|1000.0" },
    { "ucxx/server.txt", "tag-bandwidth|1048576|MiB/s|NULL|NULL|NULL|NULL|NULL" },
    { "ucxx/elapsed.txt", "tag-bandwidth|NULL|MiB/s|1000.0|NULL|NULL|2|NULL" },
};

static const char *const gpcnets[] = {
    "gpcnet/network_test.txt",
    "gpcnet/network_test-verbose.txt",
    "gpcnet/network_load_test.txt",
    "gpcnet/network_load_test-verbose.txt",
};

static const char *joined(const char *first, const char *second)
{
    return replaced(replaced("<1><2>", "<2>", second), "<1>", first);
}

static void gpcnet_isolated(void **state)
{
    must_import(FILES(GPCNET("network_test")));
    assert_string_equal(imported(RUNS("tool, tool_version, mode, nodes, ranks, start_time")),
                        "gpcnet|1.3|isolated|2|2|NULL");
    assert_string_equal(imported(RESULTS("test, size, units, avg, p99")),
                        "ring-latency|8|usec|0.8|2.0;get-latency|8|usec|1.0|1.7;"
                        "ring-bandwidth|131072|MiB/s|7170.9|4083.8;"
                        "put-bandwidth|131072|MiB/s|33527.9|14711.1;"
                        "ring-bandwidth-sync|131072|MiB/s|7563.2|3996.2;"
                        "natural-bandwidth|131072|MiB/s|7936.9|4936.0;"
                        "allreduce|8|usec|1.2|3.1;alltoall|4096|MiB/s|691.9|380.9");
    must_import(FILES(GPCNET("network_test-verbose")));
    assert_string_equal(
        imported(RESULTS("min, max, avg, worst_avg, p99, p999") " LIMIT 2 OFFSET 1"),
        "0.7|25.8|1.5|1.7|6.7|26.7;628.1|11249.7|8429.6|8414.2|1596.2|504.3");
}

static void gpcnet_under_load_keeps_repeated_names_apart(void **state)
{
    for (size_t i = 2; i < LENGTH(gpcnets); i++) {
        must_import(FILES(fixture(gpcnets[i])));
        assert_string_equal(imported(RUNS("mode, nodes, canaries, ranks")), "load|20|4|80");
        assert_string_equal(
            imported(RESULTS("test, avg, p99, loaded_avg, loaded_p99, impact_avg, impact_p99")),
            "ring-latency|1.5|3.0|6.0|30.0|4.0|10.0;"
            "ring-bandwidth-sync|5000.0|4000.0|2500.0|0.0|2.0|NULL;"
            "allreduce|12.0|14.0|36.0|70.0|3.0|5.0");
    }
    assert_string_equal(imported("SELECT result, avg FROM nettest_congestor "
                                 "WHERE congestor = 'put-incast' ORDER BY result"),
                        "NULL|402.0;1|102.0;2|202.0;3|302.0");
}

static void every_layout_of_the_perftests(void **state)
{
    for (size_t i = 0; i < LENGTH(perftests); i++) {
        must_import(FILES(fixture(perftests[i].file)));
        assert_string_equal(imported(PAIR), perftests[i].results);
    }
    assert_string_equal(imported(RUNS("tool, settings")), "ucxx|both ways");
    assert_string_equal(imported(RESULTS("round(min, 1), max, message_usec")),
                        "571.4|4000.0|2000.0");
}

static void any_saving_gives_the_same(void **state)
{
    for (size_t i = 0; i < LENGTH(perftests); i++)
        assert_any_saving_gives_same(fixture(perftests[i].file), EVERYTHING);
    for (size_t i = 0; i < LENGTH(gpcnets); i++)
        assert_any_saving_gives_same(fixture(gpcnets[i]), EVERYTHING);
}

static void one_log_may_hold_several_tools(void **state)
{
    must_import(FILES(joined(joined(GPCNET("network_test"), UCX("local-1.13.1-p99")),
                             joined(GPCNET("network_load_test"), UCXX("elapsed")))));
    assert_string_equal(imported("SELECT tool, mode, count(*) FROM nettest_run "
                                 "JOIN nettest_result ON run = nettest_run.id GROUP BY run "
                                 "ORDER BY 1, 2"),
                        "gpcnet|isolated|8;gpcnet|load|3;ucx_perftest|pair|1;ucxx|pair|1");
}

static void a_server_a_command_or_an_option_explains_a_client(void **state)
{
    const char *client = UCX("1.13.1-tag_lat"), *server = UCX("1.13.1-tag_lat.server");

    must_import(FILES(client, server));
    assert_string_equal(imported(RESULTS("test, size, avg")), "tag-latency|1024|3909.19");
    assert_string_equal(import_notices(), "");

    must_import(FILES(joined("+ ucx_perftest n1 -t ucp_put_lat -s1024 -m cuda -T 1\n", client)));
    assert_string_equal(imported(RESULTS("test, size") ";" RUNS("settings, threads")),
                        "ucx-put-latency|1024;cuda to cuda|1");

    next_hints.size = 1024;
    next_hints.threads = 2;
    must_import(FILES(UCX("1.13.1-tag_bw-T2")));
    assert_string_equal(imported(RESULTS("size, message_usec, percentile") ";" RUNS("threads")),
                        "1024|179.751|NULL;2");

    must_import(FILES(client, server, UCX("1.13.1-tag_bw")));
    assert_string_equal(imported(RESULTS("size, avg")), "NULL|3909.19;NULL|7.27;1024|NULL");
    assert_text_contains(import_notices(), "as many of each");
}

static void what_contradicts_the_figures_is_refused(void **state)
{
    assert_text_contains(refusal_of(FILES(UCX("1.13.1-tag_bw"), UCX("1.13.1-tag_lat.server"))),
                         "f1:4: this is a bandwidth test, but tag-latency by f2");
    next_hints.size = 8;
    assert_text_contains(refusal_of(FILES(UCX("1.13.1-tag_bw"))), "do not fit the size of 8 bytes");
    assert_text_contains(refusal_of(FILES(GPCNET("network_test"), GPCNET("network_test"))),
                         "f2:1: this is the same as f1");
}

static void a_batchs_names_may_tell_the_tests(void **state)
{
    const char *batch = UCX("local-1.13.1-batchf");

    must_import(FILES(replaced(replaced(batch, "small", "ucp_contig_tag_lat/8"), "big", "my_bw")));
    assert_string_equal(imported(RESULTS("test, size, avg") ";" RUNS("settings")),
                        "tag-latency|8|0.069;ucx-bandwidth|65536|8922.23;ucp_contig_tag_lat;my_bw");
}

static void numbers_may_be_grouped_and_followed_by_text(void **state)
{
    must_import(FILES(replaced(UCX("local-1.13.1-p99"), "29026325    29026325",
                               "29,026,325 29,026,325  eager short")));
    assert_string_equal(imported(RESULTS("message_rate")), "29026325.0");
}

static void csv_may_have_been_through_a_spreadsheet(void **state)
{
    const char *csv = strstr(UCX("local-1.13.1-batchcsv"), "sizes,");
    const char *const savings[] = {
        replaced(csv, ",", "\t"),
        replaced(replaced(csv, ",", ";"), ".", ","),
        replaced(replaced(joined("\n", csv), ",", "\",\""), "\n", "\"\n\""),
    };

    for (size_t i = 0; i < LENGTH(savings); i++) {
        next_hints.test = TEST_TAG_BANDWIDTH;
        must_import(FILES(savings[i]));
        assert_string_equal(imported(RESULTS("size, avg, percentile")),
                            "8|105.96|50.0;65536|9277.13|50.0");
    }
}

static void a_cut_is_refused_unless_partial_is_asked_for(void **state)
{
    const char *cut = cut_before(GPCNET("network_test"), "RR Put");

    assert_text_contains(refusal_of(FILES(cut)), "f1:21: the row is cut off");
    assert_text_contains(refusal_of(FILES(cut_before(UCX("1.13.1-tag_lat"), "Final"))),
                         "f1:6: the output is cut off: a test has no Final row");
    assert_text_contains(refusal_of(FILES(cut_before(UCXX("client"), "2000   "))),
                         "f1:8: the output is cut off");
    assert_text_contains(refusal_of(FILES(cut_before(UCXX("elapsed"), "Total"))),
                         "f1:2: the output is cut off");
    next_hints.partial = true;
    must_import(FILES(cut));
    assert_string_equal(imported(RESULTS("avg")), "0.8;1.0;7170.9");
    assert_text_contains(imported(RUNS("problem")), "cut off");
}

static void intels_megabyte_is_told_from_its_figures(void **state)
{
    const char *large =
        "SELECT round(message_bandwidth, 1) FROM nettest_result WHERE size = 1048576 ORDER BY id";

    must_import(FILES(fixture("imb/binary.txt"), fixture("imb/decimal.txt")));
    assert_string_equal(imported(large), "10000.0;10000.0;5000.0");
    assert_string_equal(imported(RUNS("tool_version, ranks")), "3.2.3|2;2021.8|2;2021.8|4");
    must_import(FILES(replaced(fixture("imb/decimal.txt"), "Intel(R)", "")));
    assert_string_equal(imported(large), "10000.0;5000.0");
    must_import(FILES("#bytes #repetitions t[usec] Mbytes/sec\n1 1000 20.00 0.05\n"));
    assert_string_equal(imported(RESULTS("test, avg, message_bandwidth")), "imb-unknown|20.0|NULL");
    assert_text_contains(import_notices(), "whether Mbytes are");
}

static void tables_by_size_keep_their_settings_and_refuse_damage(void **state)
{
    const char *latency = fixture("osu/latency.txt");

    must_import(FILES(fixture("osu/bandwidth.txt"), fixture("verbs/bandwidth.txt")));
    assert_string_equal(imported(RUNS("settings")),
                        "CUDA, Send Buffer on DEVICE (D) and Receive Buffer on HOST (H);"
                        "CUDA, Send Buffer on DEVICE (D) and Receive Buffer on HOST (H), MPI_INT;"
                        "mlx5_0, qps 1, RC;NULL");
    must_import(FILES(replaced(latency, "\n8 ", "\n2 nodes were allocated\n8 ")));
    assert_string_equal(imported(RESULTS("size")), "0;8;1048576");
    assert_text_contains(refusal_of(FILES(replaced(latency, "1.50", "1,50"))),
                         "f1:4: the row is damaged");
    assert_text_contains(refusal_of(FILES(cut_before(latency, "0.00\n"))),
                         "f1:5: the output is cut off");
}

#define THREAD_ROW(thread, figures) "[thread " #thread "] " figures "\n"

static void ucx_perftest_as_people_have_it(void **state)
{
    const char *old =
        cut_before(UCX("without-stage"), "+-----------------------------------------");
    const char *threads = cut_before(UCX("1.13.1-tag_bw-T2"), "Final");
    const char *csv =
        "| Message size: 4096 |;;\n;;\niterations;50.0_percentile_lat;avg_lat;overall_lat;"
        "avg_bw;overall_bw;avg_mr;overall_mr;\n1000;2;5;5;672,8;672,8;172237;172237;\n";
    struct arena arena = { 0 };

    must_import(FILES(arena_printf(&arena, "%s4000 0.5 250.0 250.0 4000.00 4000.00 4000 4000\n",
                                   replaced(old, " latency", "overhead"))));
    assert_string_equal(imported(RESULTS("test, avg")), "tag-bandwidth|4000.0");
    must_import(
        FILES(arena_printf(&arena, "$ ucx_perftest n1 \\\n> -t ucp_put_bw\\\n  -s \\\n  1024\n%s",
                           UCX("1.13.1-tag_bw"))));
    assert_string_equal(imported(RESULTS("test, size")), "ucx-put-bandwidth|1024");
    must_import(FILES(csv));
    assert_string_equal(imported(RESULTS("size, message_rate")), "4096|172237.0");

    const char *cut = arena_printf(&arena,
                                   "%s" THREAD_ROW(0, "10 1.0 9.0 9.0 1.00 1.00 1024 1024")
                                       THREAD_ROW(1, "30 1.0 9.0 300.0 9.00 3.00 9 3072")
                                           THREAD_ROW(0, "20 1.0 9.0 500.0 9.00 2.00 9 2048"),
                                   threads);
    next_hints.partial = true;
    must_import(FILES(cut));
    assert_string_equal(imported(RESULTS("avg, message_rate, samples")), "5.0|5120.0|20");
    next_hints.partial = true;
    must_import(FILES(arena_printf(&arena, "ucx_perftest n1 -T 3\n%s", cut)));
    assert_string_equal(imported(RESULTS("avg, message_rate")), "NULL|NULL");
    arena_free(&arena);
}

/* Nothing marks the end of a batch, so a cut may leave out whole results, but never change one. */
static void assert_cuts_change_no_figure(const char *file)
{
    const char *figures = "SELECT test, avg, p99, loaded_avg, impact_avg, impact_p99, message_rate "
                          "FROM nettest_result WHERE skipped IS NULL ORDER BY id";
    struct arena arena = { 0 };

    must_import(FILES(file));
    const char *whole = imported(figures);
    for (size_t length = 0; length < strlen(file); length++) {
        /* One cut stands for all within a rule or a run of blanks. */
        if (length > 0 && strchr("- ", file[length]) && file[length] == file[length - 1])
            continue;
        const char *refusal = try_import(FILES(arena_text(&arena, file, length)));
        if (refusal)
            assert_memory_equal(refusal, "f1:", 3);
        else
            assert_text_contains(arena_printf(&arena, "%s;", whole),
                                 arena_printf(&arena, "%s;", imported(figures)));
    }
    arena_free(&arena);
}

static void no_cut_changes_a_figure(void **state)
{
    assert_cuts_change_no_figure(GPCNET("network_test"));
    assert_cuts_change_no_figure(GPCNET("network_load_test"));
    for (size_t i = 0; i < LENGTH(perftests); i++)
        if (!strstr(perftests[i].file, "without-stage"))
            assert_cuts_change_no_figure(fixture(perftests[i].file));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpcnet_isolated),
        cmocka_unit_test(gpcnet_under_load_keeps_repeated_names_apart),
        cmocka_unit_test(every_layout_of_the_perftests),
        cmocka_unit_test(any_saving_gives_the_same),
        cmocka_unit_test(one_log_may_hold_several_tools),
        cmocka_unit_test(a_server_a_command_or_an_option_explains_a_client),
        cmocka_unit_test(what_contradicts_the_figures_is_refused),
        cmocka_unit_test(a_batchs_names_may_tell_the_tests),
        cmocka_unit_test(numbers_may_be_grouped_and_followed_by_text),
        cmocka_unit_test(csv_may_have_been_through_a_spreadsheet),
        cmocka_unit_test(a_cut_is_refused_unless_partial_is_asked_for),
        cmocka_unit_test(intels_megabyte_is_told_from_its_figures),
        cmocka_unit_test(tables_by_size_keep_their_settings_and_refuse_damage),
        cmocka_unit_test(ucx_perftest_as_people_have_it),
        cmocka_unit_test(no_cut_changes_a_figure),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
