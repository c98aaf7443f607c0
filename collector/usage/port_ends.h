/* Reads the devices of a step's start again, as quickly as can be: srun is waiting. */
#pragma once

#include "common/ports.h"

enum port_fate {
    PORT_PRESENT,
    PORT_IDLE, /* an interface that no packet has passed, and not worth a record */
    PORT_GONE,
};

struct port_end {
    enum port_fate fate;
    uint64_t values[PORT_MAX_SOURCES];
};

/* Sets an end for each of start's items. */
void port_ends_read(const struct port_places *places, const struct ports *start,
                    struct port_end *ends);
