#include "report/sacct/alone.h"

#include <string.h>
#include <strings.h>

#include "report/text/text.h"

#define OF_A_TASK(field) field, field "Node", field "Task"
#define TRES_USAGE(way)                                                                            \
    "TRESUsage" way "Ave", OF_A_TASK("TRESUsage" way "Max"), OF_A_TASK("TRESUsage" way "Min"),     \
        "TRESUsage" way "Tot"

/* clang-format off */
const char *const sacct_only_fields[] = {
    "AveCPUFreq", "AveDiskRead", "AveDiskWrite", "AvePages", "AveRSS", "AveVMSize", "BlockID",
    "ConsumedEnergy", "ConsumedEnergyRaw", "DBIndex", "Exclusive", "Flags", "Layout",
    OF_A_TASK("MaxDiskRead"), OF_A_TASK("MaxDiskWrite"), OF_A_TASK("MaxPages"),
    OF_A_TASK("MaxVMSize"), "OriginalSLUID", "OverSubscribe", "QOSRAW", "QOSREQ", "ReqCPUFreq",
    "ReqCPUFreqGov", "ReqCPUFreqMax", "ReqCPUFreqMin", "ReqReservation", "ReservationId",
    "SegmentSize", "SLUID", "SubmitLine", TRES_USAGE("In"), TRES_USAGE("Out"), "WCKeyID", NULL,
};
/* clang-format on */

#define PASS_ON(option) "to use it here, write -j \"$(sacct -nXP -o JobID " option ")\""

const struct sacct_only_option sacct_only_options[] = {
    { "autocomplete", 0, "mpiacct comes with its own completion for bash" },
    { "batch-script", 'B', "\"sacct -B -j ID\" prints the script" },
    { "completion", 'c', "\"sacct -c\" reads Slurm's log of completed jobs" },
    { "env-vars", 0,
      "\"sacct --env-vars -j ID\" prints the environment, and -o Settings here its part for MPI" },
    { "expand-patterns", 0, "\"sacct --expand-patterns -j ID -o StdOut\" prints the file's name" },
    { "file", 'f', "\"sacct -f FILE\" reads a log of completed jobs, and --db here a database" },
    { "flags", 'F', PASS_ON("-F FLAGS") },
    { "helpreason", 0, "\"sacct --helpreason\" lists why jobs wait" },
    { "reason", 'R', PASS_ON("--reason=LIST") },
    { "yaml", 0, "\"sacct --yaml\" prints Slurm's record, and --json here is valid YAML" },
    { NULL, 't', "it is an old spelling of -X" },
    { 0 },
};

static bool starts_with(const char *name, const char *start)
{
    return *start && strncasecmp(name, start, strlen(start)) == 0;
}

/* As in the view, the start of a name is enough. NULL if it is the view's, or nobody's. */
static const char *sacct_only_field(const struct view *view, const char *typed)
{
    for (const struct column *column = view->columns; column->name; column++)
        if (starts_with(column->name, typed))
            return NULL;
    for (const char *const *field = sacct_only_fields; *field; field++)
        if (starts_with(*field, typed))
            return *field;
    return NULL;
}

bool sacct_explain_fields(struct call *call, const struct view *view, const char *list)
{
    const char *jobs = call_option(call, "jobs"), *found = "";
    size_t count = 0;

    for (char **item = text_split(&call->arena, list ? list : ""); *item; item++) {
        const char *field = sacct_only_field(view, strsep(item, "%"));
        if (field)
            found = arena_printf(&call->arena, "%s%s%s", found, count++ ? "," : "", field);
    }
    if (!count)
        return false;
    /* Slurm does not know the ids "last" and L7. */
    const bool is_slurms = jobs && strlen(jobs) <= SCREEN_WIDTH && !strpbrk(jobs, "Ll");
    call_fail(call, STATUS_USAGE,
              "%s sacct's alone; leave %s out here, and run: sacct -j %s -o JobID,%s",
              count == 1 ? arena_printf(&call->arena, "the field %s is", found)
                         : arena_printf(&call->arena, "%zu of these fields are", count),
              count == 1 ? "it" : "them", is_slurms ? jobs : "ID", found);
    return true;
}

static bool is_option(const struct sacct_only_option *option, const char *word)
{
    const size_t length = strcspn(word, "=") - strlen("--");

    if (word[1] != '-')
        return option->letter && word[1] == option->letter;
    return option->name && length && strncmp(option->name, word + strlen("--"), length) == 0;
}

bool sacct_explain_option(struct call *call, const char *word)
{
    for (const struct sacct_only_option *option = sacct_only_options; option->way_out; option++)
        if (is_option(option, word)) {
            call_fail(call, STATUS_USAGE, "%.*s is sacct's alone; %s", (int)strcspn(word, "="),
                      word, option->way_out);
            return true;
        }
    return false;
}
