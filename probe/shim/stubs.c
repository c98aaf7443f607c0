#include "probe/shim/stubs.h"

#include <string.h>
#include <strings.h>

struct question {
    const void *function;
    bool is_stub;
};

/* An MPI defines the profiling names. A tool calls them, or finds what it wraps with dlsym. */
bool holds_stubs(const struct object *object)
{
    if (object_symbol(object, "PMPI_Init") || object_symbol(object, "PMPI_Get_library_version"))
        return false;
    for (int table = 0; table < REFERENCE_TABLES; table++) {
        const Elf64_Rela *references;
        for (size_t i = object_references(object, table, &references); i-- > 0;) {
            const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(references[i].r_info)];
            const char *name = object->strings + symbol->st_name;
            if (strncasecmp(name, "PMPI", 4) == 0 || strcmp(name, "dlsym") == 0 ||
                strcmp(name, "dlvsym") == 0)
                return false;
        }
    }
    return true;
}

static void answer(const struct objects *objects, void *context)
{
    struct question *question = context;
    const struct object *object = objects_at(objects, question->function);

    question->is_stub = object && holds_stubs(object);
}

bool is_stub(const void *function)
{
    struct question question = { function, false };

    if (function)
        objects_inspect(answer, &question);
    return question.is_stub;
}
