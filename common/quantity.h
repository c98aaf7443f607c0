/* Numbers as people type them. Each returns false unless all of the text is one such number. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Decimal digits only. */
bool parse_count(const char *text, uint64_t *count);

/* "4096", "512K", "1.5 GiB", "16mb": K, M, G and T are powers of 1024, as in Slurm. */
bool parse_bytes(const char *text, uint64_t *bytes);

/* "2", "0.5", "2s", "250ms": seconds unless it says otherwise. */
bool parse_milliseconds(const char *text, uint64_t *milliseconds);
