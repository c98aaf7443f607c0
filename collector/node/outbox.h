/*
 * SpoolDir: one file for each bundle that has not been acknowledged. It takes no lock, because
 * every change is a rename or a removal, and a bundle that is delivered twice changes nothing.
 */
#pragma once

#include <limits.h>

#include "common/bundle/shed.h"

/* Sizes are counted as a disk would, in whole blocks. */
enum { OUTBOX_BLOCK_BYTES = 4096 };

/*
 * How far a bundle has been reduced. A full outbox reduces all its bundles by one stage before it
 * takes any to the next.
 */
enum outbox_stage {
    OUTBOX_WHOLE = SHED_NOTHING, /* the other levels of enum shedding follow */
    OUTBOX_FACTS = SHEDDINGS,
    OUTBOX_STAGES
};

struct outbox_entry {
    uint64_t queued_ns, writer, blocks;
    enum outbox_stage stage;
};

struct outbox {
    int directory;
    struct arena arena;
    LIST(struct outbox_entry) entries; /* oldest first, as of opening */
    uint64_t bytes;
};

/* Creates the directory if need be. outbox_close is needed only after success. */
int outbox_open(struct outbox *outbox, const char *path, struct error *err);
void outbox_close(struct outbox *outbox);

/* Returns once the bundle is on disk. */
int outbox_add(struct outbox *outbox, struct bytes bundle, struct error *err);

/* Returns the bundle for the caller to free, or NULL with errno. */
char *outbox_read(const struct outbox *outbox, const struct outbox_entry *entry, size_t *size);

/* False if the file was gone: another hook has delivered, reduced or dropped it. */
bool outbox_remove(struct outbox *outbox, struct outbox_entry *entry);

/* Moves a bundle that will never load to the directory shelf, which keeps the newest few. */
void outbox_set_aside(struct outbox *outbox, struct outbox_entry *entry, const char *shelf);

/* Replaces the entry's bundle by a reduced one. */
int outbox_replace(struct outbox *outbox, struct outbox_entry *entry, struct bytes lesser,
                   enum outbox_stage stage, struct error *err);

/* Shrinks the outbox to max_bytes, and returns how many bundles had to be deleted. */
uint64_t outbox_trim(struct outbox *outbox, uint64_t max_bytes);

/* Counts the bundles that outbox_trim deleted, until an admin removes this file from SpoolDir. */
#define OUTBOX_LOST_FILE "lost"
uint64_t outbox_lost(const struct outbox *outbox);

/* Puts that count of the outbox at path into a step's bundle, in place of any that it has. */
void outbox_tell_lost(struct bundle *bundle, const char *path);
