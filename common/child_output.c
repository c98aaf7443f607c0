#include "common/child_output.h"

#include <sys/mman.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/files.h"

enum { ANSWER_MS = 20000, MAX_ANSWER_BYTES = 16 << 20 };

const char *child_output(struct arena *arena, const char *const *argv)
{
    struct error err;
    size_t size;
    int answer = memfd_create("answer", MFD_CLOEXEC);
    pid_t pid =
        child_start(&(struct child){ .argv = argv, .output = answer, .errors = answer }, &err);

    if (pid > 0)
        child_wait(pid, clock_ms() + ANSWER_MS);
    lseek(answer, 0, SEEK_SET);
    char *text = pid > 0 ? read_to_end(answer, MAX_ANSWER_BYTES, &size) : NULL;
    const char *copy = text ? arena_text(arena, text, size) : NULL;
    free(text);
    close(answer);
    return copy;
}
