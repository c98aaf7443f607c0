#include "probe/sites/objects.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/sites/dump.h"
#include "probe/sites/maps.h"

enum { MOST_OBJECTS = 1024 };

#define DELETED " (deleted)"

/* How the files of MPI libraries, their language bindings and common PMPI tools begin. */
static const char *const mpi_file_names[] = {
    "libmpi.",     "libmpi_abi",  "libmpi_mpifh", "libmpi_usempi", "libmpi_cxx",  "libmpi_f77",
    "libmpi_f90",  "libmpi_java", "libmpi_gnu",   "libmpi_intel",  "libmpi_cray", "libmpifort",
    "libmpicxx",   "libmpich",    "libfmpich",    "MPI.cpython-",  "MPI.mpich.",  "MPI.openmpi.",
    "libmpiacct.", "libmpiacct-", "libdarshan.",  "libmpiP.",
};

static struct object objects[MOST_OBJECTS];
static size_t count;
static uint64_t changes_seen;

static bool is_mpi(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;

    for (size_t i = 0; i < sizeof mpi_file_names / sizeof *mpi_file_names; i++)
        if (strncmp(name, mpi_file_names[i], strlen(mpi_file_names[i])) == 0)
            return true;
    return false;
}

static const uint8_t *segment_start(const struct dl_phdr_info *info, const Elf64_Phdr *segment)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (const uint8_t *)(info->dlpi_addr + segment->p_vaddr);
}

/* patchelf and strip can leave a header that points at nothing. */
static bool is_mapped(const struct dl_phdr_info *info, const Elf64_Phdr *part)
{
    for (const Elf64_Phdr *load = info->dlpi_phdr; load < info->dlpi_phdr + info->dlpi_phnum;
         load++)
        if (load->p_type == PT_LOAD && load->p_flags & PF_R && part->p_vaddr >= load->p_vaddr &&
            part->p_vaddr + part->p_memsz <= load->p_vaddr + load->p_filesz)
            return part->p_memsz > 0;
    return false;
}

static void find_build_id(struct sites_object *object, const uint8_t *notes,
                          const Elf64_Phdr *segment)
{
    const size_t alignment = segment->p_align == 8 ? 8 : 4;
    Elf64_Nhdr note;

    for (size_t at = 0; at + sizeof note <= segment->p_memsz;) {
        memcpy(&note, notes + at, sizeof note);
        const size_t name = at + sizeof note, id = roundup(name + note.n_namesz, alignment);
        if (id + note.n_descsz > segment->p_memsz)
            return;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(notes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            object->build_id_size = MIN(note.n_descsz, SITES_MAX_BUILD_ID);
            memcpy(object->build_id, notes + id, object->build_id_size);
        }
        at = roundup(id + note.n_descsz, alignment);
    }
}

/* Fills in all but the path and the stamp, and returns the object's .eh_frame_hdr or NULL. */
static const uint8_t *read_segments(struct sites_object *object, const struct dl_phdr_info *info)
{
    const uint8_t *frame_index = NULL;

    *object = (struct sites_object){ .low = UINT64_MAX, .bias = info->dlpi_addr };
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            object->low = MIN(object->low, object->bias + segment->p_vaddr);
            object->high = MAX(object->high, object->bias + segment->p_vaddr + segment->p_memsz);
        } else if (segment->p_type == PT_NOTE && is_mapped(info, segment)) {
            find_build_id(object, segment_start(info, segment), segment);
        } else if (segment->p_type == PT_GNU_EH_FRAME && is_mapped(info, segment)) {
            frame_index = segment_start(info, segment);
        }
    }
    return frame_index;
}

/* The system call, because glibc has exported stat() only since 2.33. */
static uint64_t stamp_file(const char *path)
{
    struct stat status;

    if (syscall(SYS_newfstatat, -1, path, &status, 0) != 0)
        return 0;
    return sites_file_stamp(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/* The loader has no name for the program, and a relative one is useless after a chdir. */
static void find_file(struct sites_object *object, const char *name, char path[PATH_MAX])
{
    struct address_range range;

    snprintf(path, PATH_MAX, "%s", name);
    if (*name == '/' && object->build_id_size)
        return;
    if (!maps_find(object->low, &range, path, PATH_MAX))
        return;

    char *mark = strstr(path, DELETED);
    if (mark && strcmp(mark, DELETED) == 0)
        *mark = '\0';
    else if (!object->build_id_size)
        object->file_stamp = stamp_file(path);
}

static const struct sites_object *record_object(struct sites_object *object, const char *name)
{
    static char path[PATH_MAX]; /* the caller's stack may be a small one */

    find_file(object, name, path);
    struct sites_object *record =
        sites_dump_append(SITES_OBJECT, sizeof *record + strlen(path) + 1, SITES_MAX_BYTES);
    if (!record)
        return NULL;
    object->record = record->record;
    object->is_mpi = is_mpi(path);
    *record = *object;
    memcpy(record->path, path, strlen(path));
    sites_dump_publish();
    return record;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *context)
{
    struct sites_object object;
    const uint8_t *frame_index = read_segments(&object, info);
    uint64_t identity = hash_add_text(hash_add(object.low, object.high), info->dlpi_name);

    (void)size, (void)context;
    for (size_t i = 0; i < object.build_id_size; i++)
        identity = hash_add(identity, object.build_id[i]);
    for (size_t i = 0; i < count; i++)
        if (objects[i].identity == identity) {
            objects[i].is_loaded = true;
            objects[i].frame_index = frame_index;
            return 0;
        }
    if (object.low >= object.high || count == MOST_OBJECTS)
        return 0;
    const struct sites_object *record = record_object(&object, info->dlpi_name);
    if (record)
        objects[count++] = (struct object){ record, frame_index, identity, .is_loaded = true };
    return 0;
}

static int count_changes(struct dl_phdr_info *info, size_t size, void *changes)
{
    (void)size;
    *(uint64_t *)changes = info->dlpi_adds + info->dlpi_subs;
    return 1;
}

bool objects_refresh(void)
{
    uint64_t changes = 0;
    bool one_has_gone = false;

    dl_iterate_phdr(count_changes, &changes);
    if (changes == changes_seen)
        return false;
    changes_seen = changes;
    for (size_t i = 0; i < count; i++)
        objects[i].is_loaded = false;
    dl_iterate_phdr(note_object, NULL);
    for (size_t i = count; i-- > 0;)
        if (!objects[i].is_loaded) {
            one_has_gone |= objects[i].was_found;
            objects[i] = objects[--count];
        }
    return one_has_gone;
}

const struct object *objects_find(uint64_t address)
{
    for (struct object *object = objects; object < objects + count; object++)
        if (object->record->low <= address && address < object->record->high) {
            object->was_found = true;
            return object;
        }
    return NULL;
}
