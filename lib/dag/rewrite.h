// The frame of every pass over the DAG. The old graph is walked in order, dead nodes left out, and
// the pass says what each node becomes in a new graph. Whatever it creates is folded and shared
// like any other node, and it may end the current block and begin others.
//
// A floating node is seen from every block, so it must become floating nodes. A debugger is shown
// what a node became as that node's value, so one of the same type must agree with it in every bit.
#ifndef ISELC_DAG_REWRITE_H
#define ISELC_DAG_REWRITE_H

#include "dag/nodes.h"

typedef struct Rewriter Rewriter;

// A pass with state of its own puts this first in a larger struct.
struct Rewriter {
    Dag *dag;
    Graph old;            // with its use counts
    NodeId *map;          // what each old node became; a pass that makes several keeps them itself
    AddStrategy strategy; // optional: for the nodes that the pass creates

    // Creates what the node becomes, and returns its entry for the map. Parameters come here too.
    NodeId (*rewrite_node)(Rewriter *rewriter, NodeId old);
    uint32_t argument; // being rewritten, in `old.arguments`
    // Optional. Adds to `arguments` a value for each parameter that one of this type became.
    void (*rewrite_argument)(Rewriter *rewriter, NodeId old, IndexArray *arguments);
    // Optional. The pointer-sized parts that a node has been split into, or NULL.
    const NodeId *(*parts_of)(const Rewriter *rewriter, NodeId old);
};

// Takes the graph out of the DAG, which is left empty, and fills in `dag`, `old` and `map`.
void rewrite_begin(Rewriter *rewriter, Dag *dag);
void rewrite_run(Rewriter *rewriter);

static inline const Node *rewrite_old(const Rewriter *rewriter, NodeId old) {
    return &rewriter->old.nodes.items[old];
}

// The old node with its operands looked up in the map.
Node rewrite_mapped(Rewriter *rewriter, NodeId old);
// Creates just that.
NodeId rewrite_copy(Rewriter *rewriter, NodeId old);

#endif
