/* --monitor=summary: a few lines on stderr about a step that has just been stored. */
#pragma once

#include "common/error.h"

/* Runs "mpiacct show --summary -j ID", with an option such as "--db" unless value is NULL. */
int summary_print(const char *id, const char *option, const char *value, struct error *err);
