#include "collector/sites/names.h"

#include <inttypes.h>
#include <jansson.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/files.h"
#include "common/paths.h"

#define NAMER_PATH "lib/mpiacct/mpiacct-name"

enum { MOST_PLACES = 2048, WORDS_PER_PLACE = 4, MOST_ANSWER_BYTES = 16 << 20 };

/* collector/namer/main.c describes the command line and the answer. */
static const char **make_command(struct arena *arena, const char *program,
                                 const struct place_list *places, const char *copy, int cpu_ms)
{
    const size_t count = MIN(places->count, MOST_PLACES);
    const char **words = arena_alloc(arena, 4 + count * WORDS_PER_PLACE, sizeof *words);
    const char **word = words;

    *word++ = program;
    *word++ = arena_printf(arena, "%d", cpu_ms);
    *word++ = copy ? copy : "";
    for (size_t i = 0; i < count; i++) {
        const struct site_place *place = places->items[i];
        *word++ = place->build ? place->build : "";
        *word++ = place->path;
        *word++ = arena_printf(arena, "%" PRIu32, place->pid);
        *word++ = arena_printf(arena, "%" PRIx64, place->offset);
    }
    return words;
}

static const char *copy_text(struct arena *arena, const json_t *text)
{
    return json_is_string(text) ? arena_printf(arena, "%s", json_string_value(text)) : NULL;
}

static void take_answer(struct arena *arena, const struct place_list *places, const json_t *answer)
{
    const size_t position = (size_t)json_integer_value(json_array_get(answer, 0));
    const json_t *names = json_array_get(answer, 2);

    if (position >= places->count || !json_is_array(names))
        return;

    struct site_place *place = places->items[position];
    place->is_looked_up = json_is_true(json_array_get(answer, 1));
    /* The file may have been stripped since the place got its names. */
    if (json_array_size(names) > 0)
        place->names.count = 0;
    for (size_t i = 0; i < json_array_size(names) && i < SITE_MAX_NAMES; i++) {
        const json_t *name = json_array_get(names, i);
        *LIST_ADD(arena, &place->names) = (struct site_name){
            copy_text(arena, json_array_get(name, 0)),
            copy_text(arena, json_array_get(name, 1)),
            (uint32_t)json_integer_value(json_array_get(name, 2)),
        };
    }
}

static void read_answers(struct arena *arena, const struct place_list *places, int output)
{
    size_t size;
    char *text =
        lseek(output, 0, SEEK_SET) == 0 ? read_to_end(output, MOST_ANSWER_BYTES, &size) : NULL;

    for (char *rest = text; rest;) {
        json_t *answer = json_loads(strsep(&rest, "\n"), 0, NULL);
        take_answer(arena, places, answer);
        json_decref(answer);
    }
    free(text);
}

void sites_look_up(struct arena *arena, const struct place_list *places, const char *copy,
                   struct naming_limits limits)
{
    char program[PATH_MAX];
    struct error ignored;

    if (!places->count || path_installed(program, NAMER_PATH, &ignored) < 0)
        return;
    const int output = memfd_create("names", MFD_CLOEXEC);
    if (output < 0)
        return;

    struct arena scratch = { 0 };
    /* Without DEBUGINFOD_URLS, elfutils asks no server. Nor is the probe preloaded. */
    const char *libraries = getenv("LD_LIBRARY_PATH");
    const char *const environment[] = {
        libraries ? arena_printf(&scratch, "LD_LIBRARY_PATH=%s", libraries) : NULL,
        NULL,
    };
    const struct child namer = {
        .argv = make_command(&scratch, program, places, copy, limits.cpu_ms),
        .environment = environment,
        .output = output,
        .errors = -1,
    };
    const pid_t pid = child_start(&namer, &ignored);
    if (pid > 0) {
        child_wait(pid, clock_ms() + limits.wall_ms);
        read_answers(arena, places, output);
    }
    arena_free(&scratch);
    close(output);
}
