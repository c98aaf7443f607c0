/* The regions that a program named, each summed over a node's ranks of one world. */
#pragma once

#include "common/bundle/kind.h"

enum { TAG_REGIONS = 8 };

/* Any count may be UNKNOWN. */
struct region_record {
    uint64_t world; /* set by bundle_finish */
    const char *name;
    uint64_t ranks; /* that entered it */
    uint64_t calls;
    uint64_t time_ns, mpi_ns;
    uint64_t p2p_msgs, p2p_bytes, coll_bytes;
    uint64_t longest_ns;       /* the most time that one rank spent in it */
    uint64_t most_useful_ns;   /* the same, outside MPI */
    uint32_t most_useful_rank; /* whose that is */
    bool estimated;            /* mpi_ns is */
    bool threaded;             /* several threads of one rank entered it */
    uint64_t unended, unbegun; /* begins without an end, and ends without a begin */
    const struct bytes *unread;
};

struct region_list {
    struct region_record *items;
    size_t count, capacity;
};

/* One process's own, until bundle_finish has told which world it is of. */
struct process_regions {
    uint32_t pid;
    uint64_t start_ns;
    struct region_list regions;
};

struct regions_section {
    LIST(struct process_regions) processes; /* not encoded */
    struct region_list regions;             /* by world and name */
    const struct bytes *unread;
};

extern const struct data_kind data_kind_regions;

/* Sorts the list, and joins records of one world and name: those of threads, or those of ranks. */
enum region_parts { REGION_THREADS, REGION_RANKS };
void regions_join(struct region_list *regions, enum region_parts parts);
