/*
 * What mpiacctd and its clients agree on: one HTTP POST per connection, with a seal (seal.h) on
 * the request and on the answer. An answer that is no success holds a message as plain text.
 */
#pragma once

#include "common/error.h"

/* The body is a bundle. */
#define ROUTE_BUNDLES "/v1/bundles"
/* A query's name follows. The body is its parameters as a JSON object; the answer, result.h. */
#define ROUTE_QUERIES "/v1/queries/"

/* Set to true, this parameter allows an answer in pages (pages.h). The first release ignores it. */
#define PAGES_PARAMETER "in_pages"

/*
 * This one lists further queries, to be run with the same parameters. Their rows follow, each
 * query's after a row that has its name in the one column NEXT_QUERY_COLUMN.
 */
#define ALSO_PARAMETER "also"
#define NEXT_QUERY_COLUMN "(query)"

#define SEAL_HEADER "Mpiacct-Seal"

enum {
    MAX_HEADER_BYTES = 4 << 10,
    QUERY_PATIENCE_MS = 760000, /* a server may let a query wait, run and be sent for this long */
    MAX_QUERY_NAME = 64,
    MAX_PARAMETER_BYTES = 1 << 20,
    /* These three are compressed sizes. */
    MAX_RESULT_BYTES = 32 << 20, /* in one piece */
    MAX_PAGED_BYTES = 1 << 30,
    PAGE_BYTES = 256 << 10, /* a page ends with the frame that passes this */
};

enum reply_status {
    REPLY_OK = 200,
    REPLY_PAGES = 206,
    REPLY_BAD_REQUEST = 400,
    REPLY_UNAUTHENTICATED = 401,
    REPLY_FORBIDDEN = 403,
    REPLY_NOT_FOUND = 404,
    REPLY_TOO_LARGE = 413,
    REPLY_REFUSED = 422, /* sending the same again will not help */
    REPLY_QUERY_FAILED = 500,
    REPLY_TRY_LATER = 503,
};

struct address {
    char host[256];
    unsigned short port;
};

/* Reads host:port or [IPv6]:port. */
int address_parse(struct address *address, const char *text, struct error *err);
