/* Whether a step has its node to itself, as far as RunDir shows (see run_dir.h). */
#pragma once

#include <stdint.h>

enum { NOT_ALONE = 0 };

/*
 * NOT_ALONE if another job runs here, or a step of the same job beside the one whose open dump
 * directory this is. Otherwise a stamp that changes whenever a job comes or goes.
 */
uint64_t solitude_of(int dump_dir);
