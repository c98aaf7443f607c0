/* The formats for scripts: -p, -P, CSV and JSON. Each row goes straight to stdout. */
#pragma once

#include "report/table/layout.h"

void exact_begin(const struct layout *layout);
void exact_row(const struct layout *layout, const struct cell *cells, bool first);
void exact_end(const struct layout *layout);
