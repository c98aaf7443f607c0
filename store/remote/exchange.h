/* One HTTP request and its answer, within a deadline. Knows nothing of what they mean. */
#pragma once

#include <event2/buffer.h>

#include "store/remote/client.h"
#include "store/remote/seal.h"

struct answer {
    int status;
    char *seal; /* NULL if it had none */
    struct evbuffer *body;
};

/* The answer needs answer_free afterwards, even on failure. */
int exchange(const struct server *server, const struct message *request, const char *seal,
             struct answer *answer, struct error *err);

void answer_free(struct answer *answer);
