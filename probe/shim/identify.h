/* Tells which MPI library a process has. */
#pragma once

#include <stddef.h>

/*
 * Describes the library in a few words, and returns the name of the back end for its ABI, or NULL.
 * Calls only what MPI allows before MPI_Init.
 */
const char *identify_library(char *description, size_t size);
