#include "common/port_values.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"

enum { MAX_TABLE_BYTES = 1 << 20 };

const char *port_read_line(int directory, const char *file, char text[PORT_LINE_SIZE])
{
    const int fd = openat(directory, file, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd < 0 ? 0 : read(fd, text, PORT_LINE_SIZE - 1);

    text[length > 0 ? length : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    if (fd >= 0)
        close(fd);
    return text;
}

/* A counter that a device lacks can read "N/A", and Slingshot's are followed by "@" and a time. */
static uint64_t number_at(const char *text)
{
    return isdigit((unsigned char)*text) ? strtoull(text, NULL, 10) : PORT_UNKNOWN;
}

uint64_t port_read_number(int directory, const char *file)
{
    char text[PORT_LINE_SIZE];

    return number_at(port_read_line(directory, file, text));
}

char *port_read_table(const struct port_places *places)
{
    size_t size;

    return read_file_at(AT_FDCWD, places->table, MAX_TABLE_BYTES, &size);
}

/* What follows the name on a line such as "  eth0: 1500 1 0 ...", or "". */
static const char *find_row(const char *table, const char *interface)
{
    const size_t length = strlen(interface);

    for (const char *line = table; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n ");
        if (strncmp(line, interface, length) == 0 && line[length] == ':')
            return line + length + 1;
    }
    return "";
}

static uint64_t read_column(const char *row, unsigned column)
{
    row += strspn(row, " ");
    while (--column > 0) {
        row += strcspn(row, " \n");
        row += strspn(row, " ");
    }
    return number_at(row);
}

void port_read_columns(const char *table, const char *interface, const struct port_source *sources,
                       uint64_t *values)
{
    const char *row = find_row(table, interface);

    for (size_t i = 0; sources[i].name; i++)
        if (sources[i].column)
            values[i] = read_column(row, sources[i].column);
}

void port_read_files(int directory, const struct port_source *sources, uint64_t *values)
{
    for (size_t i = 0; sources[i].name; i++)
        if (!sources[i].column)
            values[i] = port_read_number(directory, sources[i].name);
}
