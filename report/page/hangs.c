/* The ranks that were in a call when they ended, or are in one now. */
#include "report/hangs/fields.h"
#include "report/page/data.h"
#include "report/page/parts.h"

enum { MOST_RANKS = 2000 };

static int add_if_held(void *table, const struct row *rank)
{
    return row_number(rank, "StuckFor") >= 0 ? data_table_add(table, rank) : 0;
}

static double time_held(const struct row *rank)
{
    return row_number(rank, "StuckFor");
}

int page_add_hangs(struct call *call, json_t *job)
{
    struct held_worlds worlds = { 0 };
    struct data_table *table = data_table_start(
        call, job, "held", "ranks", "JobID,World,Rank,Node,LastCall," HELD_FIELDS, MOST_RANKS);
    const int status = held_load(call, 0, &worlds);

    table->weigh = time_held;
    return status || !worlds.count ? status : held_query_ranks(call, &worlds, add_if_held, table);
}
