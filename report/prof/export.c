#include "report/prof/export.h"

#include <sys/stat.h>

#include "report/call/progress.h"
#include "report/prof/write.h"
#include "report/selection/jobs.h"

struct export
{
    struct call *call;
    const char *prefix;
    struct arena arena; /* of the rank at hand, as are the rows */
    struct rows rows;
    struct prof_gaps gaps;
    size_t ranks;
    int status;
};

static int write_file(struct export *export)
{
    const char *path = arena_printf(&export->arena, "%s.%.0f.prof", export->prefix,
                                    row_number(export->rows.items, "rank"));
    FILE *file = fopen(path, "we");

    if (!file)
        return fail_errno(&export->call->err, "cannot write %s", path);
    prof_write_rank(file, &export->arena, &export->rows, &export->gaps);
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed)
        return 0;
    fail_errno(&export->call->err, "cannot write %s", path);
    remove(path);
    return -1;
}

static void finish_rank(struct export *export)
{
    if (export->prefix) {
        export->status = write_file(export);
    } else {
        progress_before_output();
        prof_write_rank(stdout, &export->arena, &export->rows, &export->gaps);
    }
    export->ranks++;
    export->rows = (struct rows){ 0 };
    arena_free(&export->arena);
}

static int add_row(void *context, const struct row *row)
{
    struct export *export = context;

    if (export->rows.count && row_number(row, "rank") != row_number(export->rows.items, "rank"))
        finish_rank(export);
    rows_add(&export->arena, &export->rows, row);
    return export->status;
}

static void tell_gaps(const struct prof_gaps *gaps)
{
    if (gaps->messages)
        notice("point-to-point messages were not measured, so there are no E lines");
    if (gaps->no_library_lines)
        notice("there are no I or C lines: only --monitor=ompi records those");
    if (gaps->sizes)
        notice("E lines have no histogram where the sizes of that pair's messages are not known");
    if (gaps->peers)
        notice("traffic to peers that were not recorded by rank is left out");
    if (gaps->comms)
        notice("collectives on communicators whose members are not known are left out");
}

static int choose_world(struct call *call)
{
    const struct overview *overview = &call->overview;
    int64_t world = 1;

    if (overview->worlds > 1 && !call_option(call, "world"))
        return call_fail(call, STATUS_USAGE,
                         "the format holds one MPI run, and %s had %zu; choose a step with -j "
                         "ID.STEP, or a run with --world",
                         overview->label, overview->worlds);
    int status = call_option_number(call, "world", 1, (int64_t)overview->worlds, &world);
    json_object_set_new(call->parameters, "world", json_integer(world));
    return status;
}

int export_prof(struct call *call, const char *prefix)
{
    struct export export = { .call = call, .prefix = prefix, .gaps.no_library_lines = true };
    struct stat target;
    int status = call_need_detail(call);

    if (status || (status = choose_world(call)))
        return status;
    if (prefix && stat(prefix, &target) == 0 && S_ISDIR(target.st_mode))
        export.prefix = arena_printf(&call->arena, "%s/mpiacct", prefix);
    status = call_query(call, "prof", add_row, &export);
    if (!status && !export.status && export.rows.count)
        finish_rank(&export);
    arena_free(&export.arena);
    if (status || export.status)
        return status ? status : export.status;
    if (export.prefix)
        notice("wrote %s.RANK.prof for %zu %s", export.prefix, export.ranks,
               export.ranks == 1 ? "rank" : "ranks");
    tell_gaps(&export.gaps);
    return 0;
}
