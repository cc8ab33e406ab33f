// The scalar parts of selection that rules cannot say: constants, addresses and conditions.
#include "ppc64le/rules.h"

// ---- Constants ----

static MachineOperand high_half(int64_t value) {
    return operand_immediate(value >> 16);
}

static MachineOperand low_half(int64_t value) {
    return operand_immediate(value & 0xffff);
}

// What takes more than three instructions to build is loaded instead.
MachineOperand ppc64le_constant(Selector *selector, int64_t value) {
    MachineFunction *machine = selector->machine;
    if (fits_signed(value, 16))
        return machine_emit_value(machine, I_LI, operand_immediate(value));
    if (fits_signed(value, 32) && (value & 0xffff) == 0)
        return machine_emit_value(machine, I_LIS, high_half(value));
    if (fits_signed(value, 32))
        return machine_emit_value(machine, I_LIS_ORI, high_half(value), low_half(value));

    // The bits between the outer zeros, as a signed number, are moved into place.
    unsigned below = trailing_zeros((uint64_t)value), above = leading_zeros((uint64_t)value);
    int64_t seed = sign_extend((uint64_t)value >> below, 64 - above - below);
    MachineOperand shift = operand_immediate(below), begin = operand_immediate(above);
    if (fits_signed(seed, 16))
        return machine_emit_value(machine, I_LI_RLDIC, operand_immediate(seed), shift, begin);
    if (fits_signed(seed, 32))
        return machine_emit_value(machine, I_LIS_ORI_RLDIC, high_half(seed), low_half(seed), shift,
                                  begin);
    const Symbol *entry = machine_pool_constant(machine, &value, sizeof value);
    return machine_emit_value(machine, I_TOC_LOAD, operand_symbol(entry, 0));
}

MachineOperand ppc64le_float_constant(Selector *selector, NodeId node) {
    MachineOperand entry = select_pool(selector, node);
    MachineOperand high = machine_emit_value(selector->machine, I_TOC_HIGH, entry);
    MachineOpcode load = node_at(selector, node)->type == VT_F32 ? I_POOL_LFS : I_POOL_LFD;
    return machine_emit_value(selector->machine, load, high, entry);
}

static void store_in_slot(MachineFunction *machine, MachineOpcode store, MachineOperand value,
                          SlotId slot, int64_t offset) {
    machine_emit(machine, store, value, operand_slot(slot, offset), operand_none(),
                 operand_immediate(0));
}

static MachineOperand load_from_slot(MachineFunction *machine, MachineOpcode load, SlotId slot,
                                     int64_t offset) {
    return machine_emit_value(machine, load, operand_slot(slot, offset), operand_none(),
                              operand_immediate(0));
}

MachineOperand ppc64le_through_slot(Selector *selector, MachineOpcode store, MachineOperand value,
                                    MachineOpcode load) {
    SlotId slot = frame_add_slot(selector->machine, 8, 8);
    store_in_slot(selector->machine, store, value, slot, 0);
    return load_from_slot(selector->machine, load, slot, 0);
}

MachineOperand ppc64le_join_in_slot(Selector *selector, MachineOperand low, MachineOperand high) {
    SlotId slot = frame_add_slot(selector->machine, 16, 16);
    store_in_slot(selector->machine, I_STD, low, slot, 0);
    store_in_slot(selector->machine, I_STD, high, slot, 8);
    return load_from_slot(selector->machine, I_LVX, slot, 0);
}

MachineOperand ppc64le_half_in_slot(Selector *selector, MachineOperand whole, int64_t offset) {
    SlotId slot = frame_add_slot(selector->machine, 16, 16);
    store_in_slot(selector->machine, I_STVX, whole, slot, 0);
    return load_from_slot(selector->machine, I_LD, slot, offset);
}

// Adds all of the value but its low half, taken as signed.
static MachineOperand add_high_half(Selector *selector, MachineOperand base, int64_t value) {
    if (fits_signed(value, 16))
        return base;
    return machine_emit_value(selector->machine, I_ADDIS, base, high_half(value + 0x8000));
}

MachineOperand ppc64le_add_constant(Selector *selector, NodeId node, int64_t value) {
    MachineOperand sum = add_high_half(selector, select_register(selector, node), value);
    if ((int16_t)value == 0 && value != 0)
        return sum;
    return machine_emit_value(selector->machine, I_ADDI, sum, operand_immediate((int16_t)value));
}

MachineOperand ppc64le_thread_local(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    MachineOperand symbol = select_symbol(selector, node);
    switch (symbol.symbol->tls) {
    case TLS_LOCAL_EXEC: return machine_emit_value(machine, I_TLS_EXEC_LOCAL, symbol);
    case TLS_INITIAL_EXEC: return machine_emit_value(machine, I_TLS_EXEC_INITIAL, symbol);
    case TLS_LOCAL_DYNAMIC: {
        MachineOperand block = machine_emit_value(machine, I_TLS_DYNAMIC_LOCAL, symbol);
        return machine_emit_value(machine, I_TLS_OFFSET, block, symbol);
    }
    default: return machine_emit_value(machine, I_TLS_DYNAMIC_GENERAL, symbol);
    }
}

// ---- Addresses ----

static OperandGroup displaced(MachineOperand base, MachineOperand offset) {
    return (OperandGroup){{base, operand_none(), offset}};
}

OperandGroup ppc64le_indexed(Selector *selector, MachineOperand base, MachineOperand index) {
    (void)selector;
    return (OperandGroup){{base, index, operand_immediate(0)}};
}

MachineOperand ppc64le_loaded_address(Selector *selector, NodeId node) {
    MachineOperand symbol = select_symbol(selector, node);
    MachineOpcode load = ppc64le_address_load(selector->machine, &symbol);
    return machine_emit_value(selector->machine, load, symbol);
}

OperandGroup ppc64le_slot(Selector *selector, NodeId node) {
    return displaced(select_slot(selector, node), operand_immediate(0));
}

OperandGroup ppc64le_place(Selector *selector, SlotId slot) {
    (void)selector;
    return displaced(operand_slot(slot, 0), operand_immediate(0));
}

// Whether the access can hold the low half of the symbol's offset in the TOC.
static bool symbol_fits(AddressForm form, const Node *node) {
    return node->opcode == OP_SYMBOL &&
           (form == FORM_D ||
            (form == FORM_DS && node->symbol->alignment >= 4 && node->offset % 4 == 0));
}

static OperandGroup offset_address(Selector *selector, NodeId base, int64_t offset,
                                   AddressForm form) {
    MachineOperand start = select_register(selector, base);
    if (ppc64le_is_two_halves(offset) && ppc64le_offset_fits(form, (int16_t)offset))
        return displaced(add_high_half(selector, start, offset),
                         operand_immediate((int16_t)offset));
    return ppc64le_indexed(selector, start, ppc64le_constant(selector, offset));
}

OperandGroup ppc64le_address(Selector *selector, NodeId node, AddressForm form) {
    const Node *address = node_at(selector, node);
    if (address->opcode == OP_SLOT && form != FORM_X)
        return ppc64le_slot(selector, node);
    if (symbol_fits(form, address)) {
        MachineOperand symbol = select_symbol(selector, node);
        return displaced(machine_emit_value(selector->machine, I_TOC_HIGH, symbol), symbol);
    }
    if (node_is_open_sum(address)) {
        const Node *right = node_at(selector, address->operands[1]);
        if (right->opcode == OP_CONST)
            return offset_address(selector, address->operands[0], right->value, form);
        // A sum that other blocks share is better kept in one register than its terms in two.
        if (node >= selector->block_start || selector->use_counts[node] == 1) {
            MachineOperand base = select_register(selector, address->operands[0]);
            return ppc64le_indexed(selector, base, select_register(selector, address->operands[1]));
        }
    }
    MachineOperand whole = select_register(selector, node);
    if (form == FORM_X)
        return ppc64le_indexed(selector, operand_register(REG_R0), whole);
    return displaced(whole, operand_immediate(0));
}

// ---- Conditions ----

// A float compare sets one of the four bits of a field. This gives the one or two bits for which
// the predicate holds. If there are three, it gives the other and sets `is_inverse`.
static unsigned accepted_bits(FloatPredicate predicate, bool *is_inverse) {
    *is_inverse = count_ones(predicate) > 2;
    if (*is_inverse)
        predicate = float_predicate_inverse(predicate);
    return (predicate & FLOAT_OLT ? 1U << CONDITION_LESS : 0) |
           (predicate & FLOAT_OGT ? 1U << CONDITION_GREATER : 0) |
           (predicate & FLOAT_OEQ ? 1U << CONDITION_EQUAL : 0) |
           (predicate & FLOAT_UNO ? 1U << CONDITION_UNORDERED : 0);
}

MachineOperand ppc64le_compare_floats(Selector *selector, NodeId node, NodeId a, NodeId b) {
    MachineOperand left = select_register(selector, a), right = select_register(selector, b);
    bool is_inverse;
    unsigned bits = accepted_bits(node_at(selector, node)->variant, &is_inverse);
    if (is_power_of_two(bits))
        return machine_emit_value(selector->machine, I_FCMPU, left, right);
    return machine_emit_value(selector->machine, I_FCMPU_EITHER, left, right,
                              operand_immediate(trailing_zeros(bits)),
                              operand_immediate(floor_log2(bits)));
}

static Condition condition_of(const Node *node) {
    if (node->opcode == OP_FCMP) {
        bool is_inverse;
        unsigned bits = accepted_bits(node->variant, &is_inverse);
        Condition bit = is_power_of_two(bits) ? trailing_zeros(bits) : CONDITION_EQUAL;
        return is_inverse ? bit | CONDITION_NOT : bit;
    }
    static const Condition conditions[] = {
        [INT_EQ] = CONDITION_EQUAL,    [INT_NE] = CONDITION_EQUAL | CONDITION_NOT,
        [INT_ULT] = CONDITION_LESS,    [INT_UGE] = CONDITION_LESS | CONDITION_NOT,
        [INT_UGT] = CONDITION_GREATER, [INT_ULE] = CONDITION_GREATER | CONDITION_NOT,
    };
    return conditions[int_predicate_unsigned(node->variant)];
}

MachineOperand ppc64le_condition(Selector *selector, NodeId node) {
    return operand_immediate(condition_of(node_at(selector, node)));
}

MachineOperand ppc64le_choose(Selector *selector, NodeId condition, MachineOperand field,
                              NodeId if_true, NodeId if_false) {
    Condition bit = condition_of(node_at(selector, condition));
    if (bit & CONDITION_NOT)
        SWAP(if_true, if_false);
    MachineOperand if_set = dag_is_value(selector->dag, if_true, 0)
                                ? operand_register(REG_R0)
                                : select_register(selector, if_true);
    MachineOperand if_clear = select_register(selector, if_false);
    return machine_emit_value(selector->machine, I_ISEL, if_set, if_clear, field,
                              operand_immediate(bit & ~CONDITION_NOT));
}

MachineOperand ppc64le_boolean(Selector *selector, NodeId condition, MachineOperand field) {
    Condition bit = condition_of(node_at(selector, condition));
    MachineOperand one = ppc64le_constant(selector, 1);
    MachineOperand if_set = bit & CONDITION_NOT ? operand_register(REG_R0) : one;
    MachineOperand if_clear = bit & CONDITION_NOT ? one : ppc64le_constant(selector, 0);
    return machine_emit_value(selector->machine, I_ISEL, if_set, if_clear, field,
                              operand_immediate(bit & ~CONDITION_NOT));
}

// ---- Atomics ----

MachineOperand ppc64le_begin_atomic(Selector *selector, NodeId node) {
    const Node *access = node_at(selector, node);
    if (node_ordering(access) == ORDERING_SEQUENTIAL)
        machine_emit_bare(selector->machine, I_SYNC);
    else if (ordering_releases(node_ordering(access)))
        machine_emit_bare(selector->machine, I_LWSYNC);
    return operand_immediate(node_access_bytes(access));
}

MachineOperand ppc64le_end_atomic(Selector *selector, NodeId node, MachineOperand result) {
    if (ordering_acquires(node_ordering(node_at(selector, node))))
        machine_emit_bare(selector->machine, I_LWSYNC);
    return result;
}
