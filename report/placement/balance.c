#include "report/placement/balance.h"

#include <stdbool.h>
#include <string.h>

enum { TRADES_PER_PASS = 16, MOST_PASSES = 8 };

struct sides {
    const struct graph *graph;
    uint32_t *side;
    int64_t *gain; /* the bytes that moving a rank across would save */
    bool *moved;
};

/* Returns the bytes saved. */
static int64_t move(struct sides *sides, uint32_t rank)
{
    sides->side[rank] = !sides->side[rank];
    sides->moved[rank] = true;
    EACH_LINK(link, sides->graph, rank)
    {
        bool together = sides->side[link->peer] == sides->side[rank];
        sides->gain[link->peer] += (together ? -2 : 2) * (int64_t)link->bytes;
    }
    sides->gain[rank] = -sides->gain[rank];
    return -sides->gain[rank];
}

/* The side has at least one rank that has not moved. */
static uint32_t best_to_move(const struct sides *sides, uint32_t from)
{
    uint32_t best = 0;
    int64_t most = INT64_MIN;
    for (uint32_t rank = 0; rank < sides->graph->ranks; rank++) {
        if (sides->side[rank] != from || sides->moved[rank] || sides->gain[rank] <= most)
            continue;
        best = rank;
        most = sides->gain[rank];
    }
    return best;
}

/* One Kernighan-Lin pass: swaps ranks even at a loss, then undoes the swaps after the best cut. */
static bool trade(struct sides *sides, uint32_t trades, uint32_t first_side)
{
    uint32_t history[2 * TRADES_PER_PASS], moves = 0, best_moves = 0;
    int64_t saved = 0, best_saved = 0;
    memset(sides->moved, 0, sides->graph->ranks * sizeof *sides->moved);
    while (moves < 2 * trades) {
        history[moves] = best_to_move(sides, (first_side + moves) % 2);
        saved += move(sides, history[moves++]);
        if (moves % 2 == 0 && saved > best_saved) {
            best_saved = saved;
            best_moves = moves;
        }
    }
    while (moves > best_moves)
        move(sides, history[--moves]);
    return best_saved > 0;
}

void balance_exactly(const struct graph *graph, uint32_t left, uint32_t *side)
{
    struct arena arena = { 0 };
    struct sides sides = { graph, side, arena_alloc(&arena, graph->ranks, sizeof *sides.gain),
                           arena_alloc(&arena, graph->ranks, sizeof *sides.moved) };
    uint32_t on_left = 0;
    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        on_left += side[rank] == 0;
        EACH_LINK(link, graph, rank)
        sides.gain[rank] += (side[link->peer] == side[rank] ? -1 : 1) * (int64_t)link->bytes;
    }
    for (; on_left > left; on_left--)
        move(&sides, best_to_move(&sides, 0));
    for (; on_left < left; on_left++)
        move(&sides, best_to_move(&sides, 1));

    uint32_t smaller = left < graph->ranks - left ? left : graph->ranks - left;
    uint32_t trades = smaller < TRADES_PER_PASS ? smaller : TRADES_PER_PASS;
    for (unsigned pass = 0; pass < MOST_PASSES; pass++)
        if (!trade(&sides, trades, 0) && !trade(&sides, trades, 1))
            break;
    arena_free(&arena);
}
