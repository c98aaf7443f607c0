/* The timeline as one line of bars for each figure. */
#pragma once

#include "report/call/call.h"

/* The most points that fit the terminal. */
unsigned sparklines_room(void);

/* Draws the rows of the query "timeline", of which there is at least one. */
void sparklines_show(struct call *call, const struct rows *points);
