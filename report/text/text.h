/* Users' text on a terminal. */
#pragma once

#include <stdio.h>

#include "common/arena.h"

enum { SCREEN_WIDTH = 80 };

/* A copy on one line, with '?' for each control character and whatever is not valid UTF-8. */
char *text_inert(struct arena *arena, const char *text);

/* The columns that inert text takes. */
size_t text_width(const char *text);

/* Cuts inert text, in place, to at most width columns; if it was longer, it ends in "+". */
void text_cut(char *text, size_t width);

/* The same, but with the "+" after the first third, so that the text's end stays. */
void text_cut_middle(char *text, size_t width);

/*
 * Prints text, made inert, in lines that fit the screen; "\n" in it starts a new one. The first
 * line begins with lead, and the others with as many spaces.
 */
void text_wrap(FILE *out, const char *lead, const char *text);

/* The terminal's width, or SCREEN_WIDTH if stdout is none. */
size_t text_screen_width(void);

/* The bytes of the control character that text starts with, or 0 if it starts with none. */
size_t text_control_length(const char *text);

/* Splits a copy of text at commas and trims the items. Empty ones are left out; NULL ends them. */
char **text_split(struct arena *arena, const char *text);
