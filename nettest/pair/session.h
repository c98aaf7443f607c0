/* The connections between the two sides: one for each thread, made by way of a listener. */
#pragma once

#include "nettest/pair/link.h"
#include "nettest/pair/meeting.h"

struct session {
    struct arena arena;
    struct meeting_place place;
    struct options options; /* the client's, in both sides */
    const char *peer_node, *peer_leaf;
    ucp_context_h context;
    struct link *first; /* made first. It is links[0], unless the sides took a shortcut */
    struct link *links;
};

/* Needs the place and this side's options. Gives up if the peer does not come within --timeout. */
void session_open(struct session *session, char *const *argv);
void session_close(struct session *session);

/*
 * Sets the watchdog: the run fails unless this is called again within that many ns plus --timeout.
 */
void session_expect_peer(const struct session *session, int64_t within);
