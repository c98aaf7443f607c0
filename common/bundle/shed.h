/* What a bundle gives up, in this order, when it has to be smaller. Every rank and total stays. */
#pragma once

#include "common/bundle/bundle.h"

enum shedding {
    SHED_NOTHING,
    SHED_DETAIL,      /* see bundle_drop_detail */
    SHED_LATER_COMMS, /* all but each rank's first few communicators become the overflow row */
    SHED_ALL_COMMS,
    SHEDDINGS
};

/* Sheds all up to that level from a finished bundle. */
void bundle_shed(struct bundle *bundle, enum shedding level);

/* Folds the communicators that the level does not keep. Their peers add up in the overflow row. */
void rank_fold_comms(struct arena *arena, struct rank_record *rank, enum shedding level);

/* Leaves one entry for each peer and kind. */
void comm_merge_peers(struct comm_record *comm);
