/* Slurm's lists of trackable resources, such as "cpu=4,mem=2G,node=1,gres/gpu=2". */
#pragma once

#include "common/arena.h"
#include "report/text/units.h"

/* The amount of one resource, with memory in bytes. NaN if the list is NULL or lacks it. */
double tres_amount(struct arena *arena, const char *list, const char *name);

/* The list as sacct prints it: sorted by name, with memory in that style. NULL for NULL. */
const char *tres_as_sacct(struct arena *arena, const char *list, struct size_style style);
