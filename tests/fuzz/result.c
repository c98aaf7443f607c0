/* A server's answer: as it is, as pages, and as the contents of a sound zstd frame. */
#include <string.h>
#include <zstd.h>

#include "store/remote/pages.h"
#include "store/remote/result.h"

static int touch_row(void *bytes, const struct row *row)
{
    for (size_t i = 0; i < row->count; i++)
        *(size_t *)bytes += strlen(row->names[i]) +
                            (row->values[i].type == VALUE_TEXT ? strlen(row->values[i].text) : 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *frame = malloc(ZSTD_compressBound(size));
    struct bytes packed = { frame, ZSTD_compress(frame, ZSTD_compressBound(size), data, size, 1) };
    struct error err;
    size_t bytes = 0;

    result_read((struct bytes){ data, size }, touch_row, &bytes, &err);
    result_read(packed, touch_row, &bytes, &err);
    struct page page;
    for (struct bytes rest = { data, size }; page_take(&rest, &page, &err) == 0;) {
        bytes += strlen(page.seal);
        result_read(page.rows, touch_row, &bytes, &err);
    }
    free(frame);
    return 0;
}
