/* GPCNeT's network_test and network_load_test, plain and verbose. */
#include <math.h>
#include <string.h>

#include "collector/import/cells.h"
#include "collector/import/formats.h"

enum table { TABLE_IMPACT, TABLE_LOADED, TABLE_ISOLATED, TABLE_CONGESTORS, TABLE_NONE };

/* A title that begins with another comes first. */
static const char *const titles[TABLE_NONE] = {
    [TABLE_IMPACT] = "Network Tests running with Congestion Tests - Key Results",
    [TABLE_LOADED] = "Network Tests running with Congestion Tests",
    [TABLE_ISOLATED] = "Isolated Network Tests",
    [TABLE_CONGESTORS] = "Isolated Congestion Tests",
};

enum column { COLUMN_MIN, COLUMN_MAX, COLUMN_AVG, COLUMN_WORST, COLUMN_P99, COLUMN_P999, COLUMNS };

static const char *const headings[COLUMNS] = { "Min", "Max", "Avg", "Avg(Worst)", "99%", "99.9%" };

static const struct {
    const char *theirs, *ours;
} tests[] = {
    { "RR Two-sided Lat", TEST_RING_LATENCY },
    { "RR Get Lat", TEST_GET_LATENCY },
    { "RR Two-sided BW", TEST_RING_BANDWIDTH },
    { "RR Put BW", TEST_PUT_BANDWIDTH },
    { "RR Two-sided BW+Sync", TEST_RING_BANDWIDTH_SYNC },
    { "Nat Two-sided BW", TEST_NATURAL_BANDWIDTH },
    { "Multiple Allreduce", TEST_ALLREDUCE },
    { "Multiple Alltoall", TEST_ALLTOALL },
};

static const char *const congestors[CONGESTORS] = {
    [CONGESTOR_ALLTOALL] = "Alltoall",
    [CONGESTOR_INCAST] = "Two-sided Incast",
    [CONGESTOR_PUT_INCAST] = "Put Incast",
    [CONGESTOR_GET_BROADCAST] = "Get Bcast",
};

enum { MAX_NAME_BYTES = 64, MAX_TESTS = 64 };

struct reader {
    struct import *import;
    struct arena *arena;
    struct lines *lines;
    struct error *err;
    struct nettest_run *run;
    bool has_banner;
    unsigned tables_seen;
    unsigned char tables_of_result[MAX_TESTS];
    enum table table;
    enum column columns[MAX_CELLS]; /* of the cells after the name */
    size_t column_count;
    struct nettest_result *loaded; /* the test that the congestors' next rows ran beside */
    struct place last;             /* the run's last line so far */
};

struct table_row {
    const char *name;
    uint64_t size;
    enum nettest_units units;
    struct nettest_figures figures;
};

static enum table table_titled(const char *text)
{
    enum table table = 0;

    if (!take_words(&text, "|"))
        return TABLE_NONE;
    while (table < TABLE_NONE && !starts_with_words(text, titles[table]))
        table++;
    return table;
}

static bool take_banner(const char **cursor, enum nettest_mode *mode)
{
    double version;
    const char *rest;

    *mode = starts_with_words(*cursor, "NetworkLoad") ? NETTEST_LOAD : NETTEST_ISOLATED;
    if (!take_words(cursor, *mode == NETTEST_LOAD ? "NetworkLoad Tests v" : "Network Tests v"))
        return false;
    rest = *cursor;
    return take_figure(&rest, &version);
}

bool gpcnet_recognises(const char *text)
{
    enum nettest_mode mode;

    return table_titled(text) != TABLE_NONE || take_banner(&text, &mode);
}

/* Says what is missing, or NULL. Output without the banner is an excerpt, and may end anywhere. */
static const char *find_missing(const struct reader *reader)
{
    const struct nettest_run *run = reader->run;
    size_t count = run->results.count;

    if (!count)
        return "it has no results";
    if (!reader->has_banner)
        return NULL;
    if (run->mode == NETTEST_ISOLATED)
        return strcmp(run->results.items[count - 1].test, TEST_ALLTOALL) != 0
                   ? "the table does not end with Multiple Alltoall"
                   : NULL;
    for (size_t index = 0; index < count; index++)
        if (~reader->tables_of_result[index] &
            (1 << TABLE_ISOLATED | 1 << TABLE_LOADED | 1 << TABLE_IMPACT))
            return "a test lacks its isolated, loaded or key results";
    return NULL;
}

static int end_run(struct reader *reader)
{
    const char *missing = reader->run ? find_missing(reader) : NULL;

    if (!missing)
        return 0;
    return import_cut_short(reader->import, reader->last, missing, &reader->run->problem,
                            reader->err);
}

static int start_run(struct reader *reader, enum nettest_mode mode, const char *version)
{
    if (end_run(reader) || import_count_result(reader->import, reader->lines->place, reader->err))
        return -1;
    reader->run = import_add_run(reader->import, "gpcnet", mode);
    reader->run->tool_version = version ? arena_text(reader->arena, version, MAX_NAME_BYTES) : NULL;
    reader->has_banner = version != NULL;
    reader->tables_seen = 0;
    memset(reader->tables_of_result, 0, sizeof reader->tables_of_result);
    reader->table = TABLE_NONE;
    reader->last = reader->lines->place;
    return 0;
}

static int start_table(struct reader *reader, enum table table)
{
    if ((!reader->run || (table == TABLE_ISOLATED && reader->tables_seen)) &&
        start_run(reader, NETTEST_ISOLATED, NULL))
        return -1;
    if (table != TABLE_ISOLATED)
        reader->run->mode = NETTEST_LOAD;
    reader->tables_seen |= 1U << table;
    reader->table = table;
    reader->column_count = 0;
    reader->loaded = NULL;
    reader->last = reader->lines->place;
    return 0;
}

static void read_scale(struct nettest_run *run, const char *text)
{
    const char *cursor = text;
    uint64_t ranks, nodes;

    if (take_words(&cursor, "Test with") && take_count(&cursor, &ranks) &&
        take_words(&cursor, "MPI ranks (") && take_count(&cursor, &nodes) &&
        take_words(&cursor, "nodes)")) {
        run->ranks = ranks;
        run->node_count = nodes;
    } else if (take_count(&text, &nodes) && take_words(&text, "nodes running Network Tests")) {
        run->canary_count = nodes;
    }
}

/* The key results have no Units, and their columns are named on a second line. */
static bool read_headings(struct reader *reader, const struct cells *cells)
{
    bool impact = reader->table == TABLE_IMPACT;
    size_t count = 0;

    if (cells->count < 2 || !equals_words(cells->text[0], impact ? "" : "Name"))
        return impact && equals_words(cells->text[0], "Name");
    for (; count + 1 + !impact < cells->count; count++) {
        enum column column = 0;
        while (column < COLUMNS && !equals_words(cells->text[count + 1], headings[column]))
            column++;
        if (column == COLUMNS)
            return false;
        reader->columns[count] = column;
    }
    reader->column_count = count;
    return true;
}

/* Cuts "Multiple Alltoall (4096 B)" down to the name. */
static bool split_name(char *cell, struct table_row *row)
{
    char *bracket = strrchr(cell, '(');
    const char *cursor = bracket;

    if (!bracket || !take_words(&cursor, "(") || !take_count(&cursor, &row->size) ||
        !equals_words(cursor, "B )"))
        return false;
    *bracket = '\0';
    row->name = trim(cell);
    return true;
}

static bool parse_figures(const struct reader *reader, const struct cells *cells,
                          struct table_row *row)
{
    bool impact = reader->table == TABLE_IMPACT;
    double values[COLUMNS] = { NAN, NAN, NAN, NAN, NAN, NAN };

    if (!reader->column_count || cells->count != 1 + reader->column_count + !impact)
        return false;
    for (size_t index = 0; index < reader->column_count; index++) {
        const char *cursor = cells->text[index + 1];
        if (!take_figure(&cursor, &values[reader->columns[index]]) ||
            !equals_words(cursor, impact ? "X" : ""))
            return false;
    }
    row->figures = (struct nettest_figures){
        .samples = UNKNOWN,
        .min = values[COLUMN_MIN],
        .avg = values[COLUMN_AVG],
        .median = NAN,
        .p99 = values[COLUMN_P99],
        .p999 = values[COLUMN_P999],
        .max = values[COLUMN_MAX],
        .worst_avg = values[COLUMN_WORST],
    };
    const char *units = cells->text[cells->count - 1];
    row->units = equals_words(units, "usec") ? UNITS_USEC : UNITS_MIB_PER_SECOND;
    return impact || row->units == UNITS_USEC || equals_words(units, "MiB/s/rank");
}

static int fail_repeat(const struct reader *reader, const struct table_row *row)
{
    return fail_at(reader->err, reader->lines->place,
                   "this run already has these figures for \"%.*s\"; is the output of two runs "
                   "mixed?",
                   MAX_NAME_BYTES, row->name);
}

static struct nettest_congestor *find_congestor(struct reader *reader, enum congestor which)
{
    EACH (congestor, reader->run->congestors)
        if (congestor->congestor == which)
            return congestor;
    return nettest_add_congestor(reader->arena, reader->run, which);
}

static int add_congestor_row(struct reader *reader, const struct table_row *row)
{
    enum congestor which = 0;

    while (which < CONGESTORS && !equals_words(row->name, congestors[which]))
        which++;
    if (which == CONGESTORS) {
        import_notice(reader->import,
                      "figures of congestors beyond GPCNeT's usual four are left out");
        return 0;
    }
    struct nettest_congestor *congestor = find_congestor(reader, which);
    congestor->size = row->size;
    if (!reader->loaded) {
        if (!isnan(congestor->alone.avg))
            return fail_repeat(reader, row);
        congestor->alone = row->figures;
        return 0;
    }
    EACH (congestion, reader->loaded->congestion)
        if (congestion->congestor == which)
            return fail_repeat(reader, row);
    nettest_add_congestion(reader->arena, reader->loaded, which)->throughput = row->figures;
    return 0;
}

static const char *our_name(const char *theirs)
{
    for (size_t index = 0; index < LENGTH(tests); index++)
        if (equals_words(theirs, tests[index].theirs))
            return tests[index].ours;
    return NULL;
}

static struct nettest_result *find_result(struct reader *reader, const struct table_row *row)
{
    struct nettest_run *run = reader->run;
    const char *test = our_name(row->name);
    struct place here = reader->lines->place;

    if (!test)
        test = arena_text(reader->arena, row->name, MAX_NAME_BYTES);
    EACH (result, run->results)
        if (result->size == row->size && strcmp(result->test, test) == 0)
            return result;
    if (reader->table == TABLE_IMPACT)
        fail_at(reader->err, here, "this test is in none of the run's other tables");
    else if (run->results.count == MAX_TESTS)
        fail_at(reader->err, here, "the run passes the limit of %d tests", MAX_TESTS);
    else if (import_count_result(reader->import, here, reader->err) == 0)
        return nettest_add_result(reader->arena, run, test, row->size, row->units);
    return NULL;
}

static int add_row(struct reader *reader, const struct table_row *row)
{
    if (reader->table == TABLE_CONGESTORS || (reader->loaded && !our_name(row->name)))
        return add_congestor_row(reader, row);
    struct nettest_result *result = find_result(reader, row);
    if (!result)
        return -1;
    unsigned char *tables = &reader->tables_of_result[result - reader->run->results.items];
    if (*tables & 1U << reader->table)
        return fail_repeat(reader, row);
    *tables |= (unsigned char)(1U << reader->table);
    if (reader->table == TABLE_ISOLATED) {
        result->isolated = row->figures;
    } else if (reader->table == TABLE_LOADED) {
        result->loaded = row->figures;
        reader->loaded = result;
    } else {
        result->impact_avg.factor = row->figures.avg;
        result->impact_p99.factor = row->figures.p99;
    }
    return 0;
}

static int read_table_line(struct reader *reader)
{
    struct lines *lines = reader->lines;
    struct cells cells;
    struct table_row row;
    bool whole = cells_split(lines->text, &cells);

    if (!whole && !lines->terminated && reader->import->hints.partial)
        return 0;
    if (!cells.count || !split_name(cells.text[0], &row)) {
        /* A whole line that is neither a row nor headings starts another program's table. */
        if (reader->table == TABLE_NONE || (whole && read_headings(reader, &cells)))
            return 0;
        if (whole) {
            reader->table = TABLE_NONE;
            return 0;
        }
    } else if (whole && reader->table != TABLE_NONE && parse_figures(reader, &cells, &row)) {
        reader->last = lines->place;
        return add_row(reader, &row);
    }
    return fail_at(reader->err, lines->place,
                   "the row is cut off or damaged, or the title and headings of its table are");
}

static int read_line(struct reader *reader)
{
    const char *text = reader->lines->text, *version = text;
    enum table table = table_titled(text);
    enum nettest_mode mode;

    if (take_banner(&version, &mode))
        return start_run(reader, mode, version);
    if (table != TABLE_NONE)
        return start_table(reader, table);
    if (*text == '|')
        return read_table_line(reader);
    if (reader->run && !reader->tables_seen)
        read_scale(reader->run, text);
    return 0;
}

int gpcnet_read(struct import *import, struct lines *lines, struct error *err)
{
    struct reader reader = {
        .import = import,
        .arena = &import->step.arena,
        .lines = lines,
        .err = err,
        .table = TABLE_NONE,
    };

    while (lines_next(lines))
        if (read_line(&reader))
            return -1;
    return end_run(&reader);
}
