/* Notices, when a process ends, an MPI that ran without the probe having seen it start. */
#pragma once

#include <stdbool.h>

void unseen_note_start(void);
bool unseen_start_was_noted(void);

/* Leaves a dump that says so, if there was one. */
void unseen_report(void);
