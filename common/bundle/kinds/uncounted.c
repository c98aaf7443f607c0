#include "common/bundle/uncounted.h"

#include <string.h>

#include "common/bundle/bundle.h"

/* The names come from the user's dumps, and each becomes rows that outlive the job. */
enum { MAX_LIBRARIES = 8 };

void uncounted_add_process(struct bundle *bundle, const char *library)
{
    struct uncounted_section *section = bundle_data(bundle, &data_kind_uncounted);

    EACH (known, section->libraries) {
        if (strcmp(known->library ? known->library : "", library ? library : "") == 0) {
            known->processes++;
            return;
        }
    }
    if (section->libraries.count < MAX_LIBRARIES)
        *LIST_ADD(&bundle->arena, &section->libraries) =
            (struct uncounted_library){ .library = library, .processes = 1 };
}

static void code(struct codec *codec, void *data)
{
    struct uncounted_section *section = data;

    codec_list(codec, &section->libraries);
    EACH (entry, section->libraries) {
        codec_text(codec, &entry->library);
        codec_count(codec, &entry->processes);
        codec_end_added(codec, codec_begin_added(codec), &entry->unread);
    }
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

const struct data_kind data_kind_uncounted = {
    .tag = TAG_UNCOUNTED,
    .size = sizeof(struct uncounted_section),
    .code = code,
};
