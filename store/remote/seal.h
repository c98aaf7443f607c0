/*
 * A seal is a MUNGE credential whose payload is the SHA-256 digest of a message, so that it says
 * who sent exactly these bytes. MUNGE accepts each seal once.
 */
#pragma once

#include <event2/buffer.h>
#include <stdio.h>
#include <sys/types.h>

#include "common/bundle/bundle.h"

struct message {
    const char *subject; /* a request's route; for an answer, the request's seal */
    int status;          /* 0 in a request */
    struct bytes body;
    FILE *file;  /* if set, all of it follows the body */
    size_t page; /* see pages.h; otherwise 0 */
};

/* All that a buffer holds, in one piece, until it is changed. */
struct bytes body_of(struct evbuffer *buffer);

/* Returns text to free, or NULL. A NULL socket is MUNGE's default. */
char *seal_make(const char *munge_socket, const struct message *message, struct error *err);

int seal_check(const char *munge_socket, const char *seal, const struct message *message,
               uid_t *sender, struct error *err);
