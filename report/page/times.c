/* Time in MPI by rank. A chart has room for only so many bars, so a block keeps its extremes. */
#include "report/charts/world.h"
#include "report/page/data.h"
#include "report/page/parts.h"

enum { MOST_BLOCKS = 256 };

/* As in the tables, a time counts as an estimate once this much of it was sampled. */
static const double ESTIMATED_SHARE = 0.01;

struct extreme {
    double time, rank;
};

struct block {
    double ranks, wall, mpi, sync;
    struct extreme least, most;
};

struct times {
    uint32_t width;
    struct block blocks[MOST_BLOCKS];
    double mpi, estimated;
};

static int add_rank(void *context, const struct row *row)
{
    struct times *times = context;
    struct extreme own = { row_number(row, "mpi_time"), row_number(row, "rank") };

    if (!(own.rank / times->width < MOST_BLOCKS))
        return 0;
    struct block *block = &times->blocks[(uint32_t)own.rank / times->width];
    if (block->ranks == 0 || own.time < block->least.time)
        block->least = own;
    if (block->ranks == 0 || own.time > block->most.time)
        block->most = own;
    block->ranks++;
    block->wall += row_number(row, "wall_time");
    block->mpi += own.time;
    block->sync += row_number(row, "sync_time");
    times->mpi += own.time;
    times->estimated += row_number(row, "estimated_time");
    return 0;
}

int page_add_times(struct call *call, const struct world *world, json_t *parent)
{
    struct times times = { .width = (world->size + MOST_BLOCKS - 1) / MOST_BLOCKS };
    int status = call_query(call, "chart_rank_times", add_rank, &times);
    json_t *rows = json_array();

    for (uint32_t i = 0; i < MOST_BLOCKS; i++) {
        const struct block *block = &times.blocks[i];
        if (block->ranks > 0)
            json_array_append_new(rows, json_pack("[ioooffoo]", i * times.width,
                                                  data_number(block->wall / block->ranks),
                                                  data_number(block->mpi / block->ranks),
                                                  data_number(block->sync / block->ranks),
                                                  block->least.time, block->most.time,
                                                  data_number(block->least.rank),
                                                  data_number(block->most.rank)));
    }
    json_object_set_new(parent, "times",
                        json_pack("{si sb s[ssssssss] so}", "block", times.width, "estimated",
                                  times.estimated > ESTIMATED_SHARE * times.mpi, "names", "first",
                                  "wall", "mpi", "sync", "least", "most", "least_rank", "most_rank",
                                  "rows", rows));
    return status;
}
