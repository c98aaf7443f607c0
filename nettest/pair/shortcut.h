/*
 * The shortcut: two sides on one host connect directly, by worker address. An endpoint made through
 * a listener keeps polling a socket and cannot use single-copy transfers, so it would not measure
 * shared memory.
 */
#pragma once

#include "nettest/pair/session.h"

/* Both sides call this after the greeting. If it returns true, every thread has its link. */
bool shortcut_take(struct session *session, const struct sockaddr_storage *peer);

/*
 * Closes the listener's link, which was kept to detect the peer's death. Call it before closing the
 * others.
 */
void shortcut_leave(struct session *session);
