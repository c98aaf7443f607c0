/*
 * A simulated network, so that mpiacct-nettest's figures follow from arithmetic. Messages really
 * move, but the program's clock, one for each thread, advances only as it is told to here.
 */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

/* The definition that this library hides. */
#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/* Whether the running function was called by the program itself, and not by one of its libraries.
 */
#define CALLED_BY_PROGRAM() is_in_program(__builtin_return_address(0))
bool is_in_program(const void *address);

/* Takes 100 usec. */
void simulate_delay(void);

/* Takes as long as they do at 1,000 MiB/s. */
void simulate_bytes(size_t bytes);
