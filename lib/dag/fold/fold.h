// The folds, which simplify a node as it is created. Private to the DAG.
//
// Each returns a simpler node that has the same value, or NO_NODE. Either way, one that takes a
// mutable node may first put it in its canonical form. None makes an operation that the target
// lacks out of one that it has.
#ifndef ISELC_DAG_FOLD_FOLD_H
#define ISELC_DAG_FOLD_FOLD_H

#include "dag/add.h"

NodeId fold_arithmetic(Dag *dag, Node *node);
// For a compare, a select or a branch.
NodeId fold_condition(Dag *dag, Node *node);
NodeId fold_conversion(Dag *dag, const Node *node);
// For low_half and high_half.
NodeId fold_half(Dag *dag, const Node *node);
// For an `or`.
NodeId fold_loaded_bytes(Dag *dag, const Node *node);
NodeId fold_extract_lane(Dag *dag, const Node *node);
NodeId fold_build_vector(Dag *dag, const Node *node);
NodeId fold_shuffle(Dag *dag, const Node *node);
// For a shift of a vector.
NodeId fold_uniform_shift(Dag *dag, const Node *shift);
NodeId fold_freeze(Dag *dag, const Node *node);
// For an integer operation or compare whose first operand is a `const`. Gives its value, if any
// other operand is one too and none has more than 64 bits.
NodeId fold_constant_operands(Dag *dag, const Node *node);

// Whether an operand of the operation may be an `undef` node.
bool opcode_accepts_undefined(Opcode opcode);
// Puts zero in place of each `undef` operand that the node does not accept.
void define_operands(Dag *dag, Node *node);

// ---- Constants of any width ----

static inline bool node_is_constant(const Node *node) {
    return node->opcode == OP_CONST || node->opcode == OP_WIDE_CONST;
}

static inline uint64_t *new_constant_words(Dag *dag, ValueType type) {
    return arena_zeroed(dag->arena, uint64_t, divide_rounding_up(vt_bits(type), 64));
}

// Copies `width` bits of a constant, from `start`, into `words` at `to`.
static inline void copy_constant_bits(uint64_t *words, unsigned to, const Node *from,
                                      unsigned start, unsigned width) {
    for (unsigned done = 0; done < width; done += 64) {
        unsigned taken = MIN(width - done, 64);
        words_deposit(words, to + done, taken, node_constant_bits(from, start + done, taken));
    }
}

#endif
