#include "report/placement/bisect.h"

#ifdef HAVE_METIS

#include <metis.h>

/* METIS adds up weights in idx_t, which most builds make 32 bits wide. */
enum { WEIGHT_BUDGET = 1 << 28, MAX_LINKS = 1 << 28 };

int bisect_available(struct error *err)
{
    (void)err;
    return 0;
}

/* Every link keeps a weight of at least 1, as METIS requires. */
static idx_t *scaled_weights(struct arena *arena, const struct graph *graph)
{
    size_t links = graph->first[graph->ranks];
    uint64_t total = 0;
    for (size_t i = 0; i < links; i++)
        total += graph->links[i].bytes;
    uint64_t unit = total / WEIGHT_BUDGET + 1;

    idx_t *weights = arena_alloc(arena, links + 1, sizeof *weights);
    for (size_t i = 0; i < links; i++)
        weights[i] = (idx_t)((graph->links[i].bytes - 1) / unit + 1);
    return weights;
}

int bisect(const struct graph *graph, uint32_t left, unsigned tries, uint32_t *side,
           struct error *err)
{
    size_t links = graph->first[graph->ranks];
    if (links > MAX_LINKS)
        return fail(err, "more than %d pairs of ranks are too many for METIS", MAX_LINKS / 2);

    struct arena arena = { 0 };
    idx_t *first = arena_alloc(&arena, graph->ranks + 1, sizeof *first);
    idx_t *peers = arena_alloc(&arena, links + 1, sizeof *peers);
    idx_t *parts = arena_alloc(&arena, graph->ranks, sizeof *parts);
    for (uint32_t rank = 0; rank <= graph->ranks; rank++)
        first[rank] = (idx_t)graph->first[rank];
    for (size_t i = 0; i < links; i++)
        peers[i] = (idx_t)graph->links[i].peer;

    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_NCUTS] = (idx_t)tries;
    options[METIS_OPTION_SEED] = 1;
    idx_t ranks = (idx_t)graph->ranks, constraints = 1, halves = 2, cut;
    real_t share = (real_t)left / (real_t)graph->ranks;
    real_t shares[] = { share, 1 - share };
    int status = METIS_PartGraphRecursive(&ranks, &constraints, first, peers, NULL, NULL,
                                          scaled_weights(&arena, graph), &halves, shares, NULL,
                                          options, &cut, parts);
    for (uint32_t rank = 0; rank < graph->ranks; rank++)
        side[rank] = (uint32_t)parts[rank];
    arena_free(&arena);
    return status == METIS_OK ? 0 : fail(err, "METIS failed with status %d", status);
}

#else

int bisect_available(struct error *err)
{
    return fail(err, "placement needs METIS, which this build lacks; "
                     "install it (libmetis-dev, metis-devel) and build again");
}

int bisect(const struct graph *graph, uint32_t left, unsigned tries, uint32_t *side,
           struct error *err)
{
    (void)graph, (void)left, (void)tries, (void)side;
    return bisect_available(err);
}

#endif
