// Garbage collection in the IR.
#ifndef ISELC_IR_COLLECTORS_H
#define ISELC_IR_COLLECTORS_H

#include "ir/function.h"

// Whether a collector manages values of this type.
static inline bool type_is_reference(const Type *type) {
    return type_scalar(type)->kind == TYPE_POINTER && type_scalar(type)->address_space == 1;
}

static inline bool uses_shadow_stack(const Global *function) {
    return text_is(function->collector, "shadow-stack");
}

static inline bool uses_statepoints(const Global *function) {
    return function->collector.length && !uses_shadow_stack(function);
}

// NULL if the call has no bundle with this tag.
static inline const OperandBundle *call_find_bundle(const CallSite *site, const char *tag) {
    for (uint32_t i = 0; i < site->bundle_count; i++)
        if (text_is(site->bundles[i].tag, tag))
            return &site->bundles[i];
    return NULL;
}

// Whether the call has a bundle that makes it a statepoint, although it may not call gc.statepoint.
static inline bool call_has_state(const CallSite *site) {
    return call_find_bundle(site, "deopt") || call_find_bundle(site, "gc-live");
}

// What the attributes "statepoint-id" and "statepoint-num-patch-bytes" of a plain call ask for.
typedef struct StatepointRequest {
    uint64_t id, patch_size;
} StatepointRequest;

StatepointRequest statepoint_request(const Instruction *call, Failure *failure);

// Whether the value, in a "gc-live" bundle, names a word of the stack that holds a reference: it is
// an alloca, or a getelementptr that counts a constant number of references from one.
bool is_root_slot(const Function *function, ValueId value);

// If any function uses the shadow stack, defines the head of that stack. Gives each such function a
// personality, so that it can pop its frame when an exception passes through: the routine of this
// name, which is C's.
void prepare_collectors(Module *module, Text personality_name, Arena *arena);

// Fails at a use of a reference that a collection may have made stale.
void check_relocations(const Function *function, Arena *arena);

#endif
