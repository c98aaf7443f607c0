/* Judges a node's network devices. docs/fabric.md gives the thresholds. */
#pragma once

#include "common/bundle/ports.h"

/* Whether a fault of this link is worth a word. That of an idle management port is not. */
bool link_matters(const struct ports_section *node, const struct port_record *port);

/* The worst of "down", "errors" and "retries" that it had, or NULL. */
const char *link_trouble(const struct port_record *port);
