/* The one file that holds a page's markup, style, script and data. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* No text in data can end its element or begin another: it is written without any '<'. */
void document_write(FILE *out, const json_t *data);
