/* Point-to-point traffic that mostly leaves its node, although ranks share nodes. */
#include <math.h>

#include "report/diagnosis/finding.h"
#include "report/text/units.h"

enum { LEAST_BYTES = 8 << 20, LEAST_RANKS_PER_NODE = 2 };
static const double LEAST_SHARE = 0.75, LEAST_SHARE_OF_TIME = 0.1;

static void judge_world(struct call *call, struct findings *findings, const struct row *world)
{
    double bytes = row_number(world, "offnode_bytes"), all = row_number(world, "p2p_bytes");
    double time = row_number(world, "p2p_time"), wall = row_number(world, "wall_time");

    if (!(bytes >= LEAST_BYTES && time >= LEAST_SHARE_OF_TIME * wall &&
          row_number(world, "ranks") >= LEAST_RANKS_PER_NODE * row_number(world, "nodes")))
        return;
    findings_add(
        call, findings,
        (struct finding){
            .kind = "off-node",
            .calls = "p2p,wait",
            .title = finding_title(call, world, "Most point-to-point traffic crosses nodes"),
            .evidence = arena_printf(&call->arena,
                                     "%s of %s (%.0f%%) went to another node. Point-to-point calls "
                                     "and waits took %.0f%% of rank time.",
                                     format_size(bytes).text, format_size(all).text,
                                     100 * bytes / all, 100 * time / wall),
            .advice = arena_printf(&call->arena,
                                   "put ranks that talk to each other on one node; this works out "
                                   "a host file and its gain: mpiacct placement -j %s",
                                   row_text(world, "label")),
            .cost = NAN,
        });
}

int find_off_node(struct call *call, struct findings *findings)
{
    struct rows worlds = { 0 };

    if (call->overview.offnode_bytes < LEAST_BYTES)
        return 0;
    json_object_set_new(call->parameters, "least_share", json_real(LEAST_SHARE));
    int status = call_fetch(call, "findings/off_node", &worlds);
    EACH (world, worlds)
        judge_world(call, findings, world);
    return status;
}
