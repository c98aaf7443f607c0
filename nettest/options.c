#include "nettest/options.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <string.h>

#include "common/quantity.h"

enum { DEFAULT_TIME_MS = 30000, DEFAULT_WINDOW = 32, PAIR_BANDWIDTH_SIZE = 1 << 20 };

enum {
    FOR_LOAD = 1 << NETTEST_LOAD,
    FOR_MPI = 1 << NETTEST_ISOLATED | FOR_LOAD,
    FOR_PAIR = 1 << NETTEST_PAIR,
    FOR_ALL = FOR_MPI | FOR_PAIR,
};

const char *const progress_names[PROGRESS_MODES] = { "polling", "blocking", "wait",
                                                     "thread-polling", "thread-blocking" };

struct setting;
typedef int setter(const struct setting *setting, void *field, const char *text, struct error *err);

struct setting {
    const char *name, *argument;
    unsigned modes;
    setter *set;
    size_t offset;
    uint64_t least, most;
    const char *help;
};

static int set_flag(const struct setting *setting, void *field, const char *text, struct error *err)
{
    (void)setting, (void)text, (void)err;
    *(bool *)field = true;
    return 0;
}

static int set_text(const struct setting *setting, void *field, const char *text, struct error *err)
{
    *(const char **)field = text;
    return *text ? 0 : fail(err, "it is empty; give %s", setting->argument);
}

static bool in_range(const struct setting *setting, const uint64_t *value)
{
    return *value >= setting->least && *value <= setting->most;
}

static int set_count(const struct setting *setting, void *field, const char *text,
                     struct error *err)
{
    if (parse_count(text, field) && in_range(setting, field))
        return 0;
    return fail(err, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, text,
                setting->least, setting->most);
}

static int set_size(const struct setting *setting, void *field, const char *text, struct error *err)
{
    if (parse_bytes(text, field) && in_range(setting, field))
        return 0;
    return fail(err, "\"%s\" is not a size from %" PRIu64 " to %" PRIu64 "M, such as 8 or 128K",
                text, setting->least, setting->most >> 20);
}

static int set_seconds(const struct setting *setting, void *field, const char *text,
                       struct error *err)
{
    if (parse_milliseconds(text, field) && in_range(setting, field))
        return 0;
    return fail(err, "\"%s\" is not a number of seconds from 0.1 to %d", text, MAX_SECONDS);
}

static int set_sweep(const struct setting *setting, void *field, const char *text,
                     struct error *err)
{
    struct options *options = field;
    const char *colon = strchrnul(text, ':');
    char first[64];

    snprintf(first, sizeof first, "%.*s", (int)(colon - text), text);
    if (set_size(setting, &options->first_size, first, err) ||
        set_size(setting, &options->last_size, *colon ? colon + 1 : text, err))
        return -1;
    if (options->first_size > options->last_size)
        return fail(err, "\"%s\" runs backwards; put the smaller size first", text);
    return 0;
}

/* Returns the place among names of the first length bytes of text, or -1. */
static int choose(const char *text, size_t length, const char *const *names, size_t count,
                  struct error *err)
{
    char choices[256] = "";

    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    for (size_t i = 0; i < count; i++) {
        if (strlen(names[i]) == length && strncasecmp(names[i], text, length) == 0)
            return (int)i;
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s", i ? ", " : "", names[i]);
    }
    return fail(err, "\"%.*s\" is not one of %s", (int)length, text, choices);
}

static int choose_several(const char *text, const char *const *names, size_t count, unsigned *set,
                          struct error *err)
{
    for (*set = 0;; text++) {
        size_t length = strcspn(text, ",");
        int chosen = choose(text, length, names, count, err);
        if (chosen < 0)
            return -1;
        *set |= 1u << chosen;
        text += length;
        if (!*text)
            return 0;
    }
}

static int set_tests(const struct setting *setting, void *field, const char *text,
                     struct error *err)
{
    const char *names[TESTS];

    (void)setting;
    for (size_t i = 0; i < TESTS; i++)
        names[i] = tests[i].name;
    return choose_several(text, names, TESTS, field, err);
}

static int set_congestors(const struct setting *setting, void *field, const char *text,
                          struct error *err)
{
    (void)setting;
    return choose_several(text, congestor_names, CONGESTORS, field, err);
}

static int set_progress(const struct setting *setting, void *field, const char *text,
                        struct error *err)
{
    int chosen = choose(text, strlen(text), progress_names, PROGRESS_MODES, err);

    (void)setting;
    *(enum progress_mode *)field = chosen;
    return chosen < 0 ? -1 : 0;
}

static int set_buffers(const struct setting *setting, void *field, const char *text,
                       struct error *err)
{
    static const char *const names[] = { "reused", "fresh" };
    int chosen = choose(text, strlen(text), names, LENGTH(names), err);

    (void)setting;
    *(bool *)field = chosen == 1;
    return chosen < 0 ? -1 : 0;
}

#define AT(member) offsetof(struct options, member)
#define FLAG(member) set_flag, AT(member), 0, 0
#define TEXT(member) set_text, AT(member), 0, 0
#define SIZE(kind, least, most) set_size, AT(sizes[kind]), least, most
#define SECONDS(member) set_seconds, AT(member), 100, MAX_SECONDS * 1000

/* In the order of the help, which starts a new heading wherever the modes change. */
static const struct setting settings[] = {
    { "time", "SECONDS", FOR_ALL, SECONDS(time_ms), "bound on the whole run (30)" },
    { "tests", "LIST", FOR_ALL, set_tests, AT(tests), 0, 0, "run these tests only" },
    { "iterations", "N", FOR_ALL, set_count, AT(iterations), 1, MAX_COUNT,
      "timed iterations per ring, or per size in pair" },
    { "latency-size", "SIZE", FOR_ALL, SIZE(SIZE_LATENCY, 1, MAX_MESSAGE_SIZE),
      "message size of latency tests (8)" },
    { "bandwidth-size", "SIZE", FOR_ALL, SIZE(SIZE_BANDWIDTH, 1, MAX_MESSAGE_SIZE),
      "message size of bandwidth tests (128K; pair: 1M)" },
    { "verbose", NULL, FOR_ALL, FLAG(verbose), "show progress and every node's figures" },
    { "help", NULL, FOR_ALL, FLAG(help), "show this help" },
    { "version", NULL, FOR_ALL, FLAG(version), "show the version" },

    { "seed", "N", FOR_MPI, set_count, AT(seed), 0, COUNT_MAX, "repeat a run's rings and roles" },
    { "rings", "N", FOR_MPI, set_count, AT(rings), 1, MAX_COUNT,
      "rings per test (30, and more up to a second)" },
    { "allreduce-size", "SIZE", FOR_MPI, SIZE(SIZE_ALLREDUCE, 8, MAX_MESSAGE_SIZE),
      "bytes summed, a multiple of 8 (8)" },
    { "alltoall-size", "SIZE", FOR_MPI, SIZE(SIZE_ALLTOALL, 1, MAX_MESSAGE_SIZE),
      "bytes for each other node (4K)" },
    { "node-per-rank", NULL, FOR_MPI, FLAG(node_per_rank),
      "treat each rank as a node, to try it on one machine" },

    { "canaries", "HOSTLIST", FOR_LOAD, TEXT(canaries), "the nodes that measure (a random fifth)" },
    { "congestors", "LIST", FOR_LOAD, set_congestors, AT(congestors), 0, 0,
      "of alltoall, incast, put-incast, get-broadcast (all)" },
    { "congestor-size", "SIZE", FOR_LOAD, SIZE(SIZE_CONGESTOR, 1, MAX_CONGESTOR_SIZE),
      "their message size (4K)" },

    { "size", "SIZE[:SIZE]", FOR_PAIR, set_sweep, 0, 1, MAX_MESSAGE_SIZE,
      "one size for both tests, or a doubling sweep" },
    { "both-ways", NULL, FOR_PAIR, FLAG(both_ways), "both sides send at once" },
    { "warmup", "N", FOR_PAIR, set_count, AT(warmup), 0, MAX_COUNT,
      "untimed iterations (10000, or a tenth of the time)" },
    { "threads", "N", FOR_PAIR, set_count, AT(threads), 1, MAX_THREADS,
      "threads on each side, each with its own worker (1)" },
    { "window", "N", FOR_PAIR, set_count, AT(window), 1, MAX_WINDOW,
      "messages in flight in tag-bandwidth (32)" },
    { "progress", "MODE", FOR_PAIR, set_progress, AT(progress), 0, 0,
      "polling, blocking, wait, thread-polling or thread-blocking" },
    { "buffers", "KIND", FOR_PAIR, set_buffers, AT(fresh_buffers), 0, 0,
      "reused, or fresh for every message" },
    { "verify", NULL, FOR_PAIR, FLAG(verify), "check every byte that arrives" },
    { "listen", "ADDRESS", FOR_PAIR, TEXT(listen),
      "where the server listens (every IPv4 address)" },
    { "port", "N", FOR_PAIR, set_count, AT(port), 1, UINT16_MAX, "the server's port (13579)" },
    { "timeout", "SECONDS", FOR_PAIR, SECONDS(timeout_ms),
      "how long to wait for a silent peer (as --time)" },
};

enum { FIRST_CODE = 256 };

static const char *modes_text(unsigned modes)
{
    if (modes == FOR_ALL)
        return "every mode";
    if (modes == FOR_MPI)
        return "isolated and load";
    return modes == FOR_LOAD ? "load" : "pair";
}

void options_print_help(FILE *out)
{
    unsigned modes = 0;

    fputs("Usage: mpiacct-nettest [isolated] [OPTION]...    test an idle network, from 2 nodes\n"
          "       mpiacct-nettest load [OPTION]...          congest it on purpose, from 4 nodes\n"
          "       mpiacct-nettest pair [HOST] [OPTION]...   test UCX between two processes\n\n"
          "Under \"srun --monitor\" or \"mpiacct run\", \"mpiacct nettest\" keeps the results.\n"
          "By hand, pair is the server without HOST, and with it the client.\n",
          out);
    for (const struct setting *each = settings; each < settings + LENGTH(settings); each++) {
        char usage[32];
        if (each->modes != modes)
            fprintf(out, "\nOptions for %s:\n", modes_text(each->modes));
        modes = each->modes;
        snprintf(usage, sizeof usage, "%s %s", each->name, each->argument ? each->argument : "");
        fprintf(out, "  --%-20s %s\n", usage, each->help);
    }
    fputs("\nTests:", out);
    for (size_t i = 0; i < TESTS; i++)
        fprintf(out, "%s%s", i % 4 ? " " : "\n  ", tests[i].name);
    fputs("\n\nExamples:\n"
          "  srun --monitor -N2 mpiacct-nettest --time 5\n"
          "  srun --monitor -N2 -n2 mpiacct-nettest pair --size 8:64K --time 5\n",
          out);
}

static int read_options(struct options *options, int argc, char **argv, bool *given,
                        struct error *err)
{
    struct option table[LENGTH(settings) + 1] = { 0 };

    for (size_t i = 0; i < LENGTH(settings); i++)
        table[i] = (struct option){ settings[i].name, settings[i].argument != NULL, NULL,
                                    FIRST_CODE + (int)i };
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, ":h", table, NULL)) != -1;) {
        if (code == 'h') {
            options->help = true;
            continue;
        }
        if (code == ':')
            return fail(err, "%s needs a value; see --help", argv[optind - 1]);
        if (code < FIRST_CODE && optopt > 0 && optopt < FIRST_CODE)
            return fail(err, "unknown option \"-%c\"; --help lists the options", optopt);
        if (code < FIRST_CODE)
            return fail(err, "unknown option \"%s\"; --help lists the options", argv[optind - 1]);

        const struct setting *setting = &settings[code - FIRST_CODE];
        given[code - FIRST_CODE] = true;
        if (setting->set(setting, (char *)options + setting->offset, optarg, err))
            return fail_within(err, "--%s", setting->name);
    }
    return 0;
}

static int read_operands(struct options *options, char **operands, struct error *err)
{
    if (!*operands)
        return 0;

    int mode = choose(*operands, strlen(*operands), nettest_mode_names, NETTEST_MODES, err);
    if (mode < 0)
        return fail_within(err, "unknown mode");
    options->mode = mode;
    operands++;
    if (mode == NETTEST_PAIR && *operands)
        options->host = *operands++;
    return *operands ? fail(err, "\"%s\" is one word too many; see --help", *operands) : 0;
}

static int check_together(const struct options *options, const bool *given, struct error *err)
{
    const char *mode = nettest_mode_names[options->mode];
    unsigned foreign = options->tests & (options->mode == NETTEST_PAIR ? MPI_TESTS : PAIR_TESTS);

    for (size_t i = 0; i < LENGTH(settings); i++)
        if (given[i] && !(settings[i].modes & 1u << options->mode))
            return fail(err, "--%s is for %s, not for %s", settings[i].name,
                        modes_text(settings[i].modes), mode);
    if (foreign)
        return fail(err, "--tests: %s is for %s, not for %s", tests[__builtin_ctz(foreign)].name,
                    modes_text(options->mode == NETTEST_PAIR ? FOR_MPI : FOR_PAIR), mode);
    if (options->sizes[SIZE_ALLREDUCE] % sizeof(double))
        return fail(err, "--allreduce-size: the test sums doubles, so give a multiple of 8");
    return 0;
}

static void fill_defaults(struct options *options)
{
    static const unsigned default_tests[NETTEST_MODES] = { MPI_TESTS, CANARY_TESTS, PAIR_TESTS };
    uint64_t sizes[SIZES] = { 8, 131072, 8, 4096, 4096 };

    if (options->mode == NETTEST_PAIR)
        sizes[SIZE_BANDWIDTH] = PAIR_BANDWIDTH_SIZE;
    for (size_t i = 0; i < SIZES; i++)
        if (options->sizes[i] == 0)
            options->sizes[i] = sizes[i];
    if (options->tests == 0)
        options->tests = default_tests[options->mode];
    if (options->timeout_ms == UNKNOWN)
        options->timeout_ms = options->time_ms;
}

int options_parse(struct options *options, int argc, char **argv, struct error *err)
{
    bool given[LENGTH(settings)] = { 0 };

    *options = (struct options){
        .time_ms = DEFAULT_TIME_MS,
        .iterations = UNKNOWN,
        .seed = UNKNOWN,
        .rings = UNKNOWN,
        .congestors = (1 << CONGESTORS) - 1,
        .port = UNKNOWN,
        .timeout_ms = UNKNOWN,
        .first_size = UNKNOWN,
        .last_size = UNKNOWN,
        .warmup = UNKNOWN,
        .threads = 1,
        .window = DEFAULT_WINDOW,
    };
    if (read_options(options, argc, argv, given, err) ||
        read_operands(options, argv + optind, err) || check_together(options, given, err))
        return -1;
    fill_defaults(options);
    return 0;
}
