/* Finds what a symbol would be without the shim. */
#pragma once

#include <stdbool.h>

typedef void *dlsym_function(void *handle, const char *symbol);

/* The C library's dlsym, as called by the shim. */
void *lookup_in(void *handle, const char *symbol);

/* Among the libraries after the shim that every library can see. */
void *lookup_global(const char *symbol);

/* Among the libraries that were loaded together with the code at an address. */
void *lookup_local(const void *caller, const char *symbol);

/*
 * Looks also in libraries that were loaded with RTLD_LOCAL, as Python loads MPI. The first of them
 * to supply PMPI_Init becomes the provider, and stays loaded.
 */
void *lookup_anywhere(const char *symbol);

/* If there is no MPI yet, takes the one that the library at this address is or uses. */
void lookup_prefer(const void *address);

/* Looks globally, and then in the provider. */
void *lookup_next(const char *symbol);

/* Whether the address is in the shim's code. */
bool is_in_shim(const void *address);
