// Creating nodes: the constructors that take several steps, or that no fold needs. With what it
// includes, this is all that a lowering or an expansion uses to make a graph.
#ifndef ISELC_DAG_NODES_H
#define ISELC_DAG_NODES_H

#include "dag/access.h"
#include "dag/blocks.h"
#include "dag/legality.h"

// ---- Addresses, registers and results ----

NodeId dag_symbol(Dag *dag, const Symbol *symbol, int64_t offset);
NodeId dag_slot(Dag *dag, SlotId slot, int64_t offset);
// The address of a new slot.
NodeId dag_temporary(Dag *dag, uint64_t size, uint32_t alignment);
// What the register held as the block was entered.
NodeId dag_incoming(Dag *dag, ValueType type, Register reg);
// What a register that the allocator leaves alone holds at this point.
NodeId dag_read_register(Dag *dag, Register reg);
// A node's results are created right after it.
NodeId dag_result(Dag *dag, NodeId node, uint32_t index, ValueType type);

// ---- Integers ----

// An integer wider than this is cut and joined by halves, which its pieces share. Piece by piece,
// the work would grow with the square of its width.
enum { HALVED_INTEGER_BITS = 512 };
// An integer of `width` bits. Those past the end of `whole` are zeros.
NodeId dag_extract_bits(Dag *dag, NodeId whole, unsigned start, unsigned width);
NodeId dag_concatenate(Dag *dag, NodeId low, NodeId high);
// Replaces the bits above the low `width` by zeros (OP_ZEXT) or by the sign (OP_SEXT).
NodeId dag_extend_in_place(Dag *dag, Opcode extension, NodeId a, unsigned width);

// ---- Vectors ----

NodeId dag_extract_lane(Dag *dag, NodeId vector, unsigned lane);
NodeId dag_insert_lane(Dag *dag, NodeId vector, NodeId scalar, unsigned lane);
NodeId dag_build_vector(Dag *dag, ValueType type, const NodeId *scalars);
// The mask is not copied. It has an entry for each lane of `type`.
NodeId dag_shuffle(Dag *dag, ValueType type, NodeId a, NodeId b, const int32_t *mask);
// The lanes from `first` on, as many as `type` has; those past the end are undefined. If the
// type is scalable, `first` is multiplied by vscale.
NodeId dag_subvector(Dag *dag, ValueType type, NodeId vector, unsigned first);
// Each piece gives an equal share of the lanes, from its start.
NodeId dag_join_vectors(Dag *dag, ValueType type, const NodeId *pieces, unsigned count);

// The constant that leaves a reduction by the opcode as it is. NO_NODE for an idempotent opcode,
// such as `and` or a minimum, where repeating any of the terms serves instead.
NodeId dag_identity(Dag *dag, Opcode opcode, ValueType type);

// ---- Terminators ----

// A negative probability is only a guess. Its magnitude is a weight, which selection lowers if the
// edge leaves a loop or leads to cold code.
#define UNKNOWN_PROBABILITY (-1.0F)

// Each ends the block, with its edges. The jump passes `count` arguments; the branch passes none.
void dag_jump(Dag *dag, BlockId target, const NodeId *arguments, uint32_t count);
void dag_branch(Dag *dag, NodeId condition, BlockId if_true, BlockId if_false, float probability);

#endif
