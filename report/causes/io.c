/* io-bound: time in MPI-IO, beyond what waiting for a late rank in its collective calls explains.
 */
#include <math.h>

#include "report/causes/ledger.h"
#include "report/text/units.h"

enum { SMALL_ACCESS = 64 << 10 };

void claim_io(struct ledger *ledger)
{
    struct arena *arena = ledger->arena;
    const struct world_evidence *world = ledger->world;
    const double uneven = ledger->ranks * ledger->busiest->most_useful - ledger->useful;
    const double own = fmax(world->lone_io_time, 0);
    const double joint = world->io_time - own;
    /* The waiting for late ranks may all be in the collective calls, but is likelier spread. */
    const double least = own + fmax(joint - uneven, 0);
    const double in_mpi = ledger->capacity - ledger->useful - own;
    const double likely = own + fmax(joint * (1 - uneven / in_mpi), 0);
    /* Where some ranks write, the others wait for them in the next collective. */
    const double held_up = fmin((ledger->ranks - 1) * own, fmax(world->sync_wait - uneven, 0));
    const double cost = fmin(likely + held_up, ledger->common - ledger->moving);
    const char *moved = "";

    if (!ledger_matters(ledger, fmin(least + held_up, cost), LEAST_SHARE))
        return;
    if (world->io_bytes > 0)
        moved = arena_printf(arena, ", and moved %s", format_size(world->io_bytes).text);
    ledger_claim(
        ledger, &ledger->common,
        (struct finding){
            .kind = "io-bound",
            .title = "Ranks wait for files",
            .evidence = arena_printf(arena, "%s calls of MPI-IO took %s of rank time%s.",
                                     format_count(world->io_calls).text,
                                     format_seconds(world->io_time).text, moved),
            .advice = arena_printf(
                arena, "%s: mpiacct ops -j %s -o Op,Calls,Time,ReadBytes,WrittenBytes",
                world->io_bytes < SMALL_ACCESS * world->io_calls
                    ? "read and write in fewer, larger pieces"
                    : "read, write and sync less often, or stripe the file over more servers",
                world->label),
            .cost = cost,
            .calls = "io",
        });
}
