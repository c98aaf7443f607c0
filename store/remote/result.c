#include "store/remote/result.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { FRAME_TARGET_BYTES = 256 << 10, FRAME_MAX_BYTES = 32 << 20, MAX_COLUMNS = 2000 };

#define TOO_LARGE "a row is larger than the server sends; select fewer jobs"
#define NO_MEMORY "the server is out of memory"

static void add_bytes(struct result_writer *writer, const void *data, size_t size)
{
    if (evbuffer_add(writer->frame, data, size) < 0)
        writer->fault = NO_MEMORY;
}

static void add_value(struct result_writer *writer, const struct value *value)
{
    unsigned char head[1 + sizeof(uint64_t)] = { (unsigned char)value->type };
    bool number = value->type == VALUE_INTEGER || value->type == VALUE_REAL;

    if (number) {
        uint64_t bits = htole64((uint64_t)value->integer);
        memcpy(head + 1, &bits, sizeof bits);
    }
    add_bytes(writer, head, number ? sizeof head : 1);
    if (value->type == VALUE_TEXT)
        add_bytes(writer, value->text, strlen(value->text) + 1);
}

static void open_frame(struct result_writer *writer, const struct row *row)
{
    writer->frame = evbuffer_new();
    if (!writer->frame) {
        writer->fault = NO_MEMORY;
        return;
    }
    add_value(writer, &(struct value){ VALUE_INTEGER, .integer = (int64_t)row->count });
    for (size_t column = 0; column < row->count; column++)
        add_value(writer, &(struct value){ VALUE_TEXT, .text = row->names[column] });
}

/* Returns a fault, or NULL. */
static const char *pack_frame(struct evbuffer *frame, struct evbuffer *output)
{
    size_t size = evbuffer_get_length(frame);
    struct evbuffer_iovec room;

    if (size > FRAME_MAX_BYTES)
        return TOO_LARGE;
    const void *plain = evbuffer_pullup(frame, -1);
    if (!plain || evbuffer_reserve_space(output, (ssize_t)ZSTD_compressBound(size), &room, 1) < 0)
        return NO_MEMORY;
    room.iov_len = ZSTD_compress(room.iov_base, room.iov_len, plain, size, 1);
    if (ZSTD_isError(room.iov_len) || evbuffer_commit_space(output, &room, 1) < 0)
        return NO_MEMORY;
    return NULL;
}

void result_end_frame(struct result_writer *writer)
{
    if (!writer->frame)
        return;
    if (!writer->fault)
        writer->fault = pack_frame(writer->frame, writer->output);
    evbuffer_free(writer->frame);
    writer->frame = NULL;
}

int result_add_row(void *context, const struct row *row)
{
    struct result_writer *writer = context;

    if (!writer->frame)
        open_frame(writer, row);
    if (writer->fault)
        return 1;
    for (size_t column = 0; column < row->count; column++)
        add_value(writer, &row->values[column]);
    if (evbuffer_get_length(writer->frame) >= FRAME_TARGET_BYTES)
        result_end_frame(writer);
    return writer->fault != NULL;
}

int result_finish(struct result_writer *writer, struct error *err)
{
    result_end_frame(writer);
    return writer->fault ? fail(err, "%s", writer->fault) : 0;
}

struct cursor {
    const char *next, *end;
};

static bool read_value(struct cursor *cursor, struct value *value)
{
    if (cursor->next == cursor->end)
        return false;
    *value = (struct value){ .type = (enum value_type) * cursor->next++ };
    size_t left = (size_t)(cursor->end - cursor->next);
    uint64_t bits;

    switch (value->type) {
    case VALUE_NULL:
        return true;
    case VALUE_INTEGER:
    case VALUE_REAL:
        if (left < sizeof bits)
            return false;
        memcpy(&bits, cursor->next, sizeof bits);
        value->integer = (int64_t)le64toh(bits);
        cursor->next += sizeof bits;
        return true;
    case VALUE_TEXT:
        if (strnlen(cursor->next, left) == left)
            return false;
        value->text = cursor->next;
        cursor->next += strlen(value->text) + 1;
        return true;
    }
    return false;
}

enum progress { READ_ON, READ_ENOUGH, READ_DAMAGED };

static enum progress read_rows(struct cursor cursor, struct arena *arena, row_handler *on_row,
                               void *context)
{
    struct value width;

    if (!read_value(&cursor, &width) || width.type != VALUE_INTEGER || width.integer < 1 ||
        width.integer > MAX_COLUMNS)
        return READ_DAMAGED;
    size_t count = (size_t)width.integer;
    const char **names = arena_alloc(arena, count, sizeof *names);
    struct value *values = arena_alloc(arena, count, sizeof *values);

    for (size_t column = 0; column < count; column++) {
        if (!read_value(&cursor, &values[column]) || values[column].type != VALUE_TEXT)
            return READ_DAMAGED;
        names[column] = values[column].text;
    }
    while (cursor.next < cursor.end) {
        for (size_t column = 0; column < count; column++)
            if (!read_value(&cursor, &values[column]))
                return READ_DAMAGED;
        if (on_row(context, &(struct row){ count, names, values }))
            return READ_ENOUGH;
    }
    return READ_ON;
}

/* Reads the frame at the start of result, and moves past it. */
static enum progress read_frame(struct bytes *result, row_handler *on_row, void *context)
{
    size_t packed = ZSTD_findFrameCompressedSize(result->data, result->size);
    unsigned long long size = ZSTD_getFrameContentSize(result->data, result->size);
    struct arena arena = { 0 };
    enum progress progress = READ_DAMAGED;

    if (ZSTD_isError(packed) || size == 0 || size > FRAME_MAX_BYTES)
        return READ_DAMAGED;
    char *plain = arena_alloc(&arena, size, 1);
    if (ZSTD_decompress(plain, size, result->data, packed) == size)
        progress = read_rows((struct cursor){ plain, plain + size }, &arena, on_row, context);
    arena_free(&arena);
    *result = (struct bytes){ (const char *)result->data + packed, result->size - packed };
    return progress;
}

int result_read(struct bytes result, row_handler *on_row, void *context, struct error *err)
{
    enum progress progress = READ_ON;

    while (result.size > 0 && progress == READ_ON)
        progress = read_frame(&result, on_row, context);
    return progress == READ_DAMAGED ? fail(err, "the rows in the answer are damaged") : 0;
}
