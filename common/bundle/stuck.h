/* The calls that a rank's threads were in when it ended, or when it was looked at. */
#pragma once

#include "common/bundle/codec.h"

enum wait_kind {
    WAIT_UNKNOWN, /* for something that is not followed, such as a file */
    WAIT_RECEIVE,
    WAIT_SEND,
    WAIT_COLLECTIVE,
    WAIT_UNLISTED, /* stands for the requests that the probe had no room for */
    /* No waits, but the rank's requests that may be unfinished, and which move during any call. */
    WAIT_POSTED_RECEIVE,
    WAIT_POSTED_SEND,
    WAIT_KINDS
};

#define WILDCARD UINT32_MAX

/* Stands for the whole world, as a communicator whose only collective is MPI_Finalize. */
#define WHOLE_WORLD_ID 0

/* One of several may have been met already: MPI does not tell until the call returns. */
struct wait_record {
    uint32_t kind;       /* enum wait_kind */
    uint32_t op;         /* the call itself, or the one that made the request */
    uint64_t comm;       /* its id */
    uint32_t peer;       /* a world rank; WILDCARD for any, and in all that is no message */
    uint32_t tag;        /* or WILDCARD */
    uint64_t ordinal;    /* of a collective among the calls of op on comm, from 1 */
    uint64_t most_bytes; /* of a send: more than op has ever sent at once there, or UNKNOWN */
    const struct bytes *unread;
};

struct stuck_call {
    uint32_t op;
    uint64_t comm;
    uint64_t stuck_ns;              /* or UNKNOWN */
    uint64_t usual_ns;              /* the mean of such calls that returned; 0 if none has */
    LIST(struct wait_record) waits; /* at least one */
    const struct bytes *unread;
};

struct entered_count {
    uint64_t comm;
    uint32_t op;
    uint64_t count;
    const struct bytes *unread;
};

/* Empty for a rank that finalized. */
struct stuck_calls {
    LIST(struct stuck_call) calls; /* a rank in RANK_IN_CALL has its last_op first */
    bool has_free_thread;          /* one that has called MPI before is outside it */
    bool knows_entered;
    LIST(struct entered_count) entered; /* the collectives that it has come to */
};

void stuck_calls_code(struct codec *codec, struct stuck_calls *stuck, uint32_t world_size);
