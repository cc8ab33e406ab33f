// Nodes that name one of the target's own instructions or operations, in place of an opcode.
#ifndef ISELC_LOWER_HELPERS_TARGET_NODES_H
#define ISELC_LOWER_HELPERS_TARGET_NODES_H

#include "dag/nodes.h"

// A node that is selected as the instruction. The operands are its uses, of legal types.
NodeId dag_instruction(Dag *dag, MachineOpcode opcode, ValueType type, const NodeId *operands,
                       uint32_t count);

// As find_own_intrinsic in target/intrinsics.h, with the features of the function.
const TargetIntrinsic *find_own_operation(const Dag *dag, const char *name, ValueType type);
// The instruction of that row, for dag_instruction; 0 if there is no row.
MachineOpcode find_own_instruction(const Dag *dag, const char *name, ValueType type);
// `results` is for those after the first.
NodeId dag_own_operation(Dag *dag, const TargetIntrinsic *own, const NodeId *operands,
                         NodeId *results);

// Like dag_add, but with the target's own instruction if the operation is on halves.
static inline NodeId dag_arithmetic(Dag *dag, Node node) {
    const TargetIntrinsic *own = vt_element(node.type) == VT_F16
                                     ? find_own_operation(dag, opcode_names[node.opcode], node.type)
                                     : NULL;
    return own ? dag_own_operation(dag, own, node.operands, NULL) : dag_add(dag, node);
}

#endif
