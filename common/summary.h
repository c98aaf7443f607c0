/* --monitor=summary: a few lines on stderr about a step that has just been stored. */
#pragma once

#include "common/error.h"

enum { SUMMARY_ID_SIZE = sizeof "4294967295_4294967295.4294967295" };

/* Names a step of the Slurm job that this process's environment belongs to. */
void summary_name_step(char id[SUMMARY_ID_SIZE], const char *job, const char *step);

/* Runs "mpiacct show --summary -j ID", with an option such as "--db" unless value is NULL. */
int summary_print(const char *id, const char *option, const char *value, struct error *err);
