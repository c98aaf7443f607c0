#include "nettest/pair/payload.h"

#include <endian.h>
#include <string.h>

#include "common/hash.h"

enum { WORD = sizeof(uint64_t) };

/* An odd step gives each word of a message a value of its own, so a moved block shows too. */
static uint64_t word_at(uint64_t start, size_t offset)
{
    return htole64(start + offset / WORD * UINT64_C(0x9E3779B97F4A7C15));
}

void payload_fill(void *buffer, size_t size, uint64_t key)
{
    uint64_t start = hash_add(0, key), word;
    size_t offset = 0;

    for (; size - offset >= WORD; offset += WORD) {
        word = word_at(start, offset);
        memcpy((char *)buffer + offset, &word, WORD);
    }
    word = word_at(start, offset);
    memcpy((char *)buffer + offset, &word, size - offset);
}

size_t payload_check(const void *buffer, size_t size, uint64_t key)
{
    const unsigned char *bytes = buffer;
    uint64_t start = hash_add(0, key), word = word_at(start, 0);
    size_t offset = 0;

    while (size - offset >= WORD && memcmp(bytes + offset, &word, WORD) == 0) {
        offset += WORD;
        word = word_at(start, offset);
    }
    while (offset < size && bytes[offset] == ((const unsigned char *)&word)[offset % WORD])
        offset++;
    return offset;
}
