/* The one configuration file. Allocates nothing, so that the plugin can use it too. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

#define ENV_CONFIG "MPIACCT_CONF"

enum {
    CONFIG_MAX_LINE = 196, /* without its comment; what every build of inih can take */
    CONFIG_MAX_BYTES = 1 << 20,
    CONFIG_MAX_DAYS = 36500,
    CONFIG_TEXT_SIZE = 256,
    CONFIG_LIST_SIZE = 4096,
    /* Collecting takes at most this part of the time after which Slurm would drain the node. */
    SLURM_LIMIT_PER_COLLECT_TIMEOUT = 2,
};

/* Text that is not set is empty. config_keys.c says what each member means. */
struct config {
    char path[PATH_MAX];
    bool found; /* false where the site has no configuration, and all of these are defaults */
    struct error warning; /* "FILE:LINE: cause", if a line loads but hardly does what was meant */

    char database[CONFIG_TEXT_SIZE];
    char server[CONFIG_TEXT_SIZE];
    char munge_socket[CONFIG_TEXT_SIZE];

    char run_dir[CONFIG_TEXT_SIZE];
    char spool_dir[CONFIG_TEXT_SIZE];
    uint64_t outbox_bytes;
    uint64_t user_run_dir_bytes; /* see user_room.h */
    uint64_t user_detail_bytes;  /* in a day; 0 is no bound */
    uint64_t collect_timeout_ms;
    bool default_on;
    bool allow_opt_out;
    char exclude_partitions[CONFIG_LIST_SIZE];
    char exclude_accounts[CONFIG_LIST_SIZE];
    char exclude_users[CONFIG_LIST_SIZE];
    char exclude_executables[CONFIG_LIST_SIZE];
    uint64_t probe_memory;
    uint64_t rcache_interval_ms;

    bool private_data, neighbour_sums;
    char admin_group[CONFIG_TEXT_SIZE];
    char service_user[CONFIG_TEXT_SIZE];
    bool admin_comment;
    uint64_t end_check_ms; /* 0 never asks */
    char metrics_address[CONFIG_TEXT_SIZE];
    uint64_t detail_days, job_days; /* 0 keeps for ever */
};

/*
 * Reads path; if that is NULL, the file that MPIACCT_CONF names, or else the installed one.
 * Only the installed one may be missing. A mistake is reported as "FILE:LINE: cause".
 */
int config_load(struct config *config, const char *path, struct error *err);

/* As config_load, for callers that must not trust their environment. */
int config_load_ignoring_environment(struct config *config, const char *path, struct error *err);

/*
 * The name of the key that excludes a job of this partition or account, or NULL if none does. Both
 * arguments may be NULL.
 */
const char *config_excludes_job(const struct config *config, const char *partition,
                                const char *account);

enum config_type {
    CONFIG_PATH,     /* absolute */
    CONFIG_ADDRESS,  /* host:port or [IPv6]:port */
    CONFIG_NAME,     /* one word */
    CONFIG_LIST,     /* patterns between commas; the key may be repeated */
    CONFIG_SWITCH,   /* on, yes, true; off, no, false */
    CONFIG_BYTES,    /* 512K, 16M, 1G */
    CONFIG_DURATION, /* seconds, or with the unit ms or s; held in milliseconds */
    CONFIG_DAYS,
};

struct config_key {
    const char *name;
    enum config_type type;
    size_t offset;        /* in struct config */
    const char *fallback; /* the default, as the file would spell it; "" for none */
    const char *help;
    uint64_t least, most; /* of a number */
};

/* Ends in a null name. */
extern const struct config_key config_keys[];

/* Why this pattern of a list is unlikely to match what was meant, or NULL. */
const char *config_doubt(const struct config_key *key, const char *pattern);

/* Checks text as a value of the key, and stores it. */
int config_set(struct config *config, const struct config_key *key, const char *text,
               struct error *err);
