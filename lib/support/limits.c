// Recording and describing the limits that a function meets.
#include "support/limits.h"

#include "support/failure.h"

void note_limit(Limit limit) {
    current_activity.limits_met |= (LimitSet)1 << limit;
}

const char *limit_description(Limit limit) {
    static const char *const descriptions[] = {
#define X(name, description) description,
        LIMITS(X)
#undef X
    };
    return descriptions[limit];
}
