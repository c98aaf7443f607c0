#include "store/local_disk.h"

#include <libgen.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>

#include "common/arena.h"

/* FUSE is here because it hides what it serves, which is often remote. */
static const struct {
    uint32_t magic;
    const char *name;
} shared_systems[] = {
    { 0x6969, "NFS" },        { 0x517B, "SMB" },        { 0xFF534D42, "CIFS" },
    { 0xFE534D42, "SMB" },    { 0x0BD00BD0, "Lustre" }, { 0x47504653, "GPFS" },
    { 0x19830326, "BeeGFS" }, { 0x00C36400, "CephFS" }, { 0xAAD7AAEA, "PanFS" },
    { 0x5346414F, "AFS" },    { 0x6B414653, "AFS" },    { 0x01161970, "GFS2" },
    { 0x7461636F, "OCFS2" },  { 0x01021997, "9P" },     { 0x65735546, "FUSE" },
};

int database_check_local(const char *path, struct error *err)
{
    char copy[PATH_MAX], *place = copy;
    struct statfs system;

    snprintf(copy, sizeof copy, "%s", path);
    while (statfs(place, &system) != 0) {
        if (strlen(place) <= 1)
            return fail_errno(err, "%s", path);
        place = dirname(place);
    }
    for (size_t i = 0; i < LENGTH(shared_systems); i++)
        if ((uint32_t)system.f_type == shared_systems[i].magic)
            return fail(err,
                        "%s is on %s, where SQLite's locks do not protect it; "
                        "set Database to a file on a local disk",
                        path, shared_systems[i].name);
    return 0;
}
