/*
 * Once a command has run for a second, a line on standard error says what it is doing, if that is
 * a terminal. Nothing else may write to the terminal between begin and end.
 */
#pragma once

/* The activity, such as "reading the database", must last until the end. Ends any earlier one. */
void progress_begin(const char *activity);

/* Counts a row that has been read. */
void progress_add_row(void);

/* Call before writing to standard output. Ends the activity, unless that is a file. */
void progress_before_output(void);

/* Erases the line. Does nothing if no activity has begun. */
void progress_end(void);
