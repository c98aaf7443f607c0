/* mpiacct export --prof. */
#pragma once

#include "report/call/call.h"

/* Writes the selected job to PREFIX.RANK.prof, or to stdout without a prefix. Returns a status. */
int export_prof(struct call *call, const char *prefix);
