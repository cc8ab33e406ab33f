// What the tests of intrinsics share.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
    ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

// Follows a declaration, to reach an intrinsic for which C has no builtin.
#define INTRINSIC(name) __asm__("llvm." name)

#endif
