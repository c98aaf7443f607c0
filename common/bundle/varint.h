/* Numbers are LEB128: seven bits a byte, lowest first, with the top bit set on all but the last. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DIGIT_BITS = 7, MORE = 0x80, MAX_NUMBER_BYTES = 10 };

#define VARINT_FAULT "a number is cut short or too long"

/* Reads the number at *position, and moves that past it. Returns false for VARINT_FAULT. */
static inline bool varint_read(const unsigned char *bytes, size_t size, size_t *position,
                               uint64_t *number)
{
    *number = 0;
    /* Unrolled, each length has a branch of its own, and the shifts are constants. */
#pragma GCC unroll 10
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (*position >= size)
            return false;
        const unsigned char byte = bytes[(*position)++];
        *number |= (uint64_t)(byte % MORE) << shift;
        if (byte < MORE)
            return true;
    }
    return false;
}
