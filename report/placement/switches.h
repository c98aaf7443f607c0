/* Which switches a placement's nodes are under. Statuses as in call.h. */
#pragma once

#include "report/call/call.h"
#include "report/placement/fabric.h"

/*
 * Takes them from the record of the world that was entered. If that has switches, but not those of
 * all these hosts, asks Slurm.
 */
int placement_switches(struct call *call, const struct hosts *hosts, struct fabric *fabric);
