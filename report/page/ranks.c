/*
 * The ranks of the worlds that the page draws: a table of the busiest, and time in MPI for a chart.
 * A chart has room for only so many bars, so a block of ranks keeps its extremes.
 */
#include "report/charts/world.h"
#include "report/page/data.h"
#include "report/page/parts.h"

enum { MOST_BLOCKS = 256, MOST_RANKS = 256 };

#define RANK_FIELDS                                                                                \
    "Rank,Node,State,RankTime,MPITime,MPIPct,SentBytes,RecvBytes,TotalCPU,CPUWait,CPUs,Threads,"   \
    "MaxRSS,WireBytes"

struct extreme {
    double time, rank;
};

struct block {
    double ranks, wall, mpi, sync;
    struct extreme least, most;
};

struct times {
    uint32_t number, width;
    bool estimated;
    struct block blocks[MOST_BLOCKS];
    struct data_table *table;
};

struct all_times {
    struct times *items;
    size_t count;
};

static void add_time(struct times *times, const struct row *row)
{
    const struct extreme own = { row_number(row, "MPITime"), row_number(row, "Rank") };

    if (isnan(own.time) || !(own.rank / times->width < MOST_BLOCKS))
        return;
    struct block *block = &times->blocks[(uint32_t)own.rank / times->width];
    if (block->ranks == 0 || own.time < block->least.time)
        block->least = own;
    if (block->ranks == 0 || own.time > block->most.time)
        block->most = own;
    block->ranks++;
    block->wall += row_number(row, "RankTime");
    block->mpi += own.time;
    block->sync += row_number(row, "SyncTime");
    times->estimated |= row_number(row, "estimated") > 0;
}

static int add_rank(void *context, const struct row *row)
{
    const struct all_times *all = context;
    const double number = row_number(row, "World");

    EACH (times, *all)
        if (times->number == number) {
            add_time(times, row);
            return data_table_add(times->table, row);
        }
    return 0;
}

static double time_outside_mpi(const struct row *rank)
{
    return row_number(rank, "RankTime") - row_number(rank, "MPITime");
}

static json_t *times_json(const struct times *times)
{
    json_t *rows = json_array();

    for (uint32_t i = 0; i < MOST_BLOCKS; i++) {
        const struct block *block = &times->blocks[i];
        if (block->ranks > 0)
            json_array_append_new(rows, json_pack("[ioooffoo]", i * times->width,
                                                  data_number(block->wall / block->ranks),
                                                  data_number(block->mpi / block->ranks),
                                                  data_number(block->sync / block->ranks),
                                                  block->least.time, block->most.time,
                                                  data_number(block->least.rank),
                                                  data_number(block->most.rank)));
    }
    return json_pack("{si sb s[ssssssss] so}", "block", times->width, "estimated", times->estimated,
                     "names", "first", "wall", "mpi", "sync", "least", "most", "least_rank",
                     "most_rank", "rows", rows);
}

int page_add_ranks(struct call *call, const struct worlds *worlds, json_t *list)
{
    struct all_times all = { arena_alloc(&call->arena, worlds->count, sizeof *all.items),
                             worlds->count };

    for (size_t i = 0; i < all.count; i++) {
        struct times *times = &all.items[i];
        times->number = worlds->items[i].number;
        times->width = (worlds->items[i].size + MOST_BLOCKS - 1) / MOST_BLOCKS;
        times->table = data_table_start(call, json_array_get(list, i), "ranks", "ranks",
                                        RANK_FIELDS, MOST_RANKS);
        times->table->weigh = time_outside_mpi;
    }
    const int status = call_query(call, "ranks", add_rank, &all);
    for (size_t i = 0; i < all.count; i++)
        json_object_set_new(json_array_get(list, i), "times", times_json(&all.items[i]));
    return status;
}
