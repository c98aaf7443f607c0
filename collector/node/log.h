#pragma once

/* A line on stderr, for slurmd's log or the journal. Control characters become '?'. */
void node_log(const char *format, ...) __attribute__((format(printf, 1, 2)));
