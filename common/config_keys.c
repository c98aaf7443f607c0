/* Every key of the configuration file, and what its value may be. */
#include "common/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/quantity.h"

#define AT(member) offsetof(struct config, member)
#define MIB (UINT64_C(1) << 20)

enum { MAX_PORT = 65535 };

const struct config_key config_keys[] = {
    { "Database", CONFIG_PATH, AT(database), "/var/lib/mpiacct/mpiacct.db",
      .help = "The SQLite file; written directly unless Server is set" },
    { "Server", CONFIG_ADDRESS, AT(server), "", .help = "host:port of mpiacctd" },
    { "MungeSocket", CONFIG_PATH, AT(munge_socket), "",
      .help = "MUNGE's socket, if not its default" },

    { "RunDir", CONFIG_PATH, AT(run_dir), "/run/mpiacct",
      .help = "Node-local directory for the dumps of running steps, best on tmpfs" },
    { "SpoolDir", CONFIG_PATH, AT(spool_dir), "/var/spool/mpiacct",
      .help = "Node-local directory for the outbox, on disk" },
    { "OutboxSize", CONFIG_BYTES, AT(outbox_bytes), "256M",
      "Cap on a node's outbox; past it, detail is dropped before totals", 4096, MIB << 20 },
    { "UserRunDirSize", CONFIG_BYTES, AT(user_run_dir_bytes), "0",
      "Room for one user's dumps on a node; past it, detail folds and totals stay. 0 is half of "
      "RunDir's file system",
      0, MIB << 20 },
    { "UserDetailPerDay", CONFIG_BYTES, AT(user_detail_bytes), "1G",
      "What one user may add to the database in a day; past it, only totals are stored. 0 is no "
      "bound",
      0, MIB << 20 },
    { "CollectTimeout", CONFIG_DURATION, AT(collect_timeout_ms), "10",
      "Longest time for which collecting may hold up a step's end or an epilog", 1000, 600000 },
    { "Default", CONFIG_SWITCH, AT(default_on), "off",
      .help = "on monitors every job unless it says --monitor=off" },
    { "AllowOptOut", CONFIG_SWITCH, AT(allow_opt_out), "yes",
      .help = "no makes Default=on hold whatever --monitor says" },
    { "ExcludePartitions", CONFIG_LIST, AT(exclude_partitions), "",
      .help = "Partitions whose jobs are never monitored" },
    { "ExcludeAccounts", CONFIG_LIST, AT(exclude_accounts), "",
      .help = "Accounts whose jobs are never monitored" },
    { "ExcludeUsers", CONFIG_LIST, AT(exclude_users), "",
      .help = "Users whose jobs are never monitored" },
    { "ExcludeExecutables", CONFIG_LIST, AT(exclude_executables), "",
      .help = "Programs whose steps are never monitored" },
    { "ProbeMemory", CONFIG_BYTES, AT(probe_memory), "16M",
      "Cap on the probe's memory in one rank; past it, detail folds and totals stay exact", MIB,
      256 * MIB },
    { "RcacheInterval", CONFIG_DURATION, AT(rcache_interval_ms), "1",
      "Time between samples of UCX's registration cache", 1, 3600000 },

    { "PrivateData", CONFIG_SWITCH, AT(private_data), "yes",
      .help = "no lets every user see every job" },
    { "NeighbourSums", CONFIG_SWITCH, AT(neighbour_sums), "no",
      .help = "yes lets a user see the sum that others' jobs sent through the same uplinks" },
    { "AdminGroup", CONFIG_NAME, AT(admin_group), "",
      .help = "Group whose members see every job, as root does" },
    { "ServiceUser", CONFIG_NAME, AT(service_user), "",
      .help = "The user that mpiacctd runs as, whose answers clients trust; like root, it may "
              "upload and sees every job" },
    { "AdminComment", CONFIG_SWITCH, AT(admin_comment), "no",
      .help = "yes makes mpiacctd write a one-line summary into each job's AdminComment" },
    { "EndCheckInterval", CONFIG_DURATION, AT(end_check_ms), "60",
      "Time between looks in Slurm for ends that no node reported; 0 is never", 0, 86400000 },
    { "MetricsAddress", CONFIG_ADDRESS, AT(metrics_address), "",
      .help = "host:port on which mpiacctd serves Prometheus metrics" },
    { "DetailDays", CONFIG_DAYS, AT(detail_days), "0",
      "Days for which per-rank detail is kept; 0 is for ever", 0, CONFIG_MAX_DAYS },
    { "JobDays", CONFIG_DAYS, AT(job_days), "0",
      "Days for which jobs and steps are kept; 0 is for ever. Rollups stay", 0, CONFIG_MAX_DAYS },
    { 0 },
};

static bool is_address(const char *text)
{
    const char *colon = strrchr(text, ':');
    uint64_t port;

    if (!colon || colon == text || strpbrk(text, " \t/"))
        return false;
    bool bracketed = text[0] == '[' && colon[-1] == ']';
    return (bracketed || strchr(text, ':') == colon) && parse_count(colon + 1, &port) && port > 0 &&
           port <= MAX_PORT;
}

static int set_text(char *member, enum config_type type, const char *text, struct error *err)
{
    if (*text && type == CONFIG_PATH && *text != '/')
        return fail(err, "give an absolute path");
    if (*text && type == CONFIG_ADDRESS && !is_address(text))
        return fail(err, "give host:port, with a port from 1 to %d", MAX_PORT);
    if (type == CONFIG_NAME && strpbrk(text, ",\t"))
        return fail(err, "give one name");
    snprintf(member, CONFIG_TEXT_SIZE, "%s", text);
    return 0;
}

static int extend_list(char *list, const char *text, struct error *err)
{
    size_t used = strlen(list);

    if (used + 1 + strlen(text) >= CONFIG_LIST_SIZE)
        return fail(err, "the list is longer than %d characters; use patterns such as test*",
                    CONFIG_LIST_SIZE - 1);
    snprintf(list + used, CONFIG_LIST_SIZE - used, "%s%s", used && *text ? "," : "", text);
    return 0;
}

static bool has_foreign_byte(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return *text;
}

static bool has_range_of_numbers(const char *pattern)
{
    const char *set = strchr(pattern, '[');
    char first[3], last[3];

    return set && sscanf(set, "[%2[0-9]-%2[0-9]", first, last) == 2 && (first[1] || last[1]);
}

const char *config_doubt(const struct config_key *key, const char *pattern)
{
    bool is_program = key->offset == AT(exclude_executables);

    if (strpbrk(pattern, "{}()"))
        return "has brackets that shell patterns lack; put commas between whole names";
    if (!strchr(pattern, '[') != !strchr(pattern, ']'))
        return "has an unmatched bracket; a comma or a blank ends a pattern";
    if (strpbrk(pattern, ";|&") || (!strstr(pattern, "[:") && strchr(pattern, ':')) ||
        (!is_program && strpbrk(pattern, "/+")))
        return "is taken as one name; put commas between names";
    if (has_range_of_numbers(pattern))
        return "is no range of numbers; [0-9] stands for one digit";
    if (has_foreign_byte(pattern))
        return "has a character that is not plain ASCII; is it a comma, blank or quote?";
    if (strchr("!^@%~$=", *pattern) || (is_program && strchr(pattern, '$')) ||
        (key->offset != AT(exclude_users) && pattern[strlen(pattern) - 1] == '$'))
        return "is taken literally; only *, ? and [...] are special";
    return pattern[strlen(pattern) - 1] == '\\'
               ? "continues no line; repeat the key on the next one"
               : NULL;
}

static int set_switch(bool *member, const char *text, struct error *err)
{
    static const char *const words[] = { "off", "on", "no", "yes", "false", "true", "0", "1" };

    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *member = i % 2;
            return 0;
        }
    }
    return fail(err, "give on or off (or yes or no)");
}

static int set_number(uint64_t *member, const struct config_key *key, const char *text,
                      struct error *err)
{
    bool parsed = key->type == CONFIG_BYTES      ? parse_bytes(text, member)
                  : key->type == CONFIG_DURATION ? parse_milliseconds(text, member)
                                                 : parse_count(text, member);
    double least = (double)key->least, most = (double)key->most;

    if (parsed && *member >= key->least && *member <= key->most)
        return 0;
    if (key->type == CONFIG_BYTES)
        return fail(err, "give a size from %.0fK to %.0fM", least / 1024, most / MIB);
    if (key->type == CONFIG_DURATION)
        return fail(err, "give seconds, from %g to %g", least / 1000, most / 1000);
    return fail(err, "give whole days, from %.0f to %.0f", least, most);
}

int config_set(struct config *config, const struct config_key *key, const char *text,
               struct error *err)
{
    void *member = (char *)config + key->offset;

    switch (key->type) {
    case CONFIG_PATH:
    case CONFIG_ADDRESS:
    case CONFIG_NAME:
        return set_text(member, key->type, *text ? text : key->fallback, err);
    case CONFIG_LIST:
        return extend_list(member, text, err);
    case CONFIG_SWITCH:
        return set_switch(member, text, err);
    default:
        return set_number(member, key, text, err);
    }
}
