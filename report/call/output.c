#include "report/call/output.h"

#include <sys/stat.h>

static bool is_same_file(const char *one, const char *other)
{
    struct stat first, second;

    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int output_open(struct call *call, FILE **out)
{
    const char *path = call_option(call, "output");

    if (path && call->source.path && is_same_file(path, call->source.path))
        return call_fail(call, STATUS_USAGE, "%s is the database; give --output another file",
                         path);
    *out = path ? fopen(path, "we") : stdout;
    return *out ? 0 : fail_errno(&call->err, "cannot write %s", path);
}

int output_close(struct call *call, FILE *out)
{
    if (out == stdout)
        return 0;
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return fail_errno(&call->err, "cannot write %s", call_option(call, "output"));
    return 0;
}
