/* So many tiny messages or collectives that their number, not their size, sets the time. */
#include <math.h>
#include <string.h>

#include "report/diagnosis/finding.h"
#include "report/text/units.h"

enum { LEAST_PER_RANK = 2500, LEAST_PER_RANK_UNTIMED = 100000, LEAST_PER_RANK_SECOND = 500 };
static const double LEAST_SHARE = 0.8, LEAST_SHARE_OF_TIME = 0.2;

static const struct sort {
    const char *class, *kind, *title, *noun, *advice;
} sorts[] = {
    { "p2p", "tiny-messages", "Many tiny messages", "messages",
      "pack what goes to one rank into one message, by a buffer or a derived datatype." },
    { "coll", "tiny-collectives", "Many tiny collectives", "collective calls",
      "reduce several values in one call, drop needless barriers, or overlap with "
      "MPI_Iallreduce." },
};

static void judge_sort(struct call *call, struct findings *findings, const struct rows *ops,
                       const struct sort *sort)
{
    double ranks = call->overview.ranks, wall = call->overview.wall_time;
    double all = 0, tiny = 0, time = 0, waits = 0, requests = 0, own_requests = 0;

    EACH (op, *ops) {
        const char *class = row_text(op, "Class");
        bool own = strcmp(class, sort->class) == 0;
        all += own ? row_number(op, "Transfers") : 0;
        tiny += own ? row_number(op, "tiny") : 0;
        time += own ? row_number(op, "returned_time") : 0;
        waits += strcmp(class, "wait") == 0 ? row_number(op, "returned_time") : 0;
        requests += row_number(op, "requests");
        own_requests += own ? row_number(op, "requests") : 0;
    }
    /*
     * Waits serve messages and collectives alike, so their time is split by the number of requests.
     */
    if (own_requests > 0)
        time += waits * own_requests / requests;
    bool timed = !isnan(time + wall);
    if (!(tiny >= LEAST_SHARE * all &&
          tiny >= (timed ? LEAST_PER_RANK : LEAST_PER_RANK_UNTIMED) * ranks))
        return;
    if (timed && (tiny < LEAST_PER_RANK_SECOND * wall || time < LEAST_SHARE_OF_TIME * wall))
        return;

    const char *rate =
        timed ? arena_printf(&call->arena, ", or %s a second", format_count(tiny / wall).text) : "";
    findings_add(
        call, findings,
        (struct finding){
            .kind = sort->kind,
            .calls =
                arena_printf(&call->arena, "%s%s", sort->class, own_requests > 0 ? ",wait" : ""),
            .title = sort->title,
            .evidence = arena_printf(&call->arena,
                                     "%s of %s %s carried less than 256 bytes: %s for each rank%s.",
                                     format_count(tiny).text, format_count(all).text, sort->noun,
                                     format_count(tiny / ranks).text, rate),
            .advice = sort->advice,
            .cost = time * tiny / all,
        });
}

int find_tiny(struct call *call, struct findings *findings)
{
    const struct rows *ops;
    int status = overview_operations(call, &ops);

    for (size_t i = 0; !status && i < LENGTH(sorts); i++)
        judge_sort(call, findings, ops, &sorts[i]);
    return status;
}
