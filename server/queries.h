/* Answers named queries and scrapes, on connections to the database that never wait for a writer.
 */
#pragma once

#include "server/request.h"
#include "store/store.h"

int queries_start(const char *database, struct error *err);

/* Queues the request. A worker thread answers it and calls request_finish. */
void queries_add(struct request *request);

void queries_stop(void);

/* Sets the answer to a REQUEST_QUERY. */
void query_answer(struct store *store, struct request *request, const struct caller *caller);
