#include "collector/import/prof_comm.h"

#include <string.h>

#include "common/hash.h"
#include "common/ranklist.h"

/* Well above MPI_MAX_OBJECT_NAME, which is 64 in Open MPI. */
enum { MAX_NAME_BYTES = 255 };

static char *find_last_label(char *text)
{
    char *last = NULL;

    while ((text = strcasestr(text, PROF_MEMBERS_LABEL)))
        last = text++;
    return last;
}

/* A name is not escaped, so it may hold line ends. Returns the text of the members, or NULL. */
static const char *read_name(struct arena *arena, struct lines *lines, struct prof_comm *comm)
{
    char name[MAX_NAME_BYTES + 2] = "";
    char *text = lines->text + strlen(prof_tag_names[PROF_COMM]);
    char *label, *end = name;

    for (;;) {
        if ((label = find_last_label(text)))
            *label = '\0';
        text = trim(text);
        if (strlen(name) + strlen(text) > MAX_NAME_BYTES)
            return NULL;
        end = stpcpy(end, text);
        if (label)
            break;
        *end++ = '\n';
        if (!lines_next(lines) || prof_recognises(lines->text))
            return NULL;
        text = lines->text;
    }
    text = trim(name);
    comm->name = *text ? arena_text(arena, text, MAX_NAME_BYTES) : NULL;
    comm->key = hash_add_text(0, comm->name);
    return label + strlen(PROF_MEMBERS_LABEL);
}

static bool read_members(struct arena *arena, const char *cursor, struct prof_listing *listing)
{
    __typeof__(listing->members) *ranks = &listing->members;
    struct prof_comm *comm = &listing->comm;

    ranks->count = 0;
    if (take_words(&cursor, "(null)"))
        return at_end(cursor);
    do {
        uint64_t rank;
        if (!take_count(&cursor, &rank) || rank >= MAX_WORLD_SIZE || ranks->count == MAX_WORLD_SIZE)
            return false;
        *LIST_ADD(&listing->scratch, ranks) = (uint32_t)rank;
        comm->key = hash_add(comm->key, rank);
        if (rank > comm->highest_member)
            comm->highest_member = (uint32_t)rank;
    } while (take_words(&cursor, ","));
    comm->size = (uint32_t)ranks->count;
    comm->members = ranklist_format(arena, ranks->items, ranks->count);
    return at_end(cursor);
}

static int read_classes(struct lines *lines, struct prof_listing *listing, struct error *err)
{
    struct prof_comm *comm = &listing->comm;

    for (enum prof_tag tag = PROF_O2A; tag <= PROF_A2A; tag++) {
        struct prof_line line;
        if (!lines_next(lines) || prof_line_tag(lines->text) != tag)
            return fail_at(err, lines->place,
                           "the file is cut off or damaged: the communicator of line %zu has no "
                           "%s line",
                           comm->line, prof_tag_names[tag]);
        if (prof_line_parse(lines, tag, &line, err))
            return -1;
        if (tag > PROF_O2A && line.rank != listing->rank)
            return fail_at(err, lines->place, "the rank is not that of the line before: %s",
                           PROF_JUMBLED);
        listing->rank = line.rank;
        comm->classes[tag - PROF_O2A] = (struct prof_class){ line.bytes, line.messages };
    }
    return 0;
}

bool prof_lists_member(const struct prof_listing *listing, uint32_t rank)
{
    EACH (member, listing->members)
        if (*member == rank)
            return true;
    return false;
}

int prof_read_listing(struct prof_listing *listing, struct arena *arena, struct lines *lines,
                      struct error *err)
{
    struct place start = lines->place;

    listing->comm = (struct prof_comm){ .line = start.line };
    const char *members = read_name(arena, lines, &listing->comm);
    if (!members || !read_members(arena, members, listing))
        return fail_at(err, start,
                       "the line is cut off or damaged: expected \"D NAME procs: RANK,RANK...\", "
                       "with at most %d bytes of name",
                       MAX_NAME_BYTES);
    return read_classes(lines, listing, err);
}
