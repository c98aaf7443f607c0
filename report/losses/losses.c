#include "report/losses/losses.h"

#include <string.h>

#include "report/causes/diagnose.h"
#include "report/switches/noisy.h"

enum { SECONDS_PER_HOUR = 3600, JOBS_AT_ONCE = 100 };

/* These say of each finding whose it is. The query "findings/owners" says where to run them. */
static int (*const finders[])(struct call *, struct findings *) = {
    find_deadlock, find_stopped, find_rcache, find_nettest, find_links,
};

struct owner {
    double key; /* of the step or the world */
    struct losing_job *job;
    const char *step, *app;
    double nodes_per_rank, world_ranks, wall_time;
};

struct owners {
    struct owner *items;
    size_t count, capacity;
};

struct suspect {
    int64_t id;
    bool is_local;
};

struct search {
    struct call *call;
    struct arena *arena;
    struct losses *losses;
    struct owners steps, worlds;
    LIST(struct suspect) suspects;
    struct bound_worlds bound;
    double last_job;
    const struct losing_job *changed; /* the first such job */
};

static const char *keep(struct arena *arena, const char *text)
{
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

static int add_owner(void *context, const struct row *row)
{
    struct search *search = context;
    struct arena *arena = search->arena;
    const struct owner *last =
        search->steps.count ? &search->steps.items[search->steps.count - 1] : NULL;
    struct owner owner = {
        .key = row_number(row, "step"),
        .job = last && row_number(row, "job") == search->last_job ? last->job : NULL,
        .step = keep(arena, row_text(row, "Step")),
        .app = keep(arena, row_text(row, "App")),
        .nodes_per_rank = row_number(row, "nodes_per_rank"),
        .world_ranks = row_number(row, "world_ranks"),
        .wall_time = fmax(row_number(row, "wall_time"), 0),
    };

    if (!owner.job) {
        owner.job = arena_alloc(arena, 1, sizeof *owner.job);
        owner.job->id = keep(arena, row_text(row, "JobID"));
        owner.job->user = keep(arena, row_text(row, "User"));
        owner.job->account = keep(arena, row_text(row, "Account"));
        search->last_job = row_number(row, "job");
        search->losses->jobs++;
    }
    if (!last || last->key != owner.key) {
        owner.job->rank_time += owner.wall_time;
        *LIST_ADD(arena, &search->steps) = owner;
    }
    if (row_number(row, "is_suspect") > 0 && !owner.job->batch) {
        owner.job->batch = 1 + search->suspects.count / JOBS_AT_ONCE;
        *LIST_ADD(arena, &search->suspects) =
            (struct suspect){ row_value(row, "job_id")->integer, row_number(row, "is_local") > 0 };
    }
    owner.key = row_number(row, "world");
    if (!isnan(owner.key))
        *LIST_ADD(arena, &search->worlds) = owner;
    return 0;
}

static int by_key(const void *left, const void *right)
{
    return COMPARE(((const struct owner *)left)->key, ((const struct owner *)right)->key);
}

/* NULL for what was loaded after the owners were read. A world that spans steps goes to the first.
 */
static const struct owner *owner_of(const struct owners *owners, double key)
{
    const struct owner *owner = owners->count ? bsearch(&(struct owner){ key }, owners->items,
                                                        owners->count, sizeof *owner, by_key)
                                              : NULL;

    while (owner && owner > owners->items && owner[-1].key == key)
        owner--;
    return owner;
}

static struct loss *loss_of(struct search *search, struct losing_job *job, const char *kind)
{
    EACH (loss, job->losses)
        if (strcmp((*loss)->worst.kind, kind) == 0)
            return *loss;

    struct loss *loss = arena_alloc(search->arena, 1, sizeof *loss);
    *loss = (struct loss){ job, NAN, NAN };
    *LIST_ADD(search->arena, &job->losses) = loss;
    *LIST_ADD(search->arena, &search->losses->list) = loss;
    return loss;
}

static void add_finding(struct search *search, const struct owner *owner,
                        const struct finding *finding)
{
    struct loss *loss = loss_of(search, owner->job, finding->kind);

    loss->cost = losses_add(loss->cost, finding->cost);
    loss->node_hours =
        losses_add(loss->node_hours, finding->cost * owner->nodes_per_rank / SECONDS_PER_HOUR);
    if (loss->runs++ && losses_compare(finding->cost, loss->worst.cost) >= 0)
        return;
    loss->worst = *finding;
    loss->worst.title = keep(search->arena, finding->title);
    loss->worst.evidence = keep(search->arena, finding->evidence);
    loss->worst.advice = keep(search->arena, finding->advice);
    loss->step = owner->step;
    loss->app = owner->app;
}

/* Costs from after a node's report would not fit the job's time, which was read before. */
static void note_change(struct search *search, struct losing_job *job)
{
    search->losses->changed_jobs += !job->has_changed;
    job->has_changed = true;
    if (!search->changed)
        search->changed = job;
}

static int check_owner(void *context, const struct row *row)
{
    struct search *search = context;
    const struct owner *step = owner_of(&search->steps, row_number(row, "step"));
    const double key = row_number(row, "world");
    const struct owner *world = isnan(key) ? NULL : owner_of(&search->worlds, key);

    if (step && row_number(row, "wall_time") > step->wall_time)
        note_change(search, step->job);
    if (world && row_number(row, "world_ranks") > world->world_ranks)
        note_change(search, world->job);
    return 0;
}

static bool has_grown(const struct world_evidence *world, const struct owner *owner)
{
    double ranks = 0;

    EACH (node, world->nodes)
        ranks += node->ranks;
    return ranks > owner->world_ranks;
}

static void add_world(void *context, struct arena *scratch, const struct world_evidence *world)
{
    struct search *search = context;
    const struct diagnosis diagnosis = diagnose_world(scratch, world);
    const struct owner *owner = owner_of(&search->worlds, world->world);

    if (!owner)
        return;
    search->losses->worlds++;
    if (has_grown(world, owner)) {
        note_change(search, owner->job);
        return;
    }
    search->losses->unjudged_worlds += diagnosis.unjudged != NULL;
    EACH (finding, diagnosis.findings) {
        add_finding(search, owner, finding);
        noisy_consider(search->call, &search->bound, finding, (int64_t)world->world);
    }
}

static int add_neighbours(struct search *search)
{
    struct findings findings = { 0 };
    const int status = noisy_find(search->call, &search->bound, &findings);

    EACH (finding, findings) {
        const struct owner *owner = owner_of(&search->worlds, (double)finding->world);
        if (owner)
            add_finding(search, owner, finding);
    }
    return status;
}

/* An id can name more jobs than are meant, such as an array's other tasks, so each is checked. */
static int add_batch(struct call *call, struct search *search, size_t first)
{
    json_t *select = json_object_get(call->parameters, "select"), *ids = json_array();
    struct findings findings = { 0 };
    int status = 0;

    for (size_t i = first; i < first + JOBS_AT_ONCE && i < search->suspects.count; i++)
        json_array_append_new(ids,
                              json_pack("{sI sb}", "id", (json_int_t)search->suspects.items[i].id,
                                        "local", search->suspects.items[i].is_local));
    json_object_set_new(select, "jobs", ids);
    json_object_del(select, "last");
    for (size_t i = 0; i < LENGTH(finders) && !status; i++)
        status = finders[i](call, &findings);
    EACH (finding, findings) {
        const struct owner *owner = finding->world
                                        ? owner_of(&search->worlds, (double)finding->world)
                                        : owner_of(&search->steps, (double)finding->step);
        if (owner && owner->job->batch == 1 + first / JOBS_AT_ONCE)
            add_finding(search, owner, finding);
    }
    return status ? status : call_query(call, "findings/owners", check_owner, search);
}

static void leave_out_changed(const struct search *search)
{
    struct losses *losses = search->losses;
    size_t kept = 0;

    EACH (loss, losses->list)
        if (!(*loss)->job->has_changed)
            losses->list.items[kept++] = *loss;
    losses->list.count = kept;
    if (losses->changed_jobs == 1)
        notice("job %s is left out, since its data changed while it was read", search->changed->id);
    else if (losses->changed_jobs > 1)
        notice("job %s and %zu more are left out, since their data changed while it was read",
               search->changed->id, losses->changed_jobs - 1);
}

static int by_loss(const void *left_item, const void *right_item)
{
    const struct loss *left = *(struct loss *const *)left_item;
    const struct loss *right = *(struct loss *const *)right_item;
    int order = losses_compare(left->node_hours, right->node_hours);

    if (!order)
        order = strverscmp(left->job->id, right->job->id);
    return order ? order : strcmp(left->worst.kind, right->worst.kind);
}

int losses_find(struct call *call, struct losses *losses)
{
    struct search search = { call, &call->arena, losses };
    int status = call_query(call, "findings/owners", add_owner, &search);

    LIST_SORT(&search.steps, by_key);
    LIST_SORT(&search.worlds, by_key);
    if (!status)
        status = evidence_each(call, add_world, &search);
    if (!status)
        status = add_neighbours(&search);
    call_set_flag(call, "per_step", true);
    for (size_t first = 0; first < search.suspects.count && !status; first += JOBS_AT_ONCE)
        status = add_batch(call, &search, first);
    leave_out_changed(&search);
    LIST_SORT(&losses->list, by_loss);
    return status;
}
