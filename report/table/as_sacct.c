#include "report/table/as_sacct.h"

struct figure format_as_sacct(const struct layout *layout, const struct column *column,
                              double number)
{
    if (column->type == COLUMN_SECONDS)
        return format_sacct_cpu_time(number);
    if (column->type == COLUMN_ELAPSED)
        return format_elapsed(number);
    /* sacct prints 2048 nodes as 2K. */
    if (column->type == COLUMN_COUNT)
        return format_sacct_size(number, 0, (struct size_style){ 0, layout->convert });
    return format_sacct_size(number, column->flags & COLUMN_FROM_MEGA ? 'M' : 0,
                             (struct size_style){ layout->unit, layout->convert });
}
