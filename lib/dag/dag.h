// The SelectionDAG: one graph for a whole function, with explicit blocks.
//
// Nodes lie in one array, each after its operands, and a block is a run of them. A block's effects
// are chained by that order: they happen as they lie, and a load happens between the effects on
// either side of it. A floating node, such as a constant, belongs to no block. In place of phis, a
// block has parameters and each edge into it has arguments, so nothing refers forward. Creating a
// node folds it and shares it with an equal one in its block. Most passes change the graph by
// copying it, so there are no lists of users to keep.
//
// This header has the data structure and its queries. Each layer of the folder uses only those
// before it:
//
//   legality.h, known_bits.h, uses.h     analyses
//   storage.h, blocks.h, constants.h     adding to the graph, with CSE
//   add.h, access.h, fold/               folding a node as it is added
//   nodes.h, float_bits.h, scalable.h    the other constructors
//   rewrite.h, passes/                   passes
//   print.h, verify.h                    looking at the result
#ifndef ISELC_DAG_DAG_H
#define ISELC_DAG_DAG_H

#include "machine/machine.h"

#define NO_NODE 0 // node 0 is never used

typedef enum NodeFlag {
    NODE_NO_UNSIGNED_WRAP = 1 << 0,
    NODE_NO_SIGNED_WRAP = 1 << 1,
    NODE_EXACT = 1 << 2,       // a division or right shift that drops no set bit
    NODE_DISJOINT = 1 << 3,    // an `or` that is also an `add`
    NODE_NOT_ZERO = 1 << 4,    // the operand of ctlz or cttz
    NODE_VOLATILE = 1 << 5,    // makes a load an effect
    NODE_SIGNED_LOAD = 1 << 6, // of a narrow integer, which had best be sign-extended
    NODE_ADVANCES = 1 << 7,    // an induction variable's next value, which no fold takes apart
    NODE_ORDERING_SHIFT = 8,   // three bits of AtomicOrdering
    NODE_ACCESS_SHIFT = 11,    // three bits: the log2 of an atomic's size
} NodeFlag;

// The `variant` of a parameter, an incoming register or a result is 0, or a width from which it is
// known to be zero-extended, or that plus this flag.
enum { EXTENDED_BY_SIGN = 0x80 };

typedef struct NodeList {
    uint32_t count;
    NodeId items[];
} NodeList;

// Unused bytes are zero, so equal nodes are equal as memory.
typedef struct Node {
    uint8_t opcode; // Opcode
    uint8_t variant;
    uint16_t flags; // NodeFlag
    ValueType type; // VT_VOID if it has no result or a list of them
    union {
        NodeId operands[4];
        struct {
            union {
                int64_t value;
                const uint64_t *words;
                const Symbol *symbol;
                const NodeList *list;
            };
            union {
                int64_t offset;
                const int32_t *mask; // of a shuffle: as in the IR
                const CallDescription *call;
                JumpTable *table;
                const void *detail;
            };
        };
        struct {
            BlockId block; // of a parameter
            uint32_t position;
        };
    };
} Node;
static_assert(sizeof(Node) == 24, "nodes are hot");

typedef struct DagEdge {
    BlockId target;
    float probability;
    EdgeKind kind;
    uint32_t first_argument; // in Graph.arguments; the target has a parameter for each
    uint32_t argument_count;
    uint32_t next_incoming; // the target's next edge, or UINT32_MAX
} DagEdge;

typedef struct DagBlock {
    NodeId first_node, end_node; // the last is its terminator
    uint32_t first_edge, edge_count;
    uint32_t first_incoming; // an edge, or UINT32_MAX
    uint32_t parameter_count;
    bool is_cold;
    const LandingPad *landing_pad;
    const Symbol *address_label;
} DagBlock;

typedef struct Graph {
    ARRAY(Node) nodes;
    Origin *origins; // of each node
    ARRAY(DagBlock) blocks;
    IndexArray order; // the blocks as they were begun: each after those that dominate it
    ARRAY(DagEdge) edges;
    IndexArray arguments;
    uint32_t *use_counts;   // after dag_count_uses; 0 for a dead node, at least 1 for an effect
    bool *argument_is_live; // likewise: whether its parameter is
} Graph;

// What the graph holds that the target lacks. The legaliser removes them in this order.
typedef enum Illegal {
    ILLEGAL_SCALABLE = 1 << 0,
    ILLEGAL_VECTOR = 1 << 1,
    ILLEGAL_FLOAT = 1 << 2,
    ILLEGAL_INTEGER = 1 << 3,
    ILLEGAL_OPERATION = 1 << 4,
} Illegal;

typedef struct CseEntry {
    NodeId node;
    uint32_t hash;
} CseEntry;

// A hash table of nodes, for CSE. An entry whose node is before `first` counts as empty, so raising
// `first` clears the table at no cost.
typedef struct CseTable {
    CseEntry *entries;
    uint32_t mask, count;
    NodeId first;
} CseTable;

// What becomes of a new node once it has been folded. The legaliser writes its expansions with the
// ordinary constructors, on any type, and chooses a strategy that hands it back whatever they make
// that is not legal yet.
typedef enum StrategyKind {
    // The usual one. The node goes through CSE, and Dag.illegal notes it if the target lacks it.
    STRATEGY_NOTE_ILLEGAL,
    // The same, except that `legalize` gets each node that is the scalable or the vector round's to
    // rewrite. It may return NO_NODE to keep the node as it is.
    STRATEGY_LEGALIZE_VECTORS,
    // The same, except that `legalize` gets each operation that is illegal on legal types.
    STRATEGY_EXPAND_OPERATIONS,
    // For -fast-isel. There is no CSE: the hooks get every node, and append what it becomes.
    STRATEGY_LEGALIZE_ON_THE_FLY,
} StrategyKind;

// It has a kind, and not only hooks, so that the usual strategy costs no indirect call.
typedef struct AddStrategy {
    StrategyKind kind;
    NodeId (*legalize)(Dag *dag, const Node *node);

    // Only for STRATEGY_LEGALIZE_ON_THE_FLY.
    NodeId (*add_leaf)(Dag *dag, const Node *node); // one with no operands and no effect
    NodeId (*add_parameter)(Dag *dag, ValueType type);
    void (*add_argument)(Dag *dag, NodeId value);
    void *state; // the hooks' own
} AddStrategy;

struct Dag {
    Graph graph;
    Arena *arena;
    MachineFunction *machine; // holds the frame and the pools from the start
    const Target *target;
    const InstructionSet *isa; // this and the next are the target's, kept at hand
    const Abi *abi;
    ValueType pointer_type;  // also the widest legal integer
    ClassId word_classes[2]; // of i32, and of the pointer type
    unsigned illegal;        // Illegal: noted as nodes are created
    ValueType boolean_type;  // of a scalar condition: i1 until integers are legalised, then i32
    bool has_scalable;       // as MachineFunction.has_scalable_vectors
    bool has_undefined;      // an `undef` node has been made
    AddStrategy strategy;

    const NodeId *received_parts; // of the function's arguments; valid only while it is being built

    BlockId block;         // being built
    Origin origin;         // given to new nodes
    NodeId shareable_from; // the block's first node
    NodeId last_effect;
    CseTable block_cse, floating_cse;
    uint32_t pending_argument; // where the next edge's arguments start
};

// ---- Looking at nodes. Creating a node moves them all, so copy what is needed later. ----

static inline const Node *dag_at(const Dag *dag, NodeId node) {
    return &dag->graph.nodes.items[node];
}

static inline ValueType dag_type(const Dag *dag, NodeId node) {
    return dag_at(dag, node)->type;
}

// Of an IR scalar or vector; VT_VOID for any other type. Unless the processor chooses vscale, a
// scalable vector is the fixed one that it is for a vscale of 1.
static inline ValueType dag_type_for(const Dag *dag, const Type *type) {
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        return vt_integer(type->bits);
    return dag->has_scalable ? vt_from_other_ir(type) : vt_fixed(vt_from_other_ir(type));
}

static inline bool dag_is(const Dag *dag, NodeId node, Opcode opcode) {
    return dag_at(dag, node)->opcode == opcode;
}

static inline bool dag_is_value(const Dag *dag, NodeId node, int64_t value) {
    return dag_is(dag, node, OP_CONST) && dag_at(dag, node)->value == value;
}

static inline uint32_t node_operand_count(const Node *node) {
    return opcode_is(node->opcode, OPCODE_LIST) ? node->list->count
                                                : opcode_info[node->opcode].operand_count;
}

static inline const NodeId *node_operands(const Node *node) {
    return opcode_is(node->opcode, OPCODE_LIST) ? node->list->items : node->operands;
}

// `node` if the condition holds, and otherwise NO_NODE. This masks where `?:` might branch: opcodes
// come in no pattern, so such a branch would often be mispredicted. Node 0 exists and is no operand
// of any other, so the caller can look the result up without testing it.
static inline NodeId node_if(bool condition, NodeId node) {
    return node & -(NodeId)condition;
}

// Operand 0 or 1 of a node that has no list; NO_NODE if it has too few.
static inline NodeId node_operand_or_none(const Node *node, unsigned index) {
    return node_if(opcode_info[node->opcode].operand_count > index, node->operands[index]);
}

// Whether node_operand_or_none reaches all of its operands.
static inline bool node_has_few_operands(const Node *node) {
    return !opcode_is(node->opcode, OPCODE_LIST) && opcode_info[node->opcode].operand_count <= 2;
}

static inline bool node_has_effect(const Node *node) {
    return (opcode_info[node->opcode].properties & OPCODE_EFFECT) | (node->flags & NODE_VOLATILE);
}

// Whether the node, if it unwinds, leaves by its block's edge 1.
static inline bool node_is_invoke(const Node *node) {
    return node->opcode == OP_CALL ? node->call->is_invoke
                                   : node->opcode == OP_INLINE_ASM && node->variant;
}

// A constant's value, zero-extended from a lane of at most 64 bits.
static inline uint64_t node_unsigned(const Node *node) {
    return (uint64_t)node->value & low_mask(vt_width(node->type));
}

// Whether the node is an `add`, or an `or` that is one.
static inline bool node_adds(const Node *node) {
    return node->opcode == OP_ADD || (node->opcode == OP_OR && (node->flags & NODE_DISJOINT));
}

static inline AtomicOrdering node_ordering(const Node *node) {
    return (node->flags >> NODE_ORDERING_SHIFT) & 7;
}

static inline unsigned node_access_bytes(const Node *node) {
    return 1U << ((node->flags >> NODE_ACCESS_SHIFT) & 7);
}

// `width` bits, at most 64, of a `const` or `wide_const` as it would lie in memory.
uint64_t node_constant_bits(const Node *node, unsigned start, unsigned width);

// Room for the operands of a node that has a list.
NodeList *dag_new_list(Dag *dag, uint32_t count);

#endif
