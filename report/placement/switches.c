#include "report/placement/switches.h"

#include "common/child_output.h"

int placement_switches(struct call *call, const struct hosts *hosts, struct fabric *fabric)
{
    struct fabric_draft *draft = fabric_begin(&call->arena, hosts);
    struct rows paths = { 0 };
    const int status = call_fetch(call, "switches/paths", &paths);

    EACH (row, paths)
        fabric_add(draft, row_text(row, "node"), row_text(row, "name"));
    *fabric = fabric_finish(draft);
    if (status || fabric->leaves || !paths.count)
        return status;

    const char *listing =
        child_output(&call->arena, (const char *[]){ "scontrol", "show", "topology", NULL });
    draft = fabric_begin(&call->arena, hosts);
    fabric_add_listing(draft, listing ? listing : "");
    *fabric = fabric_finish(draft);
    if (!fabric->leaves)
        notice("\"scontrol show topology\" does not give the switches of all these nodes, so "
               "switches are ignored");
    return 0;
}
