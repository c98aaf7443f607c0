/* What can be told about a command before it runs. Call these with the user's privileges. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* The explanation where nothing stands in the probe's way. */
#define NO_MPI_CALL "no MPI call was seen"

enum { EXPLANATION_SIZE = 512 };

/* Finds the file that a shell would run. search_path is a value of PATH, or NULL. */
bool executable_find(const char *name, const char *search_path, char path[PATH_MAX]);

/* The loader of such a program would complain of the probe on its stderr. */
bool executable_is_32_bit(const char *name, const char *search_path);

/*
 * What to tell the user if this command leaves no dump. It looks at the first arguments too,
 * since in "mpirun -n 4 ./solver" the program is one of them.
 */
void executable_explain_silence(char *const *argv, const char *search_path,
                                char explanation[EXPLANATION_SIZE]);

/* Whether the explanation means that no MPI ran, and not that the probe could not have seen it. */
bool executable_silence_rules_out_mpi(const char *explanation);
