/* All that "show" prints, and the figures behind it, as one JSON object. */
#pragma once

#include "report/diagnosis/finding.h"

/* Fills an empty object. Call after call_find_jobs. Returns a status. */
int document_collect(struct call *call, const struct findings *findings, json_t *document);

void document_print_json(const json_t *document);
