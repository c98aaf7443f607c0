/* Names the ranks that a collective, or a receive from anyone, waits for. Private to this folder.
 */
#pragma once

#include "report/hangs/calls.h"

/* Sets the company of each such wait. Returns a status. */
int companies_find(struct call *call, struct held_worlds *worlds);
