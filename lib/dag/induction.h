// Induction variables: parameters of a loop's header that each iteration advances by a fixed step.
//
// A value that is a linear function of one need not be computed afresh each time. It can have a
// variable of its own, or be an address mode whose base is worked out before the loop. A variable
// that is then left with nothing to do but end the loop counts down to zero instead.
//
// induction_find.c finds the variables and their linear values, induction_plan.c chooses the
// cheapest way to have each, and induction_rewrite.c makes it so.
#ifndef ISELC_DAG_INDUCTION_H
#define ISELC_DAG_INDUCTION_H

#include "dag/dag.h"

// The pass.
void reduce_induction_variables(Dag *dag);

enum { MOST_TERMS = 3, MOST_STREAMS = 12 };

// A node from outside the loop, times a constant.
typedef struct Term {
    NodeId node;
    int64_t scale;
} Term;

typedef struct Variable Variable;
typedef struct Stream Stream;

// The variable times `stride`, plus the terms, plus the offset. A stride need not have a node.
typedef struct Linear {
    Variable *variable;
    Term stride, terms[MOST_TERMS];
    unsigned term_count;
    int64_t offset;
    Stream *stream; // if anything in the loop but another linear value uses it
} Linear;

typedef enum Way {
    WAY_UNCHANGED,
    WAY_REBASED, // a base from before the loop, plus the variable times the stride
    WAY_INDEXED, // the same, but that product is a new variable, which streams share
    WAY_OWN,     // a new variable
} Way;

// The linear values that differ only in their offsets.
struct Stream {
    const Linear *first;
    float share; // of the iterations that need it
    unsigned use_count;
    NodeId access; // its only user, if that is a load or store in the latch

    // Whether every user is an access that can fold what is left to add.
    bool folds_as_it_is, folds_scaled_index, folds_index;

    Way way;
    Stream *leader; // the first with the same stride, which keeps the shared variable
    int64_t bias;   // the offset that its base or its own variable includes

    // In the new graph.
    NodeId base, parameter, step;
};

struct Variable {
    BlockId header, latch;
    NodeId parameter, start, step, next;
    uint32_t entry_argument, back_argument; // in Graph.arguments
    NodeId exit_test; // compares `next` with a bound, for the latch's branch only; or NO_NODE

    bool is_needed;     // by more than its streams and its exit test
    bool outlives_next; // its value is used after the next has been computed
    bool may_reduce;    // its loop is small enough to have registers to spare
    bool counts_down;
    Stream *streams; // room for MOST_STREAMS, from the first on
    unsigned stream_count;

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
bool plan_inductions(Inductions *inductions);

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
    if (index != 0 || (user->opcode != OP_LOAD && user->opcode != OP_STORE))
        return VT_VOID;
    return user->opcode == OP_LOAD ? user->type : nodes[user->operands[1]].type;
}

#endif
