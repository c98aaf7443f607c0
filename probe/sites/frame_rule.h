/*
 * Reads from an object's .eh_frame how to get from a function's frame to its caller's.
 * The format is in DWARF 5, section 6.4, and in the Linux Standard Base, "Exception Frames".
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum frame_base { BASE_UNKNOWN, BASE_SP, BASE_FP, BASE_STORED_AT_FP };
enum saved_place { SAVED_UNKNOWN, SAVED_UNCHANGED, SAVED_AT_CFA, SAVED_AT_FP };

struct saved_register {
    enum saved_place place;
    int32_t offset;
};

/* The CFA is the caller's stack pointer: base plus offset, or for a realigned frame stored there.
 */
struct frame_rule {
    enum frame_base base;
    int32_t offset;
    struct saved_register return_address, fp;
};

/* The rule at an address, given the .eh_frame_hdr; BASE_UNKNOWN if it has none that we can follow.
 */
struct frame_rule frame_rule_at(const uint8_t *frame_index, uint64_t address);
