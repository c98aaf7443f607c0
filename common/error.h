/* A failure's cause, handed up to whoever can show it. */
#pragma once

struct error {
    char text[512];
};

/* Each sets err and returns -1, so that a function can end with "return fail(err, ...)". */
int fail(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends ": " and the text of errno, which it leaves unchanged. */
int fail_errno(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts the text and ": " before the cause that err already holds. */
int fail_within(struct error *err, const char *format, ...) __attribute__((format(printf, 2, 3)));
