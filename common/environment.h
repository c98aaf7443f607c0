/* The environment of a monitored process, set up alike by the plugin and by "mpiacct run". */
#pragma once

#include "common/config.h"

/* The variables of a process that is about to start. A NULL value unsets one. */
struct environment {
    const char *(*get)(void *context, const char *name);
    int (*set)(void *context, const char *name, const char *value);
    void *context;
};

/* This process's own. */
extern const struct environment own_environment;

/* Puts the probe ahead of the user's own preloads, once, and tells it what to record where. */
int environment_monitor(const struct environment *environment, const struct config *config,
                        unsigned parts, const char *dump_dir, struct error *err);

/* Undoes environment_monitor, for a process that has inherited its variables. */
void environment_unmonitor(const struct environment *environment);

static inline const char *environment_get(const struct environment *environment, const char *name)
{
    return environment->get(environment->context, name);
}

static inline int environment_set(const struct environment *environment, const char *name,
                                  const char *value)
{
    return environment->set(environment->context, name, value);
}
