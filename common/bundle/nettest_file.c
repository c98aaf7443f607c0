#include "common/bundle/nettest_file.h"

/* Coded as a number, this is the seven letters "nettest" with their top bits set, then a 1. */
#define MAGIC UINT64_C(0x3d39e5e9d32ee)

static int code_file(struct codec *codec, struct nettest_run *run, struct error *err)
{
    uint64_t magic = MAGIC, version = NETTEST_FILE_VERSION;

    codec_u64(codec, &magic);
    codec_require(codec, magic == MAGIC, "it is not a result of mpiacct-nettest");
    codec_u64(codec, &version);
    codec_require(codec, version >= 1 && version <= NETTEST_FILE_VERSION,
                  "its format is of another release; use the mpiacct-nettest installed here");
    codec->has_additions = version >= 2;
    nettest_run_code(codec, run);
    codec_require(codec, !codec->decoding || codec->position == codec->size,
                  "it goes on after its end");
    codec_require(codec, codec->position <= NETTEST_FILE_MAX_BYTES, "it is larger than 12 MiB");
    return codec->fault ? fail(err, "%s", codec->fault) : 0;
}

int nettest_file_encode(struct arena *arena, struct nettest_run *run, struct bytes *file,
                        struct error *err)
{
    struct codec codec = { .arena = arena };
    int status = code_file(&codec, run, err);

    *file = (struct bytes){ codec.bytes, codec.position };
    return status;
}

int nettest_file_decode(struct arena *arena, struct bytes file, struct nettest_run *run,
                        struct error *err)
{
    struct codec codec = { true, arena, .bytes = (unsigned char *)file.data, .size = file.size };

    *run = (struct nettest_run){ 0 };
    return code_file(&codec, run, err);
}
