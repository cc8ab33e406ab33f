/* For a language runtime: functions that managed code calls, and that can walk its frames.
 *
 *     ISELC_ENTRY(allocate) {
 *         iselc_frame frame = iselc_first_frame(entry, index);
 *         ...
 *         return result;
 *     }
 *
 * defines `allocate` as a few instructions that save the callee-saved registers, run the body, and
 * load them again with whatever a collector has changed. The body finds the first four word-sized
 * arguments in entry->arguments. It returns a word, or throws.
 */
#ifndef ISELC_ENTRY_H
#define ISELC_ENTRY_H

#include "stackmap.h"

/* ISELC_SAVED gives the DWARF number of the register in each word of iselc_entry.saved. */
/* clang-format off */
#if defined __x86_64__ && defined _WIN32
/* Each vector register has two words, and the last has a third that keeps the stack aligned. */
#define ISELC_SAVED 23, 23, 24, 24, 25, 25, 26, 26, 27, 27, 28, 28, 29, 29, 30, 30, 31, 31,        \
                    32, 32, 32, 3, 6, 4, 5, 12, 13, 14, 15
#define ISELC_SAVED_WORDS 29
#define ISELC_STUB(name, body)                                                                     \
    ".seh_proc " name "\n"                                                                         \
    ".irp r, r15, r14, r13, r12, rdi, rsi, rbp, rbx\n"                                             \
    "push %\\r; .seh_pushreg %\\r\n"                                                               \
    ".endr\n"                                                                                      \
    "sub $232, %rsp; .seh_stackalloc 232; .seh_endprologue\n"                                      \
    ".irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"                                                 \
    "movups %xmm\\n, 16 * \\n - 32(%rsp)\n"                                                        \
    ".endr\n"                                                                                      \
    "mov %rcx, 32(%rsp); mov %rdx, 40(%rsp); mov %r8, 48(%rsp); mov %r9, 56(%rsp)\n"               \
    "lea 32(%rsp), %rcx; call " body "; nop\n"                                                     \
    "add $232, %rsp\n"                                                                             \
    ".irp r, rbx, rbp, rsi, rdi, r12, r13, r14, r15\n"                                             \
    "pop %\\r\n"                                                                                   \
    ".endr\n"                                                                                      \
    "ret\n"                                                                                        \
    ".seh_endproc\n"

#elif defined __x86_64__
#define ISELC_SAVED 3, 6, 12, 13, 14, 15
#define ISELC_SAVED_WORDS 6
#define ISELC_STUB(name, body)                                                                     \
    ".cfi_startproc\n"                                                                             \
    ".irp r, r15, r14, r13, r12, rbp, rbx\n"                                                       \
    "push %\\r; .cfi_adjust_cfa_offset 8; .cfi_rel_offset %\\r, 0\n"                               \
    ".endr\n"                                                                                      \
    "push %rcx; push %rdx; push %rsi; push %rdi; mov %rsp, %rdi\n"                                 \
    "sub $8, %rsp; .cfi_adjust_cfa_offset 40\n"                                                    \
    "call " body "\n"                                                                              \
    "add $40, %rsp; .cfi_adjust_cfa_offset -40\n"                                                  \
    ".irp r, rbx, rbp, r12, r13, r14, r15\n"                                                       \
    "pop %\\r; .cfi_adjust_cfa_offset -8\n"                                                        \
    ".endr\n"                                                                                      \
    "ret\n"                                                                                        \
    ".cfi_endproc\n"

#elif defined __aarch64__
#define ISELC_SAVED 72, 73, 74, 75, 76, 77, 78, 79, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
#define ISELC_SAVED_WORDS 19
#define ISELC_FLOATS ".irp n, 8, 9, 10, 11, 12, 13, 14, 15\n"
#define ISELC_WORDS ".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30\n"
#define ISELC_STUB(name, body)                                                                     \
    ".cfi_startproc\n"                                                                             \
    "stp x0, x1, [sp, #-192]!; .cfi_def_cfa_offset 192; stp x2, x3, [sp, #16]\n"                   \
    ISELC_FLOATS "str d\\n, [sp, #8 * \\n - 32]\n.endr\n"                                          \
    ISELC_WORDS "str x\\n, [sp, #8 * \\n - 56]; .cfi_rel_offset \\n, 8 * \\n - 56\n.endr\n"        \
    "mov x0, sp; bl " body "\n"                                                                    \
    ISELC_WORDS "ldr x\\n, [sp, #8 * \\n - 56]\n.endr\n"                                           \
    "add sp, sp, #192; .cfi_def_cfa_offset 0; ret\n"                                               \
    ".cfi_endproc\n"

#elif defined __arm__
#define ISELC_SAVED 264, 264, 265, 265, 266, 266, 267, 267, 268, 268, 269, 269, 270, 270, 271, 271, \
                    4, 5, 6, 7, 8, 9, 10, 11, 12
#define ISELC_SAVED_WORDS 25
#define ISELC_STUB(name, body)                                                                     \
    ".fnstart\n"                                                                                   \
    ".save {r4-r12, lr}; push {r4-r12, lr}\n"                                                      \
    ".pad #80; vpush {d8-d15}; push {r0-r3}\n"                                                     \
    "mov r0, sp; bl " body "\n"                                                                    \
    "add sp, sp, #80; pop {r4-r12, pc}\n"                                                          \
    ".fnend\n"
#ifdef __thumb__
#define ISELC_MODE ".thumb\n.thumb_func\n"
#else
#define ISELC_MODE ".arm\n"
#endif

#elif defined __powerpc64__
#define ISELC_SAVED 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63,        \
                    14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
#define ISELC_SAVED_WORDS 36
#define ISELC_EACH ".irp n, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n"
#define ISELC_STUB(name, body)                                                                     \
    ".cfi_startproc\n"                                                                             \
    "addis 2, 12, .TOC.-" name "@ha; addi 2, 2, .TOC.-" name "@l; .localentry " name ", 8\n"       \
    "mflr 0; stdu 1, -368(1); .cfi_def_cfa_offset 368; std 0, 360(1); .cfi_offset 65, -8\n"        \
    "std 3, 40(1); std 4, 48(1); std 5, 56(1); std 6, 64(1)\n"                                     \
    ISELC_EACH "stfd \\n, 8 * \\n - 40(1)\n"                                                       \
    "std \\n, 8 * \\n + 104(1); .cfi_offset \\n, 8 * \\n - 264\n.endr\n"                           \
    "addi 3, 1, 40; bl " body "; nop\n"                                                            \
    ISELC_EACH "ld \\n, 8 * \\n + 104(1)\n.endr\n"                                                 \
    "ld 0, 360(1); mtlr 0; addi 1, 1, 368; .cfi_def_cfa_offset 0; blr\n"                           \
    ".cfi_endproc\n"

#elif defined __riscv && __riscv_xlen == 64
#define ISELC_SAVED 40, 41, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59,                                \
                    8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#define ISELC_SAVED_WORDS 24
#define ISELC_EACH ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
#define ISELC_STUB(name, body)                                                                     \
    ".cfi_startproc\n"                                                                             \
    "addi sp, sp, -240; .cfi_def_cfa_offset 240; sd ra, 232(sp); .cfi_offset ra, -8\n"             \
    "sd a0, 8(sp); sd a1, 16(sp); sd a2, 24(sp); sd a3, 32(sp)\n"                                  \
    ISELC_EACH "fsd fs\\n, 8 * \\n + 40(sp)\n"                                                     \
    "sd s\\n, 8 * \\n + 136(sp); .cfi_offset s\\n, 8 * \\n - 104\n.endr\n"                         \
    "addi a0, sp, 8; call " body "\n"                                                              \
    ISELC_EACH "ld s\\n, 8 * \\n + 136(sp)\n.endr\n"                                               \
    "ld ra, 232(sp); addi sp, sp, 240; .cfi_def_cfa_offset 0; ret\n"                               \
    ".cfi_endproc\n"

#else
#error "iselc has no such target"
#endif
/* clang-format on */

#ifndef ISELC_MODE
#define ISELC_MODE ""
#endif

/* It ends at the caller's stack pointer. */
typedef struct iselc_entry {
    uintptr_t arguments[4];
    uintptr_t saved[ISELC_SAVED_WORDS];
    uintptr_t return_address;
} iselc_entry;

/* clang-format off */
#ifdef _WIN32
#define ISELC_FUNCTION(name, code) ".text\n.p2align 2\n.globl " name "\n" name ":\n" code
#else
#define ISELC_FUNCTION(name, code)                                                                 \
    ".pushsection .text\n.p2align 2\n.globl " name "\n.type " name ", %function\n"                 \
    ISELC_MODE name ":\n" code ".size " name ", .-" name "\n.popsection\n"
#endif
#define ISELC_ENTRY(name)                                                                          \
    __asm__(ISELC_FUNCTION(#name, ISELC_STUB(#name, #name "_body")));                              \
    static uintptr_t name##_body(iselc_entry *entry) __asm__(#name "_body") __attribute__((used)); \
    static uintptr_t name##_body(iselc_entry *entry)
/* clang-format on */

/* The frame of the entry's caller. */
static inline iselc_frame iselc_first_frame(iselc_entry *entry, iselc_index index) {
    static const uint16_t numbers[ISELC_SAVED_WORDS] = {ISELC_SAVED};
    iselc_frame frame;
    frame.record = iselc_find_record(index, entry->return_address, ISELC_STATEPOINT);
    frame.stack_pointer = (uintptr_t)(entry + 1);
    frame.register_count = 0;
    for (unsigned word = ISELC_SAVED_WORDS; word-- > 0;)
        iselc_set_register(&frame, numbers[word], &entry->saved[word]);
    return frame;
}

#endif
