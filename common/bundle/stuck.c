#include "common/bundle/stuck.h"

#include "common/bundle/catalogue.h"

static void wait_code(struct codec *codec, struct wait_record *wait, uint32_t world_size)
{
    codec_u32(codec, &wait->kind);
    codec_operation(codec, &wait->op);
    codec_u64(codec, &wait->comm);
    codec_u32(codec, &wait->peer);
    codec_require(codec, wait->peer < world_size || wait->peer == WILDCARD,
                  "a rank waits for one outside its world");
    codec_u32(codec, &wait->tag);
    codec_count(codec, &wait->ordinal);
    codec_count(codec, &wait->most_bytes);
    codec_end_added(codec, codec_begin_added(codec), &wait->unread);
}

void stuck_calls_code(struct codec *codec, struct stuck_calls *stuck, uint32_t world_size)
{
    codec_bool(codec, &stuck->has_free_thread);
    codec_list(codec, &stuck->calls);
    EACH (call, stuck->calls) {
        codec_operation(codec, &call->op);
        codec_u64(codec, &call->comm);
        codec_count(codec, &call->stuck_ns);
        codec_count(codec, &call->usual_ns);
        codec_list(codec, &call->waits);
        EACH (wait, call->waits)
            wait_code(codec, wait, world_size);
        codec_end_added(codec, codec_begin_added(codec), &call->unread);
    }
    codec_bool(codec, &stuck->knows_entered);
    codec_list(codec, &stuck->entered);
    EACH (entered, stuck->entered) {
        codec_u64(codec, &entered->comm);
        codec_operation(codec, &entered->op);
        codec_count(codec, &entered->count);
        codec_end_added(codec, codec_begin_added(codec), &entered->unread);
    }
}
