#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void compose(struct error *err, const char *cause,
                                                          const char *format, va_list arguments)
{
    struct error composed;

    vsnprintf(composed.text, sizeof composed.text, format, arguments);
    size_t used = strlen(composed.text);
    if (cause)
        snprintf(composed.text + used, sizeof composed.text - used, ": %s", cause);
    /* NOLINTNEXTLINE(*NullDereference): err->text is its first member, and never null */
    *err = composed;
}

int fail(struct error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(err, NULL, format, arguments);
    va_end(arguments);
    return -1;
}

int fail_errno(struct error *err, const char *format, ...)
{
    int cause = errno;
    va_list arguments;

    va_start(arguments, format);
    compose(err, strerror(cause), format, arguments);
    va_end(arguments);
    errno = cause;
    return -1;
}

int fail_within(struct error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    compose(err, err->text, format, arguments);
    va_end(arguments);
    return -1;
}
