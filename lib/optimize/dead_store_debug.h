// The variables of dead stores. Memory that misses a store holds a stale value, so a variable that
// is declared to lie there is unknown from that store up to the one that overwrites it.
#ifndef ISELC_OPTIMIZE_DEAD_STORE_DEBUG_H
#define ISELC_OPTIMIZE_DEAD_STORE_DEBUG_H

#include "optimize/alias.h"

// The #dbg_declare records of each alloca. All zero until the first dead store.
typedef struct DeclaredVariables {
    uint32_t *last;     // of each value: an index into FunctionDebug.records, or NO_RECORD
    uint32_t *previous; // of each record: another of the same alloca
} DeclaredVariables;

// For a store to `range` that is about to be erased. `overwriter` follows it in its block, or is
// NO_VALUE if the memory is never right again.
void record_dead_store(Editor *editor, DeclaredVariables *declared, ValueId store,
                       const MemoryRange *range, ValueId overwriter);

#endif
