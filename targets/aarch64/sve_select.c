// The choices that the rules for SVE leave to C: constants, extensions and address modes.
#include "aarch64/rules.h"

// The log2 of a container's size in bytes.
static unsigned container_log2(ValueType type) {
    return floor_log2(SVE_VECTOR_BYTES / vt_lanes(type));
}

static unsigned lane_log2(ValueType type) {
    return floor_log2(vt_width(type) / 8);
}

// ---- Constants ----

MachineOperand aarch64_vscale(Selector *selector, NodeId node) {
    enum { MOST_TIMES = 16 };
    static const MachineOpcode counts[] = {I_CNT_LANES8, I_CNT_LANES16, I_CNT_LANES32,
                                           I_CNT_LANES64};
    MachineFunction *machine = selector->machine;
    MachineOperand all = operand_immediate(PATTERN_ALL), one = operand_immediate(1);
    int64_t factor = node_at(selector, node)->value;
    if (is_vscale_multiple(selector, node, SVE_VECTOR_BYTES))
        return machine_emit_value(machine, I_RDVL, operand_immediate(factor / SVE_VECTOR_BYTES));
    for (unsigned log2 = 0; log2 < COUNT_OF(counts); log2++) {
        int64_t lanes = SVE_VECTOR_BYTES >> log2;
        if (factor > 0 && factor % lanes == 0 && factor / lanes <= MOST_TIMES)
            return machine_emit_value(machine, counts[log2], all,
                                      operand_immediate(factor / lanes));
    }
    MachineOperand twice = machine_emit_value(machine, I_CNT_LANES64, all, one);
    if (factor % 2 == 0)
        return machine_emit_value(machine, I_MUL64, twice, aarch64_constant(selector, factor / 2));
    MachineOperand vscale = machine_emit_value(machine, I_LSRi64, twice, one);
    return factor == 1
               ? vscale
               : machine_emit_value(machine, I_MUL64, vscale, aarch64_constant(selector, factor));
}

static MachineOperand all_lanes_of(Selector *selector, ValueType type) {
    static const MachineOpcode opcodes[] = {I_PTRUE8, I_PTRUE16, I_PTRUE32, I_PTRUE64};
    return machine_emit_value(selector->machine, opcodes[container_log2(type)],
                              operand_immediate(PATTERN_ALL));
}

MachineOperand aarch64_all_lanes(Selector *selector, NodeId node) {
    return all_lanes_of(selector, node_at(selector, node)->type);
}

MachineOperand aarch64_scalable_constant(Selector *selector, NodeId node) {
    static const MachineOpcode small[] = {I_ZDUPi8, I_ZDUPi16, I_ZDUPi32, I_ZDUPi64};
    static const MachineOpcode copies[] = {I_ZDUP8, I_ZDUP16, I_ZDUP32, I_ZDUP64};
    MachineFunction *machine = selector->machine;
    const Node *constant = node_at(selector, node);
    unsigned width = vt_width(constant->type), log2 = lane_log2(constant->type);
    if (is_signed8(constant->value))
        return machine_emit_value(machine, small[log2], operand_immediate(constant->value));
    uint64_t word = replicate((uint64_t)constant->value, width);
    if (aarch64_is_logical_immediate(word))
        return machine_emit_value(machine, I_ZDUPM, operand_immediate((int64_t)word));
    int code = width < 32 ? -1 : float_immediate_code(constant->value, width);
    if (code >= 0)
        return machine_emit_value(machine, width == 32 ? I_ZFDUPi32 : I_ZFDUPi64,
                                  operand_immediate(code));
    return machine_emit_value(machine, copies[log2],
                              aarch64_constant(selector, (int64_t)node_unsigned(constant)));
}

// ---- Extensions ----

// Two cases need no separate extension. The instruction that unpacks half of a vector extends its
// lanes, and a load leaves zeros in the rest of each container.
MachineOperand aarch64_fill_containers(Selector *selector, NodeId node, Opcode extension) {
    static const MachineOpcode unpackings[2][2][4] = {
        {{0, I_ZUUNPKLO16, I_ZUUNPKLO32, I_ZUUNPKLO64},
         {0, I_ZUUNPKHI16, I_ZUUNPKHI32, I_ZUUNPKHI64}},
        {{0, I_ZSUNPKLO16, I_ZSUNPKLO32, I_ZSUNPKLO64},
         {0, I_ZSUNPKHI16, I_ZSUNPKHI32, I_ZSUNPKHI64}}};
    static const MachineOpcode extensions[2][3][4] = {{{0, I_ZUXT8_16, I_ZUXT8_32, I_ZUXT8_64},
                                                       {0, 0, I_ZUXT16_32, I_ZUXT16_64},
                                                       {0, 0, 0, I_ZUXT32_64}},
                                                      {{0, I_ZSXT8_16, I_ZSXT8_32, I_ZSXT8_64},
                                                       {0, 0, I_ZSXT16_32, I_ZSXT16_64},
                                                       {0, 0, 0, I_ZSXT32_64}}};
    const Node *vector = node_at(selector, node);
    bool is_signed = extension == OP_SEXT;
    unsigned container = container_log2(vector->type), lane = lane_log2(vector->type);
    if (lane == container || (!is_signed && opcode_is(vector->opcode, OPCODE_READS)))
        return select_register(selector, node);
    if (vector->opcode == OP_LOW_HALF || vector->opcode == OP_HIGH_HALF)
        return machine_emit_value(
            selector->machine, unpackings[is_signed][vector->opcode == OP_HIGH_HALF][container],
            aarch64_fill_containers(selector, vector->operands[0], extension));
    MachineOperand all = all_lanes_of(selector, vector->type);
    return machine_emit_value(selector->machine, extensions[is_signed][lane][container], all,
                              select_register(selector, node));
}

// ---- Addresses ----

// Whether the node is a number of whole vectors of the type that an access can add to its base.
static bool is_vector_offset(const Node *node, ValueType type) {
    int64_t bytes = vt_bytes(type);
    return node->opcode == OP_VSCALE && node->value % bytes == 0 &&
           fits_signed(node->value / bytes, 4);
}

MachineOperand aarch64_access_lanes(Selector *selector, NodeId access, MachineOpcode opcode) {
    const Node *node = node_at(selector, access);
    bool is_store = node->type == VT_VOID;
    ValueType type = is_store ? node_at(selector, node->operands[1])->type : node->type;
    MachineOperand value = is_store ? select_register(selector, node->operands[1]) : operand_none();
    MachineOperand predicate = node->opcode == OP_LOAD || node->opcode == OP_STORE
                                   ? all_lanes_of(selector, type)
                                   : select_register(selector, node->operands[1 + is_store]);
    NodeId base = node->operands[0];
    MachineOperand offset = operand_immediate(0);
    AddressParts parts = select_address_parts(selector, base);
    if (parts.offset == 0 && parts.index) {
        const Node *added = node_at(selector, parts.scaled_index);
        if (is_vector_offset(added, type)) {
            base = parts.base;
            offset.value = added->value / (int64_t)vt_bytes(type);
        } else if (parts.shift == lane_log2(type)) {
            base = parts.base;
            offset = select_register(selector, parts.index);
            opcode++;
        }
    }
    MachineOperand start = select_register(selector, base);
    return machine_emit(selector->machine, opcode, value, predicate, start, offset)->operands[0];
}
