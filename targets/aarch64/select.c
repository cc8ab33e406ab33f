// The choices that AArch64's rules leave to C: constants, address modes and conditions.
#include "aarch64/rules.h"

// ---- Constants and operands ----

MachineOperand aarch64_constant(Selector *selector, int64_t value) {
    return aarch64_emit_constant(selector->machine, operand_none(), value);
}

MachineOperand aarch64_load_vector(MachineFunction *machine, const void *bytes) {
    MachineOperand entry = operand_symbol(machine_pool_constant(machine, bytes, 16), 0);
    if (!aarch64_is_far(machine))
        return machine_emit_value(machine, I_VPOOL, entry);
    MachineOperand address = machine_emit_value(machine, I_FAR_ADDRESS, entry);
    return machine_emit_value(machine, I_LDRQ, address, operand_none(), operand_immediate(0));
}

MachineOperand aarch64_vector_constant(Selector *selector, int64_t lane, unsigned width) {
    MachineFunction *machine = selector->machine;
    uint64_t word = replicate((uint64_t)lane, width);
    if (aarch64_vector_immediate(word).opcode)
        return machine_emit_value(machine, I_VMOVi, operand_immediate((int64_t)word));
    return aarch64_load_vector(machine, (const uint64_t[]){word, word});
}

MachineOperand aarch64_shift_count(Selector *selector, NodeId count, unsigned width) {
    bool is_negated;
    MachineOperand reg = select_shift_count(selector, count, width, &is_negated);
    return is_negated ? machine_emit_value(selector->machine, I_NEG32, reg) : reg;
}

MachineOperand aarch64_low_word(Selector *selector, NodeId node) {
    return select_register(selector, select_low_bits_source(selector, node, 32));
}

MachineOperand aarch64_low_words(Selector *selector, NodeId node) {
    const Node *top = node_at(selector, node);
    if (top->opcode == OP_CONST)
        return aarch64_vector_constant(selector, top->value, 32);
    if (top->opcode == OP_ZEXT_LOW)
        return select_register(selector, top->operands[0]);
    if (top->opcode == OP_LSHR_ALL && dag_is_value(selector->dag, top->operands[1], 32))
        return machine_emit_value(selector->machine, I_VSHRN32,
                                  select_register(selector, top->operands[0]),
                                  operand_immediate(32));
    return machine_emit_value(selector->machine, I_VXTN32, aarch64_low_word(selector, node));
}

// ---- Addresses ----

static OperandGroup at_offset(MachineOperand base, int64_t offset) {
    return (OperandGroup){{base, operand_none(), operand_immediate(offset)}};
}

static OperandGroup at_index(MachineOperand base, MachineOperand index, int64_t shift) {
    return (OperandGroup){{base, index, operand_immediate(shift)}};
}

// An offset that is too far is split so that nearby accesses share its upper part.
static OperandGroup offset_address(Selector *selector, NodeId base, int64_t offset, unsigned size) {
    MachineOperand reg = select_register(selector, base);
    if (is_access_offset(offset, size))
        return at_offset(reg, offset);
    int64_t low = offset & 0xfff;
    if (is_access_offset(low, size) && is_arithmetic_immediate(offset - low)) {
        MachineOperand high = operand_immediate(offset - low);
        return at_offset(machine_emit_value(selector->machine, I_ADDi64, reg, high), low);
    }
    return at_index(reg, aarch64_constant(selector, offset), shift_by(SHIFT_LSL, 0));
}

// The extension of the index that the address mode can do itself, or SHIFT_LSL if there is none.
// With one, the mode takes the operand of the extension as its index.
static Shift index_extension(const Selector *selector, NodeId index) {
    const Node *top = node_at(selector, index);
    if (top->opcode == OP_SEXT)
        return SHIFT_SXTW;
    if (top->opcode == OP_ZEXT)
        return SHIFT_UXTW;
    if (top->opcode == OP_AND && dag_is_value(selector->dag, top->operands[1], UINT32_MAX))
        return SHIFT_UXTW;
    return SHIFT_LSL;
}

static OperandGroup indexed_address(Selector *selector, const AddressParts *parts) {
    NodeId base = parts->base, index = parts->index;
    if (parts->shift == 0 && index_extension(selector, index) == SHIFT_LSL)
        if (index_extension(selector, base) != SHIFT_LSL)
            SWAP(base, index);
    Shift extension = index_extension(selector, index);
    if (extension != SHIFT_LSL)
        index = node_at(selector, index)->operands[0];
    MachineOperand base_register = select_register(selector, base);
    return at_index(base_register, select_register(selector, index),
                    shift_by(extension, parts->shift));
}

// A sum with many users, or one that a loop does not change, is better kept in one register.
static bool is_worth_indexing(const Selector *selector, NodeId sum) {
    if (sum >= selector->block_start)
        return selector->use_counts[sum] <= 2;
    return selector->use_counts[sum] == 1 && !selector->in_loop;
}

OperandGroup aarch64_address(Selector *selector, NodeId address, unsigned size) {
    AddressParts parts = select_address_parts(selector, address);
    const Node *start = node_at(selector, parts.without_offset);
    if (start->opcode == OP_SLOT && fits_signed(parts.offset, 32))
        return at_offset(select_slot(selector, parts.without_offset), parts.offset);
    if (parts.offset != 0)
        return offset_address(selector, parts.without_offset, parts.offset, size);

    // The relocation for the low bits of an address is scaled like any offset.
    if (start->opcode == OP_SYMBOL && start->symbol->alignment >= size &&
        start->offset % size == 0 && !aarch64_is_far(selector->machine)) {
        MachineOperand symbol = select_symbol(selector, parts.without_offset);
        MachineOperand page = machine_emit_value(selector->machine, I_ADRP, symbol);
        return (OperandGroup){{page, operand_none(), symbol}};
    }
    if (parts.index != NO_NODE && (parts.shift == 0 || parts.shift == floor_log2(size)) &&
        is_worth_indexing(selector, parts.without_offset))
        return indexed_address(selector, &parts);
    return at_offset(select_register(selector, parts.without_offset), 0);
}

MachineOperand aarch64_dynamic_area(Selector *selector, NodeId node) {
    (void)node;
    return machine_emit_value(selector->machine, I_MOVING_SLOT,
                              operand_slot(SLOT_ABOVE_OUTGOING, 0));
}

// ---- Conditions ----

// Whether the predicate is x < bound or its inverse, as opposed to x > bound or its inverse.
static bool bound_is_above(IntPredicate predicate) {
    return int_predicate_unsigned(predicate) <= INT_UGE;
}

int64_t aarch64_other_bound(const Selector *selector, NodeId node, int64_t bound) {
    if (is_equality(selector, node) || !fits_signed(bound, 31))
        return bound;
    return bound_is_above(predicate_of(selector, node)) ? bound - 1 : bound + 1;
}

MachineOperand aarch64_other_bound_condition(const Selector *selector, NodeId node) {
    IntPredicate other = int_predicate_inverse(int_predicate_swapped(predicate_of(selector, node)));
    return operand_immediate(condition_for(OP_ICMP, other));
}

static bool is_junction(const Node *node) {
    return node->opcode == OP_AND || node->opcode == OP_OR;
}

static bool is_comparison(const Selector *selector, NodeId node) {
    return dag_is(selector->dag, node, OP_ICMP) || dag_is(selector->dag, node, OP_FCMP);
}

// Whether a condition tests other conditions. A chain does not start with one, which bounds how
// deeply the rules call one another.
static bool is_nested(const Selector *selector, const Node *condition) {
    const Node *tested = node_at(selector, condition->operands[0]);
    return opcode_is(tested->opcode, OPCODE_CONDITION) ||
           (is_junction(tested) && (is_comparison(selector, tested->operands[0]) ||
                                    is_comparison(selector, tested->operands[1])));
}

bool aarch64_is_chain(const Selector *selector, NodeId node) {
    enum { LONGEST_CHAIN = 8 };
    for (unsigned length = 0; length < LONGEST_CHAIN; length++) {
        const Node *top = node_at(selector, node);
        if (opcode_is(top->opcode, OPCODE_CONDITION))
            return !is_nested(selector, top);
        if (!is_junction(top) || selector->use_counts[node] != 1)
            return false;
        if (is_comparison(selector, top->operands[1]))
            node = top->operands[0];
        else if (is_comparison(selector, top->operands[0]))
            node = top->operands[1];
        else
            return false;
    }
    return false;
}

MachineOperand aarch64_deciding_flags(const Selector *selector, NodeId junction, NodeId last) {
    enum { N = 8, Z = 4, C = 2, V = 1 };
    static const uint8_t satisfying[CONDITION_LE + 1] = {
        [CONDITION_EQ] = Z, [CONDITION_HS] = C, [CONDITION_MI] = N, [CONDITION_VS] = V,
        [CONDITION_HI] = C, [CONDITION_LT] = N, [CONDITION_LE] = Z, // the others hold with none set
    };
    MachineOperand wanted =
        inverse(selector, undecided(selector, junction, condition(selector, last)));
    return operand_immediate(satisfying[wanted.value]);
}
