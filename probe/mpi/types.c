#include "probe/mpi/types.h"

#include <errno.h>

#include "probe/count/handles.h"
#include "probe/count/thread.h"

uint64_t type_learn(MPI_Datatype type)
{
    if (threads_mode() == COUNTING_OFF)
        return 0;

    const int saved_errno = errno;
    MPI_Count size = 0;
    library.Type_size_x(type, &size);
    const uint64_t bytes = size > 0 ? (uint64_t)size : 0;
    errno = saved_errno;

    struct dump_handle *entry = handle_find(TYPE_KEY(type));
    if (entry || (entry = handle_add(TYPE_KEY(type), NEED_PEER))) {
        POKE(entry->sent, bytes);
        __atomic_store_n(&entry->is_due, true, __ATOMIC_RELEASE);
    }
    return bytes;
}

void type_forget(MPI_Datatype type)
{
    struct dump_handle *entry = threads_mode() == COUNTING_OFF ? NULL : handle_find(TYPE_KEY(type));

    if (entry)
        POKE(entry->is_due, false);
}
