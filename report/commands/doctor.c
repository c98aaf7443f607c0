#include "report/doctor/doctor.h"

#include "report/cli/command.h"
#include "report/doctor/network.h"
#include "report/text/text.h"

static const char *const verdict_names[] = { "ok", "skipped", "warning", "fault" };

static const struct column columns[] = {
    { "Check", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF, "what was checked" },
    { "Result", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_BRIEF, "ok, skipped, warning or fault" },
    { "Detail", COLUMN_TEXT, COLUMN_DEFAULT, "what was found" },
    { "Fix", COLUMN_TEXT, COLUMN_DEFAULT, "what to do about it" },
    { 0 },
};

static const struct view view = { "doctor", NULL, columns, NULL };

static void examine(struct call *call, struct doctor *doctor)
{
    struct config *config = arena_alloc(&call->arena, 1, sizeof *config);
    struct error err;

    if (config_load(config, call_option(call, "conf"), &err) != 0) {
        diagnose(doctor, "config", VERDICT_FAULT, "correct the file; mpiacct.conf(5) describes it",
                 "%s", err.text);
        return;
    }
    doctor->config = config;
    diagnose(doctor, "config", config->found ? VERDICT_OK : VERDICT_SKIPPED, NULL, "%s%s",
             config->path,
             config->found ? "" : " does not exist, so your jobs go to your own database");
    if (call_option(call, "quick")) {
        check_node(doctor);
        if (*config->server)
            check_network(doctor);
        return;
    }
    check_exclusions(doctor);
    check_slurm(doctor);
    check_probe(doctor);
    if (config->found) {
        check_node(doctor);
        check_containers(doctor);
        check_storage(doctor);
    }
}

static void print_prose(const struct doctor *doctor)
{
    EACH (item, doctor->diagnoses) {
        text_wrap(
            stdout,
            arena_printf(doctor->arena, "%-8s%-10s", verdict_names[item->verdict], item->check),
            item->detail);
        if (item->fix)
            text_wrap(stdout, "        fix:      ", item->fix);
    }
}

static int print_table(struct call *call, const struct doctor *doctor)
{
    static const char *const names[] = { "Check", "Result", "Detail", "Fix" };
    struct table *table;
    int status = table_open(call, &view, &table);

    if (status)
        return status;
    EACH (item, doctor->diagnoses) {
        const struct value values[] = { text_value(item->check),
                                        text_value(verdict_names[item->verdict]),
                                        text_value(item->detail), text_value(item->fix) };
        table_add(table, &(struct row){ LENGTH(names), names, values });
    }
    return table_close(table);
}

static int run(struct call *call)
{
    struct doctor doctor = { .arena = &call->arena };
    size_t faults = 0;
    int status = 0;

    examine(call, &doctor);
    if (table_is_default(call))
        print_prose(&doctor);
    else
        status = print_table(call, &doctor);
    EACH (item, doctor.diagnoses)
        faults += item->verdict == VERDICT_FAULT;
    return status || !faults ? status
                             : call_fail(call, STATUS_FAILED, "%zu fault(s) found", faults);
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "check the installation, and say how to fix each fault",
    .question = ASKS_SITE,
    .description = "Checks this host: the configuration, the plugin's line in plugstack.conf and "
                   "whether Slurm loads it, Slurm's timeouts and private directories, a back end "
                   "for each MPI on PATH, UCX, the node's directories and outbox, the binds of "
                   "Apptainer and enroot, MUNGE, the server and the database. It exits with 1 if "
                   "it finds a fault; warnings do not count.",
    .takes = TAKES_FORMATS,
    .options =
        (const struct command_option[]){
            { "conf", 0, "FILE", "the configuration to check" },
            { "quick", 0, NULL, "only this node's directories, outbox and last network test" },
            { 0 },
        },
    .examples =
        (const struct example[]){
            { "sudo mpiacct doctor", "check this host, the outbox included" },
            { "srun -N4 mpiacct doctor -nP -o Result,Check", "check four compute nodes" },
            { 0 },
        },
    .views = (const struct view *const[]){ &view, NULL },
    .run = run,
};
