/* The rows and command lines in the output of ucx_perftest and of UCXX's perftest. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "collector/import/perftest.h"
#include "common/quantity.h"

enum { ALL_COLUMNS = 8, THREADED_COLUMNS = 4, MAX_WORDS = ALL_COLUMNS + 1, MAX_MEMORY_BYTES = 32 };
enum { MAX_WORD_BYTES = 64 };

#define BLANKS " \t"

/* With -N, whole numbers have commas between their thousands. */
static void drop_grouping(char *word)
{
    size_t length = strspn(word, "0123456789,");

    if (word[length] || length % 4 == 0)
        return;
    for (size_t index = 0; index < length; index++)
        if ((word[index] == ',') != ((length - index) % 4 == 0))
            return;
    for (const char *from = word; (*word = *from); from++)
        word += *from != ',';
}

static bool is_figure(const char *word, double *figure)
{
    return take_figure(&word, figure) && at_end(word);
}

/* Detects a last line cut inside its rate, which should be at least 10^6 divided by the usec. */
static bool has_lost_digits(const struct lines *lines, const struct perftest_row *row)
{
    return !lines->terminated && row->usec > 0 && (row->per_second + 1) * row->usec < 0.5e6;
}

/*
 * Tells a threaded row, which has four columns, from a longer row cut after its fourth. There, the
 * last two are times and not a bandwidth and a rate.
 */
static bool is_of_threads(const struct lines *lines, char **words)
{
    const char *point = strchr(words[2], '.');

    return !strchr(words[3], '.') &&
           (lines->terminated || (point && strlen(point) == strlen(".00")));
}

static enum perftest_line fill_row(const struct lines *lines, char **words, size_t count,
                                   struct perftest_row *row)
{
    double figures[ALL_COLUMNS];
    size_t found = 0;

    while (found < count && found < ALL_COLUMNS && is_figure(words[found], &figures[found]))
        found++;
    row->threaded = found == THREADED_COLUMNS && is_of_threads(lines, words);
    if ((found != ALL_COLUMNS && !row->threaded) ||
        !parse_count(trim(words[0]), &row->iterations) || row->iterations > COUNT_MAX)
        return PERFTEST_DAMAGED_ROW;
    row->percentile_usec = row->threaded ? NAN : figures[1];
    row->usec = figures[row->threaded ? 1 : 3];
    row->megabytes_per_second = figures[row->threaded ? 2 : 5];
    row->per_second = figures[found - 1];
    return has_lost_digits(lines, row) ? PERFTEST_DAMAGED_ROW : PERFTEST_ROW;
}

static bool take_thread(const char **cursor, uint64_t *thread)
{
    if (!take_words(cursor, "[thread"))
        return false;
    if (take_count(cursor, thread))
        take_words(cursor, "]");
    return true;
}

static size_t count_figures(char **words, size_t count)
{
    size_t figures = 0;
    double figure;

    for (size_t index = 0; index < count; index++)
        figures += is_figure(words[index], &figure);
    return figures;
}

enum perftest_line perftest_parse_row(struct lines *lines, bool named, struct perftest_row *row)
{
    const char *cursor = lines->text;
    char *words[MAX_WORDS], *rest;
    size_t count = 0;

    *row = (struct perftest_row){ .final = take_words(&cursor, "Final:") };
    row->of_thread = take_thread(&cursor, &row->thread);
    bool labelled = row->final || row->of_thread;
    char *word = strtok_r(lines->text + (cursor - lines->text), BLANKS, &rest);
    for (; word && count < MAX_WORDS; word = strtok_r(NULL, BLANKS, &rest)) {
        drop_grouping(word);
        words[count++] = word;
    }
    /* Any other text may stand in a table, but it is not mostly numbers. */
    size_t figures = count_figures(words, count);
    if (!labelled && 2 * figures <= count)
        return PERFTEST_OTHER_TEXT;
    bool has_name = named && count &&
                    (!count_figures(words, 1) || figures == ALL_COLUMNS + 1 ||
                     (figures == THREADED_COLUMNS + 1 && !strchr(words[1], '.')));
    row->name = has_name ? words[0] : NULL;
    enum perftest_line line = fill_row(lines, words + has_name, count - has_name, row);
    /* A line with only a few numbers is other output of the job, not a damaged row. */
    if (line == PERFTEST_DAMAGED_ROW && !labelled && lines->terminated &&
        figures < THREADED_COLUMNS - 1)
        return PERFTEST_OTHER_TEXT;
    return line;
}

void perftest_plain_csv(char *text, char separator)
{
    for (const char *from = text; (*text = *from); from++) {
        if (*from == separator)
            *text = ',';
        else if (*from == ',')
            *text = '.';
        text += *from != '"';
    }
}

enum perftest_line perftest_parse_csv(struct lines *lines, size_t name_columns,
                                      struct perftest_row *row)
{
    char *words[ALL_COLUMNS], *rest = lines->text;
    size_t count = 0;

    *row = (struct perftest_row){ .name = name_columns ? lines->text : NULL };
    for (size_t column = 1; column <= name_columns; column++) {
        if (!(rest = strchr(rest, ',')))
            return PERFTEST_OTHER_TEXT;
        *rest++ = column == name_columns ? '\0' : '/';
    }
    const char *cursor = rest;
    row->of_thread = take_thread(&cursor, &row->thread);
    rest += cursor - rest;
    while (rest && count < ALL_COLUMNS)
        words[count++] = strsep(&rest, ",");
    size_t figures = count_figures(words, count);
    if (!row->of_thread && (2 * figures <= count || (count == 1 && lines->terminated)))
        return PERFTEST_OTHER_TEXT;
    if (rest && rest[strspn(rest, "," BLANKS)])
        return PERFTEST_DAMAGED_ROW;
    return fill_row(lines, words, count, row);
}

/* "cuda", or "host,cuda" for the sender and the receiver. */
static void read_memory(char *types, struct perftest_setup *setup)
{
    setup->send_memory = strsep(&types, ",");
    setup->recv_memory = types ? types : setup->send_memory;
}

static void read_option(struct arena *arena, char letter, const char *value,
                        struct perftest_setup *setup)
{
    uint64_t number = UNKNOWN;

    if (!parse_count(value, &number) || number > COUNT_MAX)
        number = UNKNOWN;
    if (letter == 's')
        setup->size = number;
    if (letter == 'n')
        setup->iterations = number;
    if (letter == 'T')
        setup->threads = number;
    if (letter == 't')
        setup->test = perftest_test_named(arena, value);
    if (letter == 'm')
        read_memory(arena_text(arena, value, MAX_MEMORY_BYTES), setup);
}

/* Copies the command's next word. Returns false at the command's end. */
static bool next_word(struct lines *lines, const char **rest, char word[MAX_WORD_BYTES])
{
    for (;;) {
        *rest += strspn(*rest, BLANKS);
        if (strcmp(*rest, "\\") != 0)
            break;
        if (!lines_next(lines))
            return false;
        /* The shell's prompt for a continued line. */
        *rest = lines->text + (*lines->text == '>');
    }
    const size_t length = strcspn(*rest, BLANKS "\\");
    snprintf(word, MAX_WORD_BYTES, "%.*s", (int)length, *rest);
    *rest += length;
    return length > 0 && !strchr("|&;#", *word);
}

bool perftest_parse_command(struct arena *arena, struct lines *lines, struct perftest_setup *setup)
{
    const char *rest = strstr(lines->text, "ucx_perftest ");
    char word[MAX_WORD_BYTES];

    if (!rest && !(rest = strstr(lines->text, "ucxx_perftest ")))
        return false;
    *setup = PERFTEST_NO_SETUP;
    setup->place = lines->place;
    while (next_word(lines, &rest, word)) {
        if (word[0] != '-' || !word[1] || !strchr("mnstT", word[1]))
            continue;
        const char letter = word[1];
        if (word[2])
            read_option(arena, letter, word + 2, setup);
        else if (next_word(lines, &rest, word))
            read_option(arena, letter, word, setup);
    }
    return true;
}
