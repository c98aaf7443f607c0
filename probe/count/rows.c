#include "probe/count/rows.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/hash.h"
#include "probe/count/map.h"
#include "probe/count/store.h"

/* A family's later communicators share the rows of those that have been freed. */
enum { UNFOLDED_ROWS = 32 };

struct row overflow_row, no_comm_row;

static struct map rows = EMPTY_MAP;

static bool open_fixed(struct row *row, enum dump_comm_kind kind)
{
    row->record = store_append(DUMP_COMM, sizeof *row->record, NEED_TOTALS);
    if (!row->record)
        return false;
    row->offset = store_offset(row->record);
    row->record->id = hash_add(0, kind);
    row->record->kind = kind;
    return true;
}

bool rows_open(void)
{
    const bool opened =
        open_fixed(&overflow_row, DUMP_OVERFLOW) && open_fixed(&no_comm_row, DUMP_NO_COMM);

    store_publish();
    return opened;
}

static uint64_t id_at(uint64_t family, uint32_t place)
{
    return hash_add(family, place) | 1;
}

static struct row *add_row(const struct row_origin *origin, uint64_t id)
{
    struct row *row = store_has_room(NEED_ROW) ? calloc(1, sizeof *row) : NULL;
    struct dump_comm *record = row ? store_append(DUMP_COMM, sizeof *record, NEED_ROW) : NULL;

    if (!record || !map_put(&rows, id, row)) {
        free(row);
        return NULL;
    }
    store_charge(sizeof *row);
    row->record = record;
    row->offset = store_offset(record);
    record->id = id;
    record->kind = origin->kind;
    record->size = origin->size;
    record->parent = origin->parent ? origin->parent->offset : 0;
    record->origin = origin->op;
    return row;
}

/* The lowest, so that ranks agree even if they freed in different orders. */
static uint32_t next_place(struct row *eldest, uint64_t family)
{
    if (eldest->born < UNFOLDED_ROWS)
        return eldest->born++;
    for (;; eldest->lowest_free++) {
        const struct row *row = map_find(&rows, id_at(family, eldest->lowest_free));
        if (!row || !row->live)
            return eldest->lowest_free;
    }
}

struct row *row_take(const struct row_origin *origin)
{
    const uint64_t parent_id = origin->parent ? origin->parent->record->id : 0;
    const uint64_t family = hash_add(hash_add(parent_id, origin->op), origin->fingerprint);
    struct row *eldest = map_find(&rows, id_at(family, 0));
    const uint32_t place = eldest ? next_place(eldest, family) : 0;
    struct row *row = map_find(&rows, id_at(family, place));

    if (!row) {
        row = add_row(origin, id_at(family, place));
        if (!row) {
            overflow_row.record->instances++;
            return &overflow_row;
        }
        row->eldest = eldest ? eldest : row;
        row->place = place;
        row->born = 1;
        row->lowest_free = UNFOLDED_ROWS;
        row->record->ordinal = origin->ordinal ? origin->ordinal : place + 1;
    }
    row->live = true;
    row->record->instances++;
    store_publish();
    return row;
}

void row_release(struct row *row)
{
    row->live = false;
    if (row->place >= UNFOLDED_ROWS)
        row->eldest->lowest_free = MIN(row->eldest->lowest_free, row->place);
}

static struct dump_run first_run(const uint32_t *ranks, uint32_t count)
{
    struct dump_run run = { ranks[0], 1, count > 1 ? ranks[1] - ranks[0] : 1 };

    while (run.count < count && ranks[run.count] == run.first + run.count * run.stride)
        run.count++;
    /* As in common/ranklist.c: a few ranks with a stride read better one by one. */
    return run.stride > 1 && run.count < 4 ? (struct dump_run){ run.first, 1, 1 } : run;
}

void row_set_members(struct row *row, const uint32_t *ranks, uint32_t count)
{
    uint32_t runs = 0;

    for (uint32_t done = 0; done < count; runs++)
        done += first_run(ranks + done, count - done).count;

    struct dump_members *members =
        store_append(DUMP_MEMBERS, sizeof *members + runs * sizeof *members->runs, NEED_PEER);
    if (!members)
        return;
    for (uint32_t done = 0; done < count; done += members->runs[members->count++].count)
        members->runs[members->count] = first_run(ranks + done, count - done);
    store_publish();
    row->record->members = store_offset(members);
}

void row_set_name(struct row *row, const char *name, bool by_program)
{
    struct dump_comm *record = row->record;
    const size_t length = strnlen(name, sizeof record->name);

    if (row == &overflow_row)
        return;
    /* A row that holds communicators of different names goes by its origin. */
    if (record->instances > 1) {
        if (strncmp(record->name, name, sizeof record->name) != 0) {
            record->name[0] = '\0';
            record->named = false;
        }
        return;
    }
    memset(record->name, 0, sizeof record->name);
    memcpy(record->name, name, length);
    record->named = by_program && length > 0;
}
