#include "store/ends/runs.h"

#include <string.h>
#include <sys/wait.h>

#include "common/quantity.h"

enum column {
    JOB_ID,
    UID,
    STATE,
    SUBMIT,
    START,
    END,
    EXIT,
    NODES,
    NODE_LIST,
    PARTITION,
    QOS,
    ACCOUNT,
    NAME,
    LABEL,
    RESTART,
    COLUMNS
};

static uint64_t count_in(const char *text)
{
    uint64_t count;

    return parse_count(text, &count) && count <= COUNT_MAX ? count : UNKNOWN;
}

static const char *text_in(struct arena *arena, const char *text)
{
    return *text && strcmp(text, "(null)") != 0 ? arena_text(arena, text, strlen(text)) : NULL;
}

/* Reads two numbers with that mark between them, or else changes nothing. */
static bool read_pair(char *text, char mark, uint64_t *first, uint64_t *second)
{
    char *middle = strchr(text, mark);

    if (!middle)
        return false;
    *middle = '\0';
    const uint64_t before = count_in(text), after = count_in(middle + 1);
    *middle = mark;
    if (before == UNKNOWN || after == UNKNOWN)
        return false;
    *first = before;
    *second = after;
    return true;
}

static bool is_among(const char *state, const char *const *states)
{
    while (*states && strcmp(state, *states) != 0)
        states++;
    return *states;
}

/* The older squeue prints a wait status. Where Slurm itself ended the job, sacct has 0:0. */
static void read_exit(struct job_facts *facts, char *text, enum run_source source)
{
    static const char *const by_slurm[] = { "CANCELLED", "TIMEOUT", "PREEMPTED", "DEADLINE", NULL };
    const bool is_zero = source == FROM_SQUEUE && is_among(facts->state, by_slurm);
    const uint64_t status = is_zero ? 0 : count_in(text);

    if (status <= UINT16_MAX) {
        facts->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        facts->exit_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    } else {
        read_pair(text, ':', &facts->exit_code, &facts->exit_signal);
    }
}

/* To squeue, REQUEUED is a job that waits for its next run. A state not listed may go on. */
static bool is_final(const char *state, enum run_source source)
{
    static const char *const ended[] = { "COMPLETED", "CANCELLED",     "FAILED",    "TIMEOUT",
                                         "NODE_FAIL", "PREEMPTED",     "BOOT_FAIL", "DEADLINE",
                                         "REVOKED",   "OUT_OF_MEMORY", NULL };

    return is_among(state, ended) || (source == FROM_SACCT && strcmp(state, "REQUEUED") == 0);
}

static struct run read_run(struct arena *arena, char **cells, enum run_source source)
{
    struct run run = { .job_id = count_in(cells[JOB_ID]),
                       .uid = count_in(cells[UID]),
                       .restart = source == FROM_SQUEUE ? count_in(cells[RESTART]) : UNKNOWN };
    struct job_facts *facts = &run.facts;

    /* sacct goes on with "by 1000". */
    facts->state = arena_text(arena, cells[STATE], strcspn(cells[STATE], " "));
    facts->submit = count_in(cells[SUBMIT]);
    facts->start = count_in(cells[START]);
    facts->end = count_in(cells[END]);
    facts->final = is_final(facts->state, source) && facts->end != UNKNOWN;
    facts->exit_code = facts->exit_signal = UNKNOWN;
    read_exit(facts, cells[EXIT], source);
    facts->nodes = count_in(cells[NODES]);
    facts->node_list = text_in(arena, cells[NODE_LIST]);
    facts->partition = text_in(arena, cells[PARTITION]);
    facts->qos = text_in(arena, cells[QOS]);
    facts->account = text_in(arena, cells[ACCOUNT]);
    facts->name = text_in(arena, cells[NAME]);
    facts->array_job_id = facts->array_task_id = facts->het_job_id = facts->het_offset = UNKNOWN;
    read_pair(cells[LABEL], '_', &facts->array_job_id, &facts->array_task_id);
    read_pair(cells[LABEL], '+', &facts->het_job_id, &facts->het_offset);
    return run;
}

static int compare_runs(const void *left, const void *right)
{
    const struct run *a = left, *b = right;

    return a->job_id != b->job_id ? COMPARE(a->job_id, b->job_id)
                                  : COMPARE(a->facts.submit, b->facts.submit);
}

/* With --clusters, some releases of squeue begin with this line, despite --noheader. */
static char *skip_heading(char *text)
{
    return strncmp(text, "CLUSTER: ", strlen("CLUSTER: ")) == 0 ? strchrnul(text, '\n') : text;
}

int runs_parse(struct arena *arena, char *text, const char *separator, enum run_source source,
               struct runs *runs, struct error *err)
{
    const size_t columns = source == FROM_SQUEUE ? COLUMNS : RESTART;

    *runs = (struct runs){ 0 };
    for (text = skip_heading(text); *(text += strspn(text, "\n"));) {
        char *cells[COLUMNS];
        for (size_t i = 0; i < columns; i++) {
            char *end = strstr(text, separator);
            if (!end)
                return fail(err, "row %zu has too few columns", runs->list.count + 1);
            *end = '\0';
            cells[i] = text;
            text = end + strlen(separator);
        }
        const struct run run = read_run(arena, cells, source);
        if (run.job_id == UNKNOWN || run.uid == UNKNOWN || run.facts.submit == UNKNOWN)
            return fail(err, "row %zu lacks a job id, a uid or a submit time",
                        runs->list.count + 1);
        *LIST_ADD(arena, &runs->list) = run;
    }
    LIST_SORT(&runs->list, compare_runs);
    return 0;
}

struct runs runs_of_job(const struct runs *runs, uint64_t job_id)
{
    size_t first = 0, end = runs->list.count;

    while (first < end) {
        const size_t middle = first + (end - first) / 2;
        if (runs->list.items[middle].job_id < job_id)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < runs->list.count && runs->list.items[end].job_id == job_id)
        end++;
    return (struct runs){ .list.items = end > first ? &runs->list.items[first] : NULL,
                          .list.count = end - first };
}
