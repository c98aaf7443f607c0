/* What the importers' fuzz targets share. */
#pragma once

#include "collector/import/formats.h"

typedef int import_reader(struct import *import, struct lines *lines, struct error *err);

/* Gives the input to the reader, and to an import of any format. Aborts if a result cannot be kept.
 */
void fuzz_importer(import_reader *read, struct bytes input);
