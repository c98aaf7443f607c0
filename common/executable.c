#include "common/executable.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/files.h"
#include "common/paths.h"

#define NOT_RUN " could not be run"

enum { MAX_ARGUMENTS = 32, MAX_SEGMENTS = 64, MAX_DYNAMIC_ENTRIES = 64 };

static const char is_32_bit[] = "is a 32-bit program";

static bool is_executable(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool executable_find(const char *name, const char *search_path, char path[PATH_MAX])
{
    struct error ignored;

    for (const char *next = strchr(name, '/') || !search_path ? "" : search_path; *next;) {
        int length = (int)strcspn(next, ":");
        if (length && path_format(path, &ignored, "%.*s/%s", length, next, name) == 0 &&
            is_executable(path))
            return true;
        next += length + (next[length] == ':');
    }
    return path_format(path, &ignored, "%s", name) == 0 && is_executable(path);
}

/* Without an interpreter, such a file is a static program only if it says so, and else a library.
 */
static bool is_marked_as_program(int fd, const ElfW(Phdr) * dynamic)
{
    ElfW(Dyn) entries[MAX_DYNAMIC_ENTRIES];
    ssize_t size = pread(fd, entries, sizeof entries, (off_t)dynamic->p_offset);

    for (ssize_t i = 0; i < size / (ssize_t)sizeof *entries && entries[i].d_tag != DT_NULL; i++)
        if (entries[i].d_tag == DT_FLAGS_1)
            return entries[i].d_un.d_val & DF_1_PIE;
    return false;
}

static const char *elf_obstacle(int fd)
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segments[MAX_SEGMENTS];
    struct stat status;

    if (pread(fd, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || fstat(fd, &status) < 0)
        return NULL;
    if (header.e_ident[EI_CLASS] != ELFCLASS64)
        return is_32_bit;
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid()))
        return "is set-user-ID or set-group-ID";

    size_t size = header.e_phnum * sizeof *segments;
    if (size > sizeof segments || pread(fd, segments, size, (off_t)header.e_phoff) != (ssize_t)size)
        return NULL;
    for (size_t i = 0; i < header.e_phnum; i++)
        if (segments[i].p_type == PT_INTERP ||
            (segments[i].p_type == PT_DYNAMIC && header.e_type == ET_DYN &&
             !is_marked_as_program(fd, &segments[i])))
            return NULL;
    return "is statically linked";
}

static const char *find_obstacle(const char *name, const char *search_path)
{
    char path[PATH_MAX];

    if (!executable_find(name, search_path, path))
        return NULL;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    const char *obstacle = elf_obstacle(fd);
    close(fd);
    return obstacle;
}

bool executable_is_32_bit(const char *name, const char *search_path)
{
    return find_obstacle(name, search_path) == is_32_bit;
}

void executable_explain_silence(char *const *argv, const char *search_path,
                                char explanation[EXPLANATION_SIZE])
{
    char path[PATH_MAX];

    if (!executable_find(argv[0], search_path, path)) {
        snprintf(explanation, EXPLANATION_SIZE, "%.256s" NOT_RUN, argv[0]);
        return;
    }
    for (int i = 0; i < MAX_ARGUMENTS && argv[i]; i++) {
        const char *obstacle = find_obstacle(i == 0 ? path : argv[i], NULL);
        if (obstacle) {
            snprintf(explanation, EXPLANATION_SIZE, "%.256s %s, so the probe cannot be loaded",
                     argv[i], obstacle);
            return;
        }
    }
    snprintf(explanation, EXPLANATION_SIZE, NO_MPI_CALL);
}

bool executable_silence_rules_out_mpi(const char *explanation)
{
    return strcmp(explanation, NO_MPI_CALL) == 0 || has_suffix(explanation, NOT_RUN);
}
