/* The iterations of one thread's test, on either side. */
#pragma once

#include "nettest/pair/link.h"

struct traffic {
    struct link *link;
    const struct options *options;
    enum test_id test;
    size_t size;
    bool serves;
    size_t full_window;  /* the most messages that an iteration sends each way */
    uint64_t wrong_byte; /* the offset of the first that verification found, or UNKNOWN */

    char *buffers[2]; /* to receive and to send, if they are reused */
    struct transfer *transfers;
    uint64_t messages[2]; /* received and sent so far */
};

/* The messages in flight in a test: 1 for latency, and fewer than asked if memory would not do. */
size_t traffic_window(const struct options *options, enum test_id test, size_t size);

void traffic_open(struct traffic *traffic, struct link *link, const struct options *options,
                  enum test_id test, size_t size, bool serves);
void traffic_close(struct traffic *traffic);

/*
 * For latency, a message there and back, or one each way at once. For bandwidth, so many messages
 * and then the server's receipt, so that the client times their arrival and not their departure.
 */
void traffic_iterate(struct traffic *traffic, size_t window);
