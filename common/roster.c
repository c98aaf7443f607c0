#include "common/roster.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"

char *roster_read(int job_dir)
{
    static const char known[] = { ROSTER_UNMONITORED, ROSTER_SNAPSHOT, ROSTER_EXCLUDED,
                                  ROSTER_MONITORED, ROSTER_WHOLE_JOB };
    int fd = openat(job_dir, ROSTER_FILE, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return NULL;
    char *marks = calloc(ROSTER_MAX_STEPS + 1, 1);
    ssize_t length = marks ? read_fully(fd, marks, ROSTER_MAX_STEPS) : 0;
    close(fd);
    for (ssize_t step = 0; step < length; step++)
        if (!memchr(known, marks[step], sizeof known))
            marks[step] = ROSTER_UNKNOWN;
    return marks;
}

bool roster_has_monitored(const char *marks)
{
    return marks && (strchr(marks, ROSTER_MONITORED) || strchr(marks, ROSTER_WHOLE_JOB));
}
