/*
 * Preloaded into mpiacct or mpiacctd, runs a shell command between two of its queries.
 *
 * The file that INTERRUPT_PLAN names has a count and the command. Each query lowers the count, and
 * the one that takes it to 0 runs the command first.
 */
#include <dlfcn.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void count_down(const char *path)
{
    FILE *plan = fopen(path, "r+e");
    char line[4096], *command;

    if (!plan)
        return;
    if (!fgets(line, sizeof line, plan))
        abort();
    const long count = strtol(line, &command, 10) - 1;
    rewind(plan);
    fprintf(plan, "%5ld%s", count, command);
    fclose(plan);
    /* NOLINTNEXTLINE(cert-env33-c): the test wrote the command */
    if (count == 0 && system(command) != 0)
        abort();
}

int sqlite3_exec(sqlite3 *db, const char *sql, int (*callback)(void *, int, char **, char **),
                 void *context, char **errmsg)
{
    __typeof__(sqlite3_exec) *next = dlsym(RTLD_NEXT, "sqlite3_exec");
    const char *plan = getenv("INTERRUPT_PLAN");

    if (plan && strcmp(sql, "BEGIN") == 0)
        count_down(plan);
    return next(db, sql, callback, context, errmsg);
}
