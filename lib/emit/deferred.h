// Definitions that are deferred to the end of the module. Functions are compiled apart from one
// another, so each only notes what it needs there, and the notes are merged in source order.
#ifndef ISELC_EMIT_DEFERRED_H
#define ISELC_EMIT_DEFERRED_H

#include "emit/sections.h"

typedef enum DeferredKind {
    DEFERRED_POINTER,          // to `global`: see write_pointer_to_global
    DEFERRED_BLOCK_LABEL,      // for the block `name` of `global`, unless that function defines it
    DEFERRED_STACK_MAPS,       // a table, in which `global` has `count` records
    DEFERRED_DEBUG_ENTRIES,    // `count` of them, in `name`: see debug/module.h
    DEFERRED_EXECUTABLE_STACK, // for trampolines
} DeferredKind;

// Something that is defined once, at the end of the module, however many functions ask for it. It
// points only into the module, so it outlives the function that made it.
typedef struct DeferredDefinition {
    DeferredKind kind;
    const Global *global;
    Text name;
    uint32_t count;
} DeferredDefinition;

// `(DeferredDefinitions){.arena = arena}` is empty.
typedef struct DeferredDefinitions {
    ARRAY(DeferredDefinition) list;
    Arena *arena;
} DeferredDefinitions;

// Copies the name.
void defer_definition(DeferredDefinitions *deferred, DeferredDefinition definition);
// Adds what a compiled function needs.
void defer_for_function(DeferredDefinitions *deferred, const MachineFunction *machine);
// Adds the block labels that the constant, which may be NULL, mentions. Returns whether it holds
// any address at all.
bool defer_block_labels(DeferredDefinitions *deferred, const Constant *constant);

// Sorts the list, and writes each definition once. Debug entries are left to debug/module.h, and
// an executable stack to the caller.
void write_deferred_definitions(Object object, const Compilation *compilation,
                                DeferredDefinitions *deferred);

#endif
