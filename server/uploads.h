/* Stores bundles. One thread writes, and whatever waits for it shares one commit. */
#pragma once

#include "server/request.h"

int uploads_start(const char *database, struct error *err);

/* Queues the request. It is answered with REPLY_OK only after its bundle is committed. */
void uploads_add(struct request *request);

void uploads_stop(void);
