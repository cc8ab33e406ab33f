// Choosing the optimisations for a function.
#include "target/optimizations.h"

#include "target/target.h"

// Under a bisection limit, the functions before the limit get them all, and the rest lose those
// that are disabled, or all if none is named.
unsigned optimizations_for(const Options *options, const Global *function) {
    if (!function_is_optimized(options, function))
        return 0;
    unsigned left_out = options->disabled;
    if (options->bisect_limit != NO_BISECT_LIMIT)
        left_out = function->number < options->bisect_limit ? 0
                   : left_out                               ? left_out
                                                            : OPTIMIZE_ALL;
    if (options->level == 1)
        left_out |= OPTIMIZATIONS_THAT_ARE_SLOW;
    if (function->attributes->flags & (FUNCTION_OPTIMIZE_SIZE | FUNCTION_MINIMIZE_SIZE))
        left_out |= OPTIMIZATIONS_THAT_ADD_CODE;
    return OPTIMIZE_ALL & ~left_out;
}
