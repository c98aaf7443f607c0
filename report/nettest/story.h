/* One run for people: its facts, figures and verdict, and what else was on the network. */
#pragma once

#include "report/call/call.h"

/* Takes a row of the query "nettest/runs". Returns a status. */
int nettest_tell(struct call *call, const struct row *run);
