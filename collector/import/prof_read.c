/* Sorts the lines of a file into ranks. */
#include <search.h>
#include <string.h>

#include "collector/import/prof.h"
#include "common/hash.h"
#include "common/ranklist.h"

/* Well above MPI_MAX_OBJECT_NAME, which is 64 in Open MPI. */
enum { MAX_NAME_BYTES = 255 };

#define MEMBERS_LABEL "procs:"
#define INTERLEAVED                                                                                \
    "lines are missing, or several ranks wrote at once (pml_monitoring_enable_output=3 gives "     \
    "each a file)"

struct reader {
    struct prof *prof;
    struct lines *lines;
    struct error *err;
    enum prof_tag heading; /* PROF_FOREIGN in the old layout, which has none */
    struct place section;  /* of the last "# POINT TO POINT" */
    struct prof_rank *rank;
    bool started;
    struct place foreign; /* the first of the other lines since the last of ours */
    struct arena scratch;
    struct ranklist members;
};

static void keep_rank(void *rank)
{
    (void)rank;
}

void prof_free(struct prof *prof)
{
    tdestroy(prof->rank_index, keep_rank);
    arena_free(&prof->arena);
}

static int fail_limit(const struct reader *reader, int limit, const char *what)
{
    return fail_at(reader->err, reader->lines->place,
                   "the input passes the limit of %d %s; import fewer ranks at a time", limit,
                   what);
}

static bool in_section(const struct reader *reader)
{
    return reader->heading != PROF_FOREIGN;
}

static int add_rank(struct reader *reader, uint32_t number)
{
    struct prof *prof = reader->prof;

    if (prof->ranks.count == PROF_MAX_RANKS)
        return fail_limit(reader, PROF_MAX_RANKS, "ranks");
    struct prof_rank *rank = arena_alloc(&prof->arena, 1, sizeof *rank);
    rank->rank = number;
    rank->has_headings = in_section(reader);
    rank->place = rank->has_headings ? reader->section : reader->lines->place;
    rank->last_line = reader->lines->place.line;
    if (!tsearch(rank, &prof->rank_index, compare_ranks))
        return fail_at(reader->err, rank->place, "out of memory");
    *LIST_ADD(&prof->arena, &prof->ranks) = reader->rank = rank;
    return 0;
}

/* A section is one rank's. Without headings, the lines of a file's ranks may come in any order. */
static int select_rank(struct reader *reader, uint32_t number)
{
    struct place here = reader->lines->place;

    if (reader->rank && reader->rank->rank == number)
        return 0;
    if (reader->rank && in_section(reader))
        return fail_at(reader->err, here, "a line of rank %u stands among those of rank %u: %s",
                       number, reader->rank->rank, INTERLEAVED);
    struct prof_rank *const *known = tfind(&number, &reader->prof->rank_index, compare_ranks);
    if (!known)
        return add_rank(reader, number);
    reader->rank = *known;
    struct place first = reader->rank->place;
    if (in_section(reader) || first.file != here.file)
        return fail_at(reader->err, here,
                       "rank %u was already read from %s:%zu; import each run or phase on its own",
                       number, first.file, first.line);
    return 0;
}

/* Returns the histogram's sum. */
static uint64_t add_sizes(struct reader *reader, enum prof_tag tag, const uint64_t *histogram)
{
    __typeof__(reader->rank->sizes[0]) *sizes = &reader->rank->sizes[tag == PROF_INTERNAL];
    uint64_t sum = 0;

    for (uint32_t bin = 0; bin < SIZE_BINS; bin++) {
        if (!histogram[bin])
            continue;
        size_t index = 0;
        while (index < sizes->count && sizes->items[index].bin != bin)
            index++;
        if (index == sizes->count)
            LIST_ADD(&reader->prof->arena, sizes)->bin = bin;
        sizes->items[index].count = count_add(sizes->items[index].count, histogram[bin]);
        sum = count_add(sum, histogram[bin]);
    }
    return sum;
}

static int read_peer(struct reader *reader, enum prof_tag tag)
{
    struct prof_line line;

    if (tag != PROF_COLL && ++reader->prof->peer_lines > PROF_MAX_PEER_LINES)
        return fail_limit(reader, PROF_MAX_PEER_LINES, "E, I, S and R lines");
    if (prof_line_parse(reader->lines, tag, &line, reader->err) || select_rank(reader, line.rank))
        return -1;
    if (tag == PROF_COLL) {
        reader->rank->has_coll = true;
        reader->rank->coll_bytes = count_add(reader->rank->coll_bytes, line.bytes);
        if (++reader->prof->coll_lines > PROF_MAX_COLL_LINES)
            return 0;
    }
    if (reader->prof->swap && tag <= PROF_INTERNAL)
        tag = tag == PROF_INTERNAL ? PROF_EXTERNAL : PROF_INTERNAL;
    *LIST_ADD(&reader->prof->arena, &reader->rank->peers) = (struct prof_peer){
        .tag = tag,
        .rank = line.peer,
        .bytes = line.bytes,
        .messages = line.messages,
        .binned = line.has_histogram ? add_sizes(reader, tag, line.histogram) : UNKNOWN,
        .line = reader->lines->place.line,
    };
    return 0;
}

static char *find_last_label(char *text)
{
    char *last = NULL;

    while ((text = strcasestr(text, MEMBERS_LABEL)))
        last = text++;
    return last;
}

/* A name is not escaped, so it may hold line ends. Returns the text of the members, or NULL. */
static const char *read_name(struct reader *reader, struct prof_comm *comm)
{
    char name[MAX_NAME_BYTES + 2] = "";
    char *text = reader->lines->text + strlen(prof_tag_names[PROF_COMM]);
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
        if (!lines_next(reader->lines) || prof_recognises(reader->lines->text))
            return NULL;
        text = reader->lines->text;
    }
    text = trim(name);
    comm->name = *text ? arena_text(&reader->prof->arena, text, MAX_NAME_BYTES) : NULL;
    comm->key = hash_add_text(0, comm->name);
    return label + strlen(MEMBERS_LABEL);
}

static bool read_members(struct reader *reader, const char *cursor, struct prof_comm *comm)
{
    __typeof__(reader->members.ranks) *ranks = &reader->members.ranks;

    ranks->count = 0;
    if (take_words(&cursor, "(null)"))
        return at_end(cursor);
    do {
        uint64_t rank;
        if (!take_count(&cursor, &rank) || rank >= MAX_WORLD_SIZE || ranks->count == MAX_WORLD_SIZE)
            return false;
        *LIST_ADD(&reader->scratch, ranks) = (uint32_t)rank;
        comm->key = hash_add(comm->key, rank);
        if (rank > comm->highest_member)
            comm->highest_member = (uint32_t)rank;
    } while (take_words(&cursor, ","));
    comm->size = (uint32_t)ranks->count;
    comm->members = ranklist_format(&reader->prof->arena, ranks->items, ranks->count);
    reader->prof->member_bytes += strlen(comm->members);
    return at_end(cursor);
}

static int read_classes(struct reader *reader, struct prof_comm *comm, uint32_t *rank)
{
    struct lines *lines = reader->lines;

    for (enum prof_tag tag = PROF_O2A; tag <= PROF_A2A; tag++) {
        struct prof_line line;
        if (!lines_next(lines) || prof_line_tag(lines->text) != tag)
            return fail_at(reader->err, lines->place,
                           "the file is cut off or damaged: the communicator of line %zu has no "
                           "%s line",
                           comm->line, prof_tag_names[tag]);
        if (prof_line_parse(lines, tag, &line, reader->err))
            return -1;
        if (tag > PROF_O2A && line.rank != *rank)
            return fail_at(reader->err, lines->place, "the rank is not that of the line before: %s",
                           INTERLEAVED);
        *rank = line.rank;
        comm->classes[tag - PROF_O2A] = (struct prof_class){ line.bytes, line.messages };
    }
    return 0;
}

static bool is_member(const struct reader *reader, uint32_t rank)
{
    EACH (member, reader->members.ranks)
        if (*member == rank)
            return true;
    return false;
}

static int read_comm(struct reader *reader)
{
    struct place start = reader->lines->place;
    struct prof_comm comm = { .line = start.line };
    uint32_t rank = PROF_NO_RANK;

    if (++reader->prof->comm_lines > PROF_MAX_COMM_LINES)
        return fail_limit(reader, PROF_MAX_COMM_LINES, "D lines");
    const char *members = read_name(reader, &comm);
    if (!members || !read_members(reader, members, &comm))
        return fail_at(reader->err, start,
                       "the line is cut off or damaged: expected \"D NAME procs: RANK,RANK...\", "
                       "with at most %d bytes of name",
                       MAX_NAME_BYTES);
    if (reader->prof->member_bytes > PROF_MAX_MEMBER_BYTES)
        return fail_limit(reader, PROF_MAX_MEMBER_BYTES, "bytes in lists of members");
    if (read_classes(reader, &comm, &rank))
        return -1;
    /* For an intercommunicator Open MPI lists the remote group, and gives a rank out of that. */
    comm.inter = in_section(reader) && reader->rank && !is_member(reader, reader->rank->rank);
    if (!comm.inter && !is_member(reader, rank))
        return fail_at(reader->err, start,
                       "the rank on the next lines is not one of these members");
    if (!comm.inter && select_rank(reader, rank))
        return -1;
    *LIST_ADD(&reader->prof->arena, &reader->rank->comms) = comm;
    return 0;
}

/* Returns the RANK of a file called PREFIX.RANK.prof, or PROF_NO_RANK. */
static uint32_t rank_in_name(const char *name)
{
    const char *suffix = strrchr(name, '.');
    const char *cursor = suffix ? memrchr(name, '.', (size_t)(suffix - name)) : NULL;
    uint64_t rank;

    if (!cursor || !take_words(&cursor, ".") || !take_count(&cursor, &rank) || cursor != suffix)
        return PROF_NO_RANK;
    return rank < MAX_WORLD_SIZE ? (uint32_t)rank : PROF_NO_RANK;
}

static enum prof_tag next_heading(enum prof_tag heading)
{
    if (heading == PROF_P2P_HEADING)
        return PROF_OSC_HEADING;
    return heading == PROF_OSC_HEADING ? PROF_COLL_HEADING : PROF_P2P_HEADING;
}

static int end_section(struct reader *reader)
{
    if (!in_section(reader))
        return 0;
    if (reader->heading != PROF_COLL_HEADING)
        return fail_at(reader->err, reader->lines->place,
                       "the file is cut off or damaged: \"%s\" is missing",
                       prof_tag_names[next_heading(reader->heading)]);
    /* A rank that sent nothing, with no monitoring of collectives, writes only the headings. */
    uint32_t named = rank_in_name(reader->section.file);
    return reader->rank || named == PROF_NO_RANK ? 0 : select_rank(reader, named);
}

static int start_section(struct reader *reader)
{
    if (end_section(reader))
        return -1;
    reader->heading = PROF_P2P_HEADING;
    reader->section = reader->lines->place;
    reader->rank = NULL;
    return 0;
}

static bool is_in_place(const struct reader *reader, enum prof_tag tag)
{
    if (tag == PROF_OSC_HEADING || tag == PROF_COLL_HEADING)
        return tag == next_heading(reader->heading);
    if (tag >= PROF_O2A)
        return false;
    if (!in_section(reader))
        return true;
    return tag > reader->heading &&
           (reader->heading == PROF_COLL_HEADING || tag < next_heading(reader->heading));
}

static int read_record(struct reader *reader, enum prof_tag tag)
{
    if (tag == PROF_P2P_HEADING)
        return start_section(reader);
    if (reader->started && reader->foreign.line)
        return fail_at(reader->err, reader->foreign,
                       "this line stands inside Open MPI's monitoring output, but is not part of "
                       "it; remove it");
    if (!is_in_place(reader, tag))
        return fail_at(reader->err, reader->lines->place, "\"%s\" is out of place: %s",
                       prof_tag_names[tag], INTERLEAVED);
    if (*prof_tag_names[tag] != '#')
        return tag == PROF_COMM ? read_comm(reader) : read_peer(reader, tag);
    reader->heading = tag;
    return 0;
}

/* Above the first record, a line has to be whole to count as one. */
static bool is_foreign(const struct reader *reader, enum prof_tag tag)
{
    const char *text = reader->lines->text;

    if (tag == PROF_FOREIGN)
        return true;
    return !reader->started && !prof_recognises(text) && !strcasestr(text, MEMBERS_LABEL) &&
           !strcasestr(text, "bytes");
}

static int read_lines(struct reader *reader)
{
    struct lines *lines = reader->lines;

    while (lines_next(lines)) {
        enum prof_tag tag = prof_line_tag(lines->text);
        if (is_foreign(reader, tag)) {
            if (!reader->foreign.line && !strstr(lines->text, "flushing monitoring to"))
                reader->foreign = lines->place;
            continue;
        }
        if (read_record(reader, tag))
            return -1;
        if (reader->rank)
            reader->rank->last_line = lines->place.line;
        reader->started = true;
        reader->foreign.line = 0;
    }
    if (!reader->started)
        return fail_at(reader->err, (struct place){ lines->place.file, 1 },
                       "this is not the output of Open MPI's monitoring");
    return end_section(reader);
}

int prof_read(struct prof *prof, struct lines *lines, struct error *err)
{
    struct reader reader = { .prof = prof, .lines = lines, .err = err, .heading = PROF_FOREIGN };
    int status = read_lines(&reader);

    arena_free(&reader.scratch);
    return status;
}
