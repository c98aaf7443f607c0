/* The HTTP side: turns what arrives into requests, and sends their answers. */
#pragma once

#include <event2/event.h>

#include "common/config.h"

/* Binds to Server and MetricsAddress. Nothing is served until the event loop runs. */
int server_start(struct event_base *base, const struct config *config, struct error *err);

void server_stop(void);
