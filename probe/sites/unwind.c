#include "probe/sites/unwind.h"

#include <string.h>

#include "probe/sites/frame_rule.h"
#include "probe/sites/maps.h"
#include "probe/sites/objects.h"

enum {
    PLACE_BITS = 10,
    MOST_OWN_FRAMES = 12,
    /* User-level threads can have a stack each, and looking one up takes as long as 1,000 walks. */
    MOST_STACK_LOOKUPS = 64,
};

struct registers {
    uint64_t pc, sp, fp;
};

/* What is known of a return address. */
struct place {
    uint64_t address;
    struct frame_rule rule;
    bool is_mpi;
};

static struct place places[1 << PLACE_BITS];
static _Thread_local struct address_range stack;
static _Thread_local unsigned stack_lookups;

static const struct place *find_place(uint64_t address)
{
    struct place *place = &places[address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - PLACE_BITS)];

    if (place->address != address) {
        /* The byte before is still in the call, which may be its function's last instruction. */
        const struct object *object = objects_find(address - 1);
        *place = (struct place){
            .address = address,
            .rule = frame_rule_at(object ? object->frame_index : NULL, address - 1),
            .is_mpi = object && object->record->is_mpi,
        };
    }
    return place;
}

void unwind_forget(void)
{
    memset(places, 0, sizeof places);
}

static bool find_stack(uint64_t sp)
{
    if (stack.low <= sp && sp < stack.high)
        return true;
    if (stack_lookups == MOST_STACK_LOOKUPS)
        return false;
    stack_lookups++;
    return maps_find(sp, &stack, NULL, 0);
}

/* Returns 0 for an address that is not in the stack above this frame. */
static uint64_t read_stack(const struct registers *frame, uint64_t address)
{
    if (address < frame->sp || address > stack.high - sizeof address || address % sizeof address)
        return 0;
    return *(const uint64_t *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static uint64_t read_saved(const struct registers *frame, uint64_t cfa, struct saved_register saved)
{
    if (saved.place == SAVED_AT_CFA)
        return read_stack(frame, cfa + saved.offset);
    return saved.place == SAVED_AT_FP ? read_stack(frame, frame->fp + saved.offset) : 0;
}

static uint64_t without_signature(uint64_t return_address)
{
#if defined(__aarch64__)
    register uint64_t link __asm__("x30") = return_address;
    __asm__("hint 7 /* xpaclri */" : "+r"(link));
    return link;
#else
    return return_address;
#endif
}

static bool step_out(struct registers *frame)
{
    const struct frame_rule *rule = &find_place(frame->pc)->rule;
    uint64_t cfa = (rule->base == BASE_SP ? frame->sp : frame->fp) + rule->offset;

    if (rule->base == BASE_STORED_AT_FP)
        cfa = read_stack(frame, cfa);
    if (rule->base == BASE_UNKNOWN || cfa <= frame->sp)
        return false;
    *frame = (struct registers){
        .pc = without_signature(read_saved(frame, cfa, rule->return_address)),
        .sp = cfa,
        .fp = rule->fp.place == SAVED_UNCHANGED ? frame->fp : read_saved(frame, cfa, rule->fp),
    };
    return frame->pc != 0;
}

static bool step_to(struct registers *frame, uint64_t return_address)
{
    for (int steps = 0; frame->pc != return_address; steps++)
        if (steps == MOST_OWN_FRAMES || !step_out(frame))
            return false;
    return true;
}

__attribute__((noinline)) size_t unwind(uint64_t return_address, uint64_t *frames,
                                        size_t most_inside, size_t most_outside,
                                        size_t *first_outside)
{
    /* The caller's registers: a frame pointer points at the one before it. */
    struct registers frame = {
        .pc = (uintptr_t)__builtin_return_address(0),
        .sp = (uintptr_t)__builtin_dwarf_cfa(),
        .fp = *(const uint64_t *)__builtin_frame_address(0),
    };
    const bool can_walk = find_stack(frame.sp) && step_to(&frame, return_address);
    size_t count = 0, inside = 0;

    frame.pc = return_address;
    do {
        if (count == inside && find_place(frame.pc)->is_mpi) {
            if (inside == most_inside)
                break;
            inside++;
        }
        frames[count++] = frame.pc;
    } while (count - inside < most_outside && can_walk && step_out(&frame));
    *first_outside = inside;
    return count;
}
