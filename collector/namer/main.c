/*
 * mpiacct-name: names addresses in programs and libraries. It is a program of its own, so that a
 * huge or damaged file can cost only this process, and only this one loads elfutils.
 *
 *   mpiacct-name CPU_MS COPY [BUILD PATH PID OFFSET]...
 *
 * It writes lines of JSON, [POSITION, IS_FINAL, [[FUNCTION, FILE, LINE]...]], and may be killed at
 * any moment. So it first gives every address its symbol, which is quick, and then goes through
 * the debug data in the order that was asked.
 */
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sysexits.h>
#include <time.h>

#include "collector/namer/lines.h"
#include "collector/namer/module.h"
#include "collector/namer/symbols.h"
#include "common/clock.h"

enum { FIRST_REQUEST = 3, WORDS_PER_REQUEST = 4, MOST_MEMORY = 512 << 20, LONGEST_TEXT = 1024 };

struct request {
    struct wanted_file file;
    struct address address;
    Dwfl_Module *module;
    bool was_tried;
};

static void limit_self(long cpu_ms)
{
    const struct itimerspec budget = {
        .it_value = { cpu_ms / MS_PER_SECOND, cpu_ms % MS_PER_SECOND * NS_PER_MS },
    };
    struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL };
    timer_t timer;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
#ifndef __SANITIZE_ADDRESS__
#ifndef __SANITIZE_THREAD__
    setrlimit(RLIMIT_DATA, &(struct rlimit){ MOST_MEMORY, MOST_MEMORY });
#endif
#endif
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0)
        timer_settime(timer, 0, &budget, NULL);
}

static json_t *text_json(struct arena *arena, const char *text)
{
    return text ? json_string(arena_text(arena, text, LONGEST_TEXT)) : json_null();
}

static void answer(struct arena *arena, size_t position, bool is_final, struct names names)
{
    json_t *list = json_array();

    EACH (name, names)
        json_array_append_new(list,
                              json_pack("[o o I]", text_json(arena, name->function),
                                        text_json(arena, name->file), (json_int_t)name->line));
    json_t *line = json_pack("[I b o]", (json_int_t)position, is_final, list);
    json_dumpf(line, stdout, JSON_COMPACT);
    json_decref(line);
    putchar('\n');
    fflush(stdout);
}

/* Opens the first request's file, and answers all the requests for that build. */
static void answer_symbols(struct arena *arena, struct request *requests, size_t first,
                           size_t count)
{
    const char *build = requests[first].file.build;
    Dwfl_Module *module = module_open(arena, &requests[first].file);
    struct addresses addresses = { 0 };

    for (size_t i = first; i < count; i++)
        if (strcmp(requests[i].file.build, build) == 0) {
            requests[i].was_tried = true;
            requests[i].module = module;
            *LIST_ADD(arena, &addresses) = &requests[i].address;
        }
    if (!module)
        return;
    symbols_find(arena, module, &addresses);
    for (size_t i = first; i < count; i++) {
        struct site_name name = { .function = requests[i].address.function };
        if (requests[i].module == module && name.function)
            answer(arena, i, false, (struct names){ &name, 1, 1 });
    }
}

int main(int argc, char **argv)
{
    static struct arena arena;

    if (argc < FIRST_REQUEST || (argc - FIRST_REQUEST) % WORDS_PER_REQUEST) {
        fputs("mpiacct-name is run by mpiacct; \"mpiacct callsites\" shows its results\n", stderr);
        return EX_USAGE;
    }
    limit_self(strtol(argv[1], NULL, 10));

    const size_t count = (size_t)(argc - FIRST_REQUEST) / WORDS_PER_REQUEST;
    struct request *requests = arena_alloc(&arena, count, sizeof *requests);
    for (size_t i = 0; i < count; i++) {
        char **words = argv + FIRST_REQUEST + i * WORDS_PER_REQUEST;
        requests[i].file = (struct wanted_file){ words[0], words[1], words[2], argv[2] };
        requests[i].address.offset = strtoull(words[3], NULL, 16);
    }
    for (size_t i = 0; i < count; i++)
        if (!requests[i].was_tried)
            answer_symbols(&arena, requests, i, count);
    for (size_t i = 0; i < count; i++)
        if (requests[i].module)
            answer(&arena, i, true, lines_find(&arena, requests[i].module, &requests[i].address));
    /* Taking large debug data apart again would only use up time. */
    _Exit(EX_OK);
}
