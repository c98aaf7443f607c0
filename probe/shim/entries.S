/*
 * The exported MPI functions. Each jumps through its slot in shim_slots, and so passes on whatever
 * arguments the MPI at hand has. An empty slot leads to shim_bind first. Nothing here needs a
 * relocation, which keeps the shim quick to load in the many processes that never call MPI.
 */
#include "probe/calls/rows.h"
#include "probe/shim/entries.h"

#if defined(__x86_64__)

.macro jump_through slot
    endbr64
    mov shim_slots + 8 * \slot(%rip), %r11
    test %r11, %r11
    jz 1f
    jmp *%r11
1:  mov $\slot, %r11d
    jmp bind_and_jump
.endm

/* Calls chooser(slot, return address, first argument, second), and jumps to what that returns. */
.macro choose_and_jump chooser
    .cfi_startproc
    endbr64
    .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov %rdi, %rdx
    mov %rsi, %rcx
    mov %r11d, %edi
    mov 56(%rsp), %rsi
    call \chooser
    mov %rax, %r11
    .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
    pop %\register
    .cfi_adjust_cfa_offset -8
    .endr
    jmp *%r11
    .cfi_endproc
.endm

#elif defined(__aarch64__)

.macro jump_through slot
    hint 34 /* bti c */
    adrp x16, shim_slots + 8 * \slot
    add x16, x16, :lo12:shim_slots + 8 * \slot
    ldar x17, [x16]
    cbz x17, 1f
    br x17
1:  mov w16, \slot
    b bind_and_jump
.endm

.macro choose_and_jump chooser
    .cfi_startproc
    hint 34 /* bti c */
    stp x29, x30, [sp, -80]!
    .cfi_adjust_cfa_offset 80
    .cfi_rel_offset x29, 0
    .cfi_rel_offset x30, 8
    mov x29, sp
    stp x0, x1, [sp, 16]
    stp x2, x3, [sp, 32]
    stp x4, x5, [sp, 48]
    stp x6, x7, [sp, 64]
    mov x2, x0
    mov x3, x1
    mov w0, w16
    mov x1, x30
    bl \chooser
    mov x17, x0
    ldp x0, x1, [sp, 16]
    ldp x2, x3, [sp, 32]
    ldp x4, x5, [sp, 48]
    ldp x6, x7, [sp, 64]
    ldp x29, x30, [sp], 80
    .cfi_adjust_cfa_offset -80
    .cfi_restore x29
    .cfi_restore x30
    br x17
    .cfi_endproc
.endm

#else
#error The probe supports x86-64 and aarch64.
#endif

    .text
    .p2align 2
bind_and_jump:
    choose_and_jump shim_bind

/* The C library's dlsym finds its caller by the return address, which a jump leaves as it is. */
    .globl dlsym
    .type dlsym, %function
dlsym:
    choose_and_jump shim_choose_dlsym
    .size dlsym, . - dlsym

    .set slots_taken, 0
    .balign ENTRY_BYTES
    .globl shim_entries
    .hidden shim_entries
shim_entries:

.macro entry name
    .balign ENTRY_BYTES
    .globl \name
    .type \name, %function
\name:
    .cfi_startproc
    jump_through slots_taken
    .cfi_endproc
    .size \name, . - \name
    .set slots_taken, slots_taken + 1
.endm

#define WRAP(symbol, ...) entry symbol; entry P##symbol;
#define HOOK(symbol, ...) entry symbol; entry P##symbol;
#include "probe/calls/calls.def"

    .section .note.GNU-stack, "", %progbits
