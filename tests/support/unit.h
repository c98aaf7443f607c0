/* cmocka, after the headers that it needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* The product has a function of this name. */
#undef fail

#define assert_text_contains(text, part)                                                           \
    assert_string_equal(strstr(text, part) ? (part) : (text), part)
