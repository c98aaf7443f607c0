#include "common/config.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/paths.h"
#include "common/patterns.h"

enum { MAX_KEYS = 64 };

struct parser {
    struct config *config;
    FILE *file;
    size_t bytes_read;
    int line;
    int line_of_key[MAX_KEYS];
    int failed_line; /* of the first mistake, which err describes */
    struct error *err;
    /* The start of what follows the line's value after " ;", which is a comment. */
    char remark[CONFIG_TEXT_SIZE];
    unsigned doubts;
};

static char *refuse_line(struct parser *parser, const char *cause)
{
    fail(parser->err, "%s", cause);
    parser->failed_line = parser->line;
    return NULL;
}

/*
 * Reads a line for inih by slurm.conf's rules: "#" starts a comment anywhere, ";" at the start of a
 * word, and an indented line is no continuation. Builds of inih differ in all three, and split long
 * lines.
 */
static char *next_line(char *line, int size, void *context)
{
    struct parser *parser = context;
    bool in_comment = false;
    int length = 0, byte;
    size_t remarked = 0;

    if (parser->failed_line || feof(parser->file))
        return NULL;
    parser->line++;
    while ((byte = getc(parser->file)) != EOF) {
        if (++parser->bytes_read > CONFIG_MAX_BYTES)
            return refuse_line(parser, "the file is larger than 1M; is it the right one?");
        if (byte == '\n')
            break;
        if (byte == '\0')
            return refuse_line(parser, "this is not plain text; save the file as UTF-8");
        if (byte == '\r' && ungetc(getc(parser->file), parser->file) != '\n')
            break;
        if (byte == '[' && length == 0 && !in_comment)
            return refuse_line(parser, "expected Key=Value; this file has no [sections]");
        bool opens_remark =
            !in_comment && byte == ';' && (length == 0 || isblank((unsigned char)line[length - 1]));
        if ((opens_remark || remarked) && remarked < sizeof parser->remark - 1)
            parser->remark[remarked++] = (char)byte;
        in_comment |= byte == '#' || opens_remark;
        if (in_comment || (isspace(byte) && (length == 0 || length >= CONFIG_MAX_LINE)))
            continue;
        if (length >= CONFIG_MAX_LINE || length >= size - 1)
            return refuse_line(parser, "the line is too long; a list may be split over several "
                                       "lines that repeat its key");
        line[length++] = (char)byte;
    }
    line[length] = parser->remark[remarked] = '\0';
    return ferror(parser->file) ? refuse_line(parser, strerror(errno)) : line;
}

static const struct config_key *find_key(const char *name)
{
    for (const struct config_key *key = config_keys; key->name; key++)
        if (strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}

static void unquote(char text[CONFIG_TEXT_SIZE], const char *value)
{
    int length = (int)strlen(value);
    int quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];

    snprintf(text, CONFIG_TEXT_SIZE, "%.*s", length - 2 * quoted, value + quoted);
}

/* slurm.conf allows "A=1 B=2"; taking that for one long value would be a silent mistake. */
static bool holds_second_setting(const char *value)
{
    const char *space = strpbrk(value, " \t");

    return space && strchr(space, '=');
}

static void doubt(struct parser *parser, const struct config_key *key, const char *text,
                  const char *cause)
{
    if (parser->doubts++ == 0)
        fail(&parser->config->warning, "%s:%d: %s: \"%s\" %s", parser->config->path, parser->line,
             key->name, text, cause);
}

/* Whether a comment reads "; debug" or "; debug ; test", and not like a sentence. */
static bool looks_like_names(const char *remark)
{
    const char *word = remark + strspn(remark, "; \t");
    const char *after = word + strcspn(word, ",;# \t\r");

    after += strspn(after, " \t\r");
    return after > word && (!*after || strchr(",;#", *after));
}

/* Only warnings: to refuse a file that once loaded would end a site's monitoring at an upgrade. */
static void review_list(struct parser *parser, const struct config_key *key, char *list)
{
    for (const char *pattern; (pattern = strtok_r(list, PATTERN_SEPARATORS, &list));) {
        const char *cause = config_doubt(key, pattern);
        if (cause)
            doubt(parser, key, pattern, cause);
    }
    if (looks_like_names(parser->remark))
        doubt(parser, key, parser->remark,
              "is taken as a comment; put commas between names, and # before a comment");
}

static int apply(struct parser *parser, const char *name, const char *value)
{
    const struct config_key *key = find_key(name);
    char text[CONFIG_TEXT_SIZE];

    if (!key)
        return fail(parser->err, "unknown key \"%s\"; mpiacct.conf(5) lists the keys", name);
    if (holds_second_setting(value))
        return fail(parser->err, "%s=%s: put each key on a line of its own", key->name, value);

    int *earlier = &parser->line_of_key[key - config_keys];
    if (*earlier && key->type != CONFIG_LIST)
        return fail(parser->err, "%s is already set on line %d; keep one", key->name, *earlier);
    *earlier = parser->line;

    unquote(text, value);
    if (strpbrk(text, key->type == CONFIG_PATH ? "\"" : "\"'"))
        return fail(parser->err, "%s=%s: put one pair of quotes around the whole value, or none",
                    key->name, value);
    if (config_set(parser->config, key, text, parser->err) < 0)
        return fail_within(parser->err, "%s=%s", key->name, value);
    if (key->type == CONFIG_LIST)
        review_list(parser, key, text);
    return 0;
}

static int on_setting(void *context, const char *section, const char *name, const char *value)
{
    struct parser *parser = context;

    (void)section;
    if (apply(parser, name, value) < 0)
        parser->failed_line = parser->line;
    return !parser->failed_line;
}

static int parse(struct config *config, FILE *file, struct error *err)
{
    struct parser parser = { .config = config, .file = file, .err = err };
    int line = ini_parse_stream(next_line, &parser, on_setting, &parser);

    if (line != 0 && line != parser.failed_line)
        return fail(err, "%s:%d: expected Key=Value, or # before a comment", config->path, line);
    if (parser.failed_line)
        return fail_within(err, "%s:%d", config->path, parser.failed_line);
    if (parser.doubts > 1) {
        const struct error first = config->warning;
        fail(&config->warning, "%s (and %u more)", first.text, parser.doubts - 1);
    }
    return 0;
}

int config_load_ignoring_environment(struct config *config, const char *path, struct error *err)
{
    memset(config, 0, sizeof *config);
    for (const struct config_key *key = config_keys; key->name; key++)
        config_set(config, key, key->fallback, err);
    if (path ? path_format(config->path, err, "%s", path)
             : path_installed_config(config->path, err))
        return -1;

    FILE *file = fopen(config->path, "re");
    if (!file && !path && errno == ENOENT)
        return 0;
    if (!file)
        return fail_errno(err, "cannot read the configuration %s", config->path);
    config->found = true;
    int result = parse(config, file, err);
    fclose(file);
    return result;
}

int config_load(struct config *config, const char *path, struct error *err)
{
    const char *named = getenv(ENV_CONFIG);

    return config_load_ignoring_environment(config, !path && named && *named ? named : path, err);
}

const char *config_excludes_job(const struct config *config, const char *partition,
                                const char *account)
{
    if (partition && patterns_match(config->exclude_partitions, partition))
        return "ExcludePartitions";
    return account && patterns_match(config->exclude_accounts, account) ? "ExcludeAccounts" : NULL;
}
