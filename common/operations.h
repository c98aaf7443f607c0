/* The table of operations that the probe counts. */
#pragma once

#include <stdbool.h>

enum operation_class {
    CLASS_OTHER,
    CLASS_P2P,
    CLASS_COLL,
    CLASS_RMA,
    CLASS_WAIT, /* starts or completes requests */
    CLASS_COMM, /* makes or frees communicators */
    CLASS_IO,
};

enum operation_pattern { PATTERN_NONE, PATTERN_O2A, PATTERN_A2O, PATTERN_A2A };

enum operation_id {
#define OPERATION(constant, ...) constant,
#include "common/operations.def"
#undef OPERATION
    OPERATION_COUNT
};

struct operation {
    const char *name;
    enum operation_class class;
    enum operation_pattern pattern;
    bool synchronising; /* no rank can leave before the last has entered */
};

extern const struct operation operations[OPERATION_COUNT];
