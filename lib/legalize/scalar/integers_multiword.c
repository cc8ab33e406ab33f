// Arithmetic on lists of words. Two words use the target's pair operations where it has them.
#include "legalize/scalar/integers.h"

static bool supports(const Dag *dag, Opcode opcode) {
    return dag_supports(dag, opcode, dag->pointer_type, dag->pointer_type);
}

static void add_pair_node(Dag *dag, Node node, NodeId *result) {
    node.type = dag->pointer_type;
    NodeId pair = dag_add(dag, node);
    result[0] = dag_result(dag, pair, 0, node.type);
    result[1] = dag_result(dag, pair, 1, node.type);
}

// 1 if a < b, as a word.
static NodeId is_below(Dag *dag, NodeId a, NodeId b) {
    if (a == b || dag_is_value(dag, b, 0))
        return dag_constant(dag, dag->pointer_type, 0);
    return dag_resize(dag, OP_ZEXT, dag->pointer_type, dag_compare(dag, INT_ULT, a, b));
}

// Adds or subtracts one word, and adds the carry or borrow to `carry`.
static NodeId add_word(Dag *dag, Opcode opcode, NodeId a, NodeId b, NodeId *carry) {
    NodeId result = dag_binary(dag, opcode, a, b);
    NodeId lost = opcode == OP_ADD ? is_below(dag, result, b) : is_below(dag, a, b);
    *carry = dag_binary(dag, OP_ADD, *carry, lost);
    return result;
}

// Adds or subtracts word by word, from the lowest. Without a pair operation, each carry is found by
// a compare.
void add_parts(Dag *dag, Opcode opcode, const NodeId *a, const NodeId *b, unsigned count,
               NodeId *result) {
    Opcode pair = opcode == OP_ADD ? OP_ADD_PAIR : OP_SUB_PAIR;
    bool may_carry =
        !dag_is_value(dag, b[0], 0) && !(opcode == OP_ADD && dag_is_value(dag, a[0], 0));
    if (count == 2 && may_carry && supports(dag, pair)) {
        add_pair_node(dag, (Node){.opcode = pair, .operands = {a[0], a[1], b[0], b[1]}}, result);
        return;
    }
    NodeId carry = dag_constant(dag, dag->pointer_type, 0);
    for (unsigned i = 0; i < count; i++) {
        NodeId carried = carry;
        carry = dag_constant(dag, dag->pointer_type, 0);
        result[i] =
            add_word(dag, opcode, add_word(dag, opcode, a[i], b[i], &carry), carried, &carry);
    }
}

// ---- Multiplication ----

static void full_product(Dag *dag, Opcode high, NodeId a, NodeId b, NodeId *result) {
    Opcode pair = high == OP_UMULH ? OP_UMUL_PAIR : OP_SMUL_PAIR;
    if (dag_is_value(dag, a, 0) || dag_is_value(dag, b, 0)) {
        result[0] = result[1] = dag_constant(dag, dag->pointer_type, 0);
    } else if (supports(dag, pair)) {
        add_pair_node(dag, (Node){.opcode = pair, .operands = {a, b}}, result);
    } else {
        result[0] = dag_binary(dag, OP_MUL, a, b);
        result[1] = dag_binary(dag, high, a, b);
    }
}

static bool is_sign_extended(Dag *dag, const NodeId *pair) {
    return pair[1] == dag_binary_constant(dag, OP_ASHR, pair[0], vt_width(dag->pointer_type) - 1);
}

// Schoolbook multiplication, keeping only the low `count` words.
void multiply_parts(Dag *dag, const NodeId *a, const NodeId *b, unsigned count, NodeId *result) {
    if (count == 2 && is_sign_extended(dag, a) && is_sign_extended(dag, b)) {
        full_product(dag, OP_SMULH, a[0], b[0], result);
        return;
    }
    for (unsigned i = 0; i < count; i++)
        result[i] = dag_constant(dag, dag->pointer_type, 0);
    for (unsigned i = 0; i < count; i++) {
        // A product plus two words never overflows two words.
        NodeId carry = dag_constant(dag, dag->pointer_type, 0);
        for (unsigned j = 0; i + j + 1 < count; j++) {
            NodeId product[2];
            full_product(dag, OP_UMULH, a[i], b[j], product);
            NodeId sum = add_word(dag, OP_ADD, product[0], result[i + j], &product[1]);
            result[i + j] = add_word(dag, OP_ADD, sum, carry, &product[1]);
            carry = product[1];
        }
        NodeId top = dag_binary(dag, OP_ADD, result[count - 1], carry);
        result[count - 1] =
            dag_binary(dag, OP_ADD, dag_binary(dag, OP_MUL, a[i], b[count - 1 - i]), top);
    }
}

// ---- Shifts ----

typedef struct Shift {
    Dag *dag;
    Opcode opcode;
    unsigned count;
    NodeId fill; // what is shifted in
} Shift;

// The word that moves to `index` in a shift by whole words.
static NodeId word_from(const Shift *shift, const NodeId *words, unsigned index,
                        uint64_t distance) {
    uint64_t source = shift->opcode == OP_SHL ? index - distance : index + distance;
    return source < shift->count ? words[source] : shift->fill;
}

// A word shifted by less than its width, with bits from its neighbour coming in.
static NodeId shift_word(const Shift *shift, NodeId word, NodeId neighbour, NodeId distance) {
    Dag *dag = shift->dag;
    if (dag_is_value(dag, distance, 0) || (word == shift->fill && neighbour == shift->fill))
        return word;
    if (neighbour == shift->fill)
        return dag_binary(dag, shift->opcode, word, distance);
    return shift->opcode == OP_SHL ? dag_ternary(dag, OP_FSHL, word, neighbour, distance)
                                   : dag_ternary(dag, OP_FSHR, neighbour, word, distance);
}

// First by the distance within a word, then by each power of two of whole words that it has.
void shift_parts(Dag *dag, Opcode opcode, const NodeId *a, NodeId distance, unsigned count,
                 NodeId *result) {
    unsigned width = vt_width(dag->pointer_type);
    Shift shift = {dag, opcode, count,
                   opcode == OP_ASHR ? dag_binary_constant(dag, OP_ASHR, a[count - 1], width - 1)
                                     : dag_constant(dag, dag->pointer_type, 0)};
    NodeId within = dag_binary_constant(dag, OP_AND, distance, width - 1);
    for (unsigned i = 0; i < count; i++) {
        // The shift of a word that is followed by a sign is arithmetic only if the sign is its own.
        NodeId neighbour = word_from(&shift, a, i, 1);
        result[i] = opcode == OP_ASHR && i + 1 < count && !dag_is_value(dag, within, 0)
                        ? dag_ternary(dag, OP_FSHR, neighbour, a[i], within)
                        : shift_word(&shift, a[i], neighbour, within);
    }
    if (dag_is(dag, distance, OP_CONST)) {
        uint64_t words = node_unsigned(dag_at(dag, distance)) / width;
        for (unsigned step = 0; step < count; step++) {
            unsigned i = opcode == OP_SHL ? count - 1 - step : step;
            result[i] = word_from(&shift, result, i, words);
        }
        return;
    }
    NodeId *before = arena_new(dag->arena, NodeId, count);
    for (uint64_t words = 1; words < count; words *= 2) {
        NodeId bit = dag_binary_constant(dag, OP_AND, distance, (int64_t)(words * width));
        NodeId moves = dag_compare_constant(dag, INT_NE, bit, 0);
        memcpy(before, result, count * sizeof *before);
        for (unsigned i = 0; i < count; i++)
            result[i] = dag_select(dag, moves, word_from(&shift, before, i, words), before[i]);
    }
}

// ---- Compares ----

static bool all_are(const Dag *dag, const NodeId *parts, unsigned count, int64_t value) {
    while (count && dag_is_value(dag, parts[count - 1], value))
        count--;
    return count == 0;
}

// Equality is a test of all the words' differences at once. An order is decided by the highest word
// that differs, and only the top word has a sign.
NodeId compare_parts(Dag *dag, IntPredicate predicate, const NodeId *a, const NodeId *b,
                     unsigned count) {
    if (int_predicate_is_equality(predicate)) {
        NodeId difference = dag_constant(dag, dag->pointer_type, 0);
        for (unsigned i = 0; i < count; i++)
            difference = dag_binary(dag, OP_OR, difference, dag_binary(dag, OP_XOR, a[i], b[i]));
        return dag_compare_constant(dag, predicate, difference, 0);
    }
    // "Less" and its inverse: the low words cannot matter if nothing is below them.
    bool is_less = (int_predicate_unsigned(predicate) & ~1U) == INT_ULT;
    if (all_are(dag, b, count - 1, is_less ? 0 : -1))
        return dag_compare(dag, predicate, a[count - 1], b[count - 1]);
    if (!is_less) {
        SWAP(a, b);
        predicate = int_predicate_swapped(predicate);
    }
    if (a[count - 1] == b[count - 1] && count == 2)
        return dag_compare(dag, int_predicate_unsigned(predicate), a[0], b[0]);
    if (count == 2 && dag_supports(dag, OP_ICMP_PAIR, VT_I32, dag->pointer_type))
        return dag_add(
            dag, (Node){OP_ICMP_PAIR, predicate, 0, VT_I32, .operands = {a[0], a[1], b[0], b[1]}});
    NodeId result = dag_compare(dag, int_predicate_unsigned(predicate), a[0], b[0]);
    for (unsigned i = 1; i < count; i++) {
        NodeId here = dag_compare(
            dag, i + 1 < count ? int_predicate_unsigned(predicate) : predicate, a[i], b[i]);
        result = dag_select(dag, dag_compare(dag, INT_EQ, a[i], b[i]), result, here);
    }
    return result;
}
