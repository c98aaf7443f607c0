/* Which nodes name their call sites, and when. */
#pragma once

#include "collector/dumps/dumps.h"

/*
 * Whether this is one of the few nodes of its step that read the program's files. Reports join
 * their names to the other nodes' places.
 */
bool sites_node_is_chosen(const struct bundle *bundle);

/* On a chosen node, names the trimmed section's places, starting from what was remembered. */
void sites_name(struct bundle *bundle, int directory, enum dumps_moment moment);

/* Takes its time over what is left, and leaves the names in the dump directory for later readings.
 */
void sites_remember_names(struct bundle *bundle, int directory);
