/* Contents that differ in every message, and that the receiver can work out for itself. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void payload_fill(void *buffer, size_t size, uint64_t key);

/* The offset of the first byte that payload_fill would not have put there, or size. */
size_t payload_check(const void *buffer, size_t size, uint64_t key);
