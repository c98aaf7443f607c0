#include "collector/import/sweep.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_NAME_BYTES = 64, MAX_SETTINGS_BYTES = 256 };

struct sweep sweep_begin(struct import *import, struct lines *lines, const char *tool,
                         struct error *err)
{
    return (struct sweep){
        import,
        lines,
        err,
        .wanted = { .tool = tool, .mode = NETTEST_PAIR, .ranks = import->hints.ranks },
        .first_run = bundle_nettest(&import->step)->runs.count,
    };
}

static struct nettest_run *run_at(const struct sweep *sweep, size_t index)
{
    return &bundle_nettest(&sweep->import->step)->runs.items[index];
}

static size_t run_count(const struct sweep *sweep)
{
    return bundle_nettest(&sweep->import->step)->runs.count;
}

struct nettest_result *sweep_results(const struct sweep *sweep)
{
    const struct nettest_run *run = run_at(sweep, sweep->run);

    return run->results.items + run->results.count - sweep->rows;
}

void sweep_name_test(struct sweep *sweep, const char *prefix, const char *title, size_t length)
{
    char *name = arena_printf(&sweep->import->step.arena, "%s %.*s", prefix,
                              (int)(length < MAX_NAME_BYTES ? length : MAX_NAME_BYTES), title);
    char *to = name;

    for (const char *from = name; *from; from++)
        if (isascii(*from) && isalnum(*from))
            *to++ = (char)tolower(*from);
        else if (to[-1] != '-')
            *to++ = '-';
    to[-(to[-1] == '-')] = '\0';
    sweep->test = name;
}

void sweep_add_setting(struct sweep *sweep, const char *setting)
{
    struct arena *arena = &sweep->import->step.arena;
    const char *settings = sweep->wanted.settings;

    if (settings && strlen(settings) >= MAX_SETTINGS_BYTES)
        return;
    setting = arena_text(arena, setting, MAX_NAME_BYTES);
    sweep->wanted.settings = settings ? arena_printf(arena, "%s, %s", settings, setting) : setting;
}

int sweep_cut_short(struct sweep *sweep, struct place place, const char *missing)
{
    const char *problem = NULL;
    int status = import_cut_short(sweep->import, place, missing, &problem, sweep->err);

    if (run_count(sweep) > sweep->first_run)
        run_at(sweep, sweep->run)->problem = problem;
    return status;
}

int sweep_end_table(struct sweep *sweep)
{
    const struct place headings = sweep->headings;
    const bool is_empty = headings.line && !sweep->rows;

    sweep->headings.line = sweep->rows = 0;
    return is_empty ? sweep_cut_short(sweep, headings, "a table has no row") : 0;
}

int sweep_new_launch(struct sweep *sweep)
{
    int status = sweep_end_table(sweep);

    *sweep = sweep_begin(sweep->import, sweep->lines, sweep->wanted.tool, sweep->err);
    return status;
}

static bool has_column(const struct sweep *sweep, enum sweep_figure figure)
{
    for (size_t i = 0; i < sweep->column_count; i++)
        if (sweep->columns[i]->figure == figure)
            return true;
    return false;
}

static bool has_times(const struct sweep *sweep)
{
    return has_column(sweep, SWEEP_USEC) || has_column(sweep, SWEEP_MEDIAN_USEC);
}

int sweep_read_headings(struct sweep *sweep, const char *text, const struct sweep_column *known)
{
    const struct place here = sweep->lines->place;

    if (sweep_end_table(sweep) || import_count_result(sweep->import, here, sweep->err))
        return -1;
    sweep->column_count = 0;
    for (const struct sweep_column *column = known;
         column->heading && sweep->column_count < SWEEP_MAX_COLUMNS;)
        if (take_words(&text, column->heading)) {
            sweep->columns[sweep->column_count++] = column;
            column = known;
        } else {
            column++;
        }
    if (!sweep->lines->terminated)
        return sweep_cut_short(sweep, here, "a table has no row");
    if (!has_times(sweep) && !has_column(sweep, SWEEP_BANDWIDTH))
        return fail_at(sweep->err, here, "the headings name no latency or bandwidth that is known");
    sweep->headings = here;
    return 0;
}

static bool can_join(const struct sweep *sweep, const struct nettest_run *run)
{
    const char *ours = sweep->wanted.settings, *theirs = run->settings;

    if (run->ranks != sweep->wanted.ranks || strcmp(ours ? ours : "", theirs ? theirs : "") != 0)
        return false;
    EACH (result, run->results)
        if (strcmp(result->test, sweep->test) == 0)
            return false;
    return true;
}

static void choose_run(struct sweep *sweep, size_t first)
{
    for (sweep->run = first; sweep->run < run_count(sweep); sweep->run++)
        if (can_join(sweep, run_at(sweep, sweep->run)))
            return;
    struct nettest_run *run = import_add_run(sweep->import, sweep->wanted.tool, sweep->wanted.mode);
    run->tool_version = sweep->wanted.tool_version;
    run->ranks = sweep->wanted.ranks;
    run->settings = sweep->wanted.settings;
}

/* A size that comes again, as under --run_infinitely, starts another run. */
static struct nettest_result *add_result(struct sweep *sweep, uint64_t size)
{
    bool repeats = false;

    if (!sweep->test) {
        sweep_name_test(sweep, sweep->wanted.tool, "unknown", strlen("unknown"));
        import_notice(sweep->import, "a table lacks its title, so its test is unknown");
    }
    for (size_t i = 0; i < sweep->rows; i++)
        repeats |= sweep_results(sweep)[i].size == size;
    if (repeats || !sweep->rows) {
        choose_run(sweep, repeats ? run_count(sweep) : sweep->first_run);
        sweep->rows = 0;
    }
    sweep->rows++;
    return nettest_add_result(&sweep->import->step.arena, run_at(sweep, sweep->run), sweep->test,
                              size, has_times(sweep) ? UNITS_USEC : UNITS_MIB_PER_SECOND);
}

static void set_figures(struct nettest_result *result, const double *figures)
{
    struct nettest_figures *own = &result->isolated;

    result->messages.usec = figures[SWEEP_USEC];
    result->messages.mib_per_second = figures[SWEEP_BANDWIDTH];
    result->messages.per_second = figures[SWEEP_RATE];
    if (figures[SWEEP_SAMPLES] < (double)COUNT_MAX)
        own->samples = (uint64_t)figures[SWEEP_SAMPLES];
    if (result->units == UNITS_MIB_PER_SECOND) {
        own->avg = figures[SWEEP_BANDWIDTH];
        /* ib_write_bw prints a peak of 0 where it measured none. */
        own->max = figures[SWEEP_PEAK_BANDWIDTH] > 0 ? figures[SWEEP_PEAK_BANDWIDTH] : NAN;
        return;
    }
    own->min = figures[SWEEP_LEAST_USEC];
    own->avg = figures[SWEEP_USEC];
    own->median = figures[SWEEP_MEDIAN_USEC];
    own->p99 = figures[SWEEP_P99_USEC];
    own->p999 = figures[SWEEP_P999_USEC];
    own->max = figures[SWEEP_MOST_USEC];
    own->worst_avg = figures[SWEEP_SLOWEST_RANK_USEC];
}

static bool ends_word(const char *cursor)
{
    return !*cursor || isspace((unsigned char)*cursor);
}

/* Returns how many columns the line starts with, and moves the cursor past them. */
static size_t read_figures(const struct sweep *sweep, const char **cursor, double *figures)
{
    size_t found = 0;
    double figure;

    for (size_t i = 0; i < SWEEP_FIGURES; i++)
        figures[i] = NAN;
    for (const char *next = *cursor;
         found < sweep->column_count && take_figure(&next, &figure) && ends_word(next); found++) {
        const struct sweep_column *column = sweep->columns[found];
        const char *point = memchr(*cursor, '.', (size_t)(next - *cursor));
        const bool may_be_cut = !*next && !sweep->lines->terminated;
        if (may_be_cut && column->decimals && (!point || next - point <= column->decimals))
            break;
        figure *= column->factor;
        if (isfinite(figure) && !(may_be_cut && !column->decimals))
            figures[column->figure] = figure;
        *cursor = next;
    }
    return found;
}

/* What the Intel MPI Benchmarks print after a size that they did not measure. */
static const char *find_excuse(const char *text)
{
    static const char *const excuses[] = { "out-of-mem", "time-out", "int-overflow" };

    for (size_t i = 0; i < LENGTH(excuses); i++)
        if (starts_with_words(text, excuses[i]))
            return excuses[i];
    return NULL;
}

static int read_row(struct sweep *sweep)
{
    const struct lines *lines = sweep->lines;
    const char *rest = lines->text;
    double figures[SWEEP_FIGURES];
    const size_t found = read_figures(sweep, &rest, figures);
    const char *excuse = found == 1 ? find_excuse(rest) : NULL;
    const double size = has_column(sweep, SWEEP_SIZE) ? figures[SWEEP_SIZE] : 0;

    /* Other output of the job may start with a number too. */
    if (found <= 1 && !excuse && !at_end(rest) && (lines->terminated || found == 0) &&
        !(found == 1 && isdigit((unsigned char)rest[strspn(rest, " \t")])))
        return 0;
    if (found < sweep->column_count && !excuse && !lines->terminated)
        return sweep_cut_short(sweep, lines->place, "the last row is not whole");
    if ((found < sweep->column_count && !excuse) || !(size <= UINT32_MAX) || size != floor(size))
        return fail_at(sweep->err, lines->place, "the row is damaged: expected %zu numbers",
                       sweep->column_count);
    if (sweep->rows && import_count_result(sweep->import, lines->place, sweep->err))
        return -1;
    struct nettest_result *result = add_result(sweep, (uint64_t)size);
    result->skipped = excuse;
    set_figures(result, figures);
    return has_column(sweep, SWEEP_SIZE) ? 0 : sweep_end_table(sweep);
}

int sweep_read_line(struct sweep *sweep)
{
    const char first = *sweep->lines->text;

    if (!sweep->headings.line)
        return 0;
    if (isdigit((unsigned char)first))
        return read_row(sweep);
    return sweep->rows && strchr("#+|", first) ? sweep_end_table(sweep) : 0;
}
