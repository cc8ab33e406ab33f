// The parts of the scalar rules that are easier to say in C: conditions, products and atomics.
#include "x86_64/rules.h"

// ---- Integers ----

static bool keeps_bits(const Selector *selector, const Node *node, int64_t mask) {
    if (node->opcode == OP_AND) {
        const Node *kept = node_at(selector, node->operands[1]);
        return kept->opcode == OP_CONST && (kept->value & mask) == mask;
    }
    return node->opcode == OP_ZEXT || node->opcode == OP_SEXT;
}

MachineOperand x86_64_low_bits(Selector *selector, NodeId node, int64_t mask) {
    while (selector->values[node] == NO_VREG && node >= selector->block_start &&
           keeps_bits(selector, node_at(selector, node), mask))
        node = node_at(selector, node)->operands[0];
    return select_register(selector, node);
}

// A multiplication by a constant, as two instructions of one cycle each, where `imul` takes three
// cycles. It computes first * second * x, plus `addend` times x. Each factor is 1, 3, 5, 9 or a
// power of two.
typedef struct Factors {
    int64_t first, second, addend;
} Factors;

static bool is_lea_factor(int64_t factor) {
    return factor == 3 || factor == 5 || factor == 9;
}

static bool find_factors(int64_t product, Factors *factors) {
    if (product < 3 || !is_int32(product))
        return false;
    for (int64_t first = 9; first >= 3; first = first / 2 + 1) {
        int64_t second = product / first, rest = product % first;
        *factors = (Factors){first, second, rest};
        if (rest == 0 && (is_lea_factor(second) || is_power_of_two((uint64_t)second)))
            return true;
        if (rest == 1 && (second == 2 || second == 4 || second == 8))
            return true;
    }
    int64_t addend = product % 4 == 1 ? 1 : -1;
    *factors = (Factors){1, product - addend, addend};
    return is_power_of_two((uint64_t)factors->second);
}

bool x86_64_is_easy_factor(int64_t factor) {
    Factors factors;
    return find_factors(factor, &factors);
}

static MachineOperand scaled_sum(Selector *selector, bool is_wide, MachineOperand base,
                                 MachineOperand index, int64_t scale) {
    return EMIT(is_wide ? I_LEA64 : I_LEA32, base, index, operand_immediate(scale),
                operand_immediate(0));
}

static MachineOperand multiply_once(Selector *selector, bool is_wide, MachineOperand value,
                                    int64_t factor) {
    if (factor == 1)
        return value;
    if (is_lea_factor(factor))
        return scaled_sum(selector, is_wide, value, value, factor - 1);
    return EMIT(is_wide ? I_SHL64i : I_SHL32i, value,
                operand_immediate(floor_log2((uint64_t)factor)));
}

MachineOperand x86_64_multiply(Selector *selector, NodeId node, int64_t factor) {
    Factors factors = {1, 1, 0};
    find_factors(factor, &factors);
    bool is_wide = node_at(selector, node)->type == VT_I64;
    MachineOperand value = select_register(selector, node);
    MachineOperand product = multiply_once(selector, is_wide, value, factors.first);
    if (factors.addend == 1 && factors.second <= 8)
        return scaled_sum(selector, is_wide, value, product, factors.second);
    product = multiply_once(selector, is_wide, product, factors.second);
    if (factors.addend == 1)
        return EMIT(is_wide ? I_ADD64 : I_ADD32, product, value);
    return factors.addend == -1 ? EMIT(is_wide ? I_SUB64 : I_SUB32, product, value) : product;
}

// ---- Conditions ----

static MachineOperand integer_condition(IntPredicate predicate) {
    static const Condition conditions[] = {
        [INT_EQ] = CONDITION_E,   [INT_NE] = CONDITION_NE,  [INT_ULT] = CONDITION_B,
        [INT_UGE] = CONDITION_AE, [INT_UGT] = CONDITION_A,  [INT_ULE] = CONDITION_BE,
        [INT_SLT] = CONDITION_L,  [INT_SGE] = CONDITION_GE, [INT_SGT] = CONDITION_G,
        [INT_SLE] = CONDITION_LE,
    };
    return operand_condition(conditions[predicate]);
}

MachineOperand x86_64_condition(Selector *selector, NodeId compare) {
    return integer_condition(node_at(selector, compare)->variant);
}

MachineOperand x86_64_unsigned_condition(Selector *selector, NodeId compare) {
    return integer_condition(int_predicate_unsigned(node_at(selector, compare)->variant));
}

MachineOperand x86_64_zero_condition(Selector *selector, NodeId compare) {
    const Node *node = node_at(selector, compare);
    if (node_at(selector, node->operands[1])->value == -1)
        return operand_condition(node->variant == INT_SGT ? CONDITION_NS : CONDITION_S);
    if (node->variant == INT_SLT || node->variant == INT_SGE)
        return operand_condition(node->variant == INT_SGE ? CONDITION_NS : CONDITION_S);
    return integer_condition(node->variant);
}

// "Ordered and equal" and its inverse take two flags, so their rules ignore what this returns.
MachineOperand x86_64_float_condition(Selector *selector, NodeId compare) {
    static const Condition conditions[FLOAT_TRUE] = {
        [FLOAT_OGT] = CONDITION_A,  [FLOAT_OLT] = CONDITION_A,  [FLOAT_OGE] = CONDITION_AE,
        [FLOAT_OLE] = CONDITION_AE, [FLOAT_ULT] = CONDITION_B,  [FLOAT_UGT] = CONDITION_B,
        [FLOAT_ULE] = CONDITION_BE, [FLOAT_UGE] = CONDITION_BE, [FLOAT_ONE] = CONDITION_NE,
        [FLOAT_UEQ] = CONDITION_E,  [FLOAT_ORD] = CONDITION_NP, [FLOAT_UNO] = CONDITION_P,
    };
    return operand_condition(conditions[node_at(selector, compare)->variant]);
}

// The number of bytes that a load reads, if the root can read them instead; otherwise 0.
static unsigned foldable_bytes(const Selector *selector, NodeId node) {
    const Node *load = node_at(selector, node);
    if (!opcode_is(load->opcode, OPCODE_READS) || !select_can_fold(selector, node))
        return 0;
    return load->opcode == OP_LOAD ? vt_bytes(load->type) : load->opcode == OP_LOAD_U8 ? 1 : 2;
}

typedef struct ByteTest {
    NodeId value;
    unsigned byte;
    uint64_t mask; // from that byte on
    bool is_in_memory;
} ByteTest;

static ByteTest byte_test(const Selector *selector, NodeId compare) {
    const Node *masked = node_at(selector, node_at(selector, compare)->operands[0]);
    uint64_t mask = node_unsigned(node_at(selector, masked->operands[1]));
    unsigned byte = trailing_zeros(mask) / 8;
    if (byte < foldable_bytes(selector, masked->operands[0]))
        return (ByteTest){masked->operands[0], byte, mask >> 8 * byte, true};
    return (ByteTest){masked->operands[0], 0, mask, false};
}

bool x86_64_tests_one_byte(const Selector *selector, NodeId compare) {
    return tests_equality(selector, compare) && byte_test(selector, compare).mask <= UINT8_MAX;
}

MachineOperand x86_64_test_byte(Selector *selector, NodeId compare) {
    ByteTest test = byte_test(selector, compare);
    MachineOperand mask = operand_immediate((int64_t)test.mask);
    if (test.is_in_memory) {
        OperandGroup address =
            x86_64_address_plus(selector, node_at(selector, test.value)->operands[0], test.byte);
        machine_emit(selector->machine, I_TEST8mi, GROUP_OPERANDS(address), mask);
    } else if (test.mask == UINT8_MAX) {
        machine_emit(selector->machine, I_CMP_ZERO8, select_register(selector, test.value));
    } else {
        machine_emit(selector->machine, I_TEST8i, select_register(selector, test.value), mask);
    }
    return x86_64_condition(selector, compare);
}

// Whether the comparison tests the result of adding a constant to a word in memory, as when a
// reference count is decremented, so that one instruction can do both. That instruction goes at the
// end of the block, so no load may come after the store.
bool x86_64_tests_update(const Selector *selector, NodeId compare) {
    NodeId sum = node_at(selector, compare)->operands[0];
    const Node *add = node_at(selector, sum), *store = node_at(selector, selector->barrier);
    if (add->opcode != OP_ADD || selector->use_counts[sum] != 2 ||
        !tests_equality(selector, compare) || sum < selector->block_start ||
        store->opcode != OP_STORE || store->operands[1] != sum || store->flags)
        return false;
    NodeId loaded = add->operands[0];
    const Node *load = node_at(selector, loaded), *step = node_at(selector, add->operands[1]);
    if (load->opcode != OP_LOAD || load->operands[0] != store->operands[0] || load->flags ||
        selector->use_counts[loaded] != 1 || loaded < selector->block_start ||
        step->opcode != OP_CONST || !is_int32(step->value))
        return false;
    for (NodeId id = loaded + 1; id < selector->root; id++)
        if (id < selector->barrier ? node_has_effect(node_at(selector, id))
                                   : opcode_is(node_at(selector, id)->opcode, OPCODE_READS))
            return false;
    return true;
}

MachineOperand x86_64_update_and_test(Selector *selector, NodeId compare) {
    const Node *store = node_at(selector, selector->absorbed = selector->barrier);
    const Node *add = node_at(selector, store->operands[1]);
    int64_t step = node_at(selector, add->operands[1])->value;
    OperandGroup address = x86_64_address(selector, store->operands[0]);
    bool is_wide = add->type == VT_I64;
    MachineOpcode opcode =
        step == -1 ? (is_wide ? I_DEC64_to : I_DEC32_to) : (is_wide ? I_ADD64i_to : I_ADD32i_to);
    machine_emit(selector->machine, opcode, GROUP_OPERANDS(address), operand_immediate(step));
    return x86_64_condition(selector, compare);
}

// ---- Atomics ----

// An instruction in each width.
typedef MachineOpcode Widths[4];
#define WIDTHS(name, form) \
    { name##8##form, name##16##form, name##32##form, name##64##form }

static MachineOpcode for_access(const Selector *selector, const Widths opcodes) {
    return opcodes[floor_log2(node_access_bytes(node_at(selector, selector->root)))];
}

static MachineOperand extend_result(Selector *selector, MachineOperand result) {
    unsigned bytes = node_access_bytes(node_at(selector, selector->root));
    return bytes >= 4 ? result : EMIT(bytes == 1 ? I_ZEXT8 : I_ZEXT16, result);
}

MachineOperand x86_64_atomic_load(Selector *selector, NodeId address) {
    static const Widths loads = {I_ZEXT8m, I_ZEXT16m, I_MOV32m, I_MOV64m};
    OperandGroup from = x86_64_address(selector, address);
    MachineInstruction *load = machine_emit(selector->machine, for_access(selector, loads),
                                            operand_none(), GROUP_OPERANDS(from));
    load->properties |= PROPERTY_EFFECTS | PROPERTY_STORES;
    return load->operands[0];
}

static MachineOperand exchange(Selector *selector, const Widths opcodes, NodeId address,
                               MachineOperand value) {
    OperandGroup at = x86_64_address(selector, address);
    return EMIT(for_access(selector, opcodes), value, GROUP_OPERANDS(at));
}

MachineOperand x86_64_atomic_store(Selector *selector, NodeId address, NodeId value) {
    MachineOperand stored = select_register(selector, value);
    if (is_sequential(selector, selector->root)) {
        exchange(selector, (Widths)WIDTHS(I_XCHG, ), address, stored);
    } else {
        OperandGroup to = x86_64_address(selector, address);
        machine_emit(selector->machine, for_access(selector, (Widths)WIDTHS(I_MOV, _to)),
                     GROUP_OPERANDS(to), stored)
            ->properties |= PROPERTY_EFFECTS;
    }
    return operand_none();
}

// Selects an atomicrmw. If its result is unused, that is one locked instruction. Otherwise it is
// xchg or xadd, or for the bitwise operations a loop around cmpxchg.
MachineOperand x86_64_atomic_update(Selector *selector, NodeId address, NodeId value) {
    static const struct {
        Widths with_result, without;
    } updates[] = {
        [ATOMIC_XCHG] = {WIDTHS(I_XCHG, ), WIDTHS(I_XCHG, )},
        [ATOMIC_ADD] = {WIDTHS(I_XADD, ), WIDTHS(I_LOCK_ADD, )},
        [ATOMIC_SUB] = {WIDTHS(I_XADD, ), WIDTHS(I_LOCK_SUB, )},
        [ATOMIC_AND] = {WIDTHS(I_FETCH_AND, ), WIDTHS(I_LOCK_AND, )},
        [ATOMIC_OR] = {WIDTHS(I_FETCH_OR, ), WIDTHS(I_LOCK_OR, )},
        [ATOMIC_XOR] = {WIDTHS(I_FETCH_XOR, ), WIDTHS(I_LOCK_XOR, )},
    };
    const Node *update = node_at(selector, selector->root);
    AtomicOperation operation = update->variant;
    MachineOperand operand = select_register(selector, value);
    if (operation != ATOMIC_XCHG && selector->values[selector->root] == NO_VREG) {
        OperandGroup at = x86_64_address(selector, address);
        machine_emit(selector->machine, for_access(selector, updates[operation].without), operand,
                     GROUP_OPERANDS(at));
        return operand;
    }
    const MachineOpcode *opcodes = updates[operation].with_result;
    if (operation >= ATOMIC_AND) {
        OperandGroup at = x86_64_address(selector, address);
        return extend_result(selector, EMIT(for_access(selector, opcodes), operand_none(), operand,
                                            GROUP_OPERANDS(at)));
    }
    if (operation == ATOMIC_SUB)
        operand = EMIT(I_NEG64, operand);
    return extend_result(selector, exchange(selector, opcodes, address, operand));
}

MachineOperand x86_64_compare_exchange(Selector *selector, NodeId address, NodeId expected,
                                       NodeId replacement) {
    MachineOperand old = select_register(selector, expected);
    MachineOperand new = select_register(selector, replacement);
    OperandGroup at = x86_64_address(selector, address);
    // The result needs no extension: its bits above the access keep the expected value's, which are
    // zero.
    return EMIT(for_access(selector, (Widths)WIDTHS(I_CMPXCHG, )), old, new, GROUP_OPERANDS(at));
}
