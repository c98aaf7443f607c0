/*
 * An answer with the status REPLY_PAGES. Each page is its seal, a NUL, the size of its rows as four
 * little-endian bytes, and those rows (result.h). Its seal covers its number, which starts at 1.
 * The seal in the header is that of one more page, an empty one, so no page can be left out.
 */
#pragma once

#include <stdio.h>

#include "store/remote/seal.h"

struct page {
    const char *seal;
    struct bytes rows;
};

/* What the seal of a page is made over. */
struct message page_message(const char *request_seal, size_t number, struct bytes rows);

/* ferror tells whether it failed. */
void page_write(FILE *file, const struct page *page);

/* Takes the first page off the answer, and points into that. Fails if it is cut short. */
int page_take(struct bytes *answer, struct page *page, struct error *err);
