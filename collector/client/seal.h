/*
 * A seal is a MUNGE credential whose payload is the SHA-256 digest of a message, so that it says
 * who sent exactly these bytes. MUNGE accepts each seal once.
 */
#pragma once

#include <sys/types.h>

#include "common/bundle/bundle.h"

struct message {
    const char *subject; /* a request's route; for an answer, the request's seal */
    int status;          /* 0 in a request */
    struct bytes body;
};

struct sender {
    uid_t uid;
    gid_t gid;
};

/* Returns text to free, or NULL. A NULL socket is MUNGE's default. */
char *seal_make(const char *munge_socket, const struct message *message, struct error *err);

int seal_check(const char *munge_socket, const char *seal, const struct message *message,
               struct sender *sender, struct error *err);
