/* Values and tables as the page's script reads them. */
#pragma once

#include "report/call/call.h"

/* NaN becomes null. */
json_t *data_number(double number);

/* Printable and on one line, or null for NULL. */
json_t *data_text(const char *text);

/*
 * Becomes {names: [...], rows: [[...]], fields: {name: {type, help, estimated}}, total}. The fields
 * are described as in the view that has the same query, and total counts the rows left out too.
 */
struct data_table {
    struct call *call;
    const char *query;
    size_t most_rows;
    json_t *json;
    LIST(struct data_field {
        const char *name;
        const struct column *column;
    })
    fields;
    size_t total;
    /* If this is set, a full table keeps its weightiest rows, in their order, and not its first. */
    double (*weigh)(const struct row *row);
    LIST(double) weights;
    size_t lightest;
};

/*
 * Starts a table of these fields, such as "Op,Calls", as a member of parent, which owns it. For a
 * view without a query, give its title.
 */
struct data_table *data_table_start(struct call *call, json_t *parent, const char *key,
                                    const char *query, const char *fields, size_t most_rows);

/* The same with all fields of a view whose rows its command works out. */
struct view;
struct data_table *data_table_of_view(struct call *call, json_t *parent, const char *key,
                                      const struct view *view, size_t most_rows);

/* Its context is the table. Text is cut at 512 columns. */
row_handler data_table_add;

/* Starts a table and adds the query's rows. Returns a status. */
int data_query(struct call *call, json_t *parent, const char *key, const char *query,
               const char *fields, size_t most_rows);
