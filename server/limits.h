/* The daemon's limits. Those on the size of one message are in store/remote/protocol.h. */
#pragma once

enum {
    MAX_CONNECTIONS = 16384, /* further ones wait in the kernel's backlog */
    IDLE_MS = 10000,         /* of silence within a request */
    RECEIVE_MS = 30000,      /* for a whole request to arrive */
    SEND_MS = 60000,         /* for an answer to be taken */
    QUERY_MS = 30000,        /* from a query's arrival to its last row */

    /*
     * Memory for requests that are arriving. Above HELD_FOR_LARGE_BYTES the daemon drops large
     * requests, and above HELD_FOR_ANY_BYTES it drops any.
     */
    LARGE_REQUEST_BYTES = 64 << 10,
    HELD_FOR_LARGE_BYTES = 96 << 20,
    HELD_FOR_ANY_BYTES = 160 << 20,
    /* Memory for answers being sent. Above it, a large answer is replaced by "try later". */
    HELD_FOR_ANSWERS_BYTES = 96 << 20,

    QUERY_THREADS = 4,
    QUERY_THREADS_PER_USER = 2,
    BUNDLES_PER_COMMIT = 512,
    WRITER_BUSY_MS = 5000, /* of waiting for another process that writes */
};
