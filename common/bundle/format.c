/* A bundle's bytes: the magic, the version, then one zstd frame per section, in a fixed order. */
#include <string.h>
#include <zstd.h>

#include "common/bundle/bundle.h"

static const char MAGIC[] = "mpiacct";
enum { VERSION_OFFSET = sizeof MAGIC - 1, HEADER_BYTES = sizeof MAGIC, COMPRESSION_LEVEL = 3 };

static void job_code(struct codec *codec, struct job_facts *job)
{
    codec_bool(codec, &job->final);
    codec_count(codec, &job->submit);
    codec_count(codec, &job->start);
    codec_require(codec, job->start != UNKNOWN, "the job has no start time");
    codec_count(codec, &job->end);
    codec_text(codec, &job->name);
    codec_text(codec, &job->account);
    codec_text(codec, &job->partition);
    codec_text(codec, &job->qos);
    codec_text(codec, &job->state);
    codec_count(codec, &job->exit_code);
    codec_count(codec, &job->exit_signal);
    codec_count(codec, &job->nodes);
    codec_text(codec, &job->node_list);
    codec_count(codec, &job->array_job_id);
    codec_count(codec, &job->array_task_id);
    codec_count(codec, &job->het_job_id);
    codec_count(codec, &job->het_offset);
}

static void step_code(struct codec *codec, struct step_facts *step)
{
    codec_u32(codec, &step->id);
    codec_text(codec, &step->node);
    codec_text(codec, &step->name);
    codec_text(codec, &step->app);
    codec_count(codec, &step->nodes);
    codec_count(codec, &step->tasks);
    codec_count(codec, &step->start_ns);
    codec_require(codec, step->start_ns != UNKNOWN, "the step has no start time");
    codec_count(codec, &step->end_ns);
    codec_count(codec, &step->exit_code);
    codec_count(codec, &step->exit_signal);
    codec_u32(codec, &step->parts);
    codec_text(codec, &step->reason);
    codec_bool(codec, &step->incomplete);
    codec_bool(codec, &step->detail_dropped);
}

static void code_facts(struct codec *codec, struct bundle *bundle)
{
    codec_below(codec, &bundle->kind, BUNDLE_KINDS);
    codec_below(codec, &bundle->origin, ORIGINS);
    codec_text(codec, &bundle->cluster);
    codec_u32(codec, &bundle->job_id);
    codec_u32(codec, &bundle->restart);
    codec_u32(codec, &bundle->uid);
    codec_text(codec, &bundle->user);
    if (bundle->kind == BUNDLE_JOB)
        job_code(codec, &bundle->job);
    else
        step_code(codec, &bundle->step);
}

static bool may_follow(const struct rank_record *rank, const struct rank_record *previous)
{
    if (rank->world != previous->world)
        return rank->world > previous->world;
    return rank->rank > previous->rank && rank->world_size == previous->world_size;
}

static void code_ranks(struct codec *codec, struct bundle *bundle)
{
    codec_list(codec, &bundle->ranks);
    EACH (rank, bundle->ranks) {
        rank_code(codec, rank);
        codec_require(codec, rank == bundle->ranks.items || may_follow(rank, rank - 1),
                      "its ranks are out of order");
    }
}

static void code_peers(struct codec *codec, struct bundle *bundle)
{
    EACH (rank, bundle->ranks)
        rank_peers_code(codec, rank);
}

static void code_timeline(struct codec *codec, struct bundle *bundle)
{
    timeline_code(codec, &bundle->timeline);
}

static void code_rcache(struct codec *codec, struct bundle *bundle)
{
    rcache_section_code(codec, &bundle->rcache);
}

static void code_nettest(struct codec *codec, struct bundle *bundle)
{
    nettest_section_code(codec, &bundle->nettest);
}

/* In the order of enum bundle_section. */
static void (*const section_coders[])(struct codec *, struct bundle *) = {
    code_facts, code_ranks, code_peers, code_timeline, code_rcache, code_nettest,
};

static int pack(struct arena *arena, const struct codec *sections, struct bytes *encoded,
                struct error *err)
{
    size_t capacity = HEADER_BYTES, size = HEADER_BYTES;

    for (size_t i = 0; i < LENGTH(section_coders); i++)
        capacity += ZSTD_compressBound(sections[i].position);
    char *bytes = memcpy(arena_alloc(arena, capacity, 1), MAGIC, sizeof MAGIC);
    bytes[VERSION_OFFSET] = BUNDLE_VERSION;

    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    if (!zstd)
        return fail(err, "cannot compress the bundle: out of memory");
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, 1);
    size_t packed = 0;
    for (size_t i = 0; i < LENGTH(section_coders) && !ZSTD_isError(packed); i++) {
        packed = ZSTD_compress2(zstd, bytes + size, capacity - size, sections[i].bytes,
                                sections[i].position);
        size += packed;
    }
    ZSTD_freeCCtx(zstd);
    if (ZSTD_isError(packed))
        return fail(err, "cannot compress the bundle: %s", ZSTD_getErrorName(packed));
    if (size > BUNDLE_MAX_BYTES)
        return fail(err, "the bundle is larger than %d MiB", BUNDLE_MAX_BYTES >> 20);
    *encoded = (struct bytes){ bytes, size };
    return 0;
}

/* Decoding is the one complete statement of what is valid, limits on memory included. */
static int check_decodes(struct bytes encoded, struct error *err)
{
    struct bundle decoded;
    int status = bundle_decode(&decoded, encoded, SECTION_ALL, err);

    bundle_free(&decoded);
    return status;
}

int bundle_encode(struct bundle *bundle, struct bytes *encoded, struct error *err)
{
    struct codec sections[LENGTH(section_coders)];
    struct arena scratch = { 0 };
    int status = 0;

    for (size_t i = 0; i < LENGTH(section_coders) && status == 0; i++) {
        sections[i] = (struct codec){ .arena = &scratch };
        section_coders[i](&sections[i], bundle);
        if (sections[i].fault)
            status = fail(err, "cannot make a bundle: %s", sections[i].fault);
    }
    if (status == 0)
        status = pack(&bundle->arena, sections, encoded, err);
    arena_free(&scratch);
    return status ? status : check_decodes(*encoded, err);
}

static const char *decode_section(struct bundle *bundle, size_t index, struct bytes frame,
                                  size_t size)
{
    struct codec codec = { true, &bundle->arena, .bytes = malloc(size + 1), .size = size };

    if (!codec.bytes)
        return "out of memory";
    size_t unpacked = ZSTD_decompress(codec.bytes, size, frame.data, frame.size);
    codec_require(&codec, unpacked == size, "a section fails its checksum");
    section_coders[index](&codec, bundle);
    codec_require(&codec, codec.position == size, "a section has bytes left over");
    free(codec.bytes);
    return codec.fault;
}

static int version_of(struct bytes encoded)
{
    if (encoded.size < HEADER_BYTES || memcmp(encoded.data, MAGIC, VERSION_OFFSET) != 0)
        return 0;
    return ((const unsigned char *)encoded.data)[VERSION_OFFSET];
}

bool bundle_is_newer(struct bytes encoded)
{
    return version_of(encoded) > BUNDLE_VERSION;
}

static int check_header(struct bytes encoded, struct error *err)
{
    if (encoded.size > BUNDLE_MAX_BYTES)
        return fail(err, "the bundle is larger than %d MiB", BUNDLE_MAX_BYTES >> 20);
    if (version_of(encoded) == 0)
        return fail(err, "not an mpiacct bundle");
    if (bundle_is_newer(encoded))
        return fail(err, "the bundle has format %d, newer than this mpiacct's %d; upgrade mpiacct",
                    version_of(encoded), BUNDLE_VERSION);
    return 0;
}

int bundle_decode(struct bundle *bundle, struct bytes encoded, unsigned sections, struct error *err)
{
    size_t position = HEADER_BYTES, allowance = BUNDLE_MAX_UNPACKED;

    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    if (check_header(encoded, err) != 0)
        return -1;
    if (sections & SECTION_PEERS)
        sections |= SECTION_RANKS;
    for (size_t i = 0; i < LENGTH(section_coders); i++) {
        const char *start = (const char *)encoded.data + position;
        struct bytes frame = { start,
                               ZSTD_findFrameCompressedSize(start, encoded.size - position) };
        if (ZSTD_isError(frame.size))
            return fail(err, "damaged bundle: it is cut short");
        unsigned long long size = ZSTD_getFrameContentSize(frame.data, frame.size);
        if (size > allowance)
            return fail(err, "the bundle unpacks to more than %d MiB", BUNDLE_MAX_UNPACKED >> 20);
        const char *fault = sections & 1U << i ? decode_section(bundle, i, frame, size) : NULL;
        if (fault)
            return fail(err, "damaged bundle: %s", fault);
        allowance -= size;
        position += frame.size;
    }
    return position == encoded.size ? 0 : fail(err, "damaged bundle: it has bytes left over");
}
