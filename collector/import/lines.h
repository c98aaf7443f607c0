/* Reads another tool's output line by line, as people save and paste it. */
#pragma once

#include "common/bundle/bundle.h"

/* Where something stands in the input. */
struct place {
    const char *file;
    size_t line;
};

struct lines {
    struct place place;
    char *text;      /* the current line, which the caller may change */
    bool terminated; /* false for a last line without a line end, which may have been cut */
    char *buffer;
    const char *next, *end;
};

/* The name must outlast every place taken from the lines. Fails if the file is not text. */
int lines_open(struct lines *lines, const char *name, struct bytes file, struct error *err);
void lines_close(struct lines *lines);

/*
 * Moves to the next line that is not blank. It comes without colour codes, the white space around
 * it, and the label that "srun --label" or "mpirun --tag-output" puts before it.
 */
bool lines_next(struct lines *lines);

/* As fail, after "FILE:LINE: ". */
int fail_at(struct error *err, struct place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Each take_ skips blanks, and moves the cursor past what it takes; if that is absent, nothing. */

/* Takes these words, in any letter case and with any blanks between them. */
bool take_words(const char **cursor, const char *words);
/* Takes decimal digits whose value is at most COUNT_MAX. */
bool take_count(const char **cursor, uint64_t *count);
/* Takes a printed measurement. "inf", "nan" and a negative one come back as NaN. */
bool take_figure(const char **cursor, double *figure);

bool at_end(const char *cursor);
bool starts_with_words(const char *text, const char *words);
/* Cuts the white space off both ends, in place. */
char *trim(char *text);
