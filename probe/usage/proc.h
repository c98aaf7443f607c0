/*
 * Reads /proc by bare system calls: they allocate nothing, are no cancellation points, and are not
 * counted by an I/O profiler. For one thread at a time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef void proc_visitor(void *context, int directory, const char *name);

/* Visits each entry whose name is a number. Returns false if the directory cannot be read. */
bool proc_each(const char *path, proc_visitor *visit, void *context);

/* Reads the start of the file ENTRY/NAME as a string. */
bool proc_read(int directory, const char *entry, const char *name, char *text, size_t size);
