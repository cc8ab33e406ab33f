// The SelectionDAG: one graph for a whole function, with explicit blocks.
//
// Nodes lie in one array, each after its operands, and a block is a run of them. A block's effects
// are chained by that order: they happen as they lie, and a load happens between the effects on
// either side of it. In place of phis, a block has parameters and each edge into it has arguments,
// so nothing refers forward. Creating a node folds it and shares it with an equal one in its block.
// A pass changes the graph by copying it (see rewrite.h), so there are no lists of users to keep.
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
    NODE_ADVANCES = 1 << 7,    // a loop variable's next value, which users must not look through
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
    ILLEGAL_VECTOR = 1 << 0,
    ILLEGAL_FLOAT = 1 << 1,
    ILLEGAL_INTEGER = 1 << 2,
    ILLEGAL_OPERATION = 1 << 3,
} Illegal;

typedef struct SharedNode {
    NodeId node;
    uint32_t hash;
} SharedNode;

// A hash table of nodes. An entry whose node is before `first` is empty, so raising that clears it.
typedef struct SharedNodes {
    SharedNode *entries;
    uint32_t mask, count;
    NodeId first;
} SharedNodes;

// Take over the adding of nodes, parameters and arguments, once a node has been folded.
typedef struct DirectHooks {
    NodeId (*add_node)(Dag *dag, const Node *node);
    NodeId (*add_leaf)(Dag *dag, const Node *node); // one with no operands and no effect
    NodeId (*add_parameter)(Dag *dag, ValueType type);
    void (*add_argument)(Dag *dag, NodeId value);
} DirectHooks;

struct Dag {
    Graph graph;
    Arena *arena;
    MachineFunction *machine; // holds the frame and the pools from the start
    const Target *target;
    const InstructionSet *isa; // this and the next are the target's, kept at hand
    const Abi *abi;
    ValueType pointer_type;  // also the widest legal integer
    ClassId word_classes[2]; // of i32, and of that
    unsigned illegal;        // Illegal: noted as nodes are created
    ValueType boolean_type;  // of a scalar condition: i1 until integers are legalised, then i32
    bool has_undefined;      // an `undef` node has been made
    // While set, creating an operation that is illegal on legal types calls this instead.
    NodeId (*expand)(Dag *dag, const Node *node);
    // The same for any node that is the vector round's to rewrite. NO_NODE keeps it.
    NodeId (*expand_vector)(Dag *dag, const Node *node);
    DirectHooks *direct; // NULL, except for the one-pass selector

    BlockId block;         // being built
    Origin origin;         // given to new nodes
    NodeId shareable_from; // the block's first node
    NodeId last_effect;
    SharedNodes shared_in_block, shared_floating;
    uint32_t pending_argument; // where the next edge's arguments start
};

Dag *dag_create(MachineFunction *machine, uint32_t expected_nodes, DirectHooks *direct);

// ---- Looking at nodes. Creating a node moves them all, so copy what is needed later. ----

static inline const Node *dag_at(const Dag *dag, NodeId node) {
    return &dag->graph.nodes.items[node];
}

static inline ValueType dag_type(const Dag *dag, NodeId node) {
    return dag_at(dag, node)->type;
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

// Operand 0 or 1 of a node that has no list; NO_NODE if it has too few. Since there is a node 0, a
// pass can treat both alike without a branch, which would be hard to predict.
static inline NodeId node_operand_or_none(const Node *node, unsigned index) {
    return node->operands[index] & -(NodeId)(opcode_info[node->opcode].operand_count > index);
}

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

// The register class of a legal type, or NO_CLASS.
ClassId dag_find_class(const Dag *dag, ValueType type);

static inline ClassId dag_class_for(const Dag *dag, ValueType type) {
    bool is_word = (type == VT_I32) | (type == dag->pointer_type); // with one branch
    return is_word ? dag->word_classes[type != VT_I32] : dag_find_class(dag, type);
}

static inline bool dag_type_is_legal(const Dag *dag, ValueType type) {
    return type == VT_I32 || type == dag->pointer_type || dag_find_class(dag, type) != NO_CLASS;
}

// Reports that `what` is not supported, at the instruction that the nodes now being made come from.
_Noreturn void dag_unsupported(const Dag *dag, const char *what);
// For a lowering whose integer may be wider than any operand. Refuses one that is past the limit.
ValueType dag_wider_integer(const Dag *dag, uint64_t width);
// The type with each lane widened to whole bytes.
ValueType dag_in_whole_bytes(const Dag *dag, ValueType type);

// Whether the operation needs no legalising. `operand` is the type of its first operand.
bool dag_supports(const Dag *dag, Opcode opcode, ValueType type, ValueType operand);

// Which round of the legaliser the node calls for, as an Illegal; 0 if none.
unsigned dag_illegality(const Dag *dag, const Node *node);

// ---- Creating nodes. Any operation may be created on any type, at any stage. ----

// Folds the node, or finds an equal one, or appends it to the current block. It may be changed.
NodeId dag_add_folded(Dag *dag, Node *node);

static inline NodeId dag_add(Dag *dag, Node node) {
    return dag_add_folded(dag, &node);
}

static inline NodeId dag_unary(Dag *dag, Opcode opcode, ValueType type, NodeId a) {
    return dag_add(dag, (Node){.opcode = opcode, .type = type, .operands = {a}});
}

// The result has the type of `a`.
static inline NodeId dag_binary(Dag *dag, Opcode opcode, NodeId a, NodeId b) {
    return dag_add(dag, (Node){.opcode = opcode, .type = dag_type(dag, a), .operands = {a, b}});
}

// The result has the type of `b`.
static inline NodeId dag_ternary(Dag *dag, Opcode opcode, NodeId a, NodeId b, NodeId c) {
    return dag_add(dag, (Node){.opcode = opcode, .type = dag_type(dag, b), .operands = {a, b, c}});
}

// `value` is sign-extended or truncated to the width of a lane.
NodeId dag_constant(Dag *dag, ValueType type, int64_t value);
// From the bits as they would lie in memory. The words are copied if they are needed.
NodeId dag_constant_words(Dag *dag, ValueType type, const uint64_t *words);
// In each lane, the bits from `start` up to `end` set and the others clear.
NodeId dag_bit_range(Dag *dag, ValueType type, unsigned start, unsigned end);
NodeId dag_undefined(Dag *dag, ValueType type);
// The node, or zero if it is `undef`.
NodeId dag_defined(Dag *dag, NodeId node);
NodeId dag_freeze(Dag *dag, NodeId node);
NodeId dag_symbol(Dag *dag, const Symbol *symbol, int64_t offset);
NodeId dag_slot(Dag *dag, SlotId slot, int64_t offset);
// The address of a new slot.
NodeId dag_temporary(Dag *dag, uint64_t size, uint32_t alignment);
NodeId dag_incoming(Dag *dag, ValueType type, Register reg);
NodeId dag_read_register(Dag *dag, Register reg);
// A node's results are created right after it.
NodeId dag_result(Dag *dag, NodeId node, uint32_t index, ValueType type);
NodeList *dag_new_list(Dag *dag, uint32_t count);

// `a` with a constant of its own type.
NodeId dag_binary_constant(Dag *dag, Opcode opcode, NodeId a, int64_t value);
NodeId dag_not(Dag *dag, NodeId a);
NodeId dag_negate(Dag *dag, NodeId a);
NodeId dag_bitcast(Dag *dag, ValueType type, NodeId a);
// Extends with `extension` (OP_ZEXT, OP_SEXT or OP_ANYEXT), truncates or does nothing.
static inline NodeId dag_resize(Dag *dag, Opcode extension, ValueType type, NodeId a) {
    unsigned width = vt_width(dag_type(dag, a));
    if (width == vt_width(type))
        return a;
    return dag_unary(dag, width < vt_width(type) ? extension : OP_TRUNC, type, a);
}
// An integer wider than this is cut and joined by halves, which its pieces share. Piece by piece,
// the work would grow with the square of its width.
enum { HALVED_INTEGER_BITS = 512 };
// An integer of `width` bits. Those past the end of `whole` are zeros.
NodeId dag_extract_bits(Dag *dag, NodeId whole, unsigned start, unsigned width);
NodeId dag_concatenate(Dag *dag, NodeId low, NodeId high);
// Replaces the bits above the low `width` by zeros (OP_ZEXT) or by the sign (OP_SEXT).
NodeId dag_extend_in_place(Dag *dag, Opcode extension, NodeId a, unsigned width);

// A condition has Dag.boolean_type; on vectors, lanes of i1. Conditions combine by and and or.
NodeId dag_condition(Dag *dag, Opcode opcode, unsigned variant, NodeId a, NodeId b);
NodeId dag_compare(Dag *dag, IntPredicate predicate, NodeId a, NodeId b);
NodeId dag_compare_constant(Dag *dag, IntPredicate predicate, NodeId a, int64_t value);
NodeId dag_float_compare(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b);
NodeId dag_invert_condition(Dag *dag, NodeId condition);
NodeId dag_select(Dag *dag, NodeId condition, NodeId if_true, NodeId if_false);

NodeId dag_extract_lane(Dag *dag, NodeId vector, unsigned lane);
NodeId dag_insert_lane(Dag *dag, NodeId vector, NodeId scalar, unsigned lane);
NodeId dag_build_vector(Dag *dag, ValueType type, const NodeId *scalars);
// The mask is not copied. It has an entry for each lane of `type`.
NodeId dag_shuffle(Dag *dag, ValueType type, NodeId a, NodeId b, const int32_t *mask);
// The lanes from `first` on, as many as `type` has; those past the end are undefined.
NodeId dag_subvector(Dag *dag, ValueType type, NodeId vector, unsigned first);
// Each piece gives an equal share of the lanes, from its start.
NodeId dag_join_vectors(Dag *dag, ValueType type, const NodeId *pieces, unsigned count);

// A place in memory, and what is known of it.
typedef struct Access {
    NodeId address;
    uint8_t alignment_log2;
    uint16_t flags; // NODE_VOLATILE
} Access;

static inline Access access_aligned(NodeId address, uint64_t alignment) {
    return (Access){address, (uint8_t)floor_log2(alignment), 0};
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

Access dag_access_at(Dag *dag, Access base, int64_t offset);
NodeId dag_load(Dag *dag, ValueType type, Access from);
void dag_store(Dag *dag, Access to, NodeId value);

// ---- Blocks. A block is begun, filled, given its terminator and then its edges. ----

BlockId dag_new_block(Dag *dag);
void dag_begin_block(Dag *dag, BlockId block);
NodeId dag_parameter(Dag *dag, ValueType type);
NodeId dag_extended_parameter(Dag *dag, ValueType type, uint8_t extension);

// An edge takes the arguments that were added since the last edge. Create them before the
// terminator.
void dag_add_argument(Dag *dag, NodeId value);
void dag_add_edge(Dag *dag, BlockId target, EdgeKind kind, float probability);

// Whole terminators. The jump passes `count` arguments; the branch's edges pass none. A negative
// probability is a guess: its size is a weight, which what is learnt of loops and cold code scales.
#define UNKNOWN_PROBABILITY (-1.0F)
void dag_jump(Dag *dag, BlockId target, const NodeId *arguments, uint32_t count);
void dag_branch(Dag *dag, NodeId condition, BlockId if_true, BlockId if_false, float probability);

// ---- Analysis ----

// What is known of each bit of a value, or of every lane, no wider than 64 bits.
typedef struct KnownBits {
    uint64_t zeros, ones;
} KnownBits;

KnownBits dag_known_bits(const Dag *dag, NodeId node);
// How many of the top bits are known to be equal: at least 1.
unsigned dag_sign_bits(const Dag *dag, NodeId node);

void dag_count_uses(Dag *dag);
void dag_print(Buffer *out, const Dag *dag);
void dag_print_node(Buffer *out, const Dag *dag, NodeId id);
// In the language of Graphviz.
void dag_print_graph(Buffer *out, const Dag *dag);
void dag_verify(const Dag *dag);

#endif
