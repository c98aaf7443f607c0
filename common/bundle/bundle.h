/*
 * A bundle is the unit that travels and is stored: what one node saw of one step, or what Slurm
 * says of one job. Text is valid UTF-8 (see arena_text) or NULL for unknown.
 */
#pragma once

#include "common/bundle/nettest.h"
#include "common/bundle/rcache.h"
#include "common/bundle/slurm_details.h"
#include "common/bundle/traffic.h"
#include "common/error.h"

enum {
    BUNDLE_VERSION = 2,
    BUNDLE_MAX_BYTES = 16 << 20,
    BUNDLE_MAX_UNPACKED = 64 << 20, /* all sections, after decompression */
};

/* Do not reword: nodes match this text to tell a server that is too old from a bad bundle. */
#define BUNDLE_TOO_NEW "newer than this mpiacct's"

enum bundle_kind { BUNDLE_STEP, BUNDLE_JOB, BUNDLE_KINDS };
enum origin { ORIGIN_SLURM, ORIGIN_RUN, ORIGIN_IMPORT, ORIGINS };

/* The lowest of Slurm's numbers for its own steps; batch and extern follow it. */
#define STEP_INTERACTIVE 0xFFFFFFFAu

/* How much of a job's roster (common/roster.h) its facts bring. */
enum roster_state { ROSTER_NOT_KEPT, ROSTER_AWAITED, ROSTER_WHOLE, ROSTER_STATES };

/* Times are seconds since the epoch. Any uint64_t may be UNKNOWN. */
struct job_facts {
    bool final; /* the job has ended; earlier facts never replace final ones */
    uint64_t submit, start, end;
    const char *name, *account, *partition, *qos;
    const char *state; /* as sacct spells it: "COMPLETED" */
    uint64_t exit_code, exit_signal;
    uint64_t nodes;
    const char *node_list;
    uint64_t array_job_id, array_task_id, het_job_id, het_offset;
    bool has_script;           /* it is a batch job */
    uint32_t roster_state;     /* enum roster_state */
    const char *roster;        /* a mark for each step, as far as the sending node knows */
    uint32_t monitored_script; /* the number of the script's step if it was monitored, or 0 */
    struct job_details details;
    const struct bytes *unread; /* see codec_end_added */
};

/* Any uint64_t but start_ns may be UNKNOWN. */
struct step_facts {
    uint32_t id;
    const char *node; /* NULL only in an import */
    const char *name;
    const char *app;
    uint64_t nodes, tasks; /* of the whole step */
    uint64_t start_ns;     /* on this node; with the ids and the node, it identifies the bundle */
    uint64_t end_ns;
    uint64_t exit_code, exit_signal; /* the highest of this node's tasks */
    uint32_t parts;                  /* enum monitor_part */
    const char *reason;              /* why data is absent or incomplete */
    bool incomplete;                 /* MPI ran, or may have, and was not counted */
    bool detail_dropped;
    bool is_only_step; /* its srun made the allocation, and no other step began */
    struct step_details details;
    const struct bytes *unread; /* see codec_end_added */
};

struct packed_section {
    uint32_t tag;
    struct bytes frame;
};

struct bundle {
    struct arena arena;      /* owns everything below, but for: */
    struct arena comm_arena; /* the communicators read from dumps, which may have to be shed */
    uint32_t kind, origin;
    const char *cluster;
    uint32_t job_id;
    uint32_t restart; /* in a step only a hint, since it comes from the user's environment */
    uint32_t uid;
    const char *user;

    struct job_facts job; /* BUNDLE_JOB only; the rest is for BUNDLE_STEP */
    struct step_facts step;
    LIST(struct rank_record) ranks;
    struct timeline timeline; /* the sum over this node's ranks */
    void *data[TAG_LIMIT];    /* the other kinds of data: see kind.h */
    struct operation_catalogue catalogue;
    LIST(struct packed_section) unread; /* of kinds that only a later release knows */
};

enum { TAG_FACTS, TAG_RANKS, TAG_PEERS, TAG_TIMELINE, TAG_CATALOGUE = 6 };

/* Each is compressed alone, so that a reader pays only for what it needs. Kinds add their own. */
enum bundle_section {
    SECTION_FACTS = SECTION(TAG_FACTS),
    SECTION_RANKS = SECTION(TAG_RANKS),
    SECTION_PEERS = SECTION(TAG_PEERS), /* brings SECTION_RANKS with it */
    SECTION_TIMELINE = SECTION(TAG_TIMELINE),
    SECTION_ALL = INT32_MAX, /* also keeps the sections that this release does not know */
};

/* Makes an empty bundle in which everything that can be unknown is. */
void bundle_init(struct bundle *bundle, enum bundle_kind kind, enum origin origin);
void bundle_free(struct bundle *bundle);

/* Call once, after the last rank is added: sorts, separates worlds, works out off-node bytes. */
void bundle_finish(struct bundle *bundle);

/* How many ranks, from this one on, are of its world. A finished bundle has them in rank order. */
size_t bundle_world_ranks(const struct bundle *bundle, const struct rank_record *first);

/* The point-to-point bytes that comm sent to those ranks of one world, which are in rank order. */
uint64_t bytes_sent_to(const struct comm_record *comm, const struct rank_record *ranks,
                       size_t count);

/* Drops peers, timeline and each kind's detail; every total stays. */
void bundle_drop_detail(struct bundle *bundle);

/* Drops all but the facts of the job or step. */
void bundle_drop_figures(struct bundle *bundle);

/* The result lives in the bundle's arena. Fails on anything that bundle_decode would refuse. */
int bundle_encode(struct bundle *bundle, struct bytes *encoded, struct error *err);

/* 0 if it is no bundle. */
int bundle_version(struct bytes encoded);

/* Whether a later release wrote it. */
bool bundle_is_newer(struct bytes encoded);

/* The most memory that bundle_decode takes for those sections, the encoded bytes included. */
size_t bundle_memory(struct bytes encoded, unsigned sections);

/* Validates all that it reads. The bundle needs bundle_free afterwards, even on failure. */
int bundle_decode(struct bundle *bundle, struct bytes encoded, unsigned sections,
                  struct error *err);
