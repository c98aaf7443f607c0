/* How two runs were set up, and how efficient they were. */
#pragma once

#include "report/diff/side.h"

/* A value is NULL where it was not recorded. */
struct aspect {
    const char *name;
    const char *values[SIDES];
};

struct aspects {
    struct aspect *items;
    size_t count, capacity;
};

bool aspect_differs(const struct aspect *aspect);

/* A text field of the list, such as "Transport". */
struct aspect aspect_of_field(struct arena *arena, const struct side sides[SIDES],
                              const char *name);

/* Counts of ranks and CPUs. Which CPUs they were changes with every allocation, and is left out. */
struct aspect aspect_of_binding(struct arena *arena, const struct side sides[SIDES]);

/* By name, each variable that either run had. It is "(unset)" in the other. */
struct aspects aspects_of_settings(struct arena *arena, const struct side sides[SIDES]);

bool side_has_settings(const struct side *side);

enum efficiency { PARALLEL_EFF, LOAD_BALANCE, COMM_EFF, EFFICIENCIES };
extern const char *const efficiency_names[EFFICIENCIES];

/* In percent, or NaN. */
double side_efficiency(const struct side *side, enum efficiency which);
