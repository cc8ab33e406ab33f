// How work is abandoned. All memory lives in arenas, so an error has nothing to unwind: it records
// its message and jumps to whoever set `handler`.
#ifndef ISELC_SUPPORT_FAILURE_H
#define ISELC_SUPPORT_FAILURE_H

#include <setjmp.h>
#include <stdint.h>

// A byte offset into the input.
typedef uint32_t Location;
#define NO_LOCATION UINT32_MAX

enum { MESSAGE_SIZE = 1024 };

typedef struct Failure {
    jmp_buf handler;
    Location location;
    char message[MESSAGE_SIZE];
} Failure;

_Noreturn void fail_at(Failure *failure, Location location, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

// ---- Broken invariants ----

// What a thread is doing. It is a global because a signal handler can reach nothing else.
typedef struct Activity {
    const char *pass; // NULL outside a function
    const char *name; // of the function
    uint32_t name_length;
    uint32_t limits_met; // in this pass: a LimitSet, see support/limits.h
} Activity;

extern _Thread_local Activity current_activity;

// Adds to the cause where it arose, and what to send in a report.
void describe_internal_error(char message[MESSAGE_SIZE], const char *cause);

_Noreturn void fail_internally(Failure *failure, Location location, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

#endif
