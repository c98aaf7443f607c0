#include "collector/dumps/dumps.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"
#include "collector/dumps/room.h"
#include "common/dump/mpi.h"
#include "common/executable.h"
#include "common/files.h"
#include "common/launch.h"

#define ENTRY(name) extern const struct dump_kind dump_kind_##name;
#include "collector/dumps/kinds.def"
#undef ENTRY

static const struct dump_kind *const kinds[] = {
#define ENTRY(name) &dump_kind_##name,
#include "collector/dumps/kinds.def"
#undef ENTRY
    NULL,
};

struct dump {
    const char *name;
    const struct dump_kind *kind;
};

struct reading {
    struct bundle *bundle;
    int directory;
    enum dumps_moment moment;
    LIST(struct dump) dumps;
    size_t traces; /* of processes that set out to make an MPI dump */
    size_t refused;
    struct error first_refusal;
};

static void refuse(struct reading *reading, const char *name, const char *cause)
{
    if (reading->refused++ == 0)
        fail(&reading->first_refusal, "%.100s was not loaded: %s", name, cause);
}

static const struct dump_kind *find_kind(const char *name)
{
    for (const struct dump_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->suffix && has_suffix(name, (*kind)->suffix))
            return *kind;
    return NULL;
}

static int by_order_and_name(const void *left_item, const void *right_item)
{
    const struct dump *left = left_item, *right = right_item;

    if (left->kind->order != right->kind->order)
        return COMPARE(left->kind->order, right->kind->order);
    return strverscmp(left->name, right->name);
}

static void list_dumps(struct reading *reading)
{
    struct arena *arena = &reading->bundle->arena;
    DIR *listing = list_directory(reading->directory);
    size_t entries = 0;

    if (!listing) {
        refuse(reading, "the dump directory", "it cannot be read");
        return;
    }
    for (const char *name; (name = next_name(listing));) {
        if (++entries > DUMPS_MAX_ENTRIES || reading->dumps.count == DUMPS_MAX_FILES) {
            refuse(reading, name, "the step left too many files");
            break;
        }
        const struct dump_kind *kind = find_kind(name);
        if (kind)
            *LIST_ADD(arena, &reading->dumps) =
                (struct dump){ arena_printf(arena, "%s", name), kind };
        else if (has_suffix(name, DUMP_TRACE_SUFFIX))
            reading->traces++;
        else if (has_suffix(name, DAMAGED_SUFFIX))
            refuse(reading, name, "an earlier reading found it damaged");
    }
    closedir(listing);
    LIST_SORT(&reading->dumps, by_order_and_name);
}

static void mark_damaged(const struct reading *reading, const char *name)
{
    const char *marked = arena_printf(&reading->bundle->arena, "%s" DAMAGED_SUFFIX, name);

    if (reading->moment == DUMPS_FINAL)
        renameat(reading->directory, name, reading->directory, marked);
}

static void read_dump(struct reading *reading, const struct dump *dump)
{
    struct error err;
    size_t size;

    /* The other half leaves room for the last dump, and for encoding. */
    if (reading->bundle->arena.allocated > CODEC_MAX_MEMORY / 2 ||
        reading->bundle->comm_arena.allocated > CODEC_MAX_MEMORY / 2) {
        refuse(reading, dump->name, "this node's dumps hold more than a bundle can");
        return;
    }
    char *copy = dump_copy(reading->directory, dump->name, dump->kind->max_bytes, reading->moment,
                           &size, &err);
    if (!copy) {
        refuse(reading, dump->name, err.text);
        return;
    }
    if (dump->kind->read(reading->bundle, dump->name, (struct bytes){ copy, size }, &err) < 0) {
        refuse(reading, dump->name, err.text);
        mark_damaged(reading, dump->name);
    }
    free(copy);
}

static bool lacks_ompi_files(const struct reading *reading)
{
    const struct bundle *bundle = reading->bundle;

    if (!(bundle->step.parts & MONITOR_OMPI) || reading->moment == DUMPS_LIVE ||
        !bundle->ranks.count || bundle->ranks.items->state != RANK_FINALIZED)
        return false;
    EACH (dump, reading->dumps)
        if (has_suffix(dump->name, ".prof"))
            return false;
    return true;
}

/* A dump that only says why its process was not counted is a dump too. */
static size_t count_mpi_dumps(const struct reading *reading)
{
    size_t count = 0;

    EACH (dump, reading->dumps)
        count += has_suffix(dump->name, DUMP_SUFFIX);
    return count;
}

/* Returns why the step is incomplete, if the directory as a whole shows that it is. */
static const char *find_loss(const struct reading *reading, const char *silence)
{
    struct bundle *bundle = reading->bundle;
    size_t dumps = count_mpi_dumps(reading);

    if (reading->refused > 1)
        return arena_printf(&bundle->arena, "%s (and %zu more)", reading->first_refusal.text,
                            reading->refused - 1);
    if (reading->refused)
        return reading->first_refusal.text;
    if (bundle->step.incomplete)
        return NULL;
    if (reading->moment == DUMPS_FINAL && reading->traces > dumps)
        return arena_printf(
            &bundle->arena,
            "%zu of %zu MPI processes on %s left no dump: RunDir was full, a ulimit "
            "left the probe no room, or the files were removed",
            reading->traces - dumps, reading->traces,
            bundle->step.node ? bundle->step.node : "a node");
    if (!bundle->ranks.count && silence && !executable_silence_rules_out_mpi(silence))
        return silence;
    return NULL;
}

static const char *find_remark(const struct reading *reading, const char *silence)
{
    if (reading->bundle->step.reason)
        return reading->bundle->step.reason;
    if (lacks_ompi_files(reading))
        return "Open MPI's monitoring wrote nothing; add \",monitoring\" to a pinned pml";
    return reading->dumps.count ? NULL : silence;
}

/* A reason quotes the names of the user's files and programs. */
static const char *plain_text(struct arena *arena, const char *text)
{
    char *copy = text ? arena_text(arena, text, strlen(text)) : NULL;

    for (char *next = copy; next && *next; next++)
        if (iscntrl((unsigned char)*next))
            *next = isspace((unsigned char)*next) ? ' ' : '?';
    return copy;
}

static enum shedding read_files(struct reading *reading)
{
    struct room room = { .directory = reading->directory };

    list_dumps(reading);
    EACH (dump, reading->dumps) {
        read_dump(reading, dump);
        room_make(&room, reading->bundle);
    }
    return room.level;
}

void dumps_glance(struct bundle *bundle, int directory)
{
    read_files(&(struct reading){ .bundle = bundle, .directory = directory, .moment = DUMPS_LIVE });
}

void dumps_read(struct bundle *bundle, int directory, enum dumps_moment moment, const char *silence)
{
    struct reading reading = { .bundle = bundle, .directory = directory, .moment = moment };
    const enum shedding level = read_files(&reading);

    for (const struct dump_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->gather)
            (*kind)->gather(bundle, directory, moment);

    const char *loss = find_loss(&reading, silence);
    bundle->step.reason = plain_text(&bundle->arena, loss ? loss : find_remark(&reading, silence));
    bundle->step.incomplete |= loss != NULL;
    bundle_finish(bundle);
    bundle_shed(bundle, level);
    if (bundle->ranks.count && bundle->ranks.items->app)
        bundle->step.app = bundle->ranks.items->app;
}

int dumps_encode(struct bundle *bundle, struct bytes *encoded, struct error *err)
{
    for (enum shedding level = SHED_NOTHING; level < SHEDDINGS; level++) {
        bundle_shed(bundle, level);
        if (bundle_encode(bundle, encoded, err) == 0)
            return 0;
    }
    return -1;
}
