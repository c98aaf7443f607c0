/* Talks to mpiacctd. An answer counts only if MUNGE shows that it is the server's. */
#pragma once

#include "common/config.h"
#include "store/store.h"

struct server {
    const char *address;      /* host:port */
    const char *munge_socket; /* NULL for MUNGE's default */
    int timeout_ms;           /* for a whole request */
    uid_t service_uid;        /* may answer as the server, as may root and this process's user */
};

/* The server that the configuration names. The result points into config. */
struct server client_server(const struct config *config, int timeout_ms);

/* As store_load; LOAD_STORED only once the server has committed. */
enum load_result client_upload(const struct server *server, struct bytes bundle, struct error *err);

/* As store_query, with the rights that the server gives this process's user. */
int client_query(const struct server *server, const struct query *query, struct error *err);
