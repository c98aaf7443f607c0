/* One line of the output of Open MPI's monitoring. */
#pragma once

#include "collector/import/lines.h"

/* In the order in which Open MPI writes them. */
enum prof_tag {
    PROF_P2P_HEADING,
    PROF_EXTERNAL, /* the program's messages; at level 1 also the library's */
    PROF_INTERNAL, /* the library's messages */
    PROF_OSC_HEADING,
    PROF_OSC_SENT, /* every one-sided access, with the bytes that it sent */
    PROF_OSC_RECEIVED,
    PROF_COLL_HEADING,
    PROF_COLL,
    PROF_COMM,
    PROF_O2A,
    PROF_A2O,
    PROF_A2A,
    PROF_TAGS,
    PROF_FOREIGN = PROF_TAGS
};

enum { PROF_CLASSES = PROF_A2A - PROF_O2A + 1, PROF_BINS = SIZE_BINS + 1 };

/* What starts each kind of line: "# OSC", "E", "O2A". */
extern const char *const prof_tag_names[PROF_TAGS];

/* Open MPI writes -1 for a member of another world. */
#define PROF_NO_RANK UINT32_MAX

struct prof_line {
    uint32_t rank, peer;
    uint64_t bytes, messages;
    bool has_histogram;
    uint64_t histogram[PROF_BINS];
};

/* The kind of line that the text sets out to be, whole or not. */
enum prof_tag prof_line_tag(const char *text);

/* Whether the text is a line that nothing but Open MPI's monitoring would print. */
bool prof_recognises(const char *text);

/* Reads the current line, whose tag is of a line with bytes and messages. */
int prof_line_parse(const struct lines *lines, enum prof_tag tag, struct prof_line *line,
                    struct error *err);
