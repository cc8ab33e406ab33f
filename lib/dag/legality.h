// What the target has: which types and operations are legal in this function, and how to refuse
// what cannot be made legal.
#ifndef ISELC_DAG_LEGALITY_H
#define ISELC_DAG_LEGALITY_H

#include "dag/dag.h"

// The register class of a legal type, or NO_CLASS.
ClassId dag_find_class(const Dag *dag, ValueType type);

// The same, with a short cut for the two commonest types. `|` in place of `||` saves a branch.
static inline ClassId dag_class_for(const Dag *dag, ValueType type) {
    bool is_word = (type == VT_I32) | (type == dag->pointer_type);
    return is_word ? dag->word_classes[type != VT_I32] : dag_find_class(dag, type);
}

static inline bool dag_type_is_legal(const Dag *dag, ValueType type) {
    return type == VT_I32 || type == dag->pointer_type || dag_find_class(dag, type) != NO_CLASS;
}

// Whether the operation needs no legalising. `operand` is the type of its first operand.
bool dag_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand);

// Which round of the legaliser the node calls for, as an Illegal; 0 if none.
unsigned dag_illegality(const Dag *dag, const Node *node);
// Whether the vector round must rewrite the node. Unlike dag_illegality, this looks at the
// operands' types too, and ignores illegal scalars.
bool dag_is_for_vector_round(const Dag *dag, const Node *node);

// In scalable_legality.c. The first says whether the node or an operand has a scalable type, and
// the next two are for such a node.
bool dag_involves_scalable(const Dag *dag, const Node *node);
bool dag_has_illegal_scalable_type(const Dag *dag, const Node *node);
bool dag_is_for_scalable_round(const Dag *dag, const Node *node);
// Whether the scalable type is legal, and no legal one has more lanes of its kind.
bool dag_fills_register(const Dag *dag, ValueType type);

// Whether the processor chooses vscale, which is otherwise the least that the function allows.
static inline bool dag_has_unknown_vscale(const Dag *dag) {
    return dag->machine->features & dag->machine->tables->traits[TRAIT_SCALABLE_VECTORS];
}

// Whether vector registers may do work that the IR did not give to vectors or floats.
static inline bool dag_may_use_vectors_unasked(const Dag *dag) {
    return !(dag->machine->global->attributes->flags & FUNCTION_NO_IMPLICIT_FLOAT) &&
           dag_type_is_legal(dag, VT_V16I8);
}

// Whether an access must be aligned to its size, up to the stack's alignment.
static inline bool dag_needs_alignment(const Dag *dag) {
    return dag->machine->features & dag->machine->tables->traits[TRAIT_STRICT_ALIGNMENT];
}

// Whether the legaliser has got as far as integers, after which there is no i1.
static inline bool dag_has_legal_integers(const Dag *dag) {
    return dag->boolean_type == VT_I32;
}

// Reports that `what` is not supported, at the instruction that the nodes now being made come from.
_Noreturn void dag_unsupported(const Dag *dag, const char *what);
// For a lowering whose integer may be wider than any operand. Refuses one that is past the limit.
ValueType dag_wider_integer(const Dag *dag, uint64_t width);
// The type with each lane widened to whole bytes.
ValueType dag_in_whole_bytes(const Dag *dag, ValueType type);

#endif
