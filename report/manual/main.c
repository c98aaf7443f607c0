#include <err.h>
#include <string.h>

#include "report/manual/manual.h"

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    const char *what = argc == 2 ? argv[1] : "";

    if (strcmp(what, "page") == 0)
        manual_write_page(&arena, stdin);
    else if (strcmp(what, "fields") == 0)
        manual_write_fields(&arena);
    else if (strcmp(what, "words") == 0)
        manual_write_words(&arena);
    else
        errx(STATUS_USAGE, "usage: manual page <SOURCE | fields | words");
    arena_free(&arena);
    return fflush(stdout) != 0;
}
