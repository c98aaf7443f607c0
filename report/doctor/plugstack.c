#include "report/doctor/plugstack.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

const char *plugstack_path(struct arena *arena, const char *file, const char *name)
{
    return *name == '/'
               ? name
               : arena_printf(arena, "%s/%s", dirname(arena_printf(arena, "%s", file)), name);
}

static void read_files(struct arena *arena, const char *pattern, int depth,
                       struct plugstack *found);

static void read_file(struct arena *arena, const char *path, int depth, struct plugstack *found)
{
    FILE *file = fopen(path, "re");
    char text[PATH_MAX * 2], *rest;

    for (int number = 1; file && !found->endless && fgets(text, sizeof text, file); number++) {
        text[strcspn(text, "#")] = '\0';
        const char *kind = strtok_r(text, BLANKS, &rest);
        const char *name = kind ? strtok_r(NULL, BLANKS, &rest) : NULL;
        if (name && strcmp(kind, "include") == 0) {
            read_files(arena, plugstack_path(arena, path, name), depth + 1, found);
        } else if (name && strstr(name, PLUGIN_NAME)) {
            struct plugin_line *line = LIST_ADD(arena, &found->lines);
            line->place = arena_printf(arena, "%s:%d", path, number);
            line->plugin = arena_printf(arena, "%s", name);
            line->required = strcmp(kind, "required") == 0;
            for (const char *word; (word = strtok_r(NULL, BLANKS, &rest));)
                if (strncmp(word, "conf=", strlen("conf=")) == 0)
                    line->conf = arena_printf(arena, "%s", word + strlen("conf="));
        }
    }
    if (file)
        fclose(file);
}

static void read_files(struct arena *arena, const char *pattern, int depth, struct plugstack *found)
{
    glob_t files;

    if (glob(pattern, 0, NULL, &files) != 0)
        return;
    for (size_t i = 0; i < files.gl_pathc && !found->endless; i++) {
        found->endless = depth > PLUGSTACK_MAX_DEPTH || ++found->files > PLUGSTACK_MAX_FILES;
        read_file(arena, files.gl_pathv[i], depth, found);
    }
    globfree(&files);
}

struct plugstack plugstack_read(struct arena *arena, const char *path)
{
    struct plugstack found = { 0 };

    read_files(arena, path, 0, &found);
    return found;
}
