/* All that "show" prints, and the figures behind it, as one JSON object. */
#pragma once

#include "report/diagnosis/finding.h"

/* Call after call_find_jobs. Prints nothing if it fails. Returns a status. */
int document_print_json(struct call *call, const struct findings *findings);
