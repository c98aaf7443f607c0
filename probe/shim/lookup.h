/* Finds what a symbol would be without the shim. */
#pragma once

/*
 * Looks also in libraries that were loaded with RTLD_LOCAL, as Python loads MPI. The first of them
 * to supply a symbol is kept loaded, and asked first from then on. Calls must not overlap.
 */
void *lookup_anywhere(const char *symbol);

/* Looks no further than lookup_anywhere has had to. */
void *lookup_next(const char *symbol);
