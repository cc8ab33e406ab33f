// Takes apart a call in the IR that needs a stack map: a stackmap, a patchpoint or a statepoint.
#ifndef ISELC_LOWER_GC_MAP_SITE_H
#define ISELC_LOWER_GC_MAP_SITE_H

#include "machine/stack_map.h"

// A run of a call's operands.
typedef struct ValueList {
    const ValueId *items;
    uint32_t count;
} ValueList;

// What a call in the IR asks for, taken apart into its groups of operands.
typedef struct MapSite {
    CallDescription *call; // with its stack map, which has no values yet
    StackMap *map;
    const Symbol *named_callee; // or NULL, if `callee` is to be called
    ValueId callee;
    uint32_t flags; // the FunctionFlags of the call and of its callee
    const Type *result_type;
    ValueList arguments;
    ValueList state;   // the live values of a stackmap or patchpoint; a statepoint's deopt values
    ValueList gc_live; // allocas, and what gc.relocate indexes
} MapSite;

// The call is one of the three intrinsics, deoptimize, or an ordinary one with state.
MapSite describe_map_site(MachineFunction *machine, const Function *function,
                          const Instruction *call);

#endif
