/* Stores bundles. One thread writes, and whatever waits for it shares one commit. */
#pragma once

#include "server/request.h"

int uploads_start(const char *database, struct error *err);

/* Finishes the request in time: with REPLY_OK only once it is committed. */
void uploads_add(struct request *request);

void uploads_stop(void);
