/* Reads what the kernel says of a network device. A value that it does not give is PORT_UNKNOWN. */
#pragma once

#include "common/port_layouts.h"

#define PORT_UNKNOWN UINT64_MAX

enum { PORT_LINE_SIZE = 64 };

/* Tests have trees of their own. */
struct port_places {
    const char *classes, *table;
};

#define NODE_PORT_PLACES (&(const struct port_places){ "/sys/class", "/proc/net/dev" })

/* Returns text, which is the file's first line, or "". */
const char *port_read_line(int directory, const char *file, char text[PORT_LINE_SIZE]);

uint64_t port_read_number(int directory, const char *file);

/* Returns the table of interfaces, for the caller to free; or NULL. */
char *port_read_table(const struct port_places *places);

/* Each sets those of values whose sources are columns of the table, or else files. */
void port_read_columns(const char *table, const char *interface, const struct port_source *sources,
                       uint64_t *values);
void port_read_files(int directory, const struct port_source *sources, uint64_t *values);
