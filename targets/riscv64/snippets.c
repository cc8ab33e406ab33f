// Assembly for rare intrinsics on RISC-V.
#include "target/snippets.h"
#include "riscv64/hooks.h"

const Snippets riscv64_snippets = {
    .cycle_counter = {"rdcycle $0", .constraints = "=r"},
    .steady_counter = {"rdtime $0", .constraints = "=r"},

    .get_rounding = {"frrm $0", .constraints = "=r"},
    .set_rounding = {"fsrm $0", .constraints = "r"},
    .rounding_codes = {1, 0, 3, 2},
    .rounds_ties_away = true,

    .set_jump = {"lla a1, 1f\n\t"
                 "sd a1, 8(a0)\n\t"
                 "li a0, 0\n\t"
                 "j 2f\n"
                 "1:\tli a0, 1\n"
                 "2:",
                 .constraints = "={a0},{a0}"},
    .long_jump = {"ld s0, 0(a0)\n\t"
                  "ld a1, 8(a0)\n\t"
                  "ld sp, 16(a0)\n\t"
                  "jr a1",
                  .constraints = "{a0},~{a1}"},
    .trampoline = {{"\x97\x03\x00\x00"  // auipc t2, 0
                    "\x03\xb3\x83\x01"  // ld t1, function
                    "\x83\xb3\x03\x01"  // ld t2, chain
                    "\x67\x00\x03\x00", // jr t1
                    16},
                   .function_offset = 24,
                   .chain_offset = 16},
};
