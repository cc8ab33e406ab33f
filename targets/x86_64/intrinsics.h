// The intrinsics of x86-64.
#ifndef ISELC_X86_64_INTRINSICS_H
#define ISELC_X86_64_INTRINSICS_H

#include "dag/target_intrinsics.h"

extern const TargetIntrinsic x86_64_intrinsics[];

// An OP_TARGET node, which is selected as the instruction that its `offset` holds.
NodeId x86_64_instruction_node(Dag *dag, MachineOpcode opcode, ValueType type,
                               const NodeList *operands);

#endif
