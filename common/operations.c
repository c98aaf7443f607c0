#include "common/operations.h"

const struct operation operations[OPERATION_COUNT] = {
#define OPERATION(constant, name, class, pattern, synchronising)                                   \
    [constant] = { name, class, pattern, synchronising },
#include "common/operations.def"
#undef OPERATION
};
