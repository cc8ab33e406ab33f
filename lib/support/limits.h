// The limits on the compiler's effort whose cost a user could notice.
//
// A pass that gives something up at such a limit calls note_limit, and -stats reports how many
// functions met each. The limit's value is a constant at the top of the pass's own file.
#ifndef ISELC_SUPPORT_LIMITS_H
#define ISELC_SUPPORT_LIMITS_H

#include <stdint.h>

// clang-format off
// X(name, description). -stats prints the description after "N functions".
#define LIMITS(X) \
    X(DISPATCH, "in which handlers share an indirect jump, since the code before it cannot be copied") \
    X(LIFETIMES, "with so many long-lived allocas that some were given memory of their own") \
    X(FRONTIERS, "with so deep a nest of loops that the IR was not optimised") \
    X(PROMOTION, "with allocas that stayed in memory, since they would need too many phis") \
    X(DEBUG_INLINING, "with inlined calls whose variables or innermost frames are not described") \
    X(INLINING, "with calls that were not inlined, since the module had used up its budget") \
    X(INLINED_CALLER, "too large to have more calls inlined") \
    X(LIVE_RANGES, "with so many long-lived values that the least used were spilled in advance") \
    X(DEBUG_SCOPES, "in which deeply nested scopes are shown to cover some outer code") \
    X(DEBUG_WORK, "with variables that have a location in less of the code than they could") \
    X(DEBUG_PIECES, "with a variable in too many fragments for all to have a location") \
    X(REFERENCE_CHECKS, "with aggregates too large for each reference to be checked")

typedef enum Limit {
#define X(name, description) LIMIT_##name,
    LIMITS(X)
#undef X
    LIMIT_COUNT
} Limit;
// clang-format on

// A bit for each Limit.
typedef uint32_t LimitSet;
_Static_assert(LIMIT_COUNT <= 8 * sizeof(LimitSet), "LimitSet is too narrow");

// Records that the function which this thread is compiling has met the limit.
void note_limit(Limit limit) __attribute__((cold));
const char *limit_description(Limit limit);

#endif
