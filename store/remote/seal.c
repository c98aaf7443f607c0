/* The newer EVP interface takes milliseconds to start, which each step and report would pay. */
#define OPENSSL_API_COMPAT 10101

#include "store/remote/seal.h"

#include <munge.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct digest {
    unsigned char bytes[SHA256_DIGEST_LENGTH];
};

struct bytes body_of(struct evbuffer *buffer)
{
    const void *data = evbuffer_pullup(buffer, -1);

    return data ? (struct bytes){ data, evbuffer_get_length(buffer) } : (struct bytes){ "", 0 };
}

static bool digest_file(SHA256_CTX *context, FILE *file)
{
    char block[BUFSIZ];

    rewind(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        SHA256_Update(context, block, size);
    return !ferror(file);
}

static int digest_message(const struct message *message, struct digest *digest, struct error *err)
{
    char heading[64];
    SHA256_CTX context;

    if (message->page)
        snprintf(heading, sizeof heading, "mpiacct 1 %d page %zu", message->status, message->page);
    else
        snprintf(heading, sizeof heading, "mpiacct 1 %d", message->status);
    SHA256_Init(&context);
    SHA256_Update(&context, heading, strlen(heading) + 1);
    SHA256_Update(&context, message->subject, strlen(message->subject) + 1);
    SHA256_Update(&context, message->body.data, message->body.size);
    if (message->file && !digest_file(&context, message->file))
        return fail_errno(err, "cannot read the answer back");
    SHA256_Final(digest->bytes, &context);
    return 0;
}

static munge_ctx_t open_munge(const char *socket, struct error *err)
{
    munge_ctx_t context = munge_ctx_create();

    if (context && (!socket || munge_ctx_set(context, MUNGE_OPT_SOCKET, socket) == EMUNGE_SUCCESS))
        return context;
    if (context)
        munge_ctx_destroy(context);
    fail(err, "MUNGE: out of memory");
    return NULL;
}

static int close_munge(munge_ctx_t context, munge_err_t outcome, struct error *err)
{
    if (outcome != EMUNGE_SUCCESS) {
        const char *detail = munge_ctx_strerror(context);
        fail(err, "MUNGE: %s%s", detail ? detail : munge_strerror(outcome),
             outcome == EMUNGE_SOCKET ? "; start munged, or set MungeSocket" : "");
    }
    munge_ctx_destroy(context);
    return outcome == EMUNGE_SUCCESS ? 0 : -1;
}

char *seal_make(const char *munge_socket, const struct message *message, struct error *err)
{
    struct digest digest;
    char *seal = NULL;

    if (digest_message(message, &digest, err) < 0)
        return NULL;
    munge_ctx_t context = open_munge(munge_socket, err);
    if (!context)
        return NULL;
    /* A page is sealed when it is made, which can be minutes before the last one is. */
    if (message->page)
        munge_ctx_set(context, MUNGE_OPT_TTL, MUNGE_TTL_MAXIMUM);
    munge_err_t outcome = munge_encode(&seal, context, &digest, sizeof digest);
    return close_munge(context, outcome, err) < 0 ? NULL : seal;
}

int seal_check(const char *munge_socket, const char *seal, const struct message *message,
               uid_t *sender, struct error *err)
{
    struct digest digest;
    void *payload = NULL;
    int size = 0;

    if (digest_message(message, &digest, err) < 0)
        return -1;
    munge_ctx_t context = open_munge(munge_socket, err);
    if (!context)
        return -1;
    munge_err_t outcome = munge_decode(seal, context, &payload, &size, sender, NULL);
    bool matches = size == sizeof digest && memcmp(payload, &digest, sizeof digest) == 0;
    free(payload);
    if (close_munge(context, outcome, err) < 0)
        return -1;
    return matches ? 0 : fail(err, "the MUNGE credential was made for another message");
}
