/* The peer matrix as a picture on a terminal. */
#pragma once

#include "report/call/call.h"

/*
 * Draws the selection's busiest MPI world, binned to fit the screen, or nothing if it has no such
 * traffic. Call after call_need_detail, and only if terminal_takes_charts. traffic is "p2p", "rma"
 * or "internal". Returns a status.
 */
int heatmap_show(struct call *call, bool by_node, const char *traffic);
