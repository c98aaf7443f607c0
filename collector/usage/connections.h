/* Sorts the TCP connections of a node's ranks: to each other, to other nodes, and the rest. */
#pragma once

#include "common/bundle/usage.h"
#include "common/dump/usage.h"

/* Notes one of the rank that was last added to the section. */
void connections_add(struct arena *arena, struct usage_section *section,
                     const struct usage_socket *socket);

/* Once all are noted: adds each to its rank's figures. Asks the node for its addresses. */
void connections_settle(struct arena *arena, struct usage_section *section);
