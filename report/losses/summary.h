/* Losses as rows of the views "findings" and "findings --by=kind", the most node-hours first. */
#pragma once

#include "report/losses/losses.h"

void losses_by_job(const struct losses *losses, row_handler *on_row, void *context);
void losses_by_kind(struct arena *arena, const struct losses *losses, row_handler *on_row,
                    void *context);
