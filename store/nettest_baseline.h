/* Compares a network test's result with the earlier ones of its kind. */
#pragma once

#include "store/load.h"

struct baseline {
    int64_t series; /* the same for all results that compare */
    size_t runs;
    double avg, loaded_avg; /* NaN without earlier results */
    double regression;      /* how many times worse the result is; NaN unless it clearly is */
};

/* Looks only at the same user's results, so that a baseline tells nothing of anyone else's. */
int baseline_find(const struct load *load, const struct nettest_run *run,
                  const struct nettest_result *result, struct baseline *baseline,
                  struct error *err);
