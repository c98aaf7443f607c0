/* What a made-up node records beside its ranks' counters. See "evidence" and "hung" in synthetic.h.
 */
#pragma once

#include "tests/support/synthetic.h"

/* Both take a bundle that has all of its ranks, and is not finished yet. */
void synthetic_add_evidence(const struct synthetic *job, uint32_t node_index,
                            struct bundle *bundle);
void synthetic_add_hang(const struct synthetic *job, struct bundle *bundle);
