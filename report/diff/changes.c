/*
 * The lines that open "diff". Scripts pick rows of the tables below by their first word, so no line
 * here has an item of those tables, such as "Library", in it.
 */
#include <string.h>

#include "report/diff/setup.h"
#include "report/diff/tables.h"
#include "report/text/text.h"

enum { MOST_SETTINGS = 6 };

/* Runs of one program differ by less than this from noise alone. */
static const double NOTABLE_POINTS = 2;

struct opening {
    struct arena *arena;
    const char *same, *unknown; /* lists of the aspects without a line of their own */
};

static void print_line(struct arena *arena, const char *label, const char *text)
{
    if (text)
        text_wrap(stdout, arena_printf(arena, "  %-13s", label), text);
}

static void append(struct arena *arena, const char **list, const char *word)
{
    *list = *list ? arena_printf(arena, "%s, %s", *list, word) : word;
}

static const char *change_text(struct arena *arena, const struct aspect *aspect)
{
    return text_inert(
        arena, arena_printf(arena, "%s -> %s", aspect->values[SIDE_A], aspect->values[SIDE_B]));
}

static void print_aspect(struct opening *opening, const char *label, const char *word,
                         struct aspect aspect)
{
    if (aspect_differs(&aspect))
        print_line(opening->arena, label, change_text(opening->arena, &aspect));
    else if (aspect.values[SIDE_A] && aspect.values[SIDE_B])
        append(opening->arena, &opening->same, word);
    else
        append(opening->arena, &opening->unknown, word);
}

static void print_settings(struct opening *opening, const struct side sides[SIDES])
{
    struct arena *arena = opening->arena;
    const struct aspects settings = aspects_of_settings(arena, sides);
    size_t changed = 0;

    EACH (setting, settings)
        if (aspect_differs(setting) && ++changed <= MOST_SETTINGS)
            print_line(arena, changed == 1 ? "Settings" : "",
                       arena_printf(arena, "%s: %s", setting->name, change_text(arena, setting)));
    if (changed > MOST_SETTINGS)
        print_line(arena, "",
                   arena_printf(arena, "(%zu more; --by=job lists all)", changed - MOST_SETTINGS));
    if (!side_has_settings(&sides[SIDE_A]) || !side_has_settings(&sides[SIDE_B]))
        append(arena, &opening->unknown, "settings");
    else if (!changed)
        append(arena, &opening->same, "settings");
}

static double points(const struct side sides[SIDES], enum efficiency which)
{
    return side_efficiency(&sides[SIDE_B], which) - side_efficiency(&sides[SIDE_A], which);
}

static const char *movement(struct arena *arena, const struct side sides[SIDES],
                            enum efficiency which)
{
    return arena_printf(arena, "%s %.0f%% -> %.0f%%", efficiency_names[which],
                        side_efficiency(&sides[SIDE_A], which),
                        side_efficiency(&sides[SIDE_B], which));
}

static void print_efficiency(struct opening *opening, const struct side sides[SIDES])
{
    struct arena *arena = opening->arena;
    const bool balance_leads = fabs(points(sides, LOAD_BALANCE)) > fabs(points(sides, COMM_EFF));
    const enum efficiency most = balance_leads ? LOAD_BALANCE : COMM_EFF;
    const enum efficiency other = balance_leads ? COMM_EFF : LOAD_BALANCE;

    if (!isfinite(points(sides, PARALLEL_EFF) + points(sides, LOAD_BALANCE))) {
        append(arena, &opening->unknown, "efficiency");
        return;
    }
    print_line(arena, "Efficiency", movement(arena, sides, PARALLEL_EFF));
    print_line(
        arena, "",
        arena_printf(arena, "%s: %s; %s",
                     fabs(points(sides, most)) < NOTABLE_POINTS ? "neither moved" : "moved most",
                     movement(arena, sides, most), movement(arena, sides, other)));
}

void diff_print_changes(struct call *call, const struct side sides[SIDES])
{
    struct arena *arena = &call->arena;
    struct opening opening = { arena };

    text_wrap(stdout, "",
              arena_printf(arena, "From %s to %s", sides[SIDE_A].overview.label,
                           sides[SIDE_B].overview.label));
    print_aspect(&opening, "Transport", "transport", aspect_of_field(arena, sides, "Transport"));
    print_aspect(&opening, "Binding", "binding", aspect_of_binding(arena, sides));
    print_aspect(&opening, "MPI library", "library", aspect_of_field(arena, sides, "Library"));
    print_settings(&opening, sides);
    print_efficiency(&opening, sides);
    print_line(arena, "The same", opening.same);
    print_line(arena, "Not known", opening.unknown);
    putchar('\n');
}
