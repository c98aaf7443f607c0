#include "common/bundle/uncounted.h"

#include "store/rollup.h"
#include "store/statement.h"

static int load_libraries(const struct load *load, struct error *err)
{
    const struct bundle *bundle = load->bundle;
    const struct uncounted_section *section = bundle_find(bundle, &data_kind_uncounted);
    char day[ROLLUP_DAY_SIZE];

    rollup_day(bundle, day);
    EACH (entry, section->libraries) {
        const struct binding library = { ":library",
                                         sql_text(entry->library ? entry->library : "") };
        if (sql_run(load->store, "load/add_uncounted.sql",
                    SQL_BIND({ ":step", sql_integer(load->step) }, library), err) != 0)
            return -1;
        const int is_new_run = sqlite3_changes(store_handle(load->store));
        if (sql_run(load->store, "rollup/uncounted.sql",
                    SQL_BIND({ ":day", sql_text(day) }, { ":uid", sql_integer(bundle->uid) },
                             { ":cluster", sql_text(bundle->cluster ? bundle->cluster : "") },
                             library, { ":runs", sql_integer(is_new_run) },
                             { ":ranks", sql_count(entry->processes) }),
                    err) != 0)
            return -1;
    }
    return 0;
}

const struct store_kind store_kind_uncounted = {
    .data = &data_kind_uncounted,
    .load = load_libraries,
};
