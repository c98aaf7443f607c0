#include "common/parts.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

static const struct word {
    const char *name;
    unsigned parts;
} words[] = {
    { "p2p", MONITOR_P2P },           { "coll", MONITOR_COLL },
    { "rma", MONITOR_RMA },           { "rcache", MONITOR_RCACHE },
    { "ompi", MONITOR_OMPI },         { "summary", MONITOR_SUMMARY },
    { "pcontrol", MONITOR_PCONTROL }, { "on", MONITOR_DEFAULT },
    { "off", MONITOR_OFF },           { 0 },
};

static const struct word *find_word(const char *text, size_t length)
{
    for (const struct word *word = words; word->name; word++)
        if (strlen(word->name) == length && strncasecmp(word->name, text, length) == 0)
            return word;
    return NULL;
}

int parts_parse(const char *list, unsigned *parts, struct error *err)
{
    static const char separators[] = ", ";
    unsigned named = 0;
    bool off = false;

    for (const char *next = list ? list : ""; *(next += strspn(next, separators));) {
        size_t length = strcspn(next, separators);
        const struct word *word = find_word(next, length);
        if (!word)
            return fail(
                err,
                "--monitor does not know \"%.*s\"; it takes p2p, coll, rma, rcache, ompi, pcontrol "
                "and summary, or off",
                (int)length, next);
        named |= word->parts;
        off |= word->parts == MONITOR_OFF;
        next += length;
    }
    if (off && named)
        return fail(err, "--monitor=%s says both off and what to monitor; keep one", list);
    *parts = off ? MONITOR_OFF : named & MONITOR_DEFAULT ? named : named | MONITOR_DEFAULT;
    return 0;
}
