// Rare intrinsics on x86-64. Their code is in snippets.table.
#include "target/snippets.h"
#include "x86_64/hooks.h"

const Snippets x86_64_snippets = {
    .cycle_counter = SEQUENCE(READ_CYCLES, "={rax},~{rdx}"),

    .get_rounding = SEQUENCE(GET_ROUNDING, "=&r,=m"),
    .set_rounding = SEQUENCE(SET_ROUNDING, "=&r,=m,r"),
    .rounding_codes = {3, 0, 2, 1},

    .set_jump = SEQUENCE(SET_JUMP, "={rax},{rax}"),
    .long_jump = SEQUENCE(LONG_JUMP, "{rax},~{rcx}"),
    .hardened_long_jumps =
        {
            {FEATURE_RETPOLINE_INDIRECT_BRANCHES, SEQUENCE(LONG_JUMP_BY_RETURN, "{rax},~{rcx}")},
            {FEATURE_HARDEN_SLS_IJMP, SEQUENCE(LONG_JUMP_INT3, "{rax},~{rcx}")},
        },
    .note_shadow_stack = SEQUENCE(NOTE_SHADOW_STACK, "=&r,r,~{memory}"),
    .pop_shadow_stack = SEQUENCE(POP_SHADOW_STACK, "=&r,=&r,r,~{memory}"),
    .custom_event = SEQUENCE(CUSTOM_EVENT, "{rdi},{rsi},~{memory}"),
    .typed_event = SEQUENCE(TYPED_EVENT, "{rdi},{rsi},{rdx},~{memory}"),
    .trampoline = {{"\x49\xbb\0\0\0\0\0\0\0\0" // movabsq $function, %r11
                    "\x49\xba\0\0\0\0\0\0\0\0" // movabsq $chain, %r10
                    "\x49\xff\xe3",            // jmpq *%r11
                    23},
                   .function_offset = 2,
                   .chain_offset = 12},
};
