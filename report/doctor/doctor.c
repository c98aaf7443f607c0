#include "report/doctor/doctor.h"

#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/files.h"

enum { MAX_ANSWER_BYTES = 1 << 20, MAX_DETAIL_BYTES = 2048 };

void diagnose(struct doctor *doctor, const char *check, enum verdict verdict, const char *fix,
              const char *format, ...)
{
    char detail[MAX_DETAIL_BYTES];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    *LIST_ADD(doctor->arena, &doctor->diagnoses) =
        (struct diagnosis){ verdict, check, arena_text(doctor->arena, detail, sizeof detail), fix };
}

const char *doctor_read(struct doctor *doctor, const char *path)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    size_t size;

    if (fd < 0)
        return "";
    char *text = read_to_end(fd, MAX_ANSWER_BYTES, &size);
    const char *copy = text ? arena_text(doctor->arena, text, size) : "";
    free(text);
    close(fd);
    return copy;
}

const char *doctor_line(struct doctor *doctor, const char *text, const char *prefix)
{
    for (const char *line = text; line && *line; line += strspn(line, "\n")) {
        if (strncmp(line, prefix, strlen(prefix)) == 0) {
            line += strlen(prefix);
            line += strspn(line, " \t=");
            return arena_text(doctor->arena, line, strcspn(line, "\n"));
        }
        line += strcspn(line, "\n");
    }
    return NULL;
}

const char *doctor_closed_part(struct doctor *doctor, const char *path, unsigned mode)
{
    struct stat status;

    for (char *part = arena_printf(doctor->arena, "%s", path); strlen(part) > 1;
         part = dirname(part), mode = S_IXOTH)
        if (stat(part, &status) == 0 && (status.st_mode & mode) != mode)
            return part;
    return NULL;
}
