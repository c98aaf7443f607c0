#include "probe/shim/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#include "probe/shim/absent.h"
#include "probe/shim/exec.h"
#include "probe/shim/unseen.h"

static pid_t loaded_in;

/* NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer asks for it by this name */
__attribute__((visibility("default"))) const char *__asan_default_options(void);

/* It would refuse to start behind a preload, and a job's script may overwrite ASAN_OPTIONS. */
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
/* NOLINTEND(bugprone-reserved-identifier) */

bool process_may_inspect(void)
{
    return loaded_in && loaded_in == getpid();
}

__attribute__((constructor)) static void on_load(void)
{
    const int saved_errno = errno;

    loaded_in = getpid();
    absent_catch_up();
    exec_prepare();
    dlerror();
    errno = saved_errno;
}

__attribute__((destructor)) static void on_unload(void)
{
    const int saved_errno = errno;

    if (process_may_inspect())
        unseen_report();
    errno = saved_errno;
}
