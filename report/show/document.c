#include "report/show/document.h"

#include <math.h>
#include <string.h>

#include "report/cli/command.h"
#include "report/show/caveats.h"
#include "report/show/facts.h"
#include "report/show/lines.h"
#include "report/sites/sites.h"
#include "report/text/text.h"

#define JOB_FIELDS                                                                                 \
    "JobID,JobName,User,State,ExitCode,Elapsed,App,Library,Data,Reason,Transport,WireShared"

enum { EXACT_DIGITS = 15 };

static json_t *number_json(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p62 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

static json_t *text_json(const char *text)
{
    json_t *string = text ? json_string(text) : NULL;

    return string ? string : json_null();
}

static json_t *value_json(const struct value *value)
{
    if (value->type == VALUE_TEXT)
        return text_json(value->text);
    return value->type == VALUE_INTEGER ? json_integer(value->integer)
                                        : number_json(value_number(value));
}

static bool has_column(const struct row *row, const char *name)
{
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(row->names[i], name) == 0)
            return true;
    return false;
}

/* The view's fields that the rows have. "Estimated" names those that a table marks with "~". */
static json_t *rows_json(const struct rows *rows, const struct view *view)
{
    json_t *array = json_array();

    EACH (row, *rows) {
        json_t *object = json_object(), *estimated = json_array();
        for (const struct column *column = view->columns; column->name; column++) {
            if (!has_column(row, column->name))
                continue;
            json_object_set_new(object, column->name, value_json(row_value(row, column->name)));
            if (column->estimated && row_number(row, column->estimated) > 0)
                json_array_append_new(estimated, json_string(column->name));
        }
        json_object_set_new(object, "Estimated", estimated);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *job_json(char *const *fields, const struct row *row)
{
    json_t *object = json_object();

    for (; *fields; fields++)
        json_object_set_new(object, *fields, value_json(row_value(row, *fields)));
    return object;
}

static void add_jobs(struct call *call, json_t *document)
{
    const struct overview *overview = &call->overview;
    const struct state_counts counts = facts_count_states(call);
    char **fields = text_split(&call->arena, JOB_FIELDS);
    json_t *jobs = json_array(), *states = json_object();

    EACH (job, overview->jobs)
        json_array_append_new(jobs, job_json(fields, job));
    EACH (state, counts)
        json_object_set_new(states, state->name, json_integer((json_int_t)state->jobs));
    json_object_set_new(document, "Jobs", jobs);
    json_object_set_new(document, "States", states);
    json_object_set_new(document, "Step",
                        overview->is_step && overview->subject ? job_json(fields, overview->subject)
                                                               : json_null());
}

static json_t *totals_json(const struct overview *overview)
{
    const struct {
        const char *name;
        double value;
    } totals[] = {
        { "Ranks", overview->ranks },
        { "ExpectedRanks", overview->expected_ranks },
        { "Worlds", (double)overview->worlds },
        { "NNodes", overview->nodes },
        { "RankTime", overview->wall_time },
        { "MPITime", overview->mpi_time },
        { "SampledTime", overview->estimated_time },
        { "MPIPct", 100 * overview->mpi_time / overview->wall_time },
        { "ParallelEff", 100 * overview->useful_time / overview->capacity_time },
        { "LoadBalance", 100 * overview->useful_time / overview->peak_time },
        { "CommEff", 100 * overview->peak_time / overview->capacity_time },
        { "P2PMsgs", overview->p2p_msgs },
        { "P2PBytes", overview->p2p_bytes },
        { "OffNodeBytes", overview->offnode_bytes },
        { "CollCalls", overview->coll_calls },
        { "CollBytes", overview->coll_bytes },
        { "RMABytes", overview->rma_bytes },
        { "WireBytes", overview->wire_bytes },
    };
    json_t *object = json_object();

    for (size_t i = 0; i < LENGTH(totals); i++)
        json_object_set_new(object, totals[i].name, number_json(totals[i].value));
    return object;
}

static int add_words(struct call *call, json_t *document)
{
    struct lines lines = { 0 };
    struct caveats caveats = { 0 };
    json_t *labelled = json_object(), *sentences = json_array();
    int status = lines_collect(call, &lines);

    if (!status)
        status = caveats_collect(call, &caveats);
    EACH (line, lines)
        json_object_set_new(labelled, line->label, text_json(line->text));
    EACH (caveat, caveats)
        json_array_append_new(sentences, text_json(caveat->sentence));
    json_object_set_new(document, "Heading", text_json(facts_heading(call)));
    json_object_set_new(document, "Lines", labelled);
    json_object_set_new(document, "Caveats", sentences);
    return status;
}

static int add_sizes(struct call *call, json_t *document)
{
    struct size_range ranges[SIZE_RANGES];
    json_t *array = json_array();
    const int status = facts_size_ranges(call, ranges);

    for (const struct size_range *range = ranges; range < ranges + SIZE_RANGES; range++)
        if (range->messages > 0)
            json_array_append_new(array,
                                  json_pack("{so so so}", "MinBytes", number_json(range->from),
                                            "MaxBytes", number_json(range->below - 1), "Msgs",
                                            number_json(range->messages)));
    json_object_set_new(document, "Sizes", array);
    return status;
}

static int add_tables(struct call *call, json_t *document)
{
    const struct view *of_comms = command_comms.views[0];
    const struct rows *ops, *sites;
    struct rows comms = { 0 };

    call_set_flag(call, "fold", true);
    int status = call_fetch(call, of_comms->query, &comms);
    call_set_flag(call, "fold", false);
    if (status || (status = overview_operations(call, &ops)) ||
        (status = sites_of_overview(call, &sites)))
        return status;
    json_object_set_new(document, "Comms", rows_json(&comms, of_comms));
    json_object_set_new(document, "Ops", rows_json(ops, command_ops.views[0]));
    json_object_set_new(document, "CallSites", rows_json(sites, command_callsites.views[0]));
    return 0;
}

static void add_findings(struct call *call, const struct findings *findings, json_t *document)
{
    json_t *array = json_array();

    EACH (finding, *findings)
        json_array_append_new(
            array,
            json_pack("{so so so so so so}", "Kind", text_json(finding->kind), "Title",
                      text_json(finding->title), "Cost", number_json(finding->cost), "CostPct",
                      number_json(100 * finding->cost / call->overview.wall_time), "Evidence",
                      text_json(finding->evidence), "Advice", text_json(finding->advice)));
    json_object_set_new(document, "Findings", array);
    json_object_set_new(document, "Verdict", text_json(findings->count ? NULL : findings->verdict));
}

int document_collect(struct call *call, const struct findings *findings, json_t *document)
{
    int status = add_words(call, document);

    add_findings(call, findings, document);
    add_jobs(call, document);
    json_object_set_new(document, "Totals", totals_json(&call->overview));
    if (status || (status = add_sizes(call, document)))
        return status;
    return add_tables(call, document);
}

void document_print_json(const json_t *document)
{
    json_dumpf(document, stdout,
               JSON_INDENT(1) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(EXACT_DIGITS));
    putchar('\n');
}
