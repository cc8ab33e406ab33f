// Rotate-and-mask instructions. A chain of shifts, rotations, masks and extensions by constants is
// one rotation of its source followed by one mask. We peel such a chain from the outside in, and
// keep the deepest form that an instruction can encode.
#include "ppc64le/rules.h"

enum { MAX_PEELED = 4 };

// The value rotl(source, rotation) & mask, where the rotation is of the source's own type.
typedef struct Field {
    NodeId source;
    unsigned width, rotation;
    uint64_t mask;
} Field;

static uint64_t rotate_left(uint64_t value, unsigned count, unsigned width) {
    value &= low_mask(width);
    count %= width;
    return count ? (value << count | value >> (width - count)) & low_mask(width) : value;
}

static Field whole_value(const Selector *selector, NodeId node) {
    unsigned width = vt_width(node_at(selector, node)->type);
    return (Field){node, width, 0, low_mask(width)};
}

static uint64_t source_bits(const Field *field) {
    return rotate_left(field->mask, field->width - field->rotation, field->width);
}

// Restates a field as one of the low word. False if bits of the high word take part.
static bool narrow(Field *field) {
    if ((field->mask | source_bits(field)) > UINT32_MAX)
        return false;
    field->width = 32;
    field->rotation %= 32;
    return true;
}

// Restates a field of a word as one of a doubleword. Returns false if only some of its bits wrap
// round the end of the word.
static bool widen(Field *field) {
    uint64_t wrapped = field->mask & low_mask(field->rotation);
    if (wrapped && wrapped != field->mask)
        return false;
    field->width = 64;
    field->rotation += wrapped ? 32 : 0;
    return true;
}

// Restates the field in terms of its source's operand, if it can.
static bool peel(const Selector *selector, Field *field) {
    const Node *node = node_at(selector, field->source);
    if (node->opcode == OP_ZEXT || node->opcode == OP_ANYEXT) {
        field->source = node->operands[0];
        field->mask &= rotate_left(UINT32_MAX, field->rotation, 64);
        // A wide field of an i32 is valid, but cannot be peeled further.
        narrow(field);
        return true;
    }
    if (vt_width(node->type) != field->width)
        return false;
    if (node->opcode == OP_TRUNC) {
        field->source = node->operands[0];
        return widen(field);
    }
    if (opcode_info[node->opcode].operand_count != 2 ||
        !dag_is(selector->dag, node->operands[1], OP_CONST))
        return false;
    uint64_t kept = (uint64_t)node_at(selector, node->operands[1])->value;
    unsigned width = field->width, count = kept % width;
    switch (node->opcode) {
    case OP_AND: count = 0; break;
    case OP_ROTL: kept = UINT64_MAX; break;
    case OP_SHL: kept = UINT64_MAX << count; break;
    case OP_LSHR:
    case OP_ASHR:
        kept = low_mask(width - count);
        count = width - count;
        if (node->opcode == OP_ASHR && (source_bits(field) & ~kept))
            return false;
        break;
    default: return false;
    }
    field->source = node->operands[0];
    field->mask &= rotate_left(kept, field->rotation, width);
    field->rotation = (field->rotation + count) % width;
    return true;
}

// Peeling a shared node saves nothing, unless its other users can do without it too.
static bool is_worth_peeling(const Selector *selector, NodeId node) {
    Opcode opcode = node_at(selector, node)->opcode;
    return selector->use_counts[node] == 1 || opcode == OP_ZEXT || opcode == OP_TRUNC;
}

// ---- Extraction ----

// The instruction that gives just the field, with zeros in the rest of the register, or 0.
static MachineOpcode extraction_for(Field field) {
    if (!is_run_of_ones(field.mask))
        return 0;
    if (field.width == 32)
        return I_RLWINM;
    if (is_low_mask(field.mask))
        return I_RLDICL;
    if (leading_zeros(field.mask) == 0)
        return I_RLDICR;
    if (trailing_zeros(field.mask) == field.rotation)
        return I_RLDIC;
    return narrow(&field) ? I_RLWINM : 0;
}

static MachineOperand extract(Selector *selector, Field field) {
    MachineOpcode opcode = extraction_for(field);
    unsigned width = opcode == I_RLWINM ? 32 : 64;
    MachineOperand source = select_register(selector, field.source);
    MachineOperand rotation = operand_immediate(field.rotation % width);
    MachineOperand begin = operand_immediate(width - 1 - floor_log2(field.mask));
    MachineOperand last = operand_immediate(width - 1 - trailing_zeros(field.mask));
    MachineOperand result = machine_emit_value(selector->machine, opcode, source, rotation,
                                               opcode == I_RLDICR ? last : begin, last);
    bool only_extends = rotation.value == 0 && field.mask == UINT32_MAX;
    return only_extends ? select_extension(selector, result, UPPER_ZEROS) : result;
}

// Selects an `and` with a constant that is not a single run of ones.
static MachineOperand mask_otherwise(Selector *selector, const Node *node) {
    MachineFunction *machine = selector->machine;
    MachineOperand source = select_register(selector, node->operands[0]);
    uint64_t mask = node_unsigned(node_at(selector, node->operands[1]));
    uint64_t hole = ~mask & low_mask(vt_width(node->type));
    if (mask <= UINT16_MAX)
        return machine_emit_value(machine, I_ANDI, operand_none(), source,
                                  operand_immediate((int64_t)mask));
    if ((mask & ~UINT64_C(0xffff0000)) == 0)
        return machine_emit_value(machine, I_ANDIS, operand_none(), source,
                                  operand_immediate((int64_t)mask >> 16));
    // A mask that wraps round the word leaves a copy of it in the upper half.
    if (node->type == VT_I32 && is_run_of_ones(hole))
        return machine_emit_value(machine, I_RLWINM, source, operand_immediate(0),
                                  operand_immediate(32 - trailing_zeros(hole)),
                                  operand_immediate(30 - floor_log2(hole)));
    return machine_emit_value(machine, I_AND, source, select_register(selector, node->operands[1]));
}

MachineOperand ppc64le_field(Selector *selector, NodeId node) {
    Field field = whole_value(selector, node), best = {NO_NODE};
    for (unsigned depth = 0; depth < MAX_PEELED && peel(selector, &field); depth++) {
        if (extraction_for(field))
            best = field;
        if (!is_worth_peeling(selector, field.source))
            break;
    }
    if (best.source == NO_NODE)
        return mask_otherwise(selector, node_at(selector, node));
    return extract(selector, best);
}

// ---- Insertion ----

typedef struct Insertion {
    NodeId base; // or NO_NODE, if there is none
    Field field;
} Insertion;

static bool can_insert(const Field *field, ValueType type) {
    return field->width == vt_width(type) && is_run_of_ones(field->mask) &&
           (type == VT_I32 || trailing_zeros(field->mask) == field->rotation);
}

// Treats `base | inserted` as the replacement of bits that are zero in `base`.
static Insertion match_insertion(const Selector *selector, NodeId base, NodeId inserted) {
    Insertion found = {NO_NODE};
    ValueType type = node_at(selector, base)->type;
    Field field = whole_value(selector, inserted);
    if (dag_is(selector->dag, base, OP_CONST) || selector->use_counts[inserted] != 1)
        return found;
    for (unsigned depth = 0; depth < MAX_PEELED && peel(selector, &field); depth++) {
        if (can_insert(&field, type) && field.mask != low_mask(field.width))
            found.field = field;
        if (!is_worth_peeling(selector, field.source))
            break;
    }
    if (found.field.source == NO_NODE ||
        (found.field.mask & ~dag_known_bits(selector->dag, base).zeros))
        return found;

    // The insertion clears the field itself.
    Field rest = whole_value(selector, base);
    bool only_clears = peel(selector, &rest) && rest.rotation == 0 &&
                       (rest.mask | found.field.mask) == low_mask(vt_width(type));
    found.base = only_clears ? rest.source : base;
    return found;
}

static Insertion find_insertion(const Selector *selector, NodeId node) {
    const NodeId *operands = node_at(selector, node)->operands;
    Insertion first = match_insertion(selector, operands[0], operands[1]);
    if (first.base != NO_NODE && first.base != operands[0])
        return first;
    Insertion second = match_insertion(selector, operands[1], operands[0]);
    bool saves_more = second.base != NO_NODE && second.base != operands[1];
    return first.base == NO_NODE || saves_more ? second : first;
}

NodeId ppc64le_insertion_base(const Selector *selector, NodeId node) {
    return find_insertion(selector, node).base;
}

MachineOperand ppc64le_insert(Selector *selector, NodeId node) {
    Insertion insertion = find_insertion(selector, node);
    Field field = insertion.field;
    MachineOperand base = select_register(selector, insertion.base);
    MachineOperand source = select_register(selector, field.source);
    return machine_emit_value(selector->machine, field.width == 32 ? I_RLWIMI : I_RLDIMI, base,
                              source, operand_immediate(field.rotation),
                              operand_immediate(field.width - 1 - floor_log2(field.mask)),
                              operand_immediate(field.width - 1 - trailing_zeros(field.mask)));
}
