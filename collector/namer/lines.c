#include "collector/namer/lines.h"

#include <dwarf.h>

enum { DEEPEST_NESTING = 256 };

/* The functions around an address, outermost first. */
struct scopes {
    Dwarf_Die *items;
    size_t count, capacity;
};

/* clang writes no index of addresses, so its units have to be asked in turn. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit)
{
    if (dwarf_addrdie(dwarf, address, unit))
        return true;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

/*
 * dwarf_getscopes() looks neither into Fortran's modules nor for its contained procedures, which
 * are described inside their host but lie outside its code.
 */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the source's nesting */
static bool find_scopes(struct arena *arena, Dwarf_Die *parent, Dwarf_Addr address, int depth,
                        struct scopes *scopes)
{
    Dwarf_Die child;

    if (depth == DEEPEST_NESTING || dwarf_child(parent, &child) != 0)
        return false;
    do {
        const int tag = dwarf_tag(&child);
        const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (is_function && dwarf_haspc(&child, address) > 0) {
            *LIST_ADD(arena, scopes) = child;
            find_scopes(arena, &child, address, depth + 1, scopes);
            return true;
        }
        const bool is_local_class =
            (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) &&
            (dwarf_tag(parent) == DW_TAG_subprogram || dwarf_tag(parent) == DW_TAG_lexical_block);
        if ((tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_module ||
             tag == DW_TAG_namespace || is_local_class) &&
            find_scopes(arena, &child, address, depth + 1, scopes))
            return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

static const char *text_attribute(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;

    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static const char *function_name(struct arena *arena, Dwarf_Die *function)
{
    const char *symbol = text_attribute(function, DW_AT_linkage_name);

    if (symbol && symbol_is_mangled(symbol))
        return symbol_for_people(arena, symbol);
    return text_attribute(function, DW_AT_name);
}

/* Where an inlined function was called. */
static struct site_name call_of(Dwarf_Die *unit, Dwarf_Die *inlined)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;

    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) != 0 ||
        dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return (struct site_name){ 0 };
    return (struct site_name){ NULL, dwarf_filesrc(files, file, NULL, NULL), (uint32_t)line };
}

struct names lines_find(struct arena *arena, Dwfl_Module *module, const struct address *address)
{
    struct names names = { 0 };
    struct scopes scopes = { 0 };
    Dwarf_Addr bias;
    Dwarf_Die unit;
    Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
    int number;

    if (!dwarf || !find_unit(dwarf, address->offset - bias, &unit))
        return names;
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address->offset - bias);
    if (dwarf_lineno(line, &number) != 0)
        return names;

    struct site_name name = { NULL, dwarf_linesrc(line, NULL, NULL), (uint32_t)number };
    find_scopes(arena, &unit, address->offset - bias, 0, &scopes);
    for (; scopes.count > 1; scopes.count--) {
        Dwarf_Die *inlined = &scopes.items[scopes.count - 1];
        name.function = function_name(arena, inlined);
        *LIST_ADD(arena, &names) = name;
        name = call_of(&unit, inlined);
    }
    /* Only the symbol of a static C++ function has its class and namespace. */
    name.function = scopes.count && !address->is_cxx ? function_name(arena, scopes.items) : NULL;
    if (!name.function)
        name.function = address->function;
    *LIST_ADD(arena, &names) = name;
    return names;
}
