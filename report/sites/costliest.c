#include <string.h>

#include "report/sites/sites.h"
#include "report/text/text.h"

enum { MOST_NAMED = 3, LEAST_PERCENT = 1 };

int sites_of_overview(struct call *call, const struct rows **rows)
{
    struct overview *overview = &call->overview;
    const bool is_needed = !overview->has_sites && overview->mpi_time > 0;

    overview->has_sites = true;
    *rows = &overview->sites;
    return is_needed ? sites_load(call, 1, false, &overview->sites) : 0;
}

static bool is_wanted(const struct row *site, char *const *wanted)
{
    const char *op = row_text(site, "Op"), *class = row_text(site, "class");

    for (; op && class && *wanted; wanted++)
        if (strcmp(*wanted, "all") == 0 || strcmp(*wanted, op) == 0 || strcmp(*wanted, class) == 0)
            return true;
    return false;
}

int sites_costliest(struct call *call, const char *wanted, size_t width, const char **text)
{
    char *const *words = text_split(&call->arena, wanted);
    const struct rows *sites;
    const int status = sites_of_overview(call, &sites);
    size_t named = 0;

    *text = NULL;
    EACH (site, *sites) {
        if (!is_wanted(site, words) || !(row_number(site, "TimePct") >= LEAST_PERCENT))
            continue;
        const char *longer =
            arena_printf(&call->arena, "%s%s%s (%s, %.0f%%)", *text ? *text : "", *text ? ", " : "",
                         row_text(site, "Site"), row_text(site, "Op"), row_number(site, "TimePct"));
        if (named++ == MOST_NAMED || (*text && strlen(longer) > width))
            break;
        *text = longer;
    }
    return status;
}
