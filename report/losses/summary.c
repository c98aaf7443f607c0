#include "report/losses/summary.h"

#include <string.h>

static struct value count_value(size_t count)
{
    return (struct value){ .type = VALUE_INTEGER, .integer = (int64_t)count };
}

void losses_by_job(const struct losses *losses, row_handler *on_row, void *context)
{
    static const char *const names[] = {
        "JobID",   "User", "Kind", "Title", "Cost",     "LostNodeHours", "CostPct",
        "Account", "Runs", "Step", "App",   "Evidence", "Advice",
    };

    EACH (item, losses->list) {
        const struct loss *loss = *item;
        const struct value values[] = {
            text_value(loss->job->id),
            text_value(loss->job->user),
            text_value(loss->worst.kind),
            text_value(loss->worst.title),
            number_value(loss->cost),
            number_value(loss->node_hours),
            number_value(100 * loss->cost / loss->job->rank_time),
            text_value(loss->job->account),
            count_value(loss->runs),
            text_value(loss->step),
            text_value(loss->app),
            text_value(loss->worst.evidence),
            text_value(loss->worst.advice),
        };
        if (on_row(context, &(struct row){ LENGTH(values), names, values }))
            return;
    }
}

struct kind_sum {
    const struct loss *worst;
    size_t jobs;
    json_t *users; /* a set */
    double cost, node_hours;
};

static int by_node_hours(const void *left_item, const void *right_item)
{
    const struct kind_sum *left = left_item, *right = right_item;
    const int order = losses_compare(left->node_hours, right->node_hours);

    return order ? order : strcmp(left->worst->worst.kind, right->worst->worst.kind);
}

static void add_kind(const struct kind_sum *sum, double all_node_hours, row_handler *on_row,
                     void *context)
{
    static const char *const names[] = {
        "Kind", "Jobs", "Users", "Cost", "LostNodeHours", "LostPct", "JobID", "User", "Title",
    };
    const struct loss *loss = sum->worst;
    const struct value values[] = {
        text_value(loss->worst.kind),
        count_value(sum->jobs),
        count_value(json_object_size(sum->users)),
        number_value(sum->cost),
        number_value(sum->node_hours),
        number_value(100 * sum->node_hours / all_node_hours),
        text_value(loss->job->id),
        text_value(loss->job->user),
        text_value(loss->worst.title),
    };

    on_row(context, &(struct row){ LENGTH(values), names, values });
}

void losses_by_kind(struct arena *arena, const struct losses *losses, row_handler *on_row,
                    void *context)
{
    LIST(struct kind_sum) sums = { 0 };
    double all_node_hours = 0;

    EACH (item, losses->list) {
        const struct loss *loss = *item;
        struct kind_sum *sum = NULL;
        EACH (other, sums)
            if (strcmp(other->worst->worst.kind, loss->worst.kind) == 0)
                sum = other;
        if (!sum) {
            sum = LIST_ADD(arena, &sums);
            *sum = (struct kind_sum){ loss, 0, json_object(), NAN, NAN };
        }
        sum->jobs++;
        json_object_set_new_nocheck(sum->users, loss->job->user, json_true());
        sum->cost = losses_add(sum->cost, loss->cost);
        sum->node_hours = losses_add(sum->node_hours, loss->node_hours);
        all_node_hours = losses_add(all_node_hours, loss->node_hours);
    }
    LIST_SORT(&sums, by_node_hours);
    EACH (sum, sums) {
        add_kind(sum, all_node_hours, on_row, context);
        json_decref(sum->users);
    }
}
