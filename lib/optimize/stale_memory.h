// Memory that misses a store holds a stale value, which a debugger must not show. So when a pass
// removes or delays a store to an alloca, the variables there are unknown up to the next store.
#ifndef ISELC_OPTIMIZE_STALE_MEMORY_H
#define ISELC_OPTIMIZE_STALE_MEMORY_H

#include "optimize/alias.h"

// The records that say which variables lie in each alloca. All zero until they are first needed.
typedef struct DeclaredVariables {
    uint32_t *last;     // of each value: an index into FunctionDebug.records, or NO_RECORD
    uint32_t *previous; // of each record: another of the same alloca
} DeclaredVariables;

// The range is stale from a store that will not happen, and right again after one that will. Its
// alloca must be as old as the first call of either function.
void record_stale_memory(Editor *editor, DeclaredVariables *declared, const MemoryRange *range,
                         ValueId store);
void record_fresh_memory(Editor *editor, DeclaredVariables *declared, const MemoryRange *range,
                         ValueId store);

#endif
