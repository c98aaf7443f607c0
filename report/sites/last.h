/* The lines at which ranks are in a call, for a killed job or a running one. */
#pragma once

#include "report/call/call.h"

struct last_sites {
    struct last_site {
        uint32_t world, rank;
        const char *place, *label;
    } * items;
    size_t count, capacity;
};

/* Call after call_find_jobs. Returns a status. */
int last_sites_load(struct call *call, struct last_sites *sites);

/*
 * "halo.c:42", or else the function or "object+0x1f3"; not inert. NULL if unknown, as it is for a
 * call through a Fortran binding. world is the field World.
 */
const char *last_site(const struct last_sites *sites, uint32_t world, uint32_t rank);
