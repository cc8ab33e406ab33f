// Alias analysis: whether two accesses can touch the same byte.
//
// An address is taken apart into the object that it points into, a base, and a constant offset. Two
// accesses are independent if they have one base and their bytes do not overlap, or if they are in
// different objects, or if the front end's types say so (TBAA). Most of the power comes from
// private objects: an alloca or a noalias parameter whose address never escapes cannot be reached
// through any other pointer, nor by any callee.
//
// A value in a loop is a new one in each iteration. So the answer is about two accesses between
// which neither's base is computed again.
#ifndef ISELC_OPTIMIZE_ALIAS_H
#define ISELC_OPTIMIZE_ALIAS_H

#include "optimize/effects.h"

typedef enum ObjectKind {
    OBJECT_UNTRACED,  // the search gave up, so it may be any object at all
    OBJECT_UNKNOWN,   // the pointer was loaded, returned or the like. It is not a private object
    OBJECT_PARAMETER, // what a plain parameter points into: nothing that this function made
    OBJECT_GLOBAL,    // this and those below are distinct from every other such object
    OBJECT_LOCAL,     // an alloca, a noalias or byval parameter, or what malloc or its like gave
    OBJECT_PRIVATE,   // a local whose address does not escape
} ObjectKind;

// The bytes that an access touches.
typedef struct MemoryRange {
    ValueId object, base; // NO_VALUE for the global itself
    const Global *global;
    ObjectKind kind;
    int64_t offset; // from the base
    uint64_t size;  // UNKNOWN_SIZE reaches any distance in either direction
    const AccessTag *tag;
} MemoryRange;

// It stays valid while values are replaced by equal ones, or erased.
typedef struct AliasAnalysis {
    const Optimizer *optimizer;
    uint32_t value_count; // when it was made
    uint8_t *uses;        // of each local: see alias.c
} AliasAnalysis;

AliasAnalysis analyze_aliases(const Optimizer *optimizer);

MemoryRange range_at(const AliasAnalysis *aliases, ValueId address, uint64_t size);
// Of a load or a store.
MemoryRange range_of_access(const AliasAnalysis *aliases, ValueId id);
// What a store, a block operation or a lifetime marker writes. False for any other instruction.
bool find_written_range(const AliasAnalysis *aliases, ValueId id, MemoryRange *range);

bool ranges_may_overlap(const MemoryRange *a, const MemoryRange *b);
// Whether `outer` is sure to hold all of `inner`.
bool range_covers(const MemoryRange *outer, const MemoryRange *inner);

// Whether the instruction may have the effect, EFFECT_LOADS or EFFECT_STORES, on the range.
bool may_access(const AliasAnalysis *aliases, ValueId id, Effect effect, const MemoryRange *range);

// Whether a copy of the pointer, or of one derived from it, may be kept anywhere.
bool address_escapes(const AliasAnalysis *aliases, ValueId pointer);
// Whether the range is in an alloca that nothing reads, so that writing it is of no use.
bool is_never_read(const AliasAnalysis *aliases, const MemoryRange *range);
// Whether a load of the range, with that alignment, is safe anywhere in the function.
bool is_dereferenceable(const AliasAnalysis *aliases, const MemoryRange *range,
                        unsigned alignment_log2);

#endif
