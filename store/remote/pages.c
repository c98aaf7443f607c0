#include "store/remote/pages.h"

#include <endian.h>
#include <string.h>

#include "store/remote/protocol.h"

struct message page_message(const char *request_seal, size_t number, struct bytes rows)
{
    return (struct message){ request_seal, REPLY_PAGES, rows, .page = number };
}

void page_write(FILE *file, const struct page *page)
{
    const uint32_t size = htole32((uint32_t)page->rows.size);

    fwrite(page->seal, strlen(page->seal) + 1, 1, file);
    fwrite(&size, sizeof size, 1, file);
    fwrite(page->rows.data, page->rows.size, 1, file);
}

int page_take(struct bytes *answer, struct page *page, struct error *err)
{
    const char *start = answer->data;
    uint32_t size;
    const size_t heading = strnlen(start, answer->size) + 1 + sizeof size;

    if (heading > answer->size)
        return fail(err, "a page is cut short");
    memcpy(&size, start + heading - sizeof size, sizeof size);
    size = le32toh(size);
    if (size == 0 || size > answer->size - heading)
        return fail(err, "a page is cut short");
    *page = (struct page){ start, { start + heading, size } };
    *answer = (struct bytes){ start + heading + size, answer->size - heading - size };
    return 0;
}
