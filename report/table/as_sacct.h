/* A number of a column with COLUMN_AS_SACCT, in sacct's form. */
#pragma once

#include "report/table/layout.h"
#include "report/text/units.h"

struct figure format_as_sacct(const struct layout *layout, const struct column *column,
                              double number);
