/* The one file that holds a page's markup, style, script and data. */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* No text in data can end its element or begin another: it is written without any '<'. */
void document_write(FILE *out, const json_t *data);

/* Writes the page about a "job", "site" or "scaling" where --output says. Returns a status. */
struct call;
int document_save(struct call *call, const char *subject, json_t *content);
