// Assembly for rare intrinsics on ARM. There is none for the cycle counters, which a user program
// may not read.
#include "target/snippets.h"
#include "arm/hooks.h"

const Snippets arm_snippets = {
    .get_rounding = {"vmrs $0, fpscr\n\t"
                     "ubfx $0, $0, #22, #2",
                     .constraints = "=r"},
    .set_rounding = {"vmrs $0, fpscr\n\t"
                     "bfi $0, $1, #22, #2\n\t"
                     "vmsr fpscr, $0",
                     .constraints = "=&r,r"},
    .rounding_codes = {3, 0, 1, 2},

    .spell_system_access = arm_spell_system_access,

    .set_jump = {"adr r1, 1f\n\t"
                 "str r1, [r0, #4]\n\t"
                 "mov r0, #0\n\t"
                 "b 2f\n"
                 "1:\tmov r0, #1\n"
                 "2:",
                 .constraints = "={r0},{r0}"},
    .long_jump = {"ldr r11, [r0]\n\t"
                  "ldr r1, [r0, #4]\n\t"
                  "ldr sp, [r0, #8]\n\t"
                  "bx r1",
                  .constraints = "{r0},~{r1}"},
    .trampoline = {{"\x00\xc0\x9f\xe5"  // ldr r12, chain
                    "\x00\xf0\x9f\xe5", // ldr pc, function
                    8},
                   .function_offset = 12,
                   .chain_offset = 8},
};
