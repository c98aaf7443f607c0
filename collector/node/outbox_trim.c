#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "collector/node/outbox.h"
#include "common/bundle/outbox.h"
#include "common/files.h"

enum { COUNT_SIZE = 32 };

/* The step still reaches the database, and says there what became of its figures. */
static void keep_only_facts(struct bundle *bundle)
{
    bundle_drop_figures(bundle);
    bundle->step.incomplete = true;
    bundle->step.reason = arena_printf(&bundle->arena, "the outbox of %s was full (OutboxSize)",
                                       bundle->step.node ? bundle->step.node : "its node");
}

static void lessen(struct outbox *outbox, struct outbox_entry *entry, enum outbox_stage stage)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error ignored;
    char *data = outbox_read(outbox, entry, &encoded.size);

    if (!data)
        return;
    encoded.data = data;
    if (bundle_decode(&bundle, encoded, SECTION_ALL, &ignored) == 0 && bundle.kind == BUNDLE_STEP) {
        bundle_shed(&bundle, stage == OUTBOX_FACTS ? SHED_DETAIL : (enum shedding)stage);
        if (stage == OUTBOX_FACTS)
            keep_only_facts(&bundle);
        if (bundle_encode(&bundle, &encoded, &ignored) == 0)
            outbox_replace(outbox, entry, encoded, stage, &ignored);
    }
    bundle_free(&bundle);
    free(data);
}

static uint64_t read_count(int directory, const char *name)
{
    size_t size;
    char *text = read_file_at(directory, name, COUNT_SIZE, &size);
    uint64_t count = text ? strtoull(text, NULL, 10) : 0;

    free(text);
    return count;
}

uint64_t outbox_lost(const struct outbox *outbox)
{
    return read_count(outbox->directory, OUTBOX_LOST_FILE);
}

void outbox_tell_lost(struct bundle *bundle, const char *path)
{
    const uint64_t count =
        read_count(AT_FDCWD, arena_printf(&bundle->arena, "%s/" OUTBOX_LOST_FILE, path));

    bundle->data[TAG_OUTBOX] = NULL;
    if (count > 0 && count <= COUNT_MAX)
        ((struct outbox_section *)bundle_data(bundle, &data_kind_outbox))->dropped_bundles = count;
}

static void count_lost(const struct outbox *outbox, uint64_t more)
{
    int fd = openat(outbox->directory, OUTBOX_LOST_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    if (fd < 0)
        return;
    if (flock(fd, LOCK_EX) == 0)
        dprintf(fd, "%" PRIu64 "\n", outbox_lost(outbox) + more);
    close(fd);
}

uint64_t outbox_trim(struct outbox *outbox, uint64_t max_bytes)
{
    uint64_t lost = 0;

    for (enum outbox_stage stage = OUTBOX_WHOLE + 1; stage < OUTBOX_STAGES; stage++)
        EACH (entry, outbox->entries)
            if (outbox->bytes > max_bytes && entry->blocks > 1 && entry->stage < stage)
                lessen(outbox, entry, stage);
    EACH (entry, outbox->entries)
        if (outbox->bytes > max_bytes && entry->blocks > 0 && outbox_remove(outbox, entry))
            lost++;
    if (lost)
        count_lost(outbox, lost);
    return lost;
}
