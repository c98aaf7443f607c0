#include "report/doctor/mounts.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t"

/* Cuts the next line off a copy of the text, without its comment; NULL after the last. */
static char *next_line(char **rest)
{
    char *line = strtok_r(*rest, "\r\n", rest);

    if (line)
        line[strcspn(line, "#")] = '\0';
    return line;
}

static size_t length_without_slash(const char *directory)
{
    size_t length = strlen(directory);

    while (length && directory[length - 1] == '/')
        length--;
    return length;
}

static bool is_within(const char *path, const char *directory)
{
    size_t length = length_without_slash(directory);

    return *directory == '/' && strncmp(path, directory, length) == 0 &&
           (path[length] == '/' || path[length] == '\0');
}

static bool shows(const char *source, const char *destination, const char *path)
{
    return source && is_within(path, source) &&
           (!destination || (is_within(path, destination) &&
                             length_without_slash(source) == length_without_slash(destination)));
}

bool apptainer_conf_binds(struct arena *arena, const char *text, const char *path)
{
    static const char key[] = "bind path";
    char *rest = arena_printf(arena, "%s", text);

    for (char *line; (line = next_line(&rest));) {
        line += strspn(line, BLANKS);
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        line += strlen(key);
        for (char *bind; (bind = strtok_r(line, "=," BLANKS, &line));) {
            const char *source = strsep(&bind, ":");
            if (shows(source, strsep(&bind, ":"), path))
                return true;
        }
    }
    return false;
}

bool enroot_fstab_binds(struct arena *arena, const char *text, const char *path, bool *may_fail)
{
    char *rest = arena_printf(arena, "%s", text);

    for (char *line; (line = next_line(&rest));) {
        const char *source = strtok_r(line, BLANKS, &line);
        if (shows(source, strtok_r(line, BLANKS, &line), path)) {
            *may_fail = strstr(line, "nofail");
            return true;
        }
    }
    return false;
}

/* "Dirs=/a,/b" in job_container.conf; "dirs: /a,/b", or "path: /a" of dir_confs, in the YAML. */
static bool is_directory_key(const char *word)
{
    return strcasecmp(word, "dirs") == 0 || strcmp(word, "path") == 0;
}

bool namespace_conf_hides(struct arena *arena, const char *text, const char *path)
{
    char *rest = arena_printf(arena, "%s", text);
    bool has_list = false;

    for (char *line; (line = next_line(&rest));) {
        bool in_list = false;
        for (const char *word; (word = strtok_r(line, "=:,\"'[]{}" BLANKS, &line));) {
            if (*word != '/')
                in_list = is_directory_key(word);
            else if (in_list && is_within(path, word))
                return true;
            has_list |= in_list;
        }
    }
    return !has_list && (is_within(path, "/tmp") || is_within(path, "/dev/shm"));
}
