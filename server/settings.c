#include "server/settings.h"

#include <grp.h>
#include <pthread.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>

#include "server/log.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct config at_start, current;

/* Only a warning, since the directory service may be down for the moment. */
static void check_names(const struct config *config)
{
    if (config->warning.text[0])
        log_line(LOG_WARNING, "%s", config->warning.text);
    if (config->service_user[0] && !getpwnam(config->service_user))
        log_line(LOG_WARNING, "ServiceUser: there is no user %s", config->service_user);
    if (config->admin_group[0] && !getgrnam(config->admin_group))
        log_line(LOG_WARNING, "AdminGroup: there is no group %s", config->admin_group);
}

int settings_load(const char *path, struct error *err)
{
    if (config_load(&current, path, err) != 0)
        return -1;
    if (!current.server[0])
        return fail(err, "%s %s; give it a line Server=host:port, with the address to listen on",
                    current.path, current.found ? "does not set Server" : "does not exist");
    /* Keep an absolute path for reloads, because daemon() changes the working directory. */
    at_start = current;
    if (current.path[0] != '/' && !realpath(current.path, at_start.path))
        return fail_errno(err, "%s", current.path);
    check_names(&current);
    return 0;
}

static void keep(char value[CONFIG_TEXT_SIZE], const char in_use[CONFIG_TEXT_SIZE], const char *key)
{
    if (strcmp(value, in_use) != 0)
        log_line(LOG_WARNING, "a change of %s needs a restart", key);
    memcpy(value, in_use, CONFIG_TEXT_SIZE);
}

void settings_reload(void)
{
    struct config fresh;
    struct error err;

    if (config_load(&fresh, at_start.path, &err) != 0) {
        log_line(LOG_ERR, "%s; the settings stay as they were", err.text);
        return;
    }
    keep(fresh.database, at_start.database, "Database");
    keep(fresh.server, at_start.server, "Server");
    keep(fresh.metrics_address, at_start.metrics_address, "MetricsAddress");
    keep(fresh.munge_socket, at_start.munge_socket, "MungeSocket");
    check_names(&fresh);
    pthread_mutex_lock(&lock);
    current = fresh;
    pthread_mutex_unlock(&lock);
    log_line(LOG_INFO, "reloaded %s", at_start.path);
}

void settings_get(struct config *config)
{
    pthread_mutex_lock(&lock);
    *config = current;
    pthread_mutex_unlock(&lock);
}

const char *settings_munge_socket(void)
{
    return at_start.munge_socket[0] ? at_start.munge_socket : NULL;
}
