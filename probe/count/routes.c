#include "probe/count/routes.h"

#include <stdlib.h>
#include <string.h>

#include "probe/count/store.h"

/* Most slots stay free, since a route that is not in its first place costs a mispredicted branch.
 */
enum { FIRST_BITS = 8, SLOTS_PER_ROUTE = 4 };

static bool allocate(struct routes *routes, uint32_t bits)
{
    const size_t bytes = sizeof *routes->slots << bits;
    void *slots = aligned_alloc(DUMP_ALIGNMENT, bytes);

    if (!slots)
        return false;
    store_charge(bytes);
    *routes = (struct routes){ memset(slots, 0, bytes), 64 - bits, ROUTE_GENERATION,
                               (UINT32_C(1) << bits) - 1, 0 };
    return true;
}

bool routes_open(struct routes *routes)
{
    return allocate(routes, FIRST_BITS);
}

void routes_forget(struct routes *routes)
{
    routes->count = 0;
    routes->generation += ROUTE_GENERATION;
    if (routes->generation == 0) {
        memset(routes->slots, 0, (routes->mask + 1) * sizeof *routes->slots);
        routes->generation = ROUTE_GENERATION;
    }
}

/* The larger table starts empty, and fills again as the calls come. */
static void grow(struct routes *routes)
{
    const struct routes old = *routes;
    const size_t bytes = (old.mask + 1) * sizeof *old.slots;

    if (store_can_afford(2 * bytes, NEED_SPEED) && allocate(routes, 64 - old.shift + 1)) {
        free(old.slots);
        store_refund(bytes);
    } else if (routes->count > routes->mask / 2) {
        routes_forget(routes);
    }
}

void routes_add(struct routes *routes, struct route_key key, struct route route)
{
    if (routes->count > routes->mask / SLOTS_PER_ROUTE)
        grow(routes);

    size_t index = route_home(routes, key);
    while (!route_is_free(routes, &routes->slots[index]))
        index = (index + 1) & routes->mask;
    route.object = key.object;
    route.tag = route_tag(routes, key);
    routes->slots[index] = route;
    routes->count++;
}
