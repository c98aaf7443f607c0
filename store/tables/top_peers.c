/* Pairs of ranks, cut before they reach SQLite, which takes minutes over those of a dense job. */
#include <string.h>

#include "store/cut.h"
#include "store/rank_peers.h"
#include "store/statement.h"
#include "store/table.h"

enum { KIND, RANK, COMMS, CUT_ROWS, CUT_BY };

/* As sql/queries/peers.sql calls them, since a cut names them so. */
static const char *const names[] = { "Src", "Dst", "Msgs", "Bytes", "AvgBytes" };

struct reader {
    struct table_rows *rows;
    uint64_t world;
    struct rank_peers peers;
    LIST(uint64_t) comms;
    struct cut cut;
};

static int add_row(void *context, const struct row *row)
{
    const struct reader *reader = context;

    cell_count(reader->rows, reader->world);
    for (size_t i = 0; i < LENGTH(names); i++)
        cell_value(reader->rows, row->values[i]);
    cell_value(reader->rows,
               row->count > LENGTH(names) ? row->values[LENGTH(names)] : sql_text(NULL));
    return 0;
}

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

static void read_comms(struct reader *reader, const char *list)
{
    reader->comms.count = 0;
    for (; list && *list; list += strspn(list, ",")) {
        *LIST_ADD(&reader->rows->cache_arena, &reader->comms) = (uint64_t)strtoll(list, NULL, 10);
        list += strcspn(list, ",");
    }
    LIST_SORT(&reader->comms, by_value);
}

static bool wants_comm(const struct reader *reader, const struct comm_record *comm)
{
    return reader->rows->arguments[COMMS].type == VALUE_NULL ||
           (reader->comms.count && bsearch(&comm->id, reader->comms.items, reader->comms.count,
                                           sizeof comm->id, by_value));
}

static struct value count_value(uint64_t count)
{
    return (struct value){ count <= COUNT_MAX ? VALUE_INTEGER : VALUE_NULL,
                           .integer = (int64_t)count };
}

static void add_pair(struct reader *reader, uint32_t rank, const struct peer_record *peer)
{
    const bool has_mean = peer->messages && peer->messages != UNKNOWN && peer->bytes != UNKNOWN;
    const struct value values[LENGTH(names)] = {
        count_value(rank),
        count_value(peer->rank == PEER_OTHER ? UNKNOWN : peer->rank),
        count_value(peer->messages),
        count_value(peer->bytes),
        count_value(has_mean ? peer->bytes / peer->messages : UNKNOWN),
    };

    cut_add(&reader->cut, &(struct row){ LENGTH(names), names, values });
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    struct reader *reader = rows->cache;
    const struct value *only = &rows->arguments[RANK];
    const struct rank_record *next = rank + 1;

    reader->world = table_world_id(rows, rank);
    reader->peers.count = 0;
    EACH (comm, rank->comms)
        if (wants_comm(reader, comm) && rows->arguments[KIND].type == VALUE_INTEGER)
            rank_peers_add(&reader->peers, comm, (uint32_t)rows->arguments[KIND].integer);
    rank_peers_merge(&reader->peers);
    EACH (peer, reader->peers)
        if (only->type != VALUE_INTEGER || only->integer == rank->rank ||
            only->integer == peer->rank)
            add_pair(reader, rank->rank, peer);
    if (next == rows->bundle.ranks.items + rows->bundle.ranks.count || next->world != rank->world)
        cut_flush(&reader->cut);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct reader *reader = rows->cache;

    (void)err;
    if (!reader) {
        struct arena *arena = &rows->cache_arena;
        const char *by = table_text_argument(rows, CUT_BY);
        reader = rows->cache = arena_alloc(arena, 1, sizeof *reader);
        *reader = (struct reader){ rows, .peers.arena = arena };
        reader->cut = (struct cut){ { table_integer_argument(rows, CUT_ROWS),
                                      arena_printf(arena, "%s", by ? by : ""), "Msgs,Bytes" },
                                    arena,
                                    add_row,
                                    reader };
    }
    if (rows->turn == 0)
        read_comms(reader, table_text_argument(rows, COMMS));
    return table_fill_by_rank(rows, fill_rank);
}

static void release(struct table_rows *rows)
{
    struct reader *reader = rows->cache;

    if (reader)
        cut_discard(&reader->cut);
}

/*
 * What each rank sent to each peer, of one enum peer_kind, by world, src and dst. The other
 * arguments may be NULL: a rank that is in each pair; the keys of the communicators to count, as
 * "12,-7"; and a cut of each world (see store/cut.h), which is the same in all of a query's calls.
 */
const struct bundle_table bundle_table_top_peers = {
    "world, src, dst, messages, bytes, mean_bytes, rest_rows",
    SECTION_PEERS,
    fill,
    .arguments = 5,
    .release = release,
};
