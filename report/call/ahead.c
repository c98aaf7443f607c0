#include "report/call/ahead.h"

#include <string.h>

#include "store/remote/protocol.h"

struct fetching {
    struct ahead *ahead;
    struct arena *arena;
};

static int keep_row(void *context, const struct row *row)
{
    const struct fetching *fetching = context;
    struct ahead *ahead = fetching->ahead;
    const char *query = row_text(row, NEXT_QUERY_COLUMN);

    if (query) {
        LIST_ADD(fetching->arena, &ahead->answers)->query =
            arena_printf(fetching->arena, "%s", query);
    } else if (ahead->answers.count > 0) {
        struct early_answer *answer = &ahead->answers.items[ahead->answers.count - 1];
        rows_add(fetching->arena, row_stamp(row) ? &answer->stamp : &answer->rows, row);
    }
    return 0;
}

void ahead_fetch(struct ahead *ahead, struct arena *arena, const struct server *server,
                 const char *const *names, const json_t *parameters)
{
    json_t *list = json_array(), *all = json_pack("{so}", ALSO_PARAMETER, list);
    char *text = json_dumps(parameters, JSON_SORT_KEYS);
    struct fetching fetching = { ahead, arena };
    struct error ignored;

    *ahead = (struct ahead){ .parameters = text ? arena_printf(arena, "%s", text) : NULL };
    for (; *names; names++)
        json_array_append_new(list, json_string(*names));
    json_object_update(all, (json_t *)parameters);
    /* "source" is the cheapest query that every release has. */
    if (!text ||
        client_query(server, &(struct query){ "source", all, keep_row, &fetching }, &ignored) != 0)
        ahead->answers.count = 0;
    json_decref(all);
    free(text);
}

static bool has_parameters(const struct ahead *ahead, const struct query *query)
{
    char *text = json_dumps(query->parameters, JSON_SORT_KEYS);
    const bool are_same = text && strcmp(text, ahead->parameters) == 0;

    free(text);
    return are_same;
}

bool ahead_answer(struct ahead *ahead, const struct query *query)
{
    EACH (answer, ahead->answers) {
        if (!answer->query || strcmp(answer->query, query->name) != 0 ||
            !has_parameters(ahead, query))
            continue;
        answer->query = NULL;
        EACH (stamp, answer->stamp)
            query->on_row(query->context, stamp);
        EACH (row, answer->rows)
            if (query->on_row(query->context, row) != 0)
                break;
        return true;
    }
    return false;
}
