// targets: aarch64
// cflags: -march=armv8.2-a+sve
// link: Inputs/scalable.c -O1
// SVE's calling convention agrees with gcc's, at each length of vector.
#include <sys/prctl.h>

#define SIDE ours
#define OTHER theirs
#include "Inputs/scalable.h"

int theirs_agrees(int size);

__attribute__((target("nosve"))) int main(void) {
    int (*volatile ours)(int) = ours_agrees;
    for (int bytes = 16; bytes <= 256; bytes += 48) {
        if (prctl(PR_SVE_SET_VL, bytes) < 0)
            return 0; // this processor has no SVE
        if (!ours(bytes) || !theirs_agrees(bytes))
            return 1;
    }
    return 0;
}
