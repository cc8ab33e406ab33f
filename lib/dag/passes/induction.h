// What the three steps of loop strength reduction share. strength_reduction.c explains them.
#ifndef ISELC_DAG_PASSES_INDUCTION_H
#define ISELC_DAG_PASSES_INDUCTION_H

#include "dag/dag.h"

enum { MOST_TERMS = 3, MOST_USES = 12 };

// A node from outside the loop, times a constant.
typedef struct Term {
    NodeId node;
    int64_t scale;
} Term;

typedef struct Variable Variable;
typedef struct InductionUse InductionUse;

// The value `variable * stride + terms + offset`. A stride that is a constant has no node.
typedef struct Linear {
    Variable *variable;
    Term stride, terms[MOST_TERMS];
    unsigned term_count;
    int64_t offset;
    InductionUse *use; // if anything in the loop but another linear value uses it
} Linear;

// How the value of an induction variable use is computed.
typedef enum Formula {
    FORMULA_UNCHANGED,
    FORMULA_REBASED,      // a base from before the loop, plus the variable times the stride
    FORMULA_INDEXED,      // the same, but that product is a new variable, which uses share
    FORMULA_OWN_VARIABLE, // a new variable
} Formula;

// An induction variable use: the linear values that differ only in their offsets, and so can share
// one formula.
struct InductionUse {
    const Linear *first;
    float share; // the fraction of the loop's iterations that need it
    unsigned user_count;
    NodeId access; // its only user, if that is a load or store in the latch

    // Whether every user is an access whose address mode can do the last addition: of the value as
    // the IR has it, of a base and the shifted variable, or of a base and an unshifted index.
    bool folds_as_it_is, folds_scaled_index, folds_index;

    Formula formula;
    InductionUse *leader; // the first with the same stride, which keeps the shared variable
    int64_t bias;         // the offset that its base or its own variable includes

    // In the new graph.
    NodeId base, parameter, step;
};

// An induction variable: a parameter of a loop's header, to which each iteration adds the same
// step.
struct Variable {
    BlockId header, latch;
    NodeId parameter, start, step, next;
    uint32_t entry_argument, back_argument; // in Graph.arguments
    NodeId exit_test; // compares `next` with a bound, for the latch's branch only; or NO_NODE

    bool is_needed;     // by more than its uses and its exit test
    bool outlives_next; // its value is used after the next has been computed
    bool may_reduce;    // its loop is small enough to have registers to spare
    bool counts_down;
    InductionUse *uses; // NULL, or room for MOST_USES
    unsigned use_count;

    // In the new graph.
    NodeId counter, next_counter, new_next;
    BlockId new_next_block;
};

typedef struct Inductions {
    Dag *dag;
    FlowGraph flow;
    ARRAY(Variable) variables; // those of one loop are together
    BlockId *blocks;           // of each node
    Linear **linear;           // of each node, or NULL
} Inductions;

// False if the function has no induction variables.
bool find_inductions(Inductions *inductions);
// False if nothing is to change.
bool choose_formulas(Inductions *inductions);

// Whether the value is only the variable plus a constant.
static inline bool linear_is_bare(const Linear *linear) {
    return linear->stride.scale == 1 && !linear->stride.node && linear->term_count == 0;
}

// The shift of an index that makes the stride, or -1.
static inline int stride_shift(Term stride) {
    return !stride.node && stride.scale > 0 && is_power_of_two((uint64_t)stride.scale)
               ? (int)floor_log2((uint64_t)stride.scale)
               : -1;
}

// The type that the node loads or stores at the address in its operand `index`, or VT_VOID.
static inline ValueType accessed_type(const Node *nodes, const Node *user, uint32_t index) {
    if (user->opcode == OP_PREFETCH)
        return VT_I64;
    if (index != 0)
        return VT_VOID;
    switch (user->opcode) {
    case OP_LOAD:
    case OP_LOAD_ACTIVE: return user->type;
    case OP_STORE:
    case OP_STORE_ACTIVE: return nodes[user->operands[1]].type;
    default: return VT_VOID;
    }
}

#endif
