/*
 * Endpoints between two sides on one host. One that was made through a listener keeps a socket
 * polled and cannot use single-copy transfers, so it would measure those and not shared memory.
 */
#pragma once

#include "nettest/pair/session.h"

/* Both sides call this after the greeting. If it returns true, every thread has its link. */
bool shortcut_take(struct session *session, const struct sockaddr_storage *peer);

/* Ends the first link, which has stood guard since then, before the others are closed. */
void shortcut_leave(struct session *session);
