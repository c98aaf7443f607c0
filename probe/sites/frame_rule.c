#include "probe/sites/frame_rule.h"

#include <string.h>

#if defined(__x86_64__)
enum { REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_RETURN = 16 };
#else
enum { REGISTER_FP = 29, REGISTER_SP = 31, REGISTER_RETURN = 30 };
#endif

/* DW_CFA_*. The last three carry an operand in their low six bits. */
enum {
    CFA_NOP,
    CFA_ADVANCE_1 = 2,
    CFA_ADVANCE_2,
    CFA_ADVANCE_4,
    CFA_OFFSET_EXTENDED,
    CFA_RESTORE_EXTENDED,
    CFA_UNDEFINED,
    CFA_SAME_VALUE,
    CFA_REGISTER,
    CFA_REMEMBER_STATE,
    CFA_RESTORE_STATE,
    CFA_DEFINE,
    CFA_DEFINE_REGISTER,
    CFA_DEFINE_OFFSET,
    CFA_DEFINE_EXPRESSION,
    CFA_EXPRESSION,
    CFA_OFFSET_SIGNED,
    CFA_SIGN_RETURN_ADDRESS = 0x2d,
    CFA_ARGUMENTS_SIZE,
    CFA_ADVANCE = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
};

enum { OP_DEREFERENCE = 0x06, OP_FP_PLUS = 0x70 + REGISTER_FP };
enum { ENCODING_SIZE = 0x07, ENCODING_4_BYTES = 0x03, MOST_REMEMBERED = 8 };

struct reader {
    const uint8_t *next, *end;
};

struct interpreter {
    uint64_t location, code_factor;
    int64_t data_factor;
    struct frame_rule rule, initial, remembered[MOST_REMEMBERED];
    unsigned remembered_count;
};

/* Little-endian, as both supported machines are. Past the end, everything reads as 0. */
static uint64_t read_fixed(struct reader *reader, size_t size)
{
    uint64_t value = 0;

    for (size_t i = 0; i < size && reader->next < reader->end; i++)
        value |= (uint64_t)*reader->next++ << 8 * i;
    return value;
}

static int64_t read_leb128(struct reader *reader, bool is_signed)
{
    uint64_t value = 0, byte;
    unsigned shift = 0;

    do {
        byte = read_fixed(reader, 1);
        value |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80 && shift < 63);
    return (int64_t)(is_signed && byte & 0x40 ? value | UINT64_MAX << shift : value);
}

/* A length, and that many bytes. */
static struct reader read_block(struct reader *reader)
{
    const uint64_t length = (uint64_t)read_leb128(reader, false);
    const uint8_t *start = reader->next;

    reader->next = length < (uint64_t)(reader->end - start) ? start + length : reader->end;
    return (struct reader){ start, reader->next };
}

static void set_saved(struct frame_rule *rule, int64_t number, enum saved_place place,
                      int64_t offset)
{
    if (number == REGISTER_FP)
        rule->fp = (struct saved_register){ place, (int32_t)offset };
    else if (number == REGISTER_RETURN)
        rule->return_address = (struct saved_register){ place, (int32_t)offset };
}

static void restore(struct interpreter *state, int64_t number)
{
    const struct saved_register initial =
        number == REGISTER_FP ? state->initial.fp : state->initial.return_address;

    set_saved(&state->rule, number, initial.place, initial.offset);
}

static enum frame_base base_of(int64_t number)
{
    if (number == REGISTER_SP)
        return BASE_SP;
    return number == REGISTER_FP ? BASE_FP : BASE_UNKNOWN;
}

/* Of all expressions, compilers use only these two, for a frame that they realign. */
static void define_by_expression(struct frame_rule *rule, struct reader block)
{
    const bool from_fp = read_fixed(&block, 1) == OP_FP_PLUS;

    rule->offset = (int32_t)read_leb128(&block, true);
    const bool is_stored = read_fixed(&block, 1) == OP_DEREFERENCE && block.next == block.end;
    rule->base = from_fp && is_stored ? BASE_STORED_AT_FP : BASE_UNKNOWN;
}

static void save_by_expression(struct frame_rule *rule, int64_t number, struct reader block)
{
    const bool from_fp = read_fixed(&block, 1) == OP_FP_PLUS;
    const int64_t offset = read_leb128(&block, true);

    set_saved(rule, number, from_fp && block.next == block.end ? SAVED_AT_FP : SAVED_UNKNOWN,
              offset);
}

/* The instructions whose first operand is a register. */
static void run_on_register(struct interpreter *state, unsigned code, int64_t number,
                            struct reader *reader)
{
    struct frame_rule *rule = &state->rule;

    if (code == CFA_OFFSET_EXTENDED || code == CFA_OFFSET_SIGNED) {
        const uint64_t offset = (uint64_t)read_leb128(reader, code == CFA_OFFSET_SIGNED);
        set_saved(rule, number, SAVED_AT_CFA, (int64_t)(offset * (uint64_t)state->data_factor));
    } else if (code == CFA_RESTORE_EXTENDED) {
        restore(state, number);
    } else if (code == CFA_EXPRESSION) {
        save_by_expression(rule, number, read_block(reader));
    } else if (code == CFA_DEFINE || code == CFA_DEFINE_REGISTER) {
        rule->base = base_of(number);
        if (code == CFA_DEFINE)
            rule->offset = (int32_t)read_leb128(reader, false);
    } else {
        if (code == CFA_REGISTER)
            read_leb128(reader, false);
        set_saved(rule, number, code == CFA_SAME_VALUE ? SAVED_UNCHANGED : SAVED_UNKNOWN, 0);
    }
}

/* Returns false for an instruction that it does not know. */
static bool run_instruction(struct interpreter *state, struct reader *reader)
{
    const unsigned byte = (unsigned)read_fixed(reader, 1), operand = byte & 0x3f;
    const unsigned code = byte < CFA_ADVANCE ? byte : byte - operand;

    switch (code) {
    case CFA_NOP:
    case CFA_SIGN_RETURN_ADDRESS:
        return true;
    case CFA_ADVANCE:
        state->location += operand * state->code_factor;
        return true;
    case CFA_ADVANCE_1:
    case CFA_ADVANCE_2:
    case CFA_ADVANCE_4:
        state->location += read_fixed(reader, 1U << (code - CFA_ADVANCE_1)) * state->code_factor;
        return true;
    case CFA_OFFSET:
        run_on_register(state, CFA_OFFSET_EXTENDED, operand, reader);
        return true;
    case CFA_RESTORE:
        restore(state, operand);
        return true;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_SIGNED:
    case CFA_RESTORE_EXTENDED:
    case CFA_UNDEFINED:
    case CFA_SAME_VALUE:
    case CFA_REGISTER:
    case CFA_DEFINE:
    case CFA_DEFINE_REGISTER:
    case CFA_EXPRESSION:
        run_on_register(state, code, read_leb128(reader, false), reader);
        return true;
    case CFA_DEFINE_OFFSET:
        state->rule.offset = (int32_t)read_leb128(reader, false);
        return true;
    case CFA_DEFINE_EXPRESSION:
        define_by_expression(&state->rule, read_block(reader));
        return true;
    case CFA_ARGUMENTS_SIZE:
        read_leb128(reader, false);
        return true;
    case CFA_REMEMBER_STATE:
        if (state->remembered_count == MOST_REMEMBERED)
            return false;
        state->remembered[state->remembered_count++] = state->rule;
        return true;
    case CFA_RESTORE_STATE:
        if (state->remembered_count == 0)
            return false;
        state->rule = state->remembered[--state->remembered_count];
        return true;
    default:
        return false;
    }
}

static bool run_to(struct interpreter *state, struct reader reader, uint64_t address)
{
    while (reader.next < reader.end && state->location <= address)
        if (!run_instruction(state, &reader))
            return false;
    return true;
}

/* A CIE or an FDE, without its length. One in the 64-bit format, which nobody writes, is empty. */
static struct reader open_entry(const uint8_t *entry)
{
    uint32_t length;

    memcpy(&length, entry, sizeof length);
    entry += sizeof length;
    return (struct reader){ entry, length == UINT32_MAX ? entry : entry + length };
}

/* Runs what a function shares with others. Refuses a signal's frame, and addresses of 8 bytes. */
static bool run_common_entry(struct interpreter *state, struct reader reader)
{
    const bool is_common = read_fixed(&reader, 4) == 0 && read_fixed(&reader, 1) != 0;
    const char *letters = (const char *)reader.next;

    if (!is_common || *letters != 'z' || strchr(letters, 'S') || !strchr(letters, 'R'))
        return false;
    reader.next += strlen(letters) + 1;
    state->code_factor = (uint64_t)read_leb128(&reader, false);
    state->data_factor = read_leb128(&reader, true);
    read_leb128(&reader, false);
    /* R, the encoding of addresses, is the last letter that has data. */
    const struct reader data = read_block(&reader);
    if (data.next == data.end || (data.end[-1] & ENCODING_SIZE) != ENCODING_4_BYTES)
        return false;
    state->rule.fp.place = SAVED_UNCHANGED;
    const bool understood = run_to(state, reader, UINT64_MAX);
    state->initial = state->rule;
    return understood;
}

/* The index is a sorted table of functions' starts and entries, both relative to itself. */
static const uint8_t *find_entry(const uint8_t *index, uint64_t address, uint64_t *start)
{
    static const uint8_t usual_encodings[] = { 1, 0x1b, 0x03, 0x3b };
    const struct table {
        uint8_t encodings[4];
        int32_t section;
        uint32_t count;
        struct {
            int32_t start, entry;
        } rows[];
    } *table = (const void *)index;

    if (!index || memcmp(index, usual_encodings, sizeof usual_encodings) != 0)
        return NULL;
    size_t low = 0, high = table->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)index + table->rows[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    *start = (uintptr_t)index + table->rows[low - 1].start;
    return index + table->rows[low - 1].entry;
}

struct frame_rule frame_rule_at(const uint8_t *frame_index, uint64_t address)
{
    const struct frame_rule unknown = { .base = BASE_UNKNOWN };
    struct interpreter state = { 0 };
    const uint8_t *entry = find_entry(frame_index, address, &state.location);

    if (!entry)
        return unknown;
    struct reader reader = open_entry(entry);
    const uint8_t *origin = reader.next;
    const uint64_t back_to_common = read_fixed(&reader, 4);
    if (!back_to_common || !run_common_entry(&state, open_entry(origin - back_to_common)))
        return unknown;
    read_fixed(&reader, 4); /* the start, which the index gave */
    const uint64_t length = read_fixed(&reader, 4);
    read_block(&reader);
    if (address - state.location >= length || !run_to(&state, reader, address))
        return unknown;
    return state.rule;
}
