// How work is abandoned. All memory lives in arenas, so an error has nothing to unwind: it records
// its message and jumps to whoever set `handler`.
#ifndef ISELC_SUPPORT_FAILURE_H
#define ISELC_SUPPORT_FAILURE_H

#include <setjmp.h>
#include <stdint.h>

// A byte offset into the input.
typedef uint32_t Location;
#define NO_LOCATION UINT32_MAX

typedef struct Failure {
    jmp_buf handler;
    Location location;
    char message[512];
} Failure;

_Noreturn void fail_at(Failure *failure, Location location, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

#endif
