/* Each adds members to a page's data, and returns a status as in call.h. */
#pragma once

#include "report/call/call.h"

/* All of a page about the selected jobs, and all of a page about the site. */
int page_add_job(struct call *call, json_t *job);
int page_add_site(struct call *call, json_t *site);

/* Makes and writes a page about a study, whose rows have the fields of this view. */
struct study;
struct view;
int page_write_scaling(struct call *call, const struct study *study, const struct view *view);

/* As "own_jobs_only", whether other users' jobs are private. */
int page_add_rights(struct call *call, json_t *page);

/* Parts of the page about jobs. */
int page_add_comms(struct call *call, json_t *job);
int page_add_fabric(struct call *call, json_t *job);
int page_add_hangs(struct call *call, json_t *job);
int page_add_worlds(struct call *call, json_t *job);

/* Adds "ranks" and "times" to each object of the list, which has one for each of the worlds. */
struct worlds;
int page_add_ranks(struct call *call, const struct worlds *worlds, json_t *list);
