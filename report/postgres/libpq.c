#include "report/postgres/libpq.h"

#include <dlfcn.h>

struct libpq libpq;

int libpq_load(struct error *err)
{
    void *library = dlopen("libpq.so.5", RTLD_NOW);

#define FINDS(name) &&(libpq.name = dlsym(library, "PQ" #name))
    if (library LIBPQ_FUNCTIONS(FINDS))
        return 0;
    return fail(err, "%s; install PostgreSQL's client library", dlerror());
}
