/* Whether the probe is whole, and suits the MPI and UCX libraries that this user would get. */
#include <dlfcn.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/child_output.h"
#include "common/launch.h"
#include "common/mpi_families.h"
#include "common/paths.h"
#include "report/doctor/doctor.h"

static const unsigned tested_ucx_minors[] = {
#define UCX_RELEASE(minor, ...) minor,
#include "common/ucx_releases.def"
#undef UCX_RELEASE
};

static const char *installed(struct doctor *doctor, const char *below_prefix)
{
    char *path = arena_alloc(doctor->arena, PATH_MAX, 1);
    struct error err;

    return path_installed(path, below_prefix, &err) == 0 ? path : below_prefix;
}

static bool check_files(struct doctor *doctor)
{
    const char *probe = installed(doctor, PROBE_PATH), *closed;
    const char *collector = installed(doctor, COLLECTOR_PATH);
    bool has_probe = access(probe, F_OK) == 0, has_collector = access(collector, X_OK) == 0;

    if (!has_probe && !has_collector)
        diagnose(doctor, "probe", VERDICT_SKIPPED, NULL,
                 "not installed, so no jobs are recorded here");
    else if (!has_probe || !has_collector)
        diagnose(doctor, "probe", VERDICT_FAULT, "install mpiacct again", "%s is missing",
                 has_probe ? collector : probe);
    else if ((closed = doctor_closed_part(doctor, probe, S_IROTH)))
        diagnose(doctor, "probe", VERDICT_FAULT,
                 arena_printf(doctor->arena, "chmod o+rX %s", closed), "other users cannot load %s",
                 probe);
    else
        diagnose(doctor, "probe", VERDICT_OK, NULL, "%s", probe);
    return has_probe;
}

static void check_mpi(struct doctor *doctor, const struct mpi_family *family)
{
    const char *answer =
        child_output(doctor->arena, (const char *[]){ family->version_command, "--version", NULL });
    const char *version = doctor_line(doctor, answer, family->prefix);
    const char *backend = installed(
        doctor, arena_printf(doctor->arena, "lib/mpiacct/libmpiacct-%s.so", family->backend));
    bool built = access(backend, R_OK) == 0;

    if (!version)
        diagnose(doctor, family->backend, VERDICT_SKIPPED, NULL,
                 "no %s on PATH; its back end is %s", family->name,
                 built ? "installed" : "not installed");
    else if (!mpi_family_counts(family, version))
        diagnose(doctor, family->backend, VERDICT_WARNING,
                 arena_printf(doctor->arena, "use %s %s", family->name, family->oldest),
                 "programs on %s %s run, but are not counted", family->name, version);
    else if (!built)
        diagnose(doctor, family->backend, VERDICT_FAULT,
                 arena_printf(doctor->arena, "install %s's headers, and build mpiacct again",
                              family->name),
                 "%s %s has no back end, so its programs are not counted", family->name, version);
    else
        diagnose(doctor, family->backend, VERDICT_OK, NULL, "%s %s has a back end", family->name,
                 version);
}

/* The library stays loaded: it has hooked this process's memory calls. */
static void check_ucx(struct doctor *doctor)
{
    void *library = dlopen("libucp.so.0", RTLD_LAZY);
    void (*get_version)(unsigned *, unsigned *, unsigned *) =
        library ? dlsym(library, "ucp_get_version") : NULL;
    unsigned major, minor, release;

    if (!get_version) {
        diagnose(doctor, "ucx", VERDICT_SKIPPED, NULL, "no UCX in the library path");
        return;
    }
    get_version(&major, &minor, &release);
    for (size_t i = 0; i < LENGTH(tested_ucx_minors); i++) {
        if (major == 1 && minor == tested_ucx_minors[i]) {
            diagnose(doctor, "ucx", VERDICT_OK, NULL, "UCX %u.%u.%u is fully supported", major,
                     minor, release);
            return;
        }
    }
    diagnose(doctor, "ucx", VERDICT_WARNING,
             "upgrade mpiacct, or use a UCX that docs/rcache.md lists",
             "UCX %u.%u.%u is untested, so its cache's hits, misses and evictions are unavailable",
             major, minor, release);
}

void check_probe(struct doctor *doctor)
{
    if (!check_files(doctor))
        return;
    for (size_t i = 0; i < LENGTH(mpi_families); i++)
        if (mpi_families[i].version_command)
            check_mpi(doctor, &mpi_families[i]);
    check_ucx(doctor);
}
