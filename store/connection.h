/* What the files that make up the store share with each other. */
#pragma once

#include "store/statement.h"

/* What SQLite says that a statement reads, through its views too. */
struct reads {
    bool selection;   /* selected_job or selected_step, or a table derived from them */
    unsigned derived; /* see selection_derived_bit */
    bool stored_data; /* any table in the file */
};

struct prepared {
    const char *sql, *rest;  /* where it begins and ends in a built-in file */
    sqlite3_stmt *statement; /* NULL if that holds only comments */
    struct reads reads;
};

struct store {
    sqlite3 *db;
    struct arena arena;
    const char *path;
    LIST(struct prepared) prepared;
    struct reads reads; /* of the statement that is being prepared */
    bool has_selection_tables;
    bool is_unlocked;   /* see store_check_unchanged */
    bool has_stand_ins; /* see schema_stand_in */
    int busy_ms;
    query_supervisor *supervisor;
    void *supervisor_context;
    int last_failure; /* the SQLite result code that fail_store last saw */
};

/* Sets err from SQLite's last error, and returns -1. */
int fail_store(struct store *store, struct error *err);
int store_execute(struct store *store, const char *sql, struct error *err);

/* Fails if the file had to be read without locks, and a writer has come since. */
int store_check_unchanged(const struct store *store, struct error *err);

/* Text must outlast the statement's run. Returns an SQLite result code. */
int store_bind(sqlite3_stmt *statement, int index, struct value value);

/* Runs each statement of sql with its :names bound as for store_query, and no selection. */
int store_run_named(struct store *store, const char *sql, const struct query *query,
                    const struct caller *caller, struct error *err);

/* The same for a query's text: makes the selection, and refuses what ignores the caller's rights.
 */
int store_run_for_caller(struct store *store, const char *sql, const struct query *query,
                         const struct caller *caller, struct error *err);

/* Steps through a bound statement, then resets it. on_row may be NULL. */
int store_deliver(struct store *store, sqlite3_stmt *statement, row_handler *on_row, void *context,
                  struct error *err);

int store_write_bundle(struct store *store, int64_t bundle_id, struct bytes encoded,
                       struct error *err);
/* Returns 1 if its data was dropped. The bundle needs bundle_free, whatever the result. */
int store_read_bundle(struct store *store, int64_t bundle_id, unsigned sections,
                      struct bundle *bundle, struct error *err);

/* Gives the first statement of built-in text, which the store keeps and finalizes. */
int store_prepare_text(struct store *store, const char *sql, struct prepared *result,
                       struct error *err);

/* Returns the statement in a file under sql/, likewise. */
sqlite3_stmt *store_prepare(struct store *store, const char *file, struct error *err);

/* Refuses a foreign or newer file. Sets *version to 0 for an empty one. */
int schema_check(struct store *store, int *version, struct error *err);
int schema_migrate(struct store *store, struct error *err);

/* Makes an older database look like the current one to this connection, without writing to it. */
int schema_stand_in(struct store *store, struct error *err);

/* Does nothing if the database has that id already. */
int store_add_operation(struct store *store, uint32_t id, const struct operation *operation,
                        struct error *err);

/* Each returns an SQLite result code. */
int register_aggregates(struct store *store);
int register_reads(struct store *store);
int register_selection(struct store *store);
int register_tables(struct store *store);
