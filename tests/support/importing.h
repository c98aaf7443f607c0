/* For the importers' unit tests. Each fails the test on what it does not expect. */
#pragma once

#include "collector/import/import.h"
#include "tests/support/database.h"

/* The files of one call, which messages name f1, f2 and so on. */
#define FILES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Apply to the next import only. */
extern struct import_hints next_hints;

/* A file of tests/data/import. This text and the two below last until the tests end. */
const char *fixture(const char *name);
const char *replaced(const char *text, const char *part, const char *replacement);
const char *cut_before(const char *text, const char *part);

/* Returns NULL and makes this the job that the functions below look at, or else the message. */
const char *try_import(const char *const *files);
void must_import(const char *const *files);
const char *refusal_of(const char *const *files);

/* As rows_of, in a database with only the last job. */
const char *imported(const char *sql);
/* The last job's notices, one a line. */
const char *import_notices(void);

/* The query gives the same of the file when it has CRLF, a BOM, other blanks, labels, colours or a
 * title. */
void assert_any_saving_gives_same(const char *file, const char *sql);
