#include "collector/namer/symbols.h"

#include <string.h>

/* From the C++ run-time library, whose header is not for C. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

bool symbol_is_mangled(const char *symbol)
{
    return strncmp(symbol, "_Z", 2) == 0;
}

/* Goes back from a closing bracket to the one that opens it, or to the text's start. */
static char *opening_of(const char *text, char *closing, char opening)
{
    int depth = 0;

    for (char *at = closing;; at--) {
        depth += (*at == *closing) - (*at == opening);
        if (depth == 0 || at == text)
            return at;
    }
}

/* "void a::b<int>(int) const" becomes "a::b<int>". Only a template's name has a type before it. */
static char *bare_name(char *name)
{
    char *closing = strrchr(name, ')');
    char *end = closing ? opening_of(name, closing, '(') : name;

    if (end == name)
        return name;
    *end = '\0';
    if (end[-1] != '>' || strstr(name, "operator"))
        return name;
    for (char *at = end - 1; at > name; at--) {
        if (*at == ' ')
            return at + 1;
        if (*at == '>' || *at == ')')
            at = opening_of(name + 1, at, *at == '>' ? '<' : '(');
    }
    return name;
}

const char *symbol_for_people(struct arena *arena, const char *symbol)
{
    char *plain = arena_printf(arena, "%.*s", (int)strcspn(symbol, ".@"), symbol);
    int status;
    char *demangled = symbol_is_mangled(plain) ? __cxa_demangle(plain, NULL, NULL, &status) : NULL;

    if (!demangled)
        return *plain ? plain : symbol;
    const char *name = arena_printf(arena, "%s", bare_name(demangled));
    free(demangled);
    return name;
}

static int by_offset(const void *left, const void *right)
{
    return COMPARE((*(struct address *const *)left)->offset,
                   (*(struct address *const *)right)->offset);
}

static size_t first_from(const struct addresses *addresses, uint64_t offset)
{
    size_t low = 0, high = addresses->count;

    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (addresses->items[middle]->offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * elfutils' own look-up reads all symbols for each address. It also settles for one that is merely
 * near, which in a stripped file is another function's.
 */
void symbols_find(struct arena *arena, Dwfl_Module *module, struct addresses *addresses)
{
    const int count = dwfl_module_getsymtab(module);

    LIST_SORT(addresses, by_offset);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (!name || !*name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC)
            continue;
        for (size_t at = first_from(addresses, start);
             at < addresses->count && addresses->items[at]->offset - start < symbol.st_size; at++) {
            addresses->items[at]->function = symbol_for_people(arena, name);
            addresses->items[at]->is_cxx = symbol_is_mangled(name);
        }
    }
}
