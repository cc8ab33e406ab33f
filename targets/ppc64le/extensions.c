// What the upper half of an i32's register holds. Word shifts, masks and loads clear it and
// algebraic shifts fill it with the sign, so that many extensions need no instruction. Arithmetic
// works on all 64 bits and leaves anything there. This must agree with the rules.
#include "ppc64le/rules.h"

// A set of these.
enum { UPPER_ZEROS = 1, UPPER_SIGNS = 2, UPPER_BOTH = 3 };

enum { MAX_VISITS = 24 };

typedef struct Search {
    const Selector *selector;
    // A parameter that is met again is taken to hold whatever its other arguments do.
    NodeId parameters[MAX_VISITS];
    unsigned parameter_count, visits;
} Search;

static unsigned upper_half(Search *search, NodeId id);

static unsigned common_upper_half(Search *search, NodeId a, NodeId b) {
    unsigned first = upper_half(search, a);
    return first ? first & upper_half(search, b) : 0;
}

static unsigned of_parameter(Search *search, NodeId id) {
    for (unsigned index = 0; index < search->parameter_count; index++)
        if (search->parameters[index] == id)
            return UPPER_BOTH;
    search->parameters[search->parameter_count++] = id;
    const Graph *graph = &search->selector->dag->graph;
    const Node *node = node_at(search->selector, id);
    unsigned known = UPPER_BOTH;
    for (uint32_t index = graph->blocks.items[node->block].first_incoming;
         known && index != UINT32_MAX; index = graph->edges.items[index].next_incoming) {
        uint32_t argument = graph->edges.items[index].first_argument + node->position;
        known &= upper_half(search, graph->arguments.items[argument]);
    }
    search->parameter_count--;
    return known;
}

// For a node whose upper half is cleared.
static unsigned cleared(const Search *search, NodeId id) {
    return dag_known_bits(search->selector->dag, id).zeros >> 31 & 1 ? UPPER_BOTH : UPPER_ZEROS;
}

static unsigned of_logic(Search *search, NodeId id) {
    const Node *node = node_at(search->selector, id);
    NodeId a = node->operands[0], b = node->operands[1];
    const Node *right = node_at(search->selector, b);
    if (right->opcode == OP_CONST && node->opcode == OP_AND)
        return right->value >= 0 ? UPPER_BOTH : 0;
    if (right->opcode == OP_CONST)
        return right->value >= 0 ? upper_half(search, a) : 0;
    if (node->opcode == OP_OR) {
        NodeId base = ppc64le_insertion_base(search->selector, id);
        if (base != NO_NODE)
            return upper_half(search, base) & UPPER_ZEROS ? cleared(search, id) : 0;
    }
    if (node->opcode != OP_AND)
        return common_upper_half(search, a, b);
    unsigned first = upper_half(search, a), second = upper_half(search, b);
    if (first == UPPER_BOTH || second == UPPER_BOTH)
        return UPPER_BOTH;
    return (first & second) | ((first | second) & UPPER_ZEROS);
}

// A truncation gives its operand's register.
static unsigned of_wide_value(const Search *search, NodeId id) {
    const Dag *dag = search->selector->dag;
    return (dag_known_bits(dag, id).zeros >> 32 == UINT32_MAX ? UPPER_ZEROS : 0) |
           (dag_sign_bits(dag, id) > 32 ? UPPER_SIGNS : 0);
}

static unsigned upper_half(Search *search, NodeId id) {
    if (search->visits == MAX_VISITS)
        return 0;
    search->visits++;
    const Node *node = node_at(search->selector, id);
    if (node->type != VT_I32)
        return of_wide_value(search, id);
    switch (node->opcode) {
    case OP_CONST: return node->value >= 0 ? UPPER_BOTH : UPPER_SIGNS;
    case OP_LOAD_U8:
    case OP_LOAD_U16:
    case OP_ICMP:
    case OP_FCMP:
    case OP_CTLZ: return UPPER_BOTH;
    case OP_LOAD:
    case OP_SHL:
    case OP_LSHR:
    case OP_ROTL:
    case OP_FPTOSI:
    case OP_FPTOUI:
    case OP_EXTRACT_LANE: return cleared(search, id);
    case OP_ASHR:
    case OP_SEXT8:
    case OP_SEXT16: return UPPER_SIGNS;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return of_logic(search, id);
    case OP_TRUNC: return of_wide_value(search, node->operands[0]);
    case OP_SELECT: return common_upper_half(search, node->operands[1], node->operands[2]);
    case OP_PARAMETER: return of_parameter(search, id);
    default: return 0;
    }
}

bool ppc64le_is_extended(const Selector *selector, NodeId node, Opcode extension) {
    Search search = {.selector = selector};
    return upper_half(&search, node) & (extension == OP_ZEXT ? UPPER_ZEROS : UPPER_SIGNS);
}
