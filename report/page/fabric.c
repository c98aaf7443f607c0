/* What lies between the nodes: their devices. */
#include "report/page/data.h"
#include "report/page/parts.h"

enum { MOST_ROWS = 500 };

/* A device with errors is never left out for one that sent more. */
static double mishaps_or_bytes(const struct row *device)
{
    const bool had_mishaps =
        row_number(device, "Errors") > 0 || row_number(device, "LinkDowns") > 0;

    return had_mishaps ? INFINITY : row_number(device, "SentBytes");
}

static int add_devices(struct call *call, json_t *job)
{
    struct data_table *table =
        data_table_start(call, job, "nics", "nics",
                         "JobID,Node,Device,Gbps,SentBytes,RecvBytes,BusyPct,Errors,Retries,Drops,"
                         "LinkDowns,Shared,Reason",
                         MOST_ROWS);

    table->weigh = mishaps_or_bytes;
    return call_query(call, "nics", data_table_add, table);
}

int page_add_fabric(struct call *call, json_t *job)
{
    return add_devices(call, job);
}
