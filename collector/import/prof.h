/* The output of Open MPI's monitoring for one run: .prof files, in any layout. */
#pragma once

#include "collector/import/prof_line.h"

/* Of all files together. */
enum {
    PROF_MAX_RANKS = 100000,
    PROF_MAX_PEER_LINES = 2000000,
    PROF_MAX_COLL_LINES = 1 << 20, /* one barrier makes one for every pair; more are only summed */
    PROF_MAX_COMM_LINES = 250000,
    PROF_MAX_MEMBER_BYTES = 32 << 20, /* of the communicators' members, written as ranges */
};

struct prof_peer {
    uint32_t tag; /* enum prof_tag */
    uint32_t rank;
    uint64_t bytes, messages;
    uint64_t binned; /* the sum of the line's histogram, or UNKNOWN without one */
    size_t line;
};

struct prof_class {
    uint64_t bytes;
    uint64_t count; /* for O2A and A2O, only where this rank was the root */
};

struct prof_comm {
    const char *name;    /* or NULL */
    const char *members; /* of an intercommunicator, the remote group; NULL if unknown */
    uint64_t key;        /* of the name and the members in their order */
    uint32_t size;
    uint32_t highest_member;
    bool inter;
    struct prof_class classes[PROF_CLASSES];
    size_t line;
};

struct prof_rank {
    uint32_t rank;
    struct place place; /* of its first line */
    bool has_headings;  /* old releases wrote none */
    LIST(struct prof_peer) peers;
    LIST(struct prof_comm) comms;
    bool has_coll;
    uint64_t coll_bytes; /* of its C lines */
    size_t last_line;
    /* The sums of the histograms on its E lines, and on its I lines. */
    LIST(struct size_count) sizes[2];
};

/* Starts out zeroed. */
struct prof {
    bool swap; /* read I lines as E lines and the reverse; set it before prof_read */
    struct arena arena;
    LIST(struct prof_rank *) ranks;
    void *rank_index;
    size_t peer_lines, coll_lines, comm_lines, member_bytes;

    /* Set by prof_settle. */
    uint32_t world_size;
    bool world_size_guessed; /* from the highest rank that is mentioned */
    bool mixed;              /* the program's and the library's messages are not told apart */
    bool may_be_swapped;     /* I lines precede E lines, as when I meant the program's */
};

void prof_free(struct prof *prof);

/* Adds the ranks of one file. Text before and after a rank's lines is skipped. */
int prof_read(struct prof *prof, struct lines *lines, struct error *err);

/*
 * Checks that the ranks are whole and of one run, and sorts them and their peers. Level is that of
 * pml_monitoring_enable; it and world_size are 0 where the files must tell.
 */
int prof_settle(struct prof *prof, unsigned level, uint32_t world_size, struct error *err);

/* Adds a settled run's ranks to a step of their own, which does not refer to prof afterwards. */
void prof_to_ranks(const struct prof *prof, struct bundle *step);

/* The rank's line with this tag for this peer, or NULL. Only after prof_settle. */
const struct prof_peer *prof_find_peer(const struct prof_rank *rank, enum prof_tag tag,
                                       uint32_t peer);
