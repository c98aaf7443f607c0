#include "tests/support/scratch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/files.h"
#include "common/paths.h"
#include "tests/support/unit.h"

int scratch_make(void **state)
{
    static struct scratch scratch;

    scratch = (struct scratch){ .path = "/tmp/mpiacct-unit.XXXXXX" };
    assert_non_null(mkdtemp(scratch.path));
    scratch.fd = open(scratch.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    assert_return_code(scratch.fd, 0);
    *state = &scratch;
    return 0;
}

int scratch_remove(void **state)
{
    const struct scratch *scratch = *state;

    close(scratch->fd);
    return remove_tree(AT_FDCWD, scratch->path);
}

void scratch_write(const struct scratch *scratch, const char *name, const void *data, size_t size)
{
    assert_int_equal(replace_file_at(scratch->fd, name, data, size, (gid_t)-1), 0);
}

const char *scratch_path(const struct scratch *scratch, const char *name)
{
    static char path[PATH_MAX];
    struct error err;

    assert_int_equal(path_format(path, &err, "%s/%s", scratch->path, name), 0);
    return path;
}
