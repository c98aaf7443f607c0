#include "report/switches/noisy.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "report/text/units.h"

enum { WORLDS_AT_ONCE = 500, ID_BYTES = sizeof "-9223372036854775808," };

struct search {
    struct call *call;
    struct findings *findings;
    int64_t last_world;
};

void noisy_consider(struct call *call, struct bound_worlds *worlds, const struct finding *finding,
                    int64_t world)
{
    if (strcmp(finding->kind, "network-bound") == 0)
        *LIST_ADD(&call->arena, &worlds->ids) = world;
}

static const char *heaviest(struct arena *arena, const struct row *row)
{
    const char *other = row_text(row, "other"), *app = row_text(row, "app");

    if (!other)
        return "";
    return arena_printf(arena, " %.0f%% of that came from %s (%s, %s).",
                        100 * row_number(row, "most_bytes") / row_number(row, "bytes"), other,
                        row_text(row, "user"), app ? app : "an unknown program");
}

static int add_finding(void *context, const struct row *row)
{
    struct search *search = context;
    struct arena *arena = &search->call->arena;
    const int64_t world = row_value(row, "world")->integer;
    const char *other = row_text(row, "other");

    if (world == search->last_world)
        return 0;
    search->last_world = world;
    const char *title = other ? arena_printf(arena, "Job %s was busy on the same uplink", other)
                              : "Other jobs were busy on the same uplink";
    findings_add(
        search->call, search->findings,
        (struct finding){
            .kind = "noisy-neighbour",
            .title = finding_title(search->call, row, title),
            .evidence = arena_printf(
                arena,
                "While this run sent %s through the uplink of %s, others sent about %s.%s That is "
                "a coincidence, and no proof that they slowed it.",
                format_size(row_number(row, "own_bytes")).text, row_text(row, "switch"),
                format_size(row_number(row, "bytes")).text, heaviest(arena, row)),
            .advice = arena_printf(arena,
                                   "run it again, or under one switch with --switches=1. \"mpiacct "
                                   "neighbours -j %s\" has the figures.",
                                   row_text(row, "label")),
            /* The time is network-bound's. */
            .cost = NAN,
            .world = world,
        });
    return 0;
}

int noisy_find(struct call *call, const struct bound_worlds *worlds, struct findings *findings)
{
    struct search search = { .call = call, .findings = findings };
    int status = 0;

    for (size_t next = 0; next < worlds->ids.count && !status;) {
        char list[WORLDS_AT_ONCE * ID_BYTES], *end = list;
        for (size_t count = 0; count < WORLDS_AT_ONCE && next < worlds->ids.count; count++)
            end += snprintf(end, ID_BYTES, "%" PRId64 ",", worlds->ids.items[next++]);
        json_object_set_new(call->parameters, "worlds", json_string(list));
        status = call_query(call, "neighbours/heavy", add_finding, &search);
    }
    json_object_del(call->parameters, "worlds");
    return status;
}
