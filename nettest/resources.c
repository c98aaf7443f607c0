#include "nettest/resources.h"

#include <string.h>
#include <unistd.h>

#include "nettest/record.h"

void *buffer_new(size_t size)
{
    void *buffer;

    if (posix_memalign(&buffer, (size_t)sysconf(_SC_PAGESIZE), size) != 0)
        give_up("there is no memory for a buffer of %zu bytes; use smaller messages", size);
    /* Fill with ones: with zeros the compiler may use calloc, whose pages are all one page. */
    return memset(buffer, 1, size);
}

pthread_t thread_start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    int status = pthread_create(&thread, NULL, run, argument);

    if (status != 0)
        give_up("cannot start a thread: %s; check \"ulimit -u\"", strerror(status));
    return thread;
}
