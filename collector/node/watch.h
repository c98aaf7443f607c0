/*
 * Names a running step's call sites now and then, so that its end need not wait for large debug
 * data, and so that a program which is rebuilt meanwhile, or is in a container, keeps its names.
 * Also keeps the ranks' pulse (see collector/dumps/pulse.h).
 */
#pragma once

#include "common/error.h"

/* Becomes the step's user. Returns only if it fails or the step has ended; else dies with the step.
 */
int watch_step(const char *dump_dir, struct error *err);
