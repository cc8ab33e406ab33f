// Assembly for rare intrinsics on AArch64.
#include "target/snippets.h"
#include "aarch64/hooks.h"

const Snippets aarch64_snippets = {
    .cycle_counter = {"mrs $0, cntvct_el0", "=r"},
    .steady_counter = {"mrs $0, cntvct_el0", "=r"},

    .get_rounding = {"mrs $0, fpcr\n\t"
                     "ubfx $0, $0, #22, #2",
                     "=r"},
    .set_rounding = {"mrs $0, fpcr\n\t"
                     "bfi $0, $1, #22, #2\n\t"
                     "msr fpcr, $0",
                     "=&r,r"},
    .rounding_codes = {3, 0, 1, 2},

    .spell_system_access = aarch64_spell_system_access,

    .set_jump = {"adr x1, 1f\n\t"
                 "str x1, [x0, #8]\n\t"
                 "mov x0, #0\n\t"
                 "b 2f\n"
                 "1:\thint #36\n\t" // bti j
                 "mov x0, #1\n"
                 "2:",
                 "={x0},{x0}"},
    .long_jump = {"ldr x29, [x0]\n\t"
                  "ldp x1, x2, [x0, #8]\n\t"
                  "mov sp, x2\n\t"
                  "br x1",
                  "{x0},~{x1},~{x2}"},
    .custom_event = {"b . + 24\n\tnop\n\tnop\n\tnop\n\tnop\n\tbl __xray_CustomEvent",
                     "{x0},{x1},~{memory}"},
    .typed_event =
        {"b . + 36\n\tnop\n\tnop\n\tnop\n\tnop\n\tnop\n\tnop\n\tnop\n\tbl __xray_TypedEvent",
         "{x0},{x1},{x2},~{memory}"},
    .trampoline = {{"\x8f\x00\x00\x58"  // ldr x15, chain
                    "\xb1\x00\x00\x58"  // ldr x17, function
                    "\x20\x02\x1f\xd6", // br x17
                    12},
                   .function_offset = 24,
                   .chain_offset = 16},
};
