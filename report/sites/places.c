#include "report/sites/places.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "common/operations.h"

static const struct naming_limits LIMITS = { .cpu_ms = 5000, .wall_ms = 15000 };

struct loading {
    struct arena *arena;
    struct places *places;
};

static const char *copy_text(struct arena *arena, const char *text)
{
    return text ? arena_printf(arena, "%s", text) : NULL;
}

static uint64_t key_of(const char *text)
{
    char digits[KEY_DIGITS + 1];

    snprintf(digits, sizeof digits, "%.*s", KEY_DIGITS, text ? text : "");
    return strtoull(digits, NULL, 16);
}

static int add_place(void *context, const struct row *row)
{
    const struct loading *loading = context;
    struct arena *arena = loading->arena;
    struct site_place *place = LIST_ADD(arena, &loading->places->known.places);
    const char *text = row_text(row, "names");
    json_t *names = text ? json_loads(text, 0, NULL) : NULL;

    *place = (struct site_place){
        .key = key_of(row_text(row, "key")),
        .build = copy_text(arena, row_text(row, "build")),
        .path = copy_text(arena, row_text(row, "path")),
        .offset = (uint64_t)row_value(row, "address")->integer,
    };
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        *LIST_ADD(arena, &place->names) = (struct site_name){
            copy_text(arena, json_string_value(json_array_get(name, 0))),
            copy_text(arena, json_string_value(json_array_get(name, 1))),
            (uint32_t)json_integer_value(json_array_get(name, 2)),
        };
    }
    json_decref(names);
    *LIST_ADD(arena, &loading->places->is_callers) = row_number(row, "uid") == getuid();
    return 0;
}

int places_load(struct call *call, const char *witnesses, struct places *places)
{
    *places = (struct places){ 0 };
    if (witnesses)
        json_object_set_new(call->parameters, "witnesses", json_string(witnesses));
    const int status =
        call_query(call, "sites/places", add_place, &(struct loading){ &call->arena, places });
    json_object_del(call->parameters, "witnesses");
    places->is_wanted = arena_alloc(&call->arena, places->known.places.count, sizeof(bool));
    return status;
}

struct site_place *places_find(const struct places *places, const char *text)
{
    return sites_find_place(&places->known, key_of(text));
}

void places_want(struct call *call, struct places *places, const char *text)
{
    struct site_place *place = places_find(places, text);

    if (!place || !place->build || (place->names.count && place->names.items->line))
        return;

    const size_t position = (size_t)(place - places->known.places.items);
    const bool is_callers = places->is_callers.items[position];
    if (places->is_wanted[position] || !(is_callers || call_option(call, "object")))
        return;
    places->is_wanted[position] = true;
    *LIST_ADD(&call->arena, &places->unnamed) = place;
}

void places_look_up(struct call *call, struct places *places)
{
    /* A summary is printed while srun waits. */
    if (!call_option(call, "summary"))
        sites_look_up(&call->arena, &places->unnamed, call_option(call, "object"), LIMITS);
}

/* A binding or a PMPI tool that was linked or inlined into the program, such as mpi_wait_f08_. */
static bool is_mpi_function(const char *function)
{
    static const char *const endings[] = {
        "", "_", "__", "_f", "_f08", "_f08_", "_f08ts", "_f08ts_"
    };

    if (!function)
        return false;
    if (strncmp(function, "MPI::", strlen("MPI::")) == 0)
        return true;
    function += *function == 'P' || *function == 'p';
    if (strncasecmp(function, "MPI_", strlen("MPI_")) != 0)
        return false;
    for (const struct operation *op = operations + 1; op < operations + OPERATION_COUNT; op++)
        for (size_t i = 0; i < LENGTH(endings); i++)
            if (strncasecmp(function, op->name, strlen(op->name)) == 0 &&
                strcasecmp(function + strlen(op->name), endings[i]) == 0)
                return true;
    return false;
}

size_t places_frames(const struct places *places, const char *keys, struct frame *frames,
                     size_t most)
{
    size_t count = 0;

    for (; strlen(keys) >= KEY_DIGITS && count < most; keys += KEY_DIGITS) {
        const struct site_place *place = places_find(places, keys);
        if (!place)
            break;
        if (!place->names.count)
            frames[count++] = (struct frame){ place };
        EACH (name, place->names)
            if (count < most && (count > 0 || !is_mpi_function(name->function)))
                frames[count++] = (struct frame){ place, *name };
    }
    return count;
}

const char *frame_function(struct arena *arena, const struct frame *frame)
{
    if (frame->name.function)
        return frame->name.function;
    return arena_printf(arena, "%s+0x%" PRIx64, basename(frame->place->path), frame->place->offset);
}

const char *frame_label(struct arena *arena, const struct frame *frame)
{
    if (!frame->name.file || !frame->name.line)
        return frame_function(arena, frame);
    return arena_printf(arena, "%s:%" PRIu32, basename(frame->name.file), frame->name.line);
}
