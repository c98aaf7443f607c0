/* Ranges and time limits as sacct's -i, -I, -k and -K take them. False if the text is not one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* "4", "2-8", "1k-2k"; an open end, as in "4-" or "4-*", is INT32_MAX. */
bool range_parse(const char *text, uint64_t *least, uint64_t *most);

/* "M", "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S", rounded up; or TIME_UNLIMITED for that word. */
bool time_limit_parse(const char *text, uint64_t *minutes);
