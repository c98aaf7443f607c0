/* Plays a UCX whose file system answers each question with the input's next line. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe/rcache/vfs.h"

#pragma GCC visibility push(default)

struct string_buffer {
    char *text;
    size_t size;
};

static char *answers;

ucx_status ucs_vfs_path_list_dir(const char *path, void (*on_entry)(const char *, void *),
                                 void *context)
{
    for (char *names = strsep(&answers, "\n"); names;)
        on_entry(strsep(&names, " "), context);
    return UCX_OK;
}

ucx_status ucs_vfs_path_read_file(const char *path, struct string_buffer *buffer)
{
    if (!answers)
        return UCX_UNSUPPORTED;
    snprintf(buffer->text, buffer->size, "%s\n", strsep(&answers, "\n"));
    return UCX_OK;
}

void ucs_string_buffer_init_fixed(struct string_buffer *buffer, char *text, size_t size)
{
    *buffer = (struct string_buffer){ .size = size };
    buffer->text = text;
}

const char *ucs_string_buffer_cstr(const struct string_buffer *buffer)
{
    return buffer->text;
}

/* When the answers run out the caches are gone, and what they added is taken back. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct library library;
    static struct rcache_dump dump;
    char *text = answers = strndup((const char *)data, size);

    library.handle = library.handle ? library.handle : dlopen(NULL, RTLD_NOW);
    memset(&dump, 0, sizeof dump);
    dump.interval_ms = 1000;
    if (!vfs_open(&library))
        abort();
    for (bool last = false; !last; vfs_sample()) {
        last = !answers;
        vfs_pause();
        vfs_resume(&dump, true, 0);
    }
    for (uint32_t i = 0; i < dump.cache_count; i++)
        if (dump.caches[i].live || dump.caches[i].held.regions || dump.caches[i].held.bytes)
            abort();
    free(text);
    return 0;
}

#pragma GCC visibility pop
