/*
 * Sorts the lines of a file into ranks. Each rank writes a section of three headings. Where they
 * all wrote to one terminal, the sections overlap, and only the lines' own numbers tell the ranks.
 */
#include <assert.h>
#include <search.h>
#include <string.h>

#include "collector/import/prof_comm.h"
#include "common/ranklist.h"

struct reader {
    struct prof *prof;
    struct lines *lines;
    struct error *err;
    enum prof_tag heading; /* PROF_FOREIGN in the old layout, which has none */
    struct place section;  /* of the last "# POINT TO POINT" */
    struct prof_rank *rank;
    bool started;
    struct place foreign;     /* the first of the other lines since the last of ours */
    struct place overlap;     /* where sections were first seen to; its line is 0 until then */
    size_t counts[PROF_TAGS]; /* of the lines of each kind */
    size_t earlier_ranks, earlier_comms; /* of other files */
    struct prof_listing listing;
    struct lines start;
    enum { NOT_LOOKED_AHEAD, SECTIONS_APART, SECTIONS_OVERLAP } ahead;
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

/* Returns false if there is only one section so far. */
static bool note_overlap(struct reader *reader)
{
    if (reader->counts[PROF_P2P_HEADING] < 2)
        return false;
    if (!reader->overlap.line)
        reader->overlap = reader->lines->place;
    return true;
}

static int select_rank(struct reader *reader, uint32_t number)
{
    struct place here = reader->lines->place;

    if (reader->rank && reader->rank->rank == number)
        return 0;
    struct prof_rank *const *known = tfind(&number, &reader->prof->rank_index, compare_ranks);
    if (known && (*known)->place.file != here.file)
        return fail_at(reader->err, here,
                       "rank %u was already read from %s:%zu; import each run or phase on its own",
                       number, (*known)->place.file, (*known)->place.line);
    if (in_section(reader) && (known || reader->rank) && !note_overlap(reader))
        return fail_at(reader->err, here, "this line of rank %u stands among another's: %s", number,
                       PROF_JUMBLED);
    if (!known)
        return add_rank(reader, number);
    reader->rank = *known;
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
    assert(reader->rank);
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

static int read_lines(struct reader *reader);

static bool overlaps_anywhere(struct reader *reader)
{
    if (reader->ahead == NOT_LOOKED_AHEAD) {
        struct prof prof = { 0 };
        struct lines lines = reader->start;
        struct error ignored;
        struct reader trial = { &prof, &lines, &ignored, PROF_FOREIGN, .ahead = SECTIONS_APART };
        read_lines(&trial);
        reader->ahead = trial.overlap.line ? SECTIONS_OVERLAP : SECTIONS_APART;
        arena_free(&trial.listing.scratch);
        prof_free(&prof);
    }
    return reader->ahead == SECTIONS_OVERLAP;
}

/*
 * For an intercommunicator Open MPI lists the remote group, and gives a rank out of that. So it
 * looks like another rank's communicator, and can be told only where sections do not overlap.
 */
static bool is_intercomm(struct reader *reader)
{
    const char *name = reader->listing.comm.name;

    return in_section(reader) && reader->rank && !reader->overlap.line &&
           !prof_lists_member(&reader->listing, reader->rank->rank) &&
           !(name && strcmp(name, "MPI_COMM_SELF") == 0) && !overlaps_anywhere(reader);
}

static int read_comm(struct reader *reader)
{
    struct prof *prof = reader->prof;
    struct prof_listing *listing = &reader->listing;
    struct place start = reader->lines->place;

    if (++prof->comm_lines > PROF_MAX_COMM_LINES)
        return fail_limit(reader, PROF_MAX_COMM_LINES, "D lines");
    if (prof_read_listing(listing, &prof->arena, reader->lines, reader->err))
        return -1;
    prof->member_bytes += listing->comm.members ? strlen(listing->comm.members) : 0;
    if (prof->member_bytes > PROF_MAX_MEMBER_BYTES)
        return fail_limit(reader, PROF_MAX_MEMBER_BYTES, "bytes in lists of members");
    listing->comm.inter = is_intercomm(reader);
    if (!listing->comm.inter && !prof_lists_member(listing, listing->rank))
        return fail_at(reader->err, start,
                       "the rank on the next lines is not one of these members");
    if (!listing->comm.inter && select_rank(reader, listing->rank))
        return -1;
    *LIST_ADD(&prof->arena, &reader->rank->comms) = listing->comm;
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

static void start_section(struct reader *reader)
{
    if (in_section(reader) && reader->heading != PROF_COLL_HEADING)
        note_overlap(reader);
    reader->heading = PROF_P2P_HEADING;
    reader->section = reader->lines->place;
    reader->rank = NULL;
}

static int check_sections(struct reader *reader)
{
    const struct prof *prof = reader->prof;
    struct place place = reader->overlap.line ? reader->overlap : reader->lines->place;
    size_t sections = reader->counts[PROF_P2P_HEADING];
    size_t ranks = prof->ranks.count - reader->earlier_ranks;

    for (enum prof_tag tag = PROF_OSC_HEADING; tag != PROF_P2P_HEADING; tag = next_heading(tag))
        if (reader->counts[tag] != sections)
            return fail_at(reader->err, place, "the file is cut off or damaged: \"%s\" is %s",
                           prof_tag_names[tag],
                           reader->counts[tag] < sections ? "missing" : "repeated");
    /*
     * Two runs in one file repeat peers, which is caught, but their communicators would just add
     * up.
     */
    if (reader->overlap.line && prof->comm_lines > reader->earlier_comms && sections != ranks)
        return fail_at(reader->err, place,
                       "the file has %zu sections for %zu ranks; import each run or phase on its "
                       "own",
                       sections, ranks);
    /* A rank that sent nothing, with no monitoring of collectives, writes only the headings. */
    uint32_t named = rank_in_name(reader->lines->place.file);
    return sections == 1 && !ranks && named != PROF_NO_RANK ? select_rank(reader, named) : 0;
}

static bool is_in_place(const struct reader *reader, enum prof_tag tag)
{
    if (tag == PROF_OSC_HEADING || tag == PROF_COLL_HEADING)
        return tag == next_heading(reader->heading);
    if (!in_section(reader))
        return true;
    return tag > reader->heading &&
           (reader->heading == PROF_COLL_HEADING || tag < next_heading(reader->heading));
}

static int read_record(struct reader *reader, enum prof_tag tag)
{
    reader->counts[tag]++;
    if (tag == PROF_P2P_HEADING) {
        start_section(reader);
        return 0;
    }
    if (reader->started && reader->foreign.line && !reader->overlap.line)
        return fail_at(reader->err, reader->foreign,
                       "this line stands inside Open MPI's monitoring output, but is not part of "
                       "it; remove it");
    if (tag >= PROF_O2A || (!is_in_place(reader, tag) && !note_overlap(reader)))
        return fail_at(reader->err, reader->lines->place, "\"%s\" is out of place: %s",
                       prof_tag_names[tag], PROF_JUMBLED);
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
    return !reader->started && !prof_recognises(text) && !strcasestr(text, PROF_MEMBERS_LABEL) &&
           !strcasestr(text, "bytes");
}

static int read_lines(struct reader *reader)
{
    struct lines *lines = reader->lines;

    while (lines_next(lines)) {
        enum prof_tag tag = prof_line_tag(lines->text);
        if (is_foreign(reader, tag)) {
            /* Among other text a damaged line would pass unnoticed. */
            if (reader->overlap.line && strcasestr(lines->text, "msgs sent"))
                return fail_at(reader->err, lines->place, "the line is damaged");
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
    return check_sections(reader);
}

int prof_read(struct prof *prof, struct lines *lines, struct error *err)
{
    struct reader reader = {
        .prof = prof,
        .lines = lines,
        .err = err,
        .heading = PROF_FOREIGN,
        .earlier_ranks = prof->ranks.count,
        .earlier_comms = prof->comm_lines,
        .start = *lines,
    };
    int status = read_lines(&reader);

    arena_free(&reader.listing.scratch);
    if (status && reader.overlap.line && !strstr(err->text, PROF_JUMBLED)) {
        struct error cause = *err;
        fail(err, "%s; " PROF_JUMBLED, cause.text);
    }
    return status;
}
