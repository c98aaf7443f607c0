/* Built instead of postgres.c where libpq is missing. */
#include "report/postgres/postgres.h"

int export_postgres(struct call *call, const char *connection)
{
    (void)connection;
    return call_fail(call, STATUS_FAILED,
                     "this mpiacct was built without libpq; install its headers and build again");
}
