/* Pairs of ranks, cut before they reach SQLite, which takes minutes over those of a dense job. */
#include "store/cut.h"
#include "store/rank_peers.h"
#include "store/statement.h"
#include "store/table.h"

enum { KIND, RANK, COMM, CUT_ROWS, CUT_BY };

/* As sql/queries/peers.sql calls them, since a cut names them so. */
static const char *const names[] = { "Src", "Dst", "Msgs", "Bytes", "AvgBytes" };
enum { MESSAGES = 2, BYTES };

struct reader {
    struct table_rows *rows;
    uint64_t world;
    struct rank_peers peers;
    struct cut cut;
    int status;
    struct error *err;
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

static bool wants_comm(struct reader *reader, const struct comm_record *comm)
{
    const char *name = table_text_argument(reader->rows, COMM);
    int64_t is_named = 0;

    if (name && comm->peers.count && !reader->status)
        reader->status = sql_find(reader->rows->store, "store/is_comm_named.sql",
                                  SQL_BIND({ ":world", sql_count(reader->world) },
                                           { ":key", sql_integer((int64_t)comm->id) },
                                           { ":name", sql_text(name) }),
                                  &is_named, reader->err);
    return !name || is_named;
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

/* Where the cut is by bytes, which is usual: pairs with fewer than these cannot stay. Else 0. */
static uint64_t least_bytes_to_stay(const struct top *top)
{
    const struct top_key *key = top->keys.items;

    if (!top->has_cut || !key || key->column != BYTES || !key->descending)
        return 0;
    const struct value *last = &top->rows.items[top->keep - 1].values[BYTES];
    return last->type == VALUE_INTEGER ? (uint64_t)last->integer : 0;
}

static void add_pairs(struct reader *reader, uint32_t rank)
{
    const struct value *only = &reader->rows->arguments[RANK];
    const uint64_t least = least_bytes_to_stay(&reader->cut.top);
    uint64_t light = 0, messages = 0, bytes = 0;

    EACH (peer, reader->peers) {
        if (only->type == VALUE_INTEGER && only->integer != rank && only->integer != peer->rank)
            continue;
        if (peer->bytes >= least) {
            add_pair(reader, rank, peer);
            continue;
        }
        light++;
        messages = count_add(messages, peer->messages);
        bytes = count_add(bytes, peer->bytes);
    }

    const struct value rest[LENGTH(names)] = {
        [MESSAGES] = count_value(messages), [BYTES] = count_value(bytes)
    };
    if (light)
        top_add_rest(&reader->cut.top, rest, light);
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    struct reader *reader = rows->cache;
    const struct rank_record *next = rank + 1;

    reader->world = table_world_id(rows, rank);
    reader->peers.count = 0;
    EACH (comm, rank->comms)
        if (wants_comm(reader, comm) && rows->arguments[KIND].type == VALUE_INTEGER)
            rank_peers_add(&reader->peers, comm, (uint32_t)rows->arguments[KIND].integer);
    rank_peers_merge(&reader->peers);
    add_pairs(reader, rank->rank);
    if (next == rows->bundle.ranks.items + rows->bundle.ranks.count || next->world != rank->world)
        cut_flush(&reader->cut);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct reader *reader = rows->cache;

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
    reader->err = err;
    const int more = table_fill_by_rank(rows, fill_rank);
    return reader->status ? reader->status : more;
}

static void release(struct table_rows *rows)
{
    struct reader *reader = rows->cache;

    if (reader)
        cut_discard(&reader->cut);
}

/*
 * What each rank sent to each peer, of one enum peer_kind, by world, src and dst. The other
 * arguments may be NULL: a rank that is in each pair; the name of the communicators to count, for
 * which the query must read selected_comm; and a cut of each world (see store/cut.h), which is the
 * same in all of a query's calls.
 */
const struct bundle_table bundle_table_top_peers = {
    "world, src, dst, messages, bytes, mean_bytes, rest_rows",
    SECTION_PEERS,
    fill,
    .arguments = 5,
    .release = release,
};
