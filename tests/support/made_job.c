#include "tests/support/made_job.h"

#include <inttypes.h>
#include <stdio.h>

#include "collector/dumps/dumps.h"
#include "common/clock.h"
#include "common/executable.h"
#include "common/launch.h"
#include "tests/support/unit.h"

enum { JOB_SECONDS = 100 };

static void name_job(struct bundle *bundle, enum bundle_kind kind, uint32_t job_id)
{
    bundle_init(bundle, kind, ORIGIN_SLURM);
    bundle->cluster = "test";
    bundle->job_id = job_id;
    bundle->uid = MADE_UID;
}

void made_job_end(struct bundle *bundle, uint32_t job_id, const char *roster)
{
    name_job(bundle, BUNDLE_JOB, job_id);
    bundle->job.final = true;
    bundle->job.submit = bundle->job.start = MADE_START;
    bundle->job.end = MADE_START + JOB_SECONDS;
    bundle->job.state = "COMPLETED";
    bundle->job.has_script = true;
    bundle->job.roster_state = roster ? ROSTER_WHOLE : ROSTER_AWAITED;
    bundle->job.roster = roster;
}

void made_step(struct bundle *bundle, uint32_t job_id, uint32_t step_id, uint32_t node,
               uint32_t nodes, int directory)
{
    name_job(bundle, BUNDLE_STEP, job_id);
    bundle->step.id = step_id;
    bundle->step.node = arena_printf(&bundle->arena, "n%u", node);
    bundle->step.nodes = nodes;
    bundle->step.parts = MONITOR_DEFAULT;
    bundle->step.start_ns = MADE_START_NS;
    bundle->step.end_ns = bundle->step.start_ns + NS_PER_SECOND;
    dumps_read(bundle, directory, DUMPS_FINAL, NO_MPI_CALL);
}

struct listing {
    const char *label, *fields;
    FILE *text;
};

static int print_fields(void *context, const struct row *row)
{
    const struct listing *listing = context;
    char fields[256], *rest = fields;

    if (strcmp(row_text(row, "JobID"), listing->label) != 0)
        return 0;
    snprintf(fields, sizeof fields, "%s", listing->fields);
    for (const char *field; (field = strsep(&rest, ","));) {
        const struct value *value = row_value(row, field);
        if (value->type == VALUE_INTEGER)
            fprintf(listing->text, "%" PRId64, value->integer);
        fprintf(listing->text, "%s%s", value->type == VALUE_TEXT ? value->text : "",
                rest ? "|" : "");
    }
    return 0;
}

enum { TEXT_BYTES = 1024 };

static void ask(struct store *store, const char *name, const char *label, const char *fields,
                char text[TEXT_BYTES])
{
    struct listing listing = { label, fields, fmemopen(text, TEXT_BYTES, "w") };
    json_t *parameters =
        json_pack("{s{s[{sI}]}}", "select", "jobs", "id", (json_int_t)strtol(label, NULL, 10));
    struct query query = {
        .name = name, .parameters = parameters, .on_row = print_fields, .context = &listing
    };
    struct error err = { "" };

    text[0] = '\0';
    store_query(store, &query, &(struct caller){ .sees_all = true }, &err);
    fclose(listing.text);
    json_decref(parameters);
    assert_string_equal(err.text, "");
}

static void assert_totals_agree(struct store *store, const char *label, const char *fields)
{
    char of_list[TEXT_BYTES], of_totals[TEXT_BYTES];

    ask(store, "list", label, fields, of_list);
    ask(store, "job_totals", label, fields, of_totals);
    assert_string_equal(of_totals, of_list);
}

const char *listed(struct store *store, const char *label, const char *fields)
{
    static char text[TEXT_BYTES];

    if (!strchr(label, '.') && strstr(fields, "Reason")) {
        ask(store, "list", label, "Data", text);
        if (strcmp(text, "complete") != 0)
            assert_totals_agree(store, label, "Reason");
        assert_totals_agree(store, label,
                            "User,UID,State,Data,Ranks,P2PMsgs,P2PBytes,OffNodeBytes,CollCalls,"
                            "CollBytes,RMABytes,detail_dropped");
    }
    ask(store, "list", label, fields, text);
    return text;
}
