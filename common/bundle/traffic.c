#include "common/bundle/traffic.h"

#include "common/bundle/varint.h"

static void op_code(struct codec *codec, struct op_record *op)
{
    const struct operation *operation = codec_operation(codec, &op->op);

    if (codec->decoding && op->op >= OPERATION_COUNT)
        op->newer = operation;
    codec_count(codec, &op->calls);
    codec_count(codec, &op->transfers);
    codec_count(codec, &op->rooted);
    codec_count(codec, &op->sent_bytes);
    codec_count(codec, &op->recv_bytes);
    codec_count(codec, &op->logical_bytes);
    codec_count(codec, &op->time_ns);
    codec_bool(codec, &op->time_estimated);
    codec_list(codec, &op->sizes);
    EACH (size, op->sizes) {
        codec_below(codec, &size->bin, SIZE_BINS);
        codec_count(codec, &size->count);
    }

    struct codec_added added = codec_begin_added(codec);
    codec_count(codec, &op->longest_ns);
    codec_count(codec, &op->stuck_ns);
    codec_count(codec, &op->read_bytes);
    codec_count(codec, &op->written_bytes);
    codec_end_added(codec, added, &op->unread);
}

static void comm_code(struct codec *codec, struct comm_record *comm)
{
    codec_u64(codec, &comm->id);
    codec_below(codec, &comm->kind, COMM_KINDS);
    codec_below(codec, &comm->measured, MEASURED_ALL + 1);
    codec_text(codec, &comm->name);
    codec_bool(codec, &comm->named);
    codec_u32(codec, &comm->size);
    codec_text(codec, &comm->members);
    codec_count(codec, &comm->instances);
    codec_count(codec, &comm->offnode_bytes);
    codec_list(codec, &comm->ops);
    EACH (op, comm->ops)
        op_code(codec, op);

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &comm->unread);
}

uint64_t rank_time_ns(const struct rank_record *rank)
{
    uint64_t time;

    if (rank->wall_ns == UNKNOWN || rank->paused_ns > rank->wall_ns ||
        __builtin_mul_overflow(rank->wall_ns - rank->paused_ns, 1 + rank->extra_busy_threads,
                               &time))
        return UNKNOWN;
    return time <= COUNT_MAX ? time : UNKNOWN;
}

void rank_code(struct codec *codec, struct rank_record *rank)
{
    codec_u64(codec, &rank->world);
    codec_below(codec, &rank->world_size, MAX_WORLD_SIZE + 1);
    codec_below(codec, &rank->rank, rank->world_size);
    codec_u32(codec, &rank->local_size);
    codec_u32(codec, &rank->pid);
    codec_below(codec, &rank->state, RANK_STATES);
    codec_operation(codec, &rank->last_op);
    codec_text(codec, &rank->app);
    codec_text(codec, &rank->library);
    codec_text(codec, &rank->caveat);
    codec_count(codec, &rank->start_ns);
    codec_count(codec, &rank->wall_ns);
    codec_count(codec, &rank->paused_ns);
    codec_below(codec, &rank->extra_threads, MAX_RANK_THREADS);
    codec_below(codec, &rank->extra_busy_threads, rank->extra_threads + 1);
    codec_list(codec, &rank->comms);
    EACH (comm, rank->comms)
        comm_code(codec, comm);

    struct codec_added added = codec_begin_added(codec);
    stuck_calls_code(codec, &rank->stuck, rank->world_size);
    codec_end_added(codec, added, &rank->unread);
}

/* A peer is stored as its distance from the rank, which repeats from rank to rank in a stencil. */
static void write_peer(struct codec *codec, const struct rank_record *rank,
                       struct peer_record *peer)
{
    uint32_t size = rank->world_size, distance = size;

    if (peer->rank != PEER_OTHER) {
        codec_require(codec, peer->rank < size, "a peer is outside its world");
        distance = peer->rank + (peer->rank < rank->rank ? size : 0) - rank->rank;
    }
    codec_below(codec, &distance, size + 1);
    codec_below(codec, &peer->kind, PEER_KINDS);
    codec_count(codec, &peer->messages);
    codec_count(codec, &peer->bytes);
}

/* The reverse, without a call for each number: a dense job has tens of millions of peers. */
static void read_peers(struct codec *codec, const struct rank_record *rank,
                       struct comm_record *comm)
{
    const unsigned char *const data = codec->bytes;
    const size_t end = codec->size;
    const uint64_t own = rank->rank, size = rank->world_size;
    size_t at = codec->position;

    EACH (peer, comm->peers) {
        uint64_t distance, kind, messages, bytes;
        if (!varint_read(data, end, &at, &distance) || !varint_read(data, end, &at, &kind) ||
            !varint_read(data, end, &at, &messages) || !varint_read(data, end, &at, &bytes)) {
            codec_require(codec, false, VARINT_FAULT);
            break;
        }
        if (distance > size || kind >= PEER_KINDS || messages > COUNT_MAX + 1 ||
            bytes > COUNT_MAX + 1) {
            codec_require(codec, false, "a value is out of range");
            break;
        }
        const uint64_t other = own + distance - (own + distance < size ? 0 : size);
        *peer = (struct peer_record){ distance == size ? PEER_OTHER : (uint32_t)other,
                                      (uint32_t)kind, messages - 1, bytes - 1 };
    }
    codec->position = at;
}

void rank_peers_code(struct codec *codec, struct rank_record *rank)
{
    EACH (comm, rank->comms) {
        codec_list(codec, &comm->peers);
        if (codec->decoding)
            read_peers(codec, rank, comm);
        else
            EACH (peer, comm->peers)
                write_peer(codec, rank, peer);
    }
}
