#include "report/text/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { NARROWEST_SCREEN = 40, WIDEST_PROSE = 100 };

size_t text_control_length(const char *text)
{
    const unsigned char *byte = (const unsigned char *)text;

    if (byte[0] < ' ' || byte[0] == 0x7f)
        return 1;
    /* U+0080 to U+009F, which terminals obey as they do an escape. */
    if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f)
        return 2;
    /* U+2028 to U+202E and U+2066 to U+2069, which break or reorder a line. */
    if (byte[0] == 0xe2 && ((byte[1] == 0x80 && byte[2] >= 0xa8 && byte[2] <= 0xae) ||
                            (byte[1] == 0x81 && byte[2] >= 0xa6 && byte[2] <= 0xa9)))
        return 3;
    return 0;
}

char *text_inert(struct arena *arena, const char *text)
{
    char *copy = arena_text(arena, text, strlen(text));
    char *to = copy;

    for (const char *from = copy; *from;) {
        size_t length = text_control_length(from);
        *to++ = (char)(length ? '?' : *from);
        from += length ? length : 1;
    }
    *to = '\0';
    return copy;
}

/* Moves *text past one character, and returns its width. */
static size_t next_character(const char **text)
{
    wchar_t character;
    int length = mbtowc(&character, *text, MB_CUR_MAX);
    int width = length > 0 ? wcwidth(character) : 1;

    *text += length > 0 ? length : 1;
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(const char *text)
{
    size_t width = 0;

    while (*text)
        width += next_character(&text);
    return width;
}

/* The length of the longest start of text that fits width. */
static size_t fitting_length(const char *text, size_t width)
{
    const char *end = text;
    size_t used = 0;

    for (const char *next = text; *next && (used += next_character(&next)) <= width;)
        end = next;
    return (size_t)(end - text);
}

void text_cut(char *text, size_t width)
{
    if (width > 0 && text_width(text) > width)
        memcpy(text + fitting_length(text, width - 1), "+", sizeof "+");
}

void text_cut_middle(char *text, size_t width)
{
    if (width == 0 || text_width(text) <= width)
        return;
    char *gap = text + fitting_length(text, (width - 1) / 3);
    const char *end = gap;
    const size_t whole = text_width(text);

    for (size_t dropped = 0; whole - dropped >= width;)
        dropped += next_character(&end);
    *gap = '+';
    memmove(gap + 1, end, strlen(end) + 1);
}

/* Prints one line's worth of text, and returns the rest. */
static const char *put_line(FILE *out, const char *text, size_t width)
{
    size_t length = fitting_length(text, width);
    const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;

    if (space && space > text)
        length = (size_t)(space - text);
    fprintf(out, "%.*s\n", (int)length, text);
    return text + length + strspn(text + length, " ");
}

void text_wrap(FILE *out, const char *lead, const char *text)
{
    struct arena arena = { 0 };
    size_t indent = text_width(lead);
    size_t screen = text_screen_width() < WIDEST_PROSE ? text_screen_width() : WIDEST_PROSE;
    size_t width = screen > indent + NARROWEST_SCREEN / 2 ? screen - indent : NARROWEST_SCREEN / 2;
    char *paragraphs = arena_printf(&arena, "%s", text);

    while (paragraphs) {
        const char *rest = text_inert(&arena, strsep(&paragraphs, "\n"));
        do {
            fprintf(out, "%-*s", *rest ? (int)indent : 0, lead);
            lead = "";
            rest = put_line(out, rest, width);
        } while (*rest);
    }
    arena_free(&arena);
}

size_t text_screen_width(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0 || size.ws_col < NARROWEST_SCREEN)
        return SCREEN_WIDTH;
    return size.ws_col;
}

char **text_split(struct arena *arena, const char *text)
{
    LIST(char *) items = { 0 };

    for (char *rest = arena_printf(arena, "%s", text); rest;) {
        char *item = strsep(&rest, ",");
        char *end = strchr(item, '\0');
        while (isspace((unsigned char)*item))
            item++;
        while (end > item && isspace((unsigned char)end[-1]))
            *--end = '\0';
        if (*item)
            *LIST_ADD(arena, &items) = item;
    }
    *LIST_ADD(arena, &items) = NULL;
    return items.items;
}
