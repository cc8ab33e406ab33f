// A program that checks itself stops at the first expectation that fails.
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (printf("FAIL line %d: %s\n", __LINE__, #condition), exit(1)))
#define OPAQUE __attribute__((noinline))
