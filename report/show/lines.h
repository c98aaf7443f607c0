/* The labelled lines that "show" has below its heading. Call after call_find_jobs. */
#pragma once

#include "report/call/call.h"

enum { LINE_LABEL_WIDTH = 15, LINE_TEXT_WIDTH = 65 };

struct line {
    const char *label; /* "Time in MPI"; no two are the same */
    const char *text;  /* inert */
};

struct lines {
    struct line *items;
    size_t count, capacity;
};

/* Returns a status. */
int lines_collect(struct call *call, struct lines *lines);
