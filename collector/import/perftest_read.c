/* Finds the boxes and tables in the output of ucx_perftest and of UCXX's perftest. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "collector/import/cells.h"
#include "collector/import/perftest.h"

enum { MAX_NAME_BYTES = 128, MEDIAN = 50, MAX_THREADS = 4096 };

#define CSV_FIRST_COLUMN "iterations,"
#define CSV_LAST_COLUMNS ",avg_lat,overall_lat,avg_bw,overall_bw,avg_mr,overall_mr"

struct reader {
    struct import *import;
    struct arena *arena;
    struct perftests *perftests;
    struct lines *lines;
    struct error *err;
    struct perftest_setup command, box; /* for the next table */

    /* From the line with the units down to the line with the columns' names. */
    struct place header;
    const char *kind;
    bool is_ucxx;

    struct perftest_table *table;
    char separator; /* of CSV, or else 0 */
    bool named, ends_with_final;
    size_t name_columns;
    const char *batch_name;
    bool batch_starts;
    struct place last;                  /* the table's last line so far */
    LIST(struct perftest_row) progress; /* by thread: its latest row in the current test */
};

static bool is_units_line(const char *text)
{
    return *text == '|' && strcasestr(text, "(usec)") && strcasestr(text, "(MB/s)");
}

static bool is_columns_line(const char *text)
{
    return *text == '|' && strcasestr(text, "iterations") && strcasestr(text, "overall");
}

static bool is_box_line(const char *text)
{
    return starts_with_words(text, "| Message size:") || starts_with_words(text, "| Send memory:");
}

bool perftest_recognises(const char *text)
{
    return is_units_line(text) || is_columns_line(text) || is_box_line(text) ||
           strcasestr(text, "overall_lat");
}

static bool is_plain_rule(const char *text)
{
    return is_rule(text) && !strchr(text + 1, '+')[1];
}

static const char *find_missing(const struct reader *reader)
{
    const struct perftest_table *table = reader->table;

    if (!table->rows.count || reader->batch_starts)
        return "a test has no row";
    const struct perftest_row *last = &table->rows.items[table->rows.count - 1];
    if (reader->ends_with_final && !last->final)
        return "a test has no Final row";
    /* Nothing marks the last row of UCXX's table or of a CSV file, but others may say which it is.
     */
    if (last->of_thread ||
        (strcmp(table->tool, TOOL_UCXX) == 0 && table->command.iterations != UNKNOWN &&
         last->iterations < table->command.iterations))
        return "a test ends with a row of its progress";
    return NULL;
}

/* A test that was cut off lacks the row that sums its threads, so sum their latest progress. */
static void sum_threads(const struct reader *reader, struct perftest_row *sum)
{
    const uint64_t stated = reader->table->command.threads;
    const size_t threads = reader->progress.count;

    if (threads == 1 && (stated == UNKNOWN || stated == 1))
        return;
    *sum = (struct perftest_row){ sum->name, .iterations = sum->iterations, .percentile_usec = NAN,
                                  .threaded = true };
    if (stated != UNKNOWN && stated > threads)
        sum->usec = sum->megabytes_per_second = sum->per_second = NAN;
    EACH (row, reader->progress) {
        sum->iterations = row->iterations < sum->iterations ? row->iterations : sum->iterations;
        sum->usec += row->usec / (double)threads;
        sum->megabytes_per_second += row->megabytes_per_second;
        sum->per_second += row->per_second;
    }
    if (!isfinite(sum->megabytes_per_second + sum->per_second))
        sum->megabytes_per_second = sum->per_second = NAN;
}

static void note_progress(struct reader *reader, const struct perftest_row *row)
{
    const struct perftest_row silent = { .usec = NAN,
                                         .megabytes_per_second = NAN,
                                         .per_second = NAN };

    if (!row->of_thread || row->thread >= MAX_THREADS) {
        reader->progress.count = 0;
        return;
    }
    while (reader->progress.count <= row->thread)
        *LIST_ADD(reader->arena, &reader->progress) = silent;
    reader->progress.items[row->thread] = *row;
}

static int check_last_row(struct reader *reader)
{
    const char *missing = find_missing(reader);

    if (!missing)
        return 0;
    if (reader->progress.count)
        sum_threads(reader, &reader->table->rows.items[reader->table->rows.count - 1]);
    reader->progress.count = 0;
    return import_cut_short(reader->import, reader->last, missing, &reader->table->problem,
                            reader->err);
}

static int end_table(struct reader *reader)
{
    int status = reader->table ? check_last_row(reader) : 0;

    reader->table = NULL;
    return status;
}

static int start_table(struct reader *reader, const char *percentile_heading)
{
    struct place here = reader->lines->place;
    double percentile = MEDIAN;

    if (end_table(reader) || import_count_result(reader->import, here, reader->err))
        return -1;
    if (!starts_with_words(percentile_heading, "typical") &&
        !(take_figure(&percentile_heading, &percentile) && percentile <= 100))
        return fail_at(reader->err, here, "the headings are damaged: expected a percentile");
    reader->table = LIST_ADD(reader->arena, &reader->perftests->tables);
    *reader->table = (struct perftest_table){
        .place = here,
        .tool = reader->is_ucxx ? TOOL_UCXX : TOOL_UCX,
        .kind = reader->kind,
        .percentile = percentile,
        .command = reader->command,
        .box = reader->box,
    };
    reader->command = reader->box = PERFTEST_NO_SETUP;
    reader->header.line = 0;
    reader->kind = reader->batch_name = NULL;
    reader->is_ucxx = reader->batch_starts = false;
    reader->last = here;
    return 0;
}

static int read_columns_line(struct reader *reader)
{
    enum { COLUMNS = 8 };
    struct cells cells;

    if (!cells_split(reader->lines->text, &cells) ||
        (cells.count != COLUMNS && cells.count != COLUMNS + 1))
        return fail_at(reader->err, reader->lines->place, "the headings are cut off or damaged");
    bool has_stage = cells.count > COLUMNS, is_ucxx = reader->is_ucxx;
    /* Before 1.9, which added that column, the heading was often "latency" for every test. */
    if (!has_stage && reader->kind && strcmp(reader->kind, TEST_TAG_LATENCY) == 0)
        reader->kind = NULL;
    if (start_table(reader, cells.text[has_stage + 1]))
        return -1;
    reader->separator = 0;
    reader->named = !has_stage || equals_words(cells.text[0], "Test");
    reader->ends_with_final = !reader->named && !is_ucxx;
    return 0;
}

static int read_csv_headings(struct reader *reader)
{
    char *text = reader->lines->text, *end = text;
    const char *after_cell = strpbrk(strcasestr(text, "overall_lat"), ",;\t");
    char separator = *(after_cell ? after_cell : ",");

    perftest_plain_csv(text, separator);
    for (const char *from = text; (*end = *from); from++)
        end += !isspace((unsigned char)*from);
    const char *first = strcasestr(text, CSV_FIRST_COLUMN);
    if (!first || !strcasestr(first, CSV_LAST_COLUMNS))
        return fail_at(reader->err, reader->lines->place,
                       "expected the headings \"" CSV_FIRST_COLUMN "PERCENTILE" CSV_LAST_COLUMNS
                       "\"; import the file as ucx_perftest wrote it");
    if (start_table(reader, first + strlen(CSV_FIRST_COLUMN)))
        return -1;
    reader->separator = separator;
    reader->ends_with_final = false;
    for (reader->name_columns = 0; text < first; text++)
        reader->name_columns += *text == ',';
    return 0;
}

static int read_box_line(struct reader *reader)
{
    struct perftest_setup *box = &reader->box;
    struct cells cells;

    if (!cells_split(reader->lines->text, &cells))
        return box->place.file
                   ? fail_at(reader->err, reader->lines->place, "the line is cut off or damaged")
                   : 0;
    const char *value = cells.text[0];
    box->transport_layer |= equals_words(value, "API: transport layer");
    if (take_words(&value, "API: "))
        box->tool = TOOL_UCX;
    else if (take_words(&value, "Test: "))
        box->test = perftest_test_described(reader->arena, value);
    else if (take_words(&value, "Send memory: "))
        box->send_memory = arena_text(reader->arena, value, MAX_NAME_BYTES);
    else if (take_words(&value, "Recv memory: "))
        box->recv_memory = arena_text(reader->arena, value, MAX_NAME_BYTES);
    else if (!take_words(&value, "Message size:"))
        return 0;
    else if (!take_count(&value, &box->size) || !at_end(value))
        return fail_at(reader->err, reader->lines->place, "the message size is not a number");
    if (!box->place.file)
        box->place = reader->lines->place;
    return box->place.line == reader->lines->place.line
               ? import_count_result(reader->import, box->place, reader->err)
               : 0;
}

/*
 * A test's description that leads straight into a table belongs to it. One closed by a rule is a
 * server's.
 */
static void read_rule(struct reader *reader)
{
    if (!is_plain_rule(reader->lines->text))
        return;
    if (reader->header.line) {
        reader->is_ucxx = true;
    } else if (reader->box.place.file) {
        reader->box.tool = reader->box.tool ? reader->box.tool : TOOL_UCXX;
        *LIST_ADD(reader->arena, &reader->perftests->servers) = reader->box;
        reader->box = PERFTEST_NO_SETUP;
    }
}

/* In a batch, each test's name is written over the start of a rule. */
static int read_batch_name(struct reader *reader)
{
    char *name = reader->lines->text + 1, *end = name + strlen(name);

    if ((reader->batch_name || reader->table->rows.count) && check_last_row(reader))
        return -1;
    while (end > name && strchr("+-", end[-1]))
        *--end = '\0';
    reader->batch_name = arena_text(reader->arena, name, MAX_NAME_BYTES);
    reader->batch_starts = true;
    reader->last = reader->lines->place;
    return 0;
}

static bool continues_last_row(const struct reader *reader, const struct perftest_row *row)
{
    if (!reader->table->rows.count || reader->batch_starts)
        return false;
    const struct perftest_row *last = &reader->table->rows.items[reader->table->rows.count - 1];
    if (last->final || last->threaded)
        return false;
    if (row->name && (!last->name || strcmp(row->name, last->name) != 0))
        return false;
    /* Threads report their progress side by side, but one thread's only goes forward. */
    return row->threaded || row->final || row->of_thread || row->iterations >= last->iterations;
}

static int read_row(struct reader *reader)
{
    struct perftest_table *table = reader->table;
    struct lines *lines = reader->lines;
    struct perftest_row row;

    if (reader->separator)
        perftest_plain_csv(lines->text, reader->separator);
    enum perftest_line line = reader->separator
                                  ? perftest_parse_csv(lines, reader->name_columns, &row)
                                  : perftest_parse_row(lines, reader->named, &row);
    if (line == PERFTEST_OTHER_TEXT)
        return 0;
    bool test_ended = table->rows.count && table->rows.items[table->rows.count - 1].final &&
                      !reader->batch_starts;
    if (line == PERFTEST_DAMAGED_ROW && test_ended && !row.final && !row.of_thread)
        return 0;
    if (line == PERFTEST_DAMAGED_ROW && !lines->terminated)
        return import_cut_short(reader->import, lines->place, "the last row is not whole",
                                &table->problem, reader->err);
    if (line == PERFTEST_DAMAGED_ROW)
        return fail_at(reader->err, lines->place,
                       "the row is damaged: expected 8 numbers, or 4 from threads");
    if (row.name)
        row.name = arena_text(reader->arena, row.name, MAX_NAME_BYTES);
    if (!continues_last_row(reader, &row)) {
        if (table->rows.count && import_count_result(reader->import, lines->place, reader->err))
            return -1;
        (void)LIST_ADD(reader->arena, &table->rows);
        reader->progress.count = 0;
    }
    note_progress(reader, &row);
    row.name = row.name ? row.name : reader->batch_name;
    table->rows.items[table->rows.count - 1] = row;
    reader->batch_starts = false;
    reader->last = lines->place;
    return 0;
}

/* A spreadsheet pads every line of a CSV file to the same number of cells. */
static const char *without_empty_cells(char *text)
{
    for (size_t length = strlen(text); length && strchr(",; \t", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static int read_line(struct reader *reader)
{
    const char *text = without_empty_cells(reader->lines->text);

    if (!*text)
        return 0;
    if (is_units_line(text)) {
        reader->header = reader->lines->place;
        reader->kind = strcasestr(text, "latency") ? TEST_TAG_LATENCY : TEST_TAG_BANDWIDTH;
        return 0;
    }
    if (is_rule(text)) {
        read_rule(reader);
        return 0;
    }
    if (is_columns_line(text))
        return read_columns_line(reader);
    if (*text == '|')
        return read_box_line(reader);
    if (strcasestr(text, "overall_lat"))
        return read_csv_headings(reader);
    if (perftest_parse_command(reader->arena, reader->lines, &reader->command) || !reader->table)
        return 0;
    if (*text == '+' && strstr(text, "--+--"))
        return read_batch_name(reader);
    return read_row(reader);
}

int perftest_read(struct import *import, struct lines *lines, struct error *err)
{
    struct arena *arena = &import->step.arena;

    if (!import->perftests)
        import->perftests = arena_alloc(arena, 1, sizeof *import->perftests);
    struct reader reader = {
        .import = import,
        .arena = arena,
        .perftests = import->perftests,
        .lines = lines,
        .err = err,
        .command = PERFTEST_NO_SETUP,
        .box = PERFTEST_NO_SETUP,
    };
    size_t first_table = reader.perftests->tables.count;
    size_t first_server = reader.perftests->servers.count;

    while (lines_next(lines))
        if (read_line(&reader))
            return -1;
    if (end_table(&reader))
        return -1;
    const char *problem;
    if ((reader.header.line || reader.box.place.file) &&
        import_cut_short(import, lines->place, "it ends before a table's rows", &problem, err))
        return -1;
    perftest_match(reader.perftests, first_table, first_server);
    return 0;
}
