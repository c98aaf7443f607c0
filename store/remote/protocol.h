/*
 * What mpiacctd and its clients agree on: one HTTP POST per connection, with a seal (seal.h) on
 * the request and on the answer. An answer other than REPLY_OK holds a message as plain text.
 */
#pragma once

#include "common/error.h"

/* The body is a bundle. */
#define ROUTE_BUNDLES "/v1/bundles"
/* A query's name follows. The body is its parameters as a JSON object; the answer, result.h. */
#define ROUTE_QUERIES "/v1/queries/"

#define SEAL_HEADER "Mpiacct-Seal"

enum {
    MAX_HEADER_BYTES = 4 << 10,
    MAX_QUERY_NAME = 64,
    MAX_PARAMETER_BYTES = 1 << 20,
    MAX_RESULT_BYTES = 32 << 20, /* compressed */
};

enum reply_status {
    REPLY_OK = 200,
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
