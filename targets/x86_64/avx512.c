// Selecting the operations of AVX-512 that depend on more than a rule can say.
#include "x86_64/rules.h"

// ---- Masks ----

MachineOperand x86_64_mask_bits(Selector *selector, uint64_t bits) {
    return bits <= UINT32_MAX ? EMIT(I_MOV32i, operand_immediate((int32_t)bits))
                              : EMIT(I_MOVABS, operand_immediate((int64_t)bits));
}

MachineOperand x86_64_compare_lanes(Selector *selector, NodeId node, MachineOpcode if_signed,
                                    MachineOpcode if_unsigned) {
    static const uint8_t immediates[] = {
        [INT_EQ] = COMPARE_EQUAL,     [INT_NE] = COMPARE_NOT_EQUAL,
        [INT_ULT] = COMPARE_LESS,     [INT_ULE] = COMPARE_LESS_OR_EQUAL,
        [INT_UGE] = COMPARE_NOT_LESS, [INT_UGT] = COMPARE_NOT_LESS_OR_EQUAL};
    const Node *compare = node_at(selector, node);
    IntPredicate predicate = compare->variant;
    MachineOperand a = select_register(selector, compare->operands[0]);
    MachineOperand b = select_register(selector, compare->operands[1]);
    return EMIT(int_predicate_is_signed(predicate) ? if_signed : if_unsigned, a, b,
                operand_immediate(immediates[int_predicate_unsigned(predicate)]));
}

int x86_64_float_predicate(const Selector *selector, NodeId node) {
    static const uint8_t immediates[] = {
        [FLOAT_OEQ] = 0,  [FLOAT_OLT] = 1,  [FLOAT_OLE] = 2,  [FLOAT_UNO] = 3,
        [FLOAT_UNE] = 4,  [FLOAT_UGE] = 5,  [FLOAT_UGT] = 6,  [FLOAT_ORD] = 7,
        [FLOAT_UEQ] = 8,  [FLOAT_ULT] = 9,  [FLOAT_ULE] = 10, [FLOAT_FALSE] = 11,
        [FLOAT_ONE] = 12, [FLOAT_OGE] = 13, [FLOAT_OGT] = 14, [FLOAT_TRUE] = 15};
    return immediates[node_at(selector, node)->variant];
}

// ---- Bitwise functions of three values ----

enum { TERNARY_SOURCES = 3, DEEPEST_LOGIC = 3 };

// A tree of bitwise operations, as one vpternlog.
typedef struct Logic {
    NodeId sources[TERNARY_SOURCES];
    unsigned source_count, operation_count; // source_count may exceed TERNARY_SOURCES
    uint8_t immediate;
} Logic;

static bool is_bitwise(const Node *node) {
    return node->opcode == OP_AND || node->opcode == OP_OR || node->opcode == OP_XOR;
}

static unsigned add_source(Logic *logic, NodeId node) {
    static const uint8_t immediates[] = {TERNARY_FIRST, TERNARY_SECOND, TERNARY_THIRD};
    for (unsigned i = 0; i < MIN(logic->source_count, TERNARY_SOURCES); i++)
        if (logic->sources[i] == node)
            return immediates[i];
    if (logic->source_count++ >= TERNARY_SOURCES)
        return 0;
    logic->sources[logic->source_count - 1] = node;
    return immediates[logic->source_count - 1];
}

// Returns the truth table of a node, which is the immediate of vpternlog. The nodes of the tree
// have places as in a heap: the root's is 1, and the operands of place n have 2n and 2n + 1. A node
// is folded in if `absorbed` has the bit of its place, and otherwise becomes a source. An operation
// of another block is left there, since that may be outside a loop.
static unsigned absorb(const Selector *selector, Logic *logic, NodeId id, unsigned place,
                       unsigned absorbed) {
    const Node *node = node_at(selector, id);
    if (dag_is_value(selector->dag, id, -1))
        return UINT8_MAX;
    if (place > 1 && !(place < 1U << DEEPEST_LOGIC && absorbed >> place & 1 && is_bitwise(node) &&
                       select_can_fold(selector, id) && id >= selector->block_start))
        return add_source(logic, id);
    logic->operation_count++;
    unsigned a = absorb(selector, logic, node->operands[0], 2 * place, absorbed);
    unsigned b = absorb(selector, logic, node->operands[1], 2 * place + 1, absorbed);
    return node->opcode == OP_AND ? a & b : node->opcode == OP_OR ? a | b : a ^ b;
}

// Tries the whole tree, then the root's two operands, and then each of those alone.
static Logic find_logic(const Selector *selector, NodeId root) {
    static const uint8_t choices[] = {0xfc, 0x0c, 0x04, 0x08};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Logic logic = {0};
        logic.immediate = (uint8_t)absorb(selector, &logic, root, 1, choices[i]);
        if (logic.source_count <= TERNARY_SOURCES)
            return logic;
    }
    return (Logic){0};
}

// An and-not is left to vpandn, which is as short and overwrites no source.
bool x86_64_joins_logic(const Selector *selector, NodeId node) {
    Logic logic = find_logic(selector, node);
    return logic.operation_count > 1 && logic.source_count > 0 &&
           logic.immediate != (~TERNARY_FIRST & TERNARY_SECOND) &&
           logic.immediate != (TERNARY_FIRST & ~TERNARY_SECOND);
}

// Makes the function take sources `a` and `b` in each other's places.
static void swap_sources(Logic *logic, unsigned a, unsigned b) {
    unsigned both = 4U >> a | 4U >> b, swapped = 0;
    for (unsigned row = 0; row < 8; row++)
        swapped |= (logic->immediate >> (count_ones(row & both) == 1 ? row ^ both : row) & 1U)
                   << row;
    logic->immediate = (uint8_t)swapped;
    SWAP(logic->sources[a], logic->sources[b]);
}

static bool can_be_in_memory(const Selector *selector, NodeId id) {
    const Node *node = node_at(selector, id);
    return node->opcode == OP_LOAD || opcode_is(node->opcode, OPCODE_FLOATING);
}

static bool can_be_overwritten(const Selector *selector, NodeId id) {
    return selector->use_counts[id] == 1 && id >= selector->block_start &&
           !can_be_in_memory(selector, id);
}

// The first source is overwritten, so it had best have no other user. The last may be in memory.
MachineOperand x86_64_logic(Selector *selector, NodeId node, MachineOpcode ternary) {
    Logic logic = find_logic(selector, node);
    for (unsigned i = 1; i < logic.source_count; i++)
        if (!can_be_overwritten(selector, logic.sources[0]) &&
            can_be_overwritten(selector, logic.sources[i]))
            swap_sources(&logic, 0, i);
    if (logic.source_count == TERNARY_SOURCES && can_be_in_memory(selector, logic.sources[1]))
        swap_sources(&logic, 1, 2);
    MachineOperand sources[TERNARY_SOURCES];
    for (unsigned i = 0; i < TERNARY_SOURCES; i++)
        sources[i] =
            i < logic.source_count ? select_register(selector, logic.sources[i]) : sources[i - 1];
    return EMIT(ternary, sources[0], sources[1], sources[2], operand_immediate(logic.immediate));
}

// ---- Constants of 512 bits ----

static MachineOperand from_pool(Selector *selector, MachineOpcode load, const void *bytes,
                                uint32_t size) {
    return EMIT(load, operand_symbol(machine_pool_constant(selector->machine, bytes, size), 0));
}

// A constant that repeats after 32 or 64 bits is broadcast. `least` is the smallest unit to choose,
// in bytes, since an instruction can fold a broadcast only of its own lane width.
static MachineOperand load_constant(Selector *selector, const uint8_t *bytes, unsigned least) {
    for (unsigned size = MAX(least, 4); size <= 8; size *= 2)
        if (memcmp(bytes, bytes + size, ZMM_BYTES - size) == 0)
            return from_pool(selector, size == 4 ? I_ZBROADCAST32_POOL : I_ZBROADCAST64_POOL, bytes,
                             size);
    return from_pool(selector, I_ZMOVUPS_POOL, bytes, ZMM_BYTES);
}

MachineOperand x86_64_widest_bytes(Selector *selector, const void *bytes) {
    return load_constant(selector, bytes, 1);
}

MachineOperand x86_64_widest_constant(Selector *selector, NodeId node) {
    const Node *constant = node_at(selector, node);
    uint64_t words[ZMM_BYTES / 8];
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        words[i] = node_constant_bits(constant, 64 * i, 64);
    return load_constant(selector, (const uint8_t *)words, vt_width(constant->type) / 8);
}

MachineOperand x86_64_widest_sign_bits(Selector *selector, NodeId node) {
    unsigned width = vt_width(node_at(selector, node)->type);
    uint64_t sign = UINT64_C(1) << (width - 1);
    return from_pool(selector, width == 32 ? I_ZBROADCAST32_POOL : I_ZBROADCAST64_POOL, &sign,
                     width / 8);
}

// ---- Halves of 512 bits ----

MachineOperand x86_64_as_widest(Selector *selector, NodeId half) {
    const Node *node = node_at(selector, half);
    return node->opcode == OP_LOW_HALF ? select_register(selector, node->operands[0])
                                       : select_copy(selector, CLASS_ZMM, half);
}

// The halves are for instructions of AVX, which reach only the first 16 registers.
MachineOperand x86_64_wide_half(Selector *selector, MachineOperand widest, unsigned which) {
    return which ? EMIT(I_ZEXTRACT_HIGH, widest) : select_copy_of(selector, CLASS_YMM, widest);
}

MachineOperand x86_64_join_wide_halves(Selector *selector, const MachineOperand *halves) {
    return EMIT(I_ZINSERT_HIGH, select_copy_of(selector, CLASS_ZMM, halves[0]), halves[1]);
}

MachineOperand x86_64_in_wide_halves(Selector *selector, NodeId node, MachineOpcode opcode) {
    MachineOperand a = select_register(selector, node_at(selector, node)->operands[0]);
    MachineOperand b = select_register(selector, node_at(selector, node)->operands[1]);
    MachineOperand halves[2];
    for (unsigned which = 0; which < 2; which++) {
        MachineOperand first = x86_64_wide_half(selector, a, which);
        halves[which] = EMIT(opcode, first, x86_64_wide_half(selector, b, which));
    }
    return x86_64_join_wide_halves(selector, halves);
}

// ---- Products of 64-bit lanes ----

static bool both_fit_unsigned(const Selector *selector, const NodeId *factors) {
    return select_fits_unsigned(selector, factors[0], 32) &&
           select_fits_unsigned(selector, factors[1], 32);
}

static bool both_fit_signed(const Selector *selector, const NodeId *factors) {
    return dag_sign_bits(selector->dag, factors[0]) > 32 &&
           dag_sign_bits(selector->dag, factors[1]) > 32;
}

bool x86_64_has_short_factors(const Selector *selector, NodeId node) {
    const NodeId *factors = node_at(selector, node)->operands;
    return both_fit_unsigned(selector, factors) || both_fit_signed(selector, factors);
}

static bool shifts_by_half(const Selector *selector, const Node *node, Opcode opcode) {
    return node->opcode == opcode && dag_is_value(selector->dag, node->operands[1], 32);
}

// A register whose lanes have the same low halves as the node's.
static MachineOperand low_halves(Selector *selector, NodeId id) {
    const Node *node = node_at(selector, id);
    if (shifts_by_half(selector, node, OP_ASHR_ALL) &&
        shifts_by_half(selector, node_at(selector, node->operands[0]), OP_SHL_ALL))
        return select_register(selector, node_at(selector, node->operands[0])->operands[0]);
    return select_register(selector, select_low_bits(selector, id, 32));
}

// Without AVX512DQ, a whole product is low * low, plus the two cross terms shifted up by 32.
MachineOperand x86_64_multiply_widest_qwords(Selector *selector, NodeId node) {
    const NodeId *factors = node_at(selector, node)->operands;
    if (x86_64_has_short_factors(selector, node)) {
        MachineOperand first = low_halves(selector, factors[0]);
        return EMIT(both_fit_unsigned(selector, factors) ? I_ZPMULUDQ : I_ZPMULDQ, first,
                    low_halves(selector, factors[1]));
    }
    MachineOperand half = operand_immediate(32), whole[2], terms[2];
    for (unsigned side = 0; side < 2; side++)
        whole[side] = select_register(selector, factors[side]);
    for (unsigned side = 0; side < 2; side++)
        terms[side] = EMIT(I_ZPMULUDQ, EMIT(I_ZPSRLQi, whole[side], half), whole[!side]);
    MachineOperand cross = EMIT(I_ZPSLLQi, EMIT(I_ZPADDQ, terms[0], terms[1]), half);
    return EMIT(I_ZPADDQ, EMIT(I_ZPMULUDQ, whole[0], whole[1]), cross);
}
