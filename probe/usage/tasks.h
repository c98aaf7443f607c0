#pragma once

#include "common/dump/usage.h"

/* Updates the threads, their waits and their CPUs. Times count from the first call. */
void tasks_sample(struct usage_header *header);
