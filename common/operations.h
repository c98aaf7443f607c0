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

enum {
    OPERATIONS_IN_FORMAT_1 = 226, /* every release knows these; a bundle describes the others */
    OPERATION_LIMIT = 512,        /* of ids in a bundle, which a later release may have written */
};

_Static_assert((int)OPERATION_COUNT <= OPERATION_LIMIT, "older releases would refuse the bundles");

struct operation {
    const char *name;
    enum operation_class class;
    enum operation_pattern pattern;
    bool synchronising; /* no rank can leave before the last has entered */
};

extern const struct operation operations[OPERATION_COUNT];
