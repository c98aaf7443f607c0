/* Adds up a world's calls by class when its last node is loaded. */
#include "store/load.h"
#include "store/statement.h"

static int load_part(const struct load *load, const struct part *part, struct error *err)
{
    return sql_run(load->store, "load/work/sum_calls.sql",
                   SQL_BIND({ ":world", sql_integer(part->world) }), err);
}

const struct store_kind store_kind_call_sums = { .load_part = load_part };
