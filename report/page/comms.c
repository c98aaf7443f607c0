/* The communicators that took longest, each with its operations and sizes. */
#include <math.h>

#include "report/page/data.h"
#include "report/page/parts.h"

enum { MOST_COMMS = 500 };

#define COMM_FIELDS                                                                                \
    "comm,JobID,World,Comm,Size,Members,Count,Instances,Kind,P2PMsgs,P2PBytes,OffNodeBytes,"       \
    "CollCalls,CollBytes,O2ABytes,A2OBytes,A2ABytes,RMABytes,Time,WaitTime,Straggler"
#define OP_FIELDS "Op,Calls,SentBytes,RecvBytes,Time,AvgTime,LongestCall,ReadBytes,WrittenBytes"

struct chosen {
    int64_t ids[MOST_COMMS]; /* sorted */
    size_t count;
    struct data_table *table;
};

static int by_id(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static int costliest_first(const void *left, const void *right)
{
    static const char *const fields[] = { "Time", "P2PBytes", "CollCalls", "comm" };
    int order = 0;

    for (size_t i = 0; i < LENGTH(fields) && !order; i++)
        order =
            COMPARE(fmax(row_number(right, fields[i]), 0), fmax(row_number(left, fields[i]), 0));
    return order;
}

static int add_if_chosen(void *context, const struct row *row)
{
    const struct chosen *chosen = context;
    int64_t id = row_value(row, "comm")->integer;

    return bsearch(&id, chosen->ids, chosen->count, sizeof id, by_id)
               ? data_table_add(chosen->table, row)
               : 0;
}

static int add_costliest(struct call *call, json_t *job, const char *key, struct rows *comms)
{
    int status = call_fetch(call, "comms", comms);
    struct data_table *table = data_table_start(call, job, key, "comms", COMM_FIELDS, MOST_COMMS);

    if (comms->count > MOST_COMMS)
        LIST_SORT(comms, costliest_first);
    EACH (comm, *comms)
        data_table_add(table, comm);
    return status;
}

static int add_comms(struct call *call, json_t *job, struct chosen *chosen)
{
    struct rows comms = { 0 }, folded = { 0 };
    int status = add_costliest(call, job, "comms", &comms);

    for (; chosen->count < comms.count && chosen->count < MOST_COMMS; chosen->count++)
        chosen->ids[chosen->count] = row_value(&comms.items[chosen->count], "comm")->integer;
    qsort(chosen->ids, chosen->count, sizeof *chosen->ids, by_id);

    call_set_flag(call, "fold", true);
    if (!status)
        status = add_costliest(call, job, "folded_comms", &folded);
    call_set_flag(call, "fold", false);
    return status;
}

int page_add_comms(struct call *call, json_t *job)
{
    struct chosen chosen = { 0 };
    int status = add_comms(call, job, &chosen);

    chosen.table = data_table_start(call, job, "comm_ops", "ops", "comm," OP_FIELDS, SIZE_MAX);
    if (status || (status = call_query(call, "ops", add_if_chosen, &chosen)) ||
        (status = data_query(call, job, "sizes", "sizes", "Class,bin,Count", SIZE_MAX)))
        return status;

    call_set_flag(call, "by_op", true);
    call_set_flag(call, "per_comm", true);
    chosen.table =
        data_table_start(call, job, "comm_sizes", "sizes", "comm,Op,bin,Count", SIZE_MAX);
    status = call_query(call, "sizes", add_if_chosen, &chosen);
    call_set_flag(call, "spread", true);
    return status ? status
                  : data_query(call, job, "ops", "ops",
                               OP_FIELDS ",MinRankTime,MaxRankTime,MaxRank", SIZE_MAX);
}
