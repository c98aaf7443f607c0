#include "report/selection/job_id.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "common/arena.h"

enum { LONGEST_QUOTE = 64 };

static const char SPACE[] = " \t\r\n";
static const char SEPARATORS[] = ", \t\r\n";

static const struct {
    const char *name;
    int id;
} named_steps[] = { { "extern", -4 }, { "batch", -5 }, { "interactive", -6 } };

static bool take(const char **text, const char *word)
{
    if (strncasecmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    return true;
}

static bool take_number(const char **text, json_int_t *number)
{
    const char *start = *text;

    for (*number = 0; isdigit((unsigned char)**text) && *number <= UINT32_MAX; ++*text)
        *number = 10 * *number + (**text - '0');
    return *text > start && *number <= UINT32_MAX;
}

static bool take_member(const char **text, json_t *job, const char *key)
{
    json_int_t number;

    return take_number(text, &number) && json_object_set_new(job, key, json_integer(number)) == 0;
}

static bool take_step(const char **text, json_t *job)
{
    for (size_t i = 0; i < LENGTH(named_steps); i++)
        if (take(text, named_steps[i].name))
            return json_object_set_new(job, "step", json_integer(named_steps[i].id)) == 0;
    return take_member(text, job, "step");
}

/* Adds the job once for each task of "1-9:2,12]", or until there are too many. */
static bool add_tasks(const char *ranges, json_t *job, json_t *jobs)
{
    do {
        json_int_t first, last, stride = 1;
        if (!take_number(&ranges, &first))
            return false;
        last = first;
        if ((take(&ranges, "-") && !take_number(&ranges, &last)) ||
            (take(&ranges, ":") && !take_number(&ranges, &stride)) || last < first || stride == 0)
            return false;
        for (; first <= last && json_array_size(jobs) <= MAX_JOB_IDS; first += stride) {
            json_object_set_new(job, "task", json_integer(first));
            json_array_append_new(jobs, json_copy(job));
        }
    } while (take(&ranges, ","));
    return *ranges == ']';
}

static bool take_job(const char **text, json_t *job, json_t *jobs)
{
    const char *ranges = NULL;
    bool local = take(text, "L");

    if (local)
        json_object_set_new(job, "local", json_true());
    if (!take_member(text, job, "id"))
        return false;
    if (!local && take(text, "_[")) {
        ranges = *text;
        *text += strcspn(*text, "]");
        if (!take(text, "]"))
            return false;
    } else if (!local && (**text == '_' || **text == '+')) {
        const char *key = *(*text)++ == '_' ? "task" : "het";
        if (!take_member(text, job, key))
            return false;
    }
    if ((take(text, ".") && !take_step(text, job)) || !strchr(SEPARATORS, **text))
        return false;
    return ranges ? add_tasks(ranges, job, jobs) : json_array_append(jobs, job) == 0;
}

static int add_jobs(const char *text, json_t *jobs, struct error *err)
{
    while (*(text += strspn(text, SEPARATORS))) {
        const char *start = text;
        json_t *job = json_object();
        bool valid = take_job(&text, job, jobs);
        json_decref(job);
        if (!valid && take(&(const char *){ start }, "last"))
            return fail(err, "\"last\" stands alone: it takes no step and joins no list");
        if (!valid)
            return fail(err,
                        "\"%.*s\" is not a job id; write 4711, 4711.0, 4711.batch, 4700_3, "
                        "4700_[1-9], 4711+1, L7 or last",
                        (int)strnlen(start, MIN(strcspn(start, ","), LONGEST_QUOTE)), start);
        if (json_array_size(jobs) > MAX_JOB_IDS)
            return fail(err, "more than %d job ids; an array's own id selects all its tasks",
                        MAX_JOB_IDS);
    }
    return json_array_size(jobs) ? 0 : fail(err, "no job id given; write 4711, L7 or last");
}

int job_ids_parse(const char *text, json_t *select, struct error *err)
{
    const char *rest = text + strspn(text, SPACE);

    if (take(&rest, "last") && !rest[strspn(rest, SPACE)])
        return json_object_set_new(select, "last", json_true());
    json_t *jobs = json_array();
    json_object_set_new(select, "jobs", jobs);
    return add_jobs(text, jobs, err);
}
