#include "probe/runtime/background.h"

#include <link.h>
#include <signal.h>

enum { STACK_BYTES = 512 << 10 };

static int add_thread_local_bytes(struct dl_phdr_info *object, size_t size, void *sum)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)sum += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
    return 0;
}

bool background_start(pthread_t *thread, void *(*run)(void *))
{
    size_t stack_bytes = STACK_BYTES;
    pthread_attr_t attributes;
    sigset_t all, before;

    /* glibc takes them out of the stack, and a Fortran program's threadprivate arrays are large. */
    dl_iterate_phdr(add_thread_local_bytes, &stack_bytes);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, &attributes, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}
