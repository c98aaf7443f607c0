/* What the shim does when any process starts and ends. */
#pragma once

#include <stdbool.h>

/*
 * False until the shim's constructor has run, and in a forked child. A lock of the dynamic
 * linker's that another thread held at the fork stays locked there, so a child must not need one.
 */
bool process_may_inspect(void);
