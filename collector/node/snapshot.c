#include "collector/node/snapshot.h"

#include <ctype.h>
#include <errno.h>
#include <openssl/evp.h>
#include <string.h>

#include "collector/node/step.h"

#define AFTER_BUNDLE "."
#define AFTER_NODE "end"

/* Slurm cuts lines at 1,024 bytes. */
enum { PIECE_BYTES = 720, LINE_SIZE = 1024 };

struct assembly {
    unsigned char *data;
    size_t size, capacity;
};

void snapshot_write_bundle(FILE *output, uint32_t node_index, struct bytes bundle)
{
    unsigned char text[LINE_SIZE];

    for (size_t done = 0; done < bundle.size; done += PIECE_BYTES) {
        size_t piece = bundle.size - done < PIECE_BYTES ? bundle.size - done : PIECE_BYTES;
        EVP_EncodeBlock(text, (const unsigned char *)bundle.data + done, (int)piece);
        fprintf(output, "%u %s\n", node_index, text);
    }
    fprintf(output, "%u " AFTER_BUNDLE "\n", node_index);
}

static int write_step(FILE *output, uint32_t node_index, const struct job_dir *job,
                      const char *name, struct error *err)
{
    struct step_note note;
    struct bundle bundle;
    struct bytes encoded;

    if (job_dir_read_note(job, name, NOTE_SUFFIX, &note, err) < 0)
        return errno == ENOENT ? 0 : -1;
    step_read(&bundle, job, name, &note, DUMPS_LIVE);
    int status = dumps_encode(&bundle, &encoded, err);
    /* If the note is gone now, the step was collected while we read, and dumps may be missing. */
    if (status == 0 && job_dir_read_note(job, name, NOTE_SUFFIX, &note, err) == 0)
        snapshot_write_bundle(output, node_index, encoded);
    bundle_free(&bundle);
    return status;
}

int snapshot_write(FILE *output, uint32_t node_index, const char *job_dir, struct error *err)
{
    struct job_dir job;
    int status = 0;

    if (job_dir_open(&job, job_dir) == 0) {
        for (size_t i = 0; i < job.steps.count && status == 0; i++)
            status = write_step(output, node_index, &job, job.steps.items[i], err);
        job_dir_close(&job);
    } else if (errno != ENOENT) {
        status = fail_errno(err, "cannot open %s", job_dir);
    }
    if (status == 0)
        fprintf(output, "%u " AFTER_NODE "\n", node_index);
    return status;
}

static int append(struct assembly *assembly, const char *text, struct error *err)
{
    size_t length = strlen(text);

    if (assembly->size > BUNDLE_MAX_BYTES)
        return fail(err, "a node sent more than a bundle can hold");
    if (assembly->size + length >= assembly->capacity) {
        size_t capacity = 2 * assembly->capacity + LINE_SIZE;
        unsigned char *data = realloc(assembly->data, capacity);
        if (!data)
            return fail_errno(err, "cannot hold the snapshot");
        *assembly = (struct assembly){ data, assembly->size, capacity };
    }
    int decoded =
        EVP_DecodeBlock(assembly->data + assembly->size, (const unsigned char *)text, (int)length);
    if (decoded < 3)
        return fail(err, "a node's answer is damaged");
    /* EVP_DecodeBlock counts base64's padding as data. */
    assembly->size += (size_t)decoded - (text[length - 1] == '=') - (text[length - 2] == '=');
    return 0;
}

static int hand_over(struct assembly *assembly, bundle_handler *on_bundle, void *context,
                     struct error *err)
{
    int status = on_bundle(context, (struct bytes){ assembly->data, assembly->size }, err);

    free(assembly->data);
    *assembly = (struct assembly){ 0 };
    return status;
}

int64_t snapshot_read(FILE *input, uint32_t nodes, bundle_handler *on_bundle, void *context,
                      struct error *err)
{
    struct arena arena = { 0 };
    struct assembly *assemblies = arena_alloc(&arena, nodes, sizeof *assemblies);
    char line[LINE_SIZE], *text;
    int64_t answered = 0;
    int status = 0;

    while (status == 0 && fgets(line, sizeof line, input)) {
        unsigned long node = strtoul(line, &text, 10);
        char *end = strchr(text, '\n');
        /* A site's TaskProlog may print lines of its own. */
        if (!isdigit((unsigned char)*line) || node >= nodes || *text++ != ' ' || !end ||
            strchr(text, ' '))
            continue;
        *end = '\0';
        if (strcmp(text, AFTER_NODE) == 0)
            answered++;
        else if (strcmp(text, AFTER_BUNDLE) == 0)
            status = hand_over(&assemblies[node], on_bundle, context, err);
        else
            status = append(&assemblies[node], text, err);
    }
    for (uint32_t i = 0; i < nodes; i++)
        free(assemblies[i].data);
    arena_free(&arena);
    return status < 0 ? -1 : answered;
}
