// The integer round's own declarations.
//
// An integer no wider than a pointer is promoted to the next legal type. A wider one is split into
// pointer-sized parts, lowest first. In both cases the bits above its width may be anything, and an
// operation that minds them extends its operand first; known bits make most of that free. The one
// exception is a block's parameter, which is zero-extended if it is promoted.
#ifndef ISELC_LEGALIZE_SCALAR_INTEGERS_H
#define ISELC_LEGALIZE_SCALAR_INTEGERS_H

#include "legalize/legalize.h"

// A product of more parts than this is computed by a loop.
enum { MOST_PARTS_TO_MULTIPLY = 16 };

typedef struct IntegerRound {
    Rewriter rewriter;
    NodeId **parts; // of each old node that is split; allocated with the first
} IntegerRound;

static inline bool is_illegal_integer(const Dag *dag, ValueType type) {
    return type != VT_I32 && type != dag->pointer_type && vt_is_integer(type) &&
           !vt_is_vector(type);
}

static inline bool is_split(const Dag *dag, ValueType type) {
    return vt_is_integer(type) && !vt_is_vector(type) && type > dag->pointer_type;
}

static inline ValueType promoted_type(ValueType type) {
    return vt_width(type) <= 32 ? VT_I32 : VT_I64;
}

static inline unsigned part_count(const Dag *dag, ValueType type) {
    return (unsigned)divide_rounding_up(vt_width(type), vt_width(dag->pointer_type));
}

static inline ValueType old_type(const IntegerRound *round, NodeId old) {
    return rewrite_old(&round->rewriter, old)->type;
}

bool integer_round_handles(const Dag *dag, const Graph *graph, const Node *node);
// For Rewriter.rewrite_node; the rewriter is an IntegerRound's.
NodeId rewrite_integer_node(Rewriter *rewriter, NodeId old);
// For Rewriter.parts_of.
const NodeId *integer_parts(const Rewriter *rewriter, NodeId old);

// An old node that is not split, with the bits above its width made as `extension` says.
NodeId promoted_operand(IntegerRound *round, NodeId old, Opcode extension);

// For a node whose result or first operand is split.
NodeId split_node(IntegerRound *round, NodeId old);
void split_store(IntegerRound *round, const Node *store);

// Accesses of any width up to that of `type`, which is legal. A load zero-extends.
NodeId load_bytes(Dag *dag, ValueType type, Access from, unsigned bytes);
void store_bits(Dag *dag, Access to, NodeId value, unsigned bits);

// Arithmetic on `count` parts. The result has room for as many.
void add_parts(Dag *dag, Opcode opcode, const NodeId *a, const NodeId *b, unsigned count,
               NodeId *result);
void multiply_parts(Dag *dag, const NodeId *a, const NodeId *b, unsigned count, NodeId *result);
void shift_parts(Dag *dag, Opcode opcode, const NodeId *a, NodeId distance, unsigned count,
                 NodeId *result);
NodeId compare_parts(Dag *dag, IntPredicate predicate, const NodeId *a, const NodeId *b,
                     unsigned count);

// Division. Both give NO_NODE if they do not apply.
NodeId divide_by_constant(Dag *dag, const Node *node);
NodeId expand_division(Dag *dag, const Node *node);
NodeId multiply_by_loop(Dag *dag, NodeId a, NodeId b);

// For STRATEGY_EXPAND_OPERATIONS: the way down for an operation that the target lacks on a legal
// type.
NodeId expand_illegal_operation(Dag *dag, const Node *node);
// The general way down for any scalar operation, or a diagnostic.
NodeId expand_scalar_operation(Dag *dag, const Node *node);

#endif
