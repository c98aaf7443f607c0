/* Turns each part of a step's bundle into rows. Called once per bundle, inside its transaction. */
#pragma once

#include "collector/store/store.h"

struct load {
    struct store *store;
    struct bundle *bundle;
    int64_t step, bundle_id; /* ids in the tables "step" and "bundle" */
};

int load_traffic(const struct load *load, struct error *err);
int load_rcache(const struct load *load, struct error *err);
int load_nettest(const struct load *load, struct error *err);
