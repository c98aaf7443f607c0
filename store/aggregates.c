/* The aggregate functions that statement.h lists. */
#include "common/hostlist.h"
#include "common/ranklist.h"
#include "store/connection.h"

__extension__ typedef __int128 wide_integer;

/* SQLite aligns an aggregate's memory to 8 bytes only. */
struct __attribute__((packed)) sum {
    wide_integer integers;
    double reals;
    bool any_value, any_real, any_null;
};

static void sum_step(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct sum *sum = sqlite3_aggregate_context(context, sizeof *sum);
    int type = sqlite3_value_numeric_type(values[0]);

    (void)count;
    if (!sum) {
        sqlite3_result_error_nomem(context);
        return;
    }
    sum->any_null |= type == SQLITE_NULL;
    sum->any_value |= type != SQLITE_NULL;
    sum->any_real |= type == SQLITE_FLOAT;
    if (type == SQLITE_FLOAT)
        sum->reals += sqlite3_value_double(values[0]);
    else
        sum->integers += sqlite3_value_int64(values[0]);
}

static void giga_step(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct sum *sum = sqlite3_aggregate_context(context, sizeof *sum);

    sum_step(context, count, values + 1);
    if (sum)
        sum->integers += (wide_integer)sqlite3_value_int64(values[0]) * 1000000000;
}

static void present_sum_final(sqlite3_context *context)
{
    const struct sum *sum = sqlite3_aggregate_context(context, 0);
    const int64_t eighteen_digits = INT64_C(1000000000000000000);

    if (!sum || !sum->any_value)
        return;
    if (sum->any_real || sum->integers < INT64_MIN)
        sqlite3_result_double(context, sum->reals + (double)sum->integers);
    else if (sum->integers <= INT64_MAX)
        sqlite3_result_int64(context, (int64_t)sum->integers);
    else
        sqlite3_result_text(context,
                            sqlite3_mprintf("%lld%018lld",
                                            (long long)(sum->integers / eighteen_digits),
                                            (long long)(sum->integers % eighteen_digits)),
                            -1, sqlite3_free);
}

static void exact_sum_final(sqlite3_context *context)
{
    const struct sum *sum = sqlite3_aggregate_context(context, 0);

    if (sum && !sum->any_null)
        present_sum_final(context);
}

struct rank_union {
    struct arena arena;
    struct ranklist list;
    bool unreadable;
};

static void union_step(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct rank_union *all = sqlite3_aggregate_context(context, sizeof *all);
    const char *text = (const char *)sqlite3_value_text(values[0]);

    (void)count;
    if (!all)
        sqlite3_result_error_nomem(context);
    else if (text && ranklist_parse(&all->arena, text, MAX_WORLD_SIZE, &all->list) != 0)
        all->unreadable = true;
}

static void union_final(sqlite3_context *context)
{
    struct rank_union *all = sqlite3_aggregate_context(context, 0);
    size_t distinct = 0;

    if (!all)
        return;
    uint32_t *ranks = all->list.ranks.items;
    LIST_SORT(&all->list.ranks, compare_ranks);
    EACH (rank, all->list.ranks)
        if (distinct == 0 || *rank != ranks[distinct - 1])
            ranks[distinct++] = *rank;
    if (distinct > 0 && !all->unreadable)
        sqlite3_result_text(context, ranklist_format(&all->arena, ranks, distinct), -1,
                            SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    arena_free(&all->arena);
}

struct host_names {
    struct arena arena;
    struct hosts hosts;
};

static void hosts_step(sqlite3_context *context, int count, sqlite3_value **values)
{
    struct host_names *all = sqlite3_aggregate_context(context, sizeof *all);
    const char *name = (const char *)sqlite3_value_text(values[0]);

    (void)count;
    if (!all)
        sqlite3_result_error_nomem(context);
    else if (name && *name)
        *LIST_ADD(&all->arena, &all->hosts.names) = arena_printf(&all->arena, "%s", name);
}

static void hosts_final(sqlite3_context *context)
{
    struct host_names *all = sqlite3_aggregate_context(context, 0);

    if (!all)
        return;
    if (all->hosts.names.count > 0)
        sqlite3_result_text(
            context, hostlist_compress(&all->arena, all->hosts.names.items, all->hosts.names.count),
            -1, SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
    arena_free(&all->arena);
}

int register_aggregates(struct store *store)
{
    static const struct {
        const char *name;
        int arguments;
        void (*step)(sqlite3_context *, int, sqlite3_value **);
        void (*final)(sqlite3_context *);
    } aggregates[] = {
        { "exact_sum", 1, sum_step, exact_sum_final },
        { "present_sum", 1, sum_step, present_sum_final },
        { "giga_sum", 2, giga_step, present_sum_final },
        { "rank_union", 1, union_step, union_final },
        { "host_list", 1, hosts_step, hosts_final },
    };
    int result = SQLITE_OK;

    for (size_t i = 0; i < LENGTH(aggregates) && result == SQLITE_OK; i++)
        result = sqlite3_create_function(store->db, aggregates[i].name, aggregates[i].arguments,
                                         SQLITE_UTF8, NULL, NULL, aggregates[i].step,
                                         aggregates[i].final);
    return result;
}
