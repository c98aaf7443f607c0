/* A directory for one unit test's files. Each function fails the test on an error. */
#pragma once

#include <limits.h>
#include <stddef.h>

struct scratch {
    char path[PATH_MAX];
    int fd;
};

/* cmocka's setup and teardown; the test's state is the struct scratch. */
int scratch_make(void **state);
int scratch_remove(void **state);

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_make, scratch_remove)

void scratch_write(const struct scratch *scratch, const char *name, const void *data, size_t size);

/* The path of an entry. It lasts until the next call. */
const char *scratch_path(const struct scratch *scratch, const char *name);
