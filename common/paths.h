/* Where this installation is, as seen from the running program or plugin. */
#pragma once

#include <limits.h>

#include "common/error.h"

/* Joins the parts of a path as printf does. Fails if the result does not fit. */
int path_format(char path[PATH_MAX], struct error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The absolute path of a file below the prefix, such as PROBE_PATH. It need not exist. */
int path_installed(char path[PATH_MAX], const char *below_prefix, struct error *err);

/* PREFIX/etc/mpiacct.conf, or /etc/mpiacct.conf for the prefix /usr. */
int path_installed_config(char path[PATH_MAX], struct error *err);
