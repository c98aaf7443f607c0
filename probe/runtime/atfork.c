/* glibc links its pthread_atfork statically, and that needs a function which musl lacks. */
#include <errno.h>
#include <pthread.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own name */
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                      void *library) __attribute__((weak, visibility("default")));
/* NOLINTEND(bugprone-reserved-identifier) */

/* The probe is never unloaded, so its handlers need no owner. */
int pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    return __register_atfork ? __register_atfork(prepare, parent, child, NULL) : ENOSYS;
}
