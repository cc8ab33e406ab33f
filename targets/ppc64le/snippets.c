// Assembly for rare intrinsics on PowerPC.
#include "target/snippets.h"
#include "ppc64le/hooks.h"

const Snippets ppc64le_snippets = {
    .cycle_counter = {"mfspr $0, 268", .constraints = "=r"},
    .steady_counter = {"mfspr $0, 268", .constraints = "=r"},

    .get_rounding = {"mffs 0\n\t"
                     "mffprd $0, 0\n\t"
                     "clrldi $0, $0, 62",
                     .constraints = "=r,~{f0}"},
    .set_rounding = {"mffs 0\n\t"
                     "mffprd $0, 0\n\t"
                     "rldimi $0, $1, 0, 62\n\t"
                     "mtfprd 0, $0\n\t"
                     "mtfsf 1, 0",
                     .constraints = "=&r,r,~{f0}"},
    .rounding_codes = {1, 0, 2, 3},

    // The fourth word keeps the TOC pointer. The branch and link finds the address after it.
    .set_jump = {"std 2, 24(3)\n\t"
                 "bcl 20, 31, 1f\n\t"
                 "li 3, 1\n\t"
                 "b 2f\n"
                 "1:\tmflr 4\n\t"
                 "std 4, 8(3)\n\t"
                 "li 3, 0\n"
                 "2:",
                 .constraints = "={r3},{r3},~{cr2},~{cr3},~{cr4}"},
    .long_jump = {"ld 31, 0(3)\n\t"
                  "ld 4, 8(3)\n\t"
                  "ld 1, 16(3)\n\t"
                  "ld 2, 24(3)\n\t"
                  "mtctr 4\n\t"
                  "bctr",
                  .constraints = "{r3},~{r4}"},
};
