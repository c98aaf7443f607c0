#include "collector/import/prof_line.h"

#include <ctype.h>
#include <string.h>

const char *const prof_tag_names[PROF_TAGS] = {
    [PROF_P2P_HEADING] = "# POINT TO POINT",
    [PROF_EXTERNAL] = "E",
    [PROF_INTERNAL] = "I",
    [PROF_OSC_HEADING] = "# OSC",
    [PROF_OSC_SENT] = "S",
    [PROF_OSC_RECEIVED] = "R",
    [PROF_COLL_HEADING] = "# COLLECTIVES",
    [PROF_COLL] = "C",
    [PROF_COMM] = "D",
    [PROF_O2A] = "O2A",
    [PROF_A2O] = "A2O",
    [PROF_A2A] = "A2A",
};

/* A program's own output may start with "I " or "C ", but hardly with a number after that. */
static bool fits_tag(enum prof_tag tag, const char *rest)
{
    if (at_end(rest))
        return true;
    if (*prof_tag_names[tag] == '#' || !isspace((unsigned char)*rest))
        return false;
    rest += strspn(rest, " \t");
    return tag == PROF_COMM || *rest == '-' || isdigit((unsigned char)*rest);
}

enum prof_tag prof_line_tag(const char *text)
{
    int initial = toupper((unsigned char)*text);

    for (enum prof_tag tag = 0; tag < PROF_TAGS; tag++) {
        const char *rest = text;
        if (initial == *prof_tag_names[tag] && take_words(&rest, prof_tag_names[tag]) &&
            fits_tag(tag, rest))
            return tag;
    }
    return PROF_FOREIGN;
}

bool prof_recognises(const char *text)
{
    enum prof_tag tag = prof_line_tag(text);

    return tag == PROF_P2P_HEADING || (tag != PROF_FOREIGN && strcasestr(text, "msgs"));
}

static bool take_rank(const char **cursor, uint32_t *rank)
{
    uint64_t number;

    if (!take_count(cursor, &number) || number >= MAX_WORLD_SIZE)
        return false;
    *rank = (uint32_t)number;
    return true;
}

static bool take_ranks(const char **cursor, enum prof_tag tag, struct prof_line *line)
{
    line->rank = line->peer = PROF_NO_RANK;
    if (tag >= PROF_O2A)
        return take_words(cursor, "-1") || take_rank(cursor, &line->rank);
    return take_rank(cursor, &line->rank) && take_rank(cursor, &line->peer);
}

static bool take_histogram(const char **cursor, uint64_t histogram[PROF_BINS])
{
    for (size_t bin = 0; bin < PROF_BINS; bin++)
        if ((bin && !take_words(cursor, ",")) || !take_count(cursor, &histogram[bin]))
            return false;
    return at_end(*cursor);
}

int prof_line_parse(const struct lines *lines, enum prof_tag tag, struct prof_line *line,
                    struct error *err)
{
    const char *name = prof_tag_names[tag];
    const char *cursor = lines->text + strlen(name);

    if (!take_ranks(&cursor, tag, line) || !take_count(&cursor, &line->bytes) ||
        !take_words(&cursor, "bytes") || !take_count(&cursor, &line->messages) ||
        !take_words(&cursor, "msgs sent") || (tag > PROF_INTERNAL && !at_end(cursor)))
        return fail_at(err, lines->place,
                       "the line is cut off or damaged: expected \"%s RANK%s N bytes N msgs "
                       "sent\", with ranks below 2^24 and counts below 2^63",
                       name, tag >= PROF_O2A ? "" : " PEER");
    line->has_histogram = !at_end(cursor);
    if (line->has_histogram && !take_histogram(&cursor, line->histogram))
        return fail_at(err, lines->place,
                       "the line is cut off or damaged: expected a histogram of %d counts",
                       PROF_BINS);
    return 0;
}
