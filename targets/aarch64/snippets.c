// Rare intrinsics on AArch64. Their code is in snippets.table.
#include "target/snippets.h"
#include "aarch64/hooks.h"

const Snippets aarch64_snippets = {
    .cycle_counter = SEQUENCE(READ_COUNTER, "=r"),
    .steady_counter = SEQUENCE(READ_COUNTER, "=r"),

    .get_rounding = SEQUENCE(GET_ROUNDING, "=r"),
    .set_rounding = SEQUENCE(SET_ROUNDING, "=&r,r"),
    .rounding_codes = {3, 0, 1, 2},

    .choose_system_access = aarch64_choose_system_access,
    .spell_system_access = aarch64_spell_system_access,

    .set_jump = SEQUENCE(SET_JUMP, "={x0},{x0}"),
    .long_jump = SEQUENCE(LONG_JUMP, "{x0},~{x1},~{x2}"),
    .custom_event = SEQUENCE(CUSTOM_EVENT, "{x0},{x1},~{memory}"),
    .typed_event = SEQUENCE(TYPED_EVENT, "{x0},{x1},{x2},~{memory}"),
    .trampoline = {{"\x8f\x00\x00\x58"  // ldr x15, chain
                    "\xb1\x00\x00\x58"  // ldr x17, function
                    "\x20\x02\x1f\xd6", // br x17
                    12},
                   .function_offset = 24,
                   .chain_offset = 16},
};
