#include "collector/sites/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "common/operations.h"

/* More than any rank can have spent, and small enough that a dump's times can be added up. */
static const uint64_t LONGEST_NS = UINT64_C(1) << 58;

static const char *build_of(struct arena *arena, const struct sites_object *object)
{
    static const char digits[] = "0123456789abcdef";

    if (!object->build_id_size)
        return object->file_stamp
                   ? arena_printf(arena, BUILD_OF_FILE "%" PRIx64, object->file_stamp)
                   : NULL;

    char *text = arena_alloc(arena, 2 * (size_t)object->build_id_size + 1, 1);
    for (size_t i = 0; i < object->build_id_size; i++) {
        text[2 * i] = digits[object->build_id[i] >> 4];
        text[2 * i + 1] = digits[object->build_id[i] & 0xf];
    }
    return text;
}

static bool add_object(struct site_records *records, const struct sites_object *object)
{
    struct arena *arena = &records->arena;

    if (object->record.size <= sizeof *object || object->build_id_size > SITES_MAX_BUILD_ID)
        return false;
    const size_t longest_path = MIN(object->record.size - sizeof *object, PATH_MAX - 1);
    *LIST_ADD(arena, &records->objects) = (struct dumped_object){
        object,
        build_of(arena, object),
        arena_text(arena, object->path, longest_path),
    };
    return true;
}

static bool add_stack(struct site_records *records, const struct sites_stack *stack)
{
    if (stack->record.size < sizeof *stack || stack->depth < 1 || stack->depth > SITES_MAX_FRAMES ||
        stack->record.size < sizeof *stack + stack->depth * sizeof *stack->frames ||
        stack->op >= OPERATION_COUNT || stack->ns > LONGEST_NS || stack->unsampled_ns > LONGEST_NS)
        return false;
    *LIST_ADD(&records->arena, &records->stacks) = (struct dumped_stack){
        stack,
        records->objects.count,
        stack->ns,
        MIN(stack->sampled_ns, stack->ns),
    };
    return true;
}

static int compare_addresses(const void *address, const void *item)
{
    return COMPARE((uintptr_t)address, (uintptr_t)((const struct dumped_stack *)item)->record);
}

/* Short calls since the last sample go to the callers that it found. */
static void settle_unsampled(struct site_records *records)
{
    EACH (stack, records->stacks) {
        const uint32_t offset = MIN(stack->record->heir, records->header->used);
        struct dumped_stack *heir =
            bsearch((const char *)records->header + offset, records->stacks.items,
                    records->stacks.count, sizeof *stack, compare_addresses);
        if (!heir)
            heir = stack;
        heir->ns = MIN(heir->ns + stack->record->unsampled_ns, LONGEST_NS);
        heir->sampled_ns = MIN(heir->sampled_ns + stack->record->unsampled_ns, heir->ns);
    }
}

int site_records_read(struct site_records *records, struct bytes file, struct error *err)
{
    const struct sites_header *header = file.data;

    *records = (struct site_records){ .header = header };
    if (file.size < sizeof *header || memcmp(header->magic, SITES_MAGIC, sizeof header->magic) != 0)
        return fail(err, "it is not a dump of call sites");
    if (header->version != SITES_VERSION)
        return fail(err, "its format, %u, is not this release's", header->version);
    if (header->used < sizeof *header || header->used > SITES_MAX_BYTES)
        return fail(err, "its header is damaged");

    /* A running rank's file may have grown between being measured and being copied. */
    const size_t end = MIN(header->used, file.size);
    for (size_t at = sizeof *header; at + sizeof(struct sites_record) <= end;) {
        const void *next = (const char *)file.data + at;
        const struct sites_record *record = next;
        if (record->size > end - at && header->used > file.size)
            break;
        if (record->size % SITES_ALIGNMENT || record->size > end - at ||
            !(record->type == SITES_OBJECT
                  ? add_object(records, next)
                  : record->type == SITES_STACK && add_stack(records, next)))
            return fail(err, "its record at byte %zu is damaged", at);
        at += record->size;
    }
    settle_unsampled(records);
    return 0;
}

const struct dumped_object *site_records_object(const struct site_records *records, size_t objects,
                                                uint64_t return_address)
{
    while (objects-- > 0) {
        const struct dumped_object *object = &records->objects.items[objects];
        if (object->record->low < return_address && return_address <= object->record->high)
            return object;
    }
    return NULL;
}
