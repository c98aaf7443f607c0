#include "common/config.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/arena.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

#define PICK(random, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__ })[random_below(random, LENGTH(((const char *[]){ __VA_ARGS__ })))]

static struct config config;
static struct error err;

static int load_bytes(void **state, const char *text, size_t size)
{
    scratch_write(*state, "conf", text, size);
    return config_load(&config, scratch_path(*state, "conf"), &err);
}

static int load(void **state, const char *text)
{
    return load_bytes(state, text, strlen(text));
}

static void must_load(void **state, const char *text)
{
    assert_string_equal(load(state, text) < 0 ? err.text : "", "");
}

static void an_empty_file_gives_the_defaults(void **state)
{
    must_load(state, "");
    assert_string_equal(config.run_dir, "/run/mpiacct");
    assert_string_equal(config.server, "");
    assert_int_equal(config.outbox_bytes, 256 << 20);
    assert_int_equal(config.collect_timeout_ms, 10000);
    assert_false(config.default_on);
    assert_true(config.allow_opt_out && config.private_data);
    for (const struct config_key *key = config_keys; key->name; key++)
        assert_int_equal(config_set(&config, key, key->fallback, &err), 0);
}

static void values_have_units_quotes_and_repeats(void **state)
{
    must_load(state, "OutboxSize=1.5G\nProbeMemory=2 MiB\nCollectTimeout=2.5\nRcacheInterval=20ms\n"
                     "Database=\"/a b/c;d.db\"\nServer=[::1]:6830\nDefault=YES\nJobDays=365\n"
                     "ExcludeUsers=ann, bo*\nExcludeUsers=cy");
    assert_int_equal(config.outbox_bytes, 1536 << 20);
    assert_int_equal(config.probe_memory, 2 << 20);
    assert_int_equal(config.collect_timeout_ms, 2500);
    assert_int_equal(config.rcache_interval_ms, 20);
    assert_string_equal(config.database, "/a b/c;d.db");
    assert_string_equal(config.server, "[::1]:6830");
    assert_true(config.default_on);
    assert_int_equal(config.job_days, 365);
    assert_string_equal(config.exclude_users, "ann, bo*,cy");
}

static void exclusions_match_whole_names_and_patterns(void **state)
{
    must_load(state, "ExcludePartitions=debug, gpu-*\nExcludeAccounts=a?c\n");
    assert_string_equal(config_excludes_job(&config, "gpu-big", NULL), "ExcludePartitions");
    assert_string_equal(config_excludes_job(&config, "main", "abc"), "ExcludeAccounts");
    assert_null(config_excludes_job(&config, "debug2", "abcd"));
    assert_null(config_excludes_job(&config, NULL, NULL));
}

static void a_list_that_cannot_mean_what_it_says_loads_with_a_warning(void **state)
{
    static const char *const doubtful[][2] = {
        { "\nExcludePartitions=gpu;debug", "conf:2: ExcludePartitions: \"gpu;debug\" is taken as" },
        { "ExcludePartitions=gpu; debug", "\"gpu;\" is taken as one name" },
        { "ExcludePartitions=gpu ;debug", "\";debug\" is taken as a comment" },
        { "ExcludePartitions=gpu ; debug ; test\r\n", "is taken as a comment" },
        { "ExcludeAccounts=a|b", "one name" },
        { "ExcludeAccounts=a/b", "one name" },
        { "ExcludeUsers=ann:bo,cy+di\nExcludeUsers=e&f", "between names (and 2 more)" },
        { "ExcludeExecutables=/bin/a:/bin/b", "one name" },
        { "ExcludePartitions={gpu,debug}", "brackets that shell patterns lack" },
        { "ExcludePartitions=[gpu, debug]", "unmatched bracket" },
        { "ExcludePartitions=gpu[10-12]", "no range of numbers" },
        { "ExcludePartitions=gpu\357\274\214debug", "not plain ASCII" },
        { "ExcludePartitions=^gpu", "literally" },
        { "ExcludePartitions=!main", "literally" },
        { "ExcludePartitions==gpu", "literally" },
        { "ExcludeUsers=@staff", "literally" },
        { "ExcludeExecutables=/home/$USER/a", "literally" },
        { "ExcludeUsers=ann,\\", "continues no line" },
    };

    for (size_t i = 0; i < LENGTH(doubtful); i++) {
        must_load(state, doubtful[i][0]);
        assert_text_contains(config.warning.text, doubtful[i][1]);
    }
    must_load(state, "; note\nExcludePartitions=gpu[1-4], a-b_c.d *x? p[[:digit:]] # one;two\n"
                     "ExcludeUsers=ann@site,host$ ; asked for it\nDefault=on ;why\nExcludeUsers=\n"
                     "ExcludeExecutables=/opt/*/g++\nDatabase=/a;b");
    assert_string_equal(config.warning.text, "");
}

static void a_mistake_is_reported_with_its_line(void **state)
{
    static const char *const cases[][2] = {
        { "\n# note\nDefualt=on", "conf:3: unknown key \"Defualt\"" },
        { "Default=on\r\nDefault on\r\nWrong=1", "conf:2: expected Key=Value" },
        { "Default=on\rdefault=off", "conf:2: Default is already set on line 1" },
        { "Default=on Server=a:1", "put each key on a line of its own" },
        { "[node]\nDefault=on", "conf:1: expected Key=Value" },
        { "Default=maybe", "give on or off" },
        { "Default=", "give on or off" },
        { "RunDir=run", "give an absolute path" },
        { "Database=a", "give an absolute path" },
        { "Database=\"/a", "one pair of quotes" },
        { "ExcludeUsers=\"alice\",\"bob\"", "one pair of quotes" },
        { "ExcludeUsers='alice',bob", "one pair of quotes" },
        { "Server=head", "give host:port" },
        { "Server=head:65536", "give host:port" },
        { "Server=::1:80", "give host:port" },
        { "Server=http://head:80", "give host:port" },
        { "AdminGroup=a,b", "give one name" },
        { "OutboxSize=256", "give a size from 4K" },
        { "OutboxSize=99999999999999999999G", "give a size" },
        { "CollectTimeout=1,5", "give seconds, from 1 to 600" },
        { "CollectTimeout=5m", "give seconds" },
        { "JobDays=-1", "give whole days" },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(load(state, cases[i][0]), -1);
        assert_text_contains(err.text, cases[i][1]);
    }
    assert_int_equal(load_bytes(state,
                                "\xff\xfe"
                                "D\0e\0",
                                6),
                     -1);
    assert_text_contains(err.text, "save the file as UTF-8");
    assert_int_equal(config_load(&config, scratch_path(*state, "absent"), &err), -1);
    assert_text_contains(err.text, "absent: No such file");
}

static char *repeat(struct arena *arena, const char *text, size_t times)
{
    char *result = arena_alloc(arena, times * strlen(text) + 1, 1), *end = result;

    while (times--)
        end = stpcpy(end, text);
    return result;
}

static void limits_hold_to_the_byte(void **state)
{
    struct arena arena = { 0 };
    const char *path = repeat(&arena, "/", CONFIG_MAX_LINE - strlen("RunDir="));

    must_load(state, arena_printf(&arena, "RunDir=%s  # %s", path, repeat(&arena, "long", 500)));
    assert_string_equal(config.run_dir, path);
    assert_int_equal(load(state, arena_printf(&arena, "RunDir=%s/", path)), -1);
    assert_text_contains(err.text, "conf:1: the line is too long");

    must_load(state, repeat(&arena, "ExcludeUsers=abc\n", CONFIG_LIST_SIZE / 4));
    assert_int_equal(strlen(config.exclude_users), CONFIG_LIST_SIZE - 1);
    assert_int_equal(load(state, repeat(&arena, "ExcludeUsers=abc\n", CONFIG_LIST_SIZE / 4 + 1)),
                     -1);
    assert_text_contains(err.text, "conf:1025:");

    must_load(state, repeat(&arena, "\n", CONFIG_MAX_BYTES));
    assert_int_equal(load(state, repeat(&arena, "\n", CONFIG_MAX_BYTES + 1)), -1);
    assert_text_contains(err.text, "larger than 1M");
    arena_free(&arena);
}

/* Sets the key in expected without the parser, and returns the value's text. */
static const char *invent_value(struct arena *arena, const struct config_key *key,
                                struct config *expected, uint64_t *random)
{
    void *member = (char *)expected + key->offset;
    uint64_t number = key->least + random_below(random, key->most - key->least + 1);
    const char *text;

    switch (key->type) {
    case CONFIG_SWITCH:
        *(bool *)member = random_below(random, 2);
        return *(bool *)member ? PICK(random, "on", "Yes", "TRUE", "1")
                               : PICK(random, "OFF", "no", "False", "0");
    case CONFIG_BYTES:
        *(uint64_t *)member = number >> 10 << 10;
        return arena_printf(arena, "%" PRIu64 "%s", number >> 10, PICK(random, "K", "kb", " KiB"));
    case CONFIG_DURATION:
        *(uint64_t *)member = number;
        return arena_printf(arena, "%" PRIu64 ".%03" PRIu64 "%s", number / 1000, number % 1000,
                            PICK(random, "", "s", " s"));
    case CONFIG_DAYS:
        *(uint64_t *)member = number;
        return arena_printf(arena, "%" PRIu64, number);
    case CONFIG_ADDRESS:
        text = PICK(random, "head:1", "10.0.0.1:6830", "[fe80::1]:65535");
        break;
    case CONFIG_PATH:
        text = PICK(random, "/a", "/with space/x", "/k=v/a:b",
                    "/donn\xc3\xa9"
                    "es",
                    "/a;b");
        break;
    default:
        text = PICK(random, "one", "hpc-admins", "x*");
    }
    snprintf(member, CONFIG_TEXT_SIZE, "%s", text);
    return text;
}

static void type_setting(FILE *file, const char *name, const char *value, uint64_t *random)
{
    const char *quote = PICK(random, "", "", "\"", "'");

    fputs(PICK(random, "", "", "  ", "\t"), file);
    for (; *name; name++)
        putc(random_below(random, 2) ? toupper(*name) : tolower(*name), file);
    fprintf(file, "%s%s%s%s%s", PICK(random, "=", " = ", "\t=\t"), quote, value, quote,
            PICK(random, "", " ", "# why", "  # Default=on"));
}

static void assert_same_value(const struct config_key *key, const struct config *expected)
{
    const char *got = (char *)&config + key->offset, *wanted = (char *)expected + key->offset;

    if (key->type == CONFIG_SWITCH)
        assert_int_equal(*got, *wanted);
    else if (key->most)
        assert_memory_equal(got, wanted, sizeof(uint64_t));
    else
        assert_string_equal(got, wanted);
}

static void any_way_of_typing_gives_the_same_settings(void **state)
{
    static struct config expected;

    for (uint64_t seed = 0; seed < 500; seed++) {
        uint64_t random = seed << 16;
        const char *newline = PICK(&random, "\n", "\r\n", "\r");
        struct arena arena = { 0 };
        size_t size;
        char *text;
        FILE *file = open_memstream(&text, &size);

        fputs(PICK(&random, "", "\xef\xbb\xbf"), file);
        for (const struct config_key *key = config_keys; key->name; key++) {
            if (random_below(&random, 4) == 0)
                fprintf(file, "%s%s", PICK(&random, "", " ", "# JobDays=1", "; x"), newline);
            type_setting(file, key->name, invent_value(&arena, key, &expected, &random), &random);
            fputs(key[1].name ? newline : PICK(&random, "", newline), file);
        }
        fclose(file);
        must_load(state, text);
        for (const struct config_key *key = config_keys; key->name; key++)
            assert_same_value(key, &expected);
        free(text);
        arena_free(&arena);
    }
}

static void only_a_caller_that_trusts_its_environment_obeys_it(void **state)
{
    must_load(state, "Default=on");
    setenv(ENV_CONFIG, scratch_path(*state, "conf"), 1);
    assert_int_equal(config_load(&config, NULL, &err), 0);
    assert_true(config.default_on);
    assert_int_equal(config_load_ignoring_environment(&config, NULL, &err), 0);
    assert_false(config.found || config.default_on);
    unsetenv(ENV_CONFIG);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_empty_file_gives_the_defaults),
        scratch_test(values_have_units_quotes_and_repeats),
        scratch_test(exclusions_match_whole_names_and_patterns),
        scratch_test(a_list_that_cannot_mean_what_it_says_loads_with_a_warning),
        scratch_test(a_mistake_is_reported_with_its_line),
        scratch_test(limits_hold_to_the_byte),
        scratch_test(any_way_of_typing_gives_the_same_settings),
        scratch_test(only_a_caller_that_trusts_its_environment_obeys_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
