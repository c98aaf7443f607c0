/*
 * UserDetailPerDay. A user is charged by how much the database grows, which counts bundles and rows
 * alike. The bundle that passes the bound is still stored whole.
 */
#pragma once

#include "store/store.h"

/* As store_load, within that bound for the bundle's user. 0 is no bound. */
enum load_result store_load_bounded(struct store *store, struct bytes encoded,
                                    uint64_t bytes_per_day, struct error *err);

struct allowance {
    uint64_t bytes_per_day;
    bool is_spent;        /* so the bundle itself must not be stored */
    int64_t pages_before; /* in use */
};

/* Call before any of the bundle is loaded. If the allowance is spent, marks and lessens it. */
int allowance_apply(struct store *store, struct bundle *bundle, bool has_detail,
                    struct allowance *allowance, struct error *err);

/* Call after all of it is. */
int allowance_charge(struct store *store, const struct bundle *bundle,
                     const struct allowance *allowance, struct error *err);
