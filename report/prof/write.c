#include "report/prof/write.h"

#include <inttypes.h>

#include "collector/import/prof_line.h"
#include "common/ranklist.h"
#include "report/text/text.h"

enum section { SECTION_OF_RANK, SECTION_OF_PEERS, SECTION_OF_COMMS };

struct pair {
    uint32_t peer;
    uint64_t messages, bytes;
    const char *sizes;
};

struct comm {
    const char *name, *members;
    uint64_t calls[PROF_CLASSES], bytes[PROF_CLASSES];
};

struct writer {
    FILE *out;
    struct arena *arena;
    struct prof_gaps *gaps;
    uint32_t rank, world_size;
    LIST(struct pair) pairs[PEER_KINDS]; /* each in the order of the peers */
    bool has_comms, has_world, has_self;
};

static uint64_t count_of(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_INTEGER && value->integer >= 0 ? (uint64_t)value->integer : UNKNOWN;
}

static void add_pair(struct writer *writer, const struct row *row)
{
    uint64_t kind = count_of(row, "kind"), peer = count_of(row, "peer");
    struct pair pair = { (uint32_t)peer, count_of(row, "messages"), count_of(row, "bytes"),
                         row_text(row, "sizes") };

    if (kind >= PEER_KINDS || peer == UNKNOWN || count_add(pair.messages, pair.bytes) == UNKNOWN)
        writer->gaps->peers = true;
    else
        *LIST_ADD(writer->arena, &writer->pairs[kind]) = pair;
}

static const struct pair *find_pair(const struct writer *writer, enum peer_kind kind, uint32_t peer)
{
    size_t count = writer->pairs[kind].count;

    if (!count)
        return NULL;
    return bsearch(&peer, writer->pairs[kind].items, count, sizeof(struct pair), compare_ranks);
}

static void write_pair(const struct writer *writer, enum prof_tag tag, struct pair pair)
{
    fprintf(writer->out, "%s\t%u\t%u\t%" PRIu64 " bytes\t%" PRIu64 " msgs sent",
            prof_tag_names[tag], writer->rank, pair.peer, pair.bytes, pair.messages);
    /* The format has one bin more than a size can reach. */
    if (pair.sizes)
        fprintf(writer->out, "\t%s,0", pair.sizes);
    fputc('\n', writer->out);
}

static void write_library_pairs(const struct writer *writer, enum prof_tag tag, enum peer_kind kind)
{
    EACH (pair, writer->pairs[kind]) {
        write_pair(writer, tag, *pair);
        writer->gaps->no_library_lines = false;
    }
}

static void write_messages(const struct writer *writer)
{
    fprintf(writer->out, "%s\n", prof_tag_names[PROF_P2P_HEADING]);
    EACH (pair, writer->pairs[PEER_P2P]) {
        /* The histogram would have to cover the library's messages too. */
        if (find_pair(writer, PEER_INTERNAL, pair->peer))
            pair->sizes = NULL;
        writer->gaps->sizes |= !pair->sizes;
        write_pair(writer, PROF_EXTERNAL, *pair);
    }
    write_library_pairs(writer, PROF_INTERNAL, PEER_INTERNAL);
}

/* Open MPI also counts a one-sided get on the S (sent) line, for the request that it sends. */
static void write_accesses(const struct writer *writer)
{
    const struct pair *puts = writer->pairs[PEER_RMA_PUT].items;
    const struct pair *gets = writer->pairs[PEER_RMA_GET].items;
    size_t put_count = writer->pairs[PEER_RMA_PUT].count;
    size_t get_count = writer->pairs[PEER_RMA_GET].count;

    fprintf(writer->out, "%s\n", prof_tag_names[PROF_OSC_HEADING]);
    for (size_t put = 0, get = 0; put < put_count || get < get_count;) {
        bool puts_next = put < put_count && (get == get_count || puts[put].peer <= gets[get].peer);
        struct pair sent = puts_next ? puts[put++] : (struct pair){ .peer = gets[get].peer };
        bool fetches = get < get_count && gets[get].peer == sent.peer;
        sent.messages += fetches ? gets[get].messages : 0;
        write_pair(writer, PROF_OSC_SENT, sent);
        if (fetches)
            write_pair(writer, PROF_OSC_RECEIVED, gets[get++]);
    }
}

static bool write_comm(struct writer *writer, const struct comm *comm)
{
    struct ranklist members = { 0 };

    if (!comm->members ||
        ranklist_parse(writer->arena, comm->members, writer->world_size, &members) != 0)
        return false;
    fprintf(writer->out, "%s\t%s\tprocs:", prof_tag_names[PROF_COMM],
            comm->name ? text_inert(writer->arena, comm->name) : "");
    EACH (member, members.ranks)
        fprintf(writer->out, "%c%u", member == members.ranks.items ? ' ' : ',', *member);
    fputc('\n', writer->out);
    for (size_t index = 0; index < PROF_CLASSES; index++)
        fprintf(writer->out, "%s\t%u\t%" PRIu64 " bytes\t%" PRIu64 " msgs sent\n",
                prof_tag_names[PROF_O2A + index], writer->rank, comm->bytes[index],
                comm->calls[index]);
    writer->has_world |= members.ranks.count == writer->world_size;
    writer->has_self |= members.ranks.count == 1;
    return true;
}

static void write_comm_row(struct writer *writer, const struct row *row)
{
    static const char *const calls[PROF_CLASSES] = { "o2a_calls", "a2o_calls", "a2a_calls" };
    static const char *const bytes[PROF_CLASSES] = { "o2a_bytes", "a2o_bytes", "a2a_bytes" };
    struct comm comm = { .name = row_text(row, "name"), .members = row_text(row, "members") };
    uint64_t sum = 0;

    for (size_t index = 0; index < PROF_CLASSES; index++) {
        comm.calls[index] = count_of(row, calls[index]);
        comm.bytes[index] = count_of(row, bytes[index]);
        sum = count_add(sum, count_add(comm.calls[index], comm.bytes[index]));
    }
    writer->has_comms = true;
    if (sum == UNKNOWN || !write_comm(writer, &comm))
        writer->gaps->comms |= sum != 0;
}

/* Open MPI lists these two even if they were never used, and readers learn the world from that. */
static void write_unused_comms(struct writer *writer)
{
    struct comm world = { .name = "MPI_COMM_WORLD" }, self = { .name = "MPI_COMM_SELF" };

    self.members = arena_printf(writer->arena, "%u", writer->rank);
    world.members = writer->world_size > 1
                        ? arena_printf(writer->arena, "0-%u", writer->world_size - 1)
                        : self.members;
    if (!writer->has_world)
        write_comm(writer, &world);
    if (!writer->has_self)
        write_comm(writer, &self);
}

void prof_write_rank(FILE *out, struct arena *arena, const struct rows *rows,
                     struct prof_gaps *gaps)
{
    struct writer writer = {
        .out = out,
        .arena = arena,
        .gaps = gaps,
        .rank = (uint32_t)count_of(rows->items, "rank"),
        .world_size = (uint32_t)count_of(rows->items, "size"),
    };

    gaps->messages |= count_of(rows->items, "messages") == UNKNOWN;
    EACH (row, *rows)
        if (count_of(row, "section") == SECTION_OF_PEERS)
            add_pair(&writer, row);
    write_messages(&writer);
    write_accesses(&writer);
    fprintf(out, "%s\n", prof_tag_names[PROF_COLL_HEADING]);
    write_library_pairs(&writer, PROF_COLL, PEER_COLL);
    EACH (row, *rows)
        if (count_of(row, "section") == SECTION_OF_COMMS)
            write_comm_row(&writer, row);
    if (writer.has_comms)
        write_unused_comms(&writer);
}
