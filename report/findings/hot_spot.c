/* One rank that handles far more point-to-point bytes than any other. */
#include <math.h>

#include "report/diagnosis/finding.h"
#include "report/text/units.h"

/* With fewer ranks, the middle rank of a chain would look like a hot spot. */
enum { LEAST_RANKS = 4, LEAST_BYTES = 8 << 20, LEAST_BYTES_PER_SECOND = 1 << 20 };
static const double LEAST_RATIO = 2.5;

static void judge_world(struct call *call, struct findings *findings, const struct row *world)
{
    double bytes = row_number(world, "bytes"), next = row_number(world, "next_bytes");
    double rank = row_number(world, "rank");

    if (!(row_number(world, "ranks") >= LEAST_RANKS && bytes >= LEAST_BYTES &&
          bytes >= LEAST_RATIO * next) ||
        bytes < LEAST_BYTES_PER_SECOND * row_number(world, "wall_time"))
        return;
    findings_add(
        call, findings,
        (struct finding){
            .kind = "hot-spot",
            .title = finding_title(call, world,
                                   arena_printf(&call->arena, "Rank %.0f is a hot spot", rank)),
            .evidence = arena_printf(&call->arena,
                                     "It sent or received %s of point-to-point data; no other rank "
                                     "handled more than %s.",
                                     format_size(bytes).text, format_size(next).text),
            .advice = arena_printf(&call->arena,
                                   "use a collective (MPI_Gather, MPI_Scatter, MPI_Reduce) or "
                                   "MPI-IO, or share its role among ranks. Its partners: mpiacct "
                                   "peers -j %s --rank=%.0f",
                                   row_text(world, "label"), rank),
            .cost = NAN,
        });
}

int find_hot_spot(struct call *call, struct findings *findings)
{
    struct rows worlds = { 0 };
    int status = call_fetch(call, "findings/busiest_rank", &worlds);

    EACH (world, worlds)
        judge_world(call, findings, world);
    return status;
}
