/* The daemon's limits. Those on the size of one message are in store/remote/protocol.h. */
#pragma once

enum {
    MAX_CONNECTIONS = 16384, /* further ones wait in the kernel's backlog */
    IDLE_MS = 10000,         /* of silence within a request */
    RECEIVE_MS = 30000,      /* for a whole request to arrive */
    SEND_MS = 60000,         /* for an answer to be taken */

    /*
     * Memory for requests that are arriving. Above HELD_FOR_LARGE_BYTES the daemon drops large
     * requests, and above HELD_FOR_ANY_BYTES it drops any.
     */
    LARGE_REQUEST_BYTES = 64 << 10,
    HELD_FOR_LARGE_BYTES = 64 << 20,
    HELD_FOR_ANY_BYTES = 128 << 20,
    /* Memory for answers of one page. Above it, a large one is replaced by "try later". */
    HELD_FOR_ANSWERS_BYTES = 32 << 20,
    /* Larger answers leave free one part in so many of their disk, or these bytes if fewer. */
    SPARED_DISK_SHARE = 10,
    SPARED_DISK_BYTES = 1 << 30,
    /* Memory for open bundles: see memory.h. */
    UNRESERVED_BYTES = 3 << 20,
    RESERVED_FOR_LONG_BYTES = 224 << 20,
    RESERVED_FOR_ANY_BYTES = 288 << 20,
    WRITER_MEMORY_MS = 1000, /* of waiting for queries to give theirs up */
    /* Above this, SQLite reuses its cached pages, and sorts in files. */
    SQLITE_HEAP_BYTES = 80 << 20,

    /* Queries: see scheduler.h. */
    SMALL_SEATS = 8,
    MEDIUM_SEATS = 4,
    LARGE_SEATS = 4,
    SMALL_CPU_MS = 100,
    MEDIUM_CPU_MS = 2000,
    QUERY_FAIR_RUN_MS = 60000,
    QUERY_LONGEST_RUN_MS = 600000,
    QUERY_WAIT_MS = 100000, /* the first release's client gives up after 120 s */
    WAITING_QUERIES_PER_USER = 1024,
    FURTHER_QUERIES = 32, /* in one request */

    /* A commit ends at the first of these three. */
    BUNDLES_PER_COMMIT = 512,
    BYTES_PER_COMMIT = 4 << 20,
    MS_PER_COMMIT = 250,
    WRITER_BUSY_MS = 5000, /* of waiting for another process that writes */

    /* The write-ahead log: see wal.h. */
    WAL_LONG_BYTES = 16 << 20,
    WAL_GRACE_BYTES = 32 << 20,
    WAL_LONGEST_PAUSE_MS = 200,
    WAL_RESTART_MS = 2000, /* less than a node's patience at a step's end */
};
