/*
 * Enforces limits.h on connections: their number, their duration and their total memory. evhttp has
 * no such limits of its own. For the event loop's thread only.
 */
#pragma once

#include <event2/http.h>
#include <stdbool.h>

#include "common/error.h"

int connections_start(struct event_base *base, struct error *err);

/* Serves http's connections on this address, and on no other. */
int connections_listen(struct evhttp *http, const char *address, struct error *err);

/* The request has arrived, so its connection stays however long the answer takes. */
void connection_wait(struct evhttp_request *http);

/* Reserves memory for an answer of this size. Returns false if there is no room. */
bool connection_answer(struct evhttp_request *http, size_t size);

/* Takes no more requests, and ends the event loop once those that have arrived are answered. */
void connections_drain(void);
