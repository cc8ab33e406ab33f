// The operands that nodes stand for when a rule folds them: symbols, slots and addresses.
#include "select/select.h"

MachineOperand select_symbol(Selector *selector, NodeId node) {
    return operand_symbol(node_at(selector, node)->symbol,
                          (int32_t)node_at(selector, node)->offset);
}

MachineOperand select_slot(Selector *selector, NodeId node) {
    return operand_slot((SlotId)node_at(selector, node)->value, node_at(selector, node)->offset);
}

MachineOperand select_table(Selector *selector, NodeId node) {
    return operand_symbol(&node_at(selector, node)->table->symbol, 0);
}

MachineOperand select_pool(Selector *selector, NodeId node) {
    const Node *constant = node_at(selector, node);
    unsigned bits = vt_bits(constant->type);
    uint32_t size = (uint32_t)round_up_to_power_of_two(vt_bytes(constant->type));
    uint64_t *words = arena_zeroed(selector->machine->arena, uint64_t, divide_rounding_up(size, 8));
    for (unsigned start = 0; start < bits; start += 64)
        words[start / 64] = node_constant_bits(constant, start, MIN(bits - start, 64));
    return operand_symbol(machine_pool_constant(selector->machine, words, size), 0);
}

NodeId select_low_bits_source(const Selector *selector, NodeId node, unsigned bits) {
    for (unsigned depth = 0; depth < 3; depth++) {
        const Node *top = node_at(selector, node);
        bool keeps_bits = top->opcode == OP_ZEXT || top->opcode == OP_SEXT;
        if (top->opcode == OP_AND && dag_is(selector->dag, top->operands[1], OP_CONST))
            keeps_bits = !(~node_unsigned(node_at(selector, top->operands[1])) & low_mask(bits));
        if (!keeps_bits)
            break;
        node = top->operands[0];
    }
    return node;
}

MachineOperand select_shift_count(Selector *selector, NodeId count, unsigned width,
                                  bool *is_negated) {
    count = select_low_bits_source(selector, count, floor_log2(width));
    const Node *top = node_at(selector, count);
    *is_negated = top->opcode == OP_SUB && dag_is(selector->dag, top->operands[0], OP_CONST) &&
                  node_at(selector, top->operands[0])->value % width == 0 &&
                  select_can_fold(selector, count);
    return select_register(selector, *is_negated ? top->operands[1] : count);
}

static bool has_constant_operand(const Selector *selector, const Node *node) {
    return node_at(selector, node->operands[1])->opcode == OP_CONST;
}

static bool is_scaled(const Selector *selector, NodeId node) {
    const Node *shift = node_at(selector, node);
    return shift->opcode == OP_SHL && has_constant_operand(selector, shift);
}

static bool is_named(const Selector *selector, NodeId node) {
    Opcode opcode = node_at(selector, node)->opcode;
    return opcode == OP_SLOT || opcode == OP_SYMBOL || opcode == OP_GOT_SYMBOL;
}

static bool is_extension(const Selector *selector, NodeId node) {
    return node_at(selector, node)->opcode == OP_SEXT || node_at(selector, node)->opcode == OP_ZEXT;
}

// Takes off a constant offset, and then splits a sum. Of its two terms, the index is the one that
// is shifted or extended, and never a slot or a symbol.
AddressParts select_address_parts(const Selector *selector, NodeId address) {
    AddressParts parts = {.without_offset = address};
    const Node *node = node_at(selector, address);
    if (node_is_open_sum(node) && has_constant_operand(selector, node)) {
        parts.offset = node_at(selector, node->operands[1])->value;
        parts.without_offset = node->operands[0];
        node = node_at(selector, parts.without_offset);
    }
    parts.base = parts.without_offset;
    if (!node_is_open_sum(node) || has_constant_operand(selector, node))
        return parts;

    NodeId base = node->operands[0], index = node->operands[1];
    if (is_named(selector, index) || (!is_scaled(selector, index) &&
                                      (is_scaled(selector, base) || is_extension(selector, base))))
        SWAP(base, index);
    parts.base = base;
    parts.index = parts.scaled_index = index;
    if (is_scaled(selector, index)) {
        parts.index = node_at(selector, index)->operands[0];
        parts.shift = (unsigned)node_at(selector, node_at(selector, index)->operands[1])->value;
    }
    return parts;
}
