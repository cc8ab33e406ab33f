// What the files of `promote_allocas` share. sroa.c explains the pass.
#ifndef ISELC_OPTIMIZE_SROA_H
#define ISELC_OPTIMIZE_SROA_H

#include "ir/rewrite/ssa.h"
#include "optimize/effects.h"

#define NO_LOCAL UINT32_MAX

// A run of an alloca's bytes that every access takes whole or not at all. It becomes a variable,
// whose number is its index.
typedef struct Slice {
    uint32_t offset, size;
    const Type *type;
    ValueId value; // the latest that was assigned, in the block `assigned_in`
    BlockId assigned_in;
    uint32_t local;
} Slice;

// An alloca that may be promoted.
typedef struct Local {
    ValueId alloca;
    uint32_t size;
    bool is_promotable;
    bool is_stored;       // its address is, perhaps in another local
    uint32_t last_access; // of a list in Promoter.accesses
    Span slices;
    BlockId home;              // as ssa_confine means it
    uint32_t last_declaration; // of a list in Promoter.declarations
} Local;

// Where a pointer points.
typedef struct LocalAddress {
    uint32_t local; // or NO_LOCAL
    uint32_t offset;
} LocalAddress;

typedef enum AccessKind { ACCESS_LOAD, ACCESS_STORE, ACCESS_COMPOUND, ACCESS_LIFETIME } AccessKind;

// A compound access is a block operation, or a load or store of an aggregate.
typedef struct LocalAccess {
    ValueId instruction;
    AccessKind kind;
    LocalAddress at;
    uint32_t size;
    const Type *type;  // of a load or a store
    uint32_t previous; // of the same local, or UINT32_MAX
} LocalAccess;

// A variable of the source that lies in a local.
typedef struct Declaration {
    DebugRecord record; // from which those of its assignments are made
    uint32_t offset;    // where in the local it starts
    uint32_t previous;
    bool has_own_records; // of the kind DBG_ASSIGN
} Declaration;

typedef struct Promoter {
    Editor *editor;
    const DebugInfo *debug_info;
    ARRAY(Local) locals;
    LocalAddress *addresses; // of each value
    uint32_t value_count;
    IndexArray pointers;         // the instructions that derive an address in a local
    ARRAY(LocalAccess) accesses; // block by block, in order
    ARRAY(Slice) slices;
    ARRAY(Declaration) declarations;
} Promoter;

static inline LocalAddress address_in_local(const Promoter *promoter, ValueId value) {
    return value < promoter->value_count ? promoter->addresses[value] : (LocalAddress){NO_LOCAL, 0};
}

// ---- sroa_compounds.c ----

// Whether the access is short enough to be split.
bool can_split_compound(const Promoter *promoter, const LocalAccess *access);
// Replaces it by loads and stores of scalars.
void split_compound(Promoter *promoter, const LocalAccess *access);

// ---- sroa_debug.c ----

// Finds the variables that are declared to lie in the promotable locals.
void find_declarations(Promoter *promoter);
// Records that from `before` on, the variables in the slice hold the value.
void record_assignment(const Promoter *promoter, const Slice *slice, ValueId value, ValueId before);

#endif
