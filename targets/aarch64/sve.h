// The C that the tables for SVE use: in their rules, and in their encodings.
#ifndef ISELC_AARCH64_SVE_H
#define ISELC_AARCH64_SVE_H

#include "aarch64/hooks.h"
#include "select/select.h"

// The sizes of the registers, for each unit of vscale.
enum { SVE_VECTOR_BYTES = 16, SVE_PREDICATE_BYTES = 2 };
// The pattern of a `ptrue` or a count that means every lane. Those from 1 to 8 mean that many
// lanes.
enum { PATTERN_ALL = 31 };

static inline bool is_signed5(int64_t value) {
    return fits_signed(value, 5);
}

static inline bool is_signed8(int64_t value) {
    return fits_signed(value, 8);
}

// Whether `addvl` or `addpl`, which count in this unit, can add the multiple of vscale.
static inline bool is_vscale_multiple(const Selector *selector, NodeId node, int64_t unit) {
    int64_t factor = node_at(selector, node)->value;
    return factor % unit == 0 && fits_signed(factor / unit, 6);
}

// How many lanes of its width would fill one of the vector's containers.
static inline int64_t lane_spacing(const Selector *selector, NodeId vector) {
    return SVE_VECTOR_BYTES / vt_bytes(node_at(selector, vector)->type);
}

MachineOperand aarch64_vscale(Selector *selector, NodeId node);
// A predicate that has just the lanes of the node's type set, and no other bits.
MachineOperand aarch64_all_lanes(Selector *selector, NodeId node);
MachineOperand aarch64_scalable_constant(Selector *selector, NodeId node);
// The vector with each lane extended to the width of its container, by OP_ZEXT or OP_SEXT.
MachineOperand aarch64_fill_containers(Selector *selector, NodeId node, Opcode extension);
// Does a load or a store, with the instruction or with the form of it that has an index.
MachineOperand aarch64_access_lanes(Selector *selector, NodeId access, MachineOpcode opcode);

#endif
