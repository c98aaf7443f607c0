/* Says so if UserRunDirSize cost the step some of its detail. */
#include "common/bundle/bounds.h"

#include "collector/dumps/copy.h"
#include "collector/dumps/kind.h"
#include "common/dump/mpi.h"
#include "common/files.h"
#include "common/user_room.h"

static bool has_folded_dump(int directory)
{
    DIR *listing = list_directory(directory);
    struct dump_header header;
    bool is_folded = false;
    const char *name;

    for (size_t entries = 0;
         !is_folded && entries < DUMPS_MAX_ENTRIES && (name = next_name(listing)); entries++)
        is_folded = has_suffix(name, DUMP_SUFFIX) &&
                    dump_peek(directory, name, &header, sizeof header) &&
                    (header.flags & DUMP_FOLDED);
    if (listing)
        closedir(listing);
    return is_folded;
}

static void gather(struct bundle *bundle, int directory, enum dumps_moment moment)
{
    struct room_share share;

    (void)moment;
    if (!bundle->ranks.count || !dump_peek(directory, ROOM_SHARE_FILE, &share, sizeof share) ||
        !(share.was_full || has_folded_dump(directory)))
        return;
    bounds_note(bundle, BOUND_RUN_DIR,
                arena_printf(&bundle->arena,
                             "the site's UserRunDirSize left each rank on %s only %.3g MiB for "
                             "detail, which changes no total",
                             bundle->step.node ? bundle->step.node : "a node",
                             (double)share.probe_memory / (1 << 20)));
}

const struct dump_kind dump_kind_bounds = { .gather = gather };
