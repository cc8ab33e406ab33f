// Vector constants, and moving scalars into and out of lanes. POWER8 moves only whole doublewords
// between register files, so narrower lanes are packed and unpacked in general registers.
#include "ppc64le/rules.h"
#include "select/shuffle.h"

// ---- Constants ----

// An immediate splat takes five signed bits.
static MachineOperand splat_immediate(Selector *selector, unsigned width, int64_t value) {
    MachineOpcode opcode = width == 8 ? I_VSPLTISB : width == 16 ? I_VSPLTISH : I_VSPLTISW;
    return machine_emit_value(selector->machine, opcode, operand_immediate(value));
}

MachineOperand ppc64le_vector_bytes(Selector *selector, const void *bytes) {
    MachineFunction *machine = selector->machine;
    MachineOperand entry = operand_symbol(machine_pool_constant(machine, bytes, SHUFFLE_BYTES), 0);
    MachineOperand address = machine_emit_value(machine, I_TOC_ADDRESS, entry);
    return machine_emit_value(machine, I_POOL_LVX, address);
}

MachineOperand ppc64le_vector_constant(Selector *selector, NodeId node) {
    const Node *constant = node_at(selector, node);
    uint64_t words[2] = {node_constant_bits(constant, 0, 64), node_constant_bits(constant, 64, 64)};
    for (unsigned width = 32; width >= 8 && words[0] == words[1]; width /= 2) {
        if (words[0] >> width != (words[0] & low_mask(64 - width)))
            break;
        if (fits_signed(sign_extend(words[0], width), 5))
            return splat_immediate(selector, width, sign_extend(words[0], width));
    }
    return ppc64le_vector_bytes(selector, words);
}

MachineOperand ppc64le_vector_count(Selector *selector, NodeId shift, int64_t count) {
    const Node *node = node_at(selector, shift);
    unsigned width = vt_width(node->type);
    int64_t least = sign_extend((uint64_t)count, floor_log2(width));
    if (fits_signed(least, 5))
        return splat_immediate(selector, width, least);
    return select_register(selector, node->operands[1]);
}

// The control of a vbpermq that gathers the top bit of each lane. A position of 128 gives zero.
MachineOperand ppc64le_sign_positions(Selector *selector, NodeId vector) {
    ValueType type = node_at(selector, vector)->type;
    uint8_t positions[SHUFFLE_BYTES];
    for (unsigned lane = 0; lane < SHUFFLE_BYTES; lane++)
        positions[lane] =
            (uint8_t)(lane < vt_lanes(type) ? 128 - (lane + 1) * vt_width(type) : 128);
    return ppc64le_vector_bytes(selector, positions);
}

// ---- Extraction ----

static MachineOperand doubleword_of(Selector *selector, MachineOperand vector, unsigned index) {
    MachineFunction *machine = selector->machine;
    if (index == 1)
        return machine_emit_value(machine, I_MFVSRD, vector);
    MachineOperand low = machine_emit_value(machine, I_ROTATE_WORDS, vector, operand_immediate(2));
    return machine_emit_value(machine, I_MFFPRD, low);
}

MachineOperand ppc64le_extract_integer(Selector *selector, NodeId vector, int64_t lane) {
    unsigned width = vt_width(node_at(selector, vector)->type), start = (unsigned)lane * width;
    MachineOperand source = select_register(selector, vector);
    if (width == 32 && lane == 2)
        return machine_emit_value(selector->machine, I_MFVSRWZ, source);
    MachineOperand doubleword = doubleword_of(selector, source, start / 64);
    if (width == 64)
        return doubleword;
    return machine_emit_value(selector->machine, I_RLDICL, doubleword,
                              operand_immediate(-start % 64), operand_immediate(64 - width));
}

// ---- Insertion ----

// A scalar's bits, low in the doubleword of a floating-point register. A float becomes a double.
static MachineOperand in_float_register(Selector *selector, NodeId scalar) {
    MachineFunction *machine = selector->machine;
    const Node *node = node_at(selector, scalar);
    if (vt_is_float(node->type))
        return select_register(selector, scalar);
    if (node->opcode != OP_LOAD || !select_can_fold(selector, scalar))
        return machine_emit_value(machine, I_MTFPRD, select_register(selector, scalar));
    bool is_word = node->type == VT_I32;
    OperandGroup address = ppc64le_address(selector, node->operands[0], is_word ? FORM_X : FORM_D);
    return machine_emit_value(machine, is_word ? I_LFIWZX : I_LFD, address.operands[0],
                              address.operands[1], address.operands[2]);
}

// The lanes that fill a doubleword, of which any may be NO_NODE. Gives no operand if all are.
static MachineOperand pack_doubleword(Selector *selector, const NodeId *lanes, unsigned width) {
    MachineFunction *machine = selector->machine;
    MachineOperand packed = operand_none();
    for (unsigned lane = 1; lane < 64 / width; lane++) {
        if (lanes[lane] == NO_NODE)
            continue;
        MachineOperand value = select_register(selector, lanes[lane]);
        if (packed.kind == OPERAND_NONE)
            packed = lanes[0] == NO_NODE ? value : select_register(selector, lanes[0]);
        MachineOperand shift = operand_immediate((int64_t)lane * width);
        packed = machine_emit_value(machine, I_RLDIMI, packed, value, shift, operand_immediate(0));
    }
    if (packed.kind != OPERAND_NONE)
        return machine_emit_value(machine, I_MTFPRD, packed);
    return lanes[0] == NO_NODE ? packed : in_float_register(selector, lanes[0]);
}

// Either half may be no operand, which leaves it undefined, and so may the result.
static MachineOperand join_doublewords(Selector *selector, MachineOperand low,
                                       MachineOperand high) {
    if (low.kind == OPERAND_NONE && high.kind == OPERAND_NONE)
        return low;
    return machine_emit_value(selector->machine, I_JOIN_DOUBLES,
                              high.kind == OPERAND_NONE ? low : high,
                              low.kind == OPERAND_NONE ? high : low);
}

// A float in the high word of a doubleword. Converting two at once would quiet a signalling NaN.
static MachineOperand as_single(Selector *selector, NodeId lane) {
    return lane == NO_NODE ? operand_none()
                           : machine_emit_value(selector->machine, I_XSCVDPSPN,
                                                select_register(selector, lane));
}

static MachineOperand build_floats(Selector *selector, const NodeId *lanes) {
    MachineOperand pairs[2];
    for (unsigned odd = 0; odd < 2; odd++) {
        MachineOperand low = as_single(selector, lanes[odd]);
        pairs[odd] = join_doublewords(selector, low, as_single(selector, lanes[odd + 2]));
    }
    return machine_emit_value(selector->machine, I_VMRGEW, pairs[pairs[1].kind != OPERAND_NONE],
                              pairs[pairs[0].kind == OPERAND_NONE]);
}

static MachineOperand build_vector(Selector *selector, ValueType type, const NodeId *lanes) {
    if (type == VT_V4F32)
        return build_floats(selector, lanes);
    MachineOperand low = pack_doubleword(selector, lanes, vt_width(type));
    MachineOperand high = pack_doubleword(selector, lanes + vt_lanes(type) / 2, vt_width(type));
    return join_doublewords(selector, low, high);
}

static MachineOperand replace_lane(Selector *selector, const Node *node) {
    MachineFunction *machine = selector->machine;
    NodeId scalar = node->operands[1];
    unsigned bytes = vt_width(node->type) / 8;
    unsigned lane = (unsigned)node_at(selector, node->operands[2])->value;
    MachineOperand vector = select_register(selector, node->operands[0]);
    if (bytes == 8) {
        MachineOperand half = in_float_register(selector, scalar);
        return machine_emit_value(machine, lane ? I_SET_HIGH_HALF : I_SET_LOW_HALF, vector, half);
    }
    bool is_float = vt_is_float(node->type);
    MachineOperand moved = select_register(selector, scalar);
    moved = machine_emit_value(machine, is_float ? I_PACK_SINGLE : I_MTVSRD, moved);
    unsigned start = SHUFFLE_BYTES + (is_float ? 12 : 8);
    int8_t table[SHUFFLE_BYTES];
    for (unsigned byte = 0; byte < SHUFFLE_BYTES; byte++)
        table[byte] = (int8_t)(byte / bytes == lane ? start + byte % bytes : byte);
    return ppc64le_permute(selector, vector, moved, table);
}

// A chain of insertions that leaves nothing of the vector it starts from is built at once.
MachineOperand ppc64le_insert_lanes(Selector *selector, NodeId node) {
    const Node *root = node_at(selector, node), *link = root;
    NodeId lanes[SHUFFLE_BYTES] = {NO_NODE};
    for (unsigned count = 1;; count++) {
        NodeId *lane = &lanes[node_at(selector, link->operands[2])->value];
        if (*lane != NO_NODE)
            return replace_lane(selector, root);
        *lane = link->operands[1];
        NodeId rest = link->operands[0];
        link = node_at(selector, rest);
        if (count == vt_lanes(root->type) || link->opcode == OP_UNDEF)
            return build_vector(selector, root->type, lanes);
        if (link->opcode != OP_INSERT_LANE || selector->use_counts[rest] != 1)
            return replace_lane(selector, root);
    }
}

// ---- Multiplication ----

// A factor whose lanes are words: the even words of `source`, or its odd ones.
typedef struct WordFactor {
    NodeId source; // NO_NODE if the lanes may be wider
    bool is_odd;
} WordFactor;

static WordFactor word_factor(const Selector *selector, NodeId id) {
    const Dag *dag = selector->dag;
    const Node *node = node_at(selector, id);
    if (node->opcode == OP_AND && dag_is_value(dag, node->operands[1], UINT32_MAX))
        return (WordFactor){node->operands[0], false};
    if (node->opcode == OP_LSHR && dag_is_value(dag, node->operands[1], 32))
        return (WordFactor){node->operands[0], true};
    return (WordFactor){dag_known_bits(dag, id).zeros >> 32 == UINT32_MAX ? id : NO_NODE, false};
}

// POWER8 multiplies vector lanes of at most 32 bits. If both factors are known to fit in that, one
// instruction does; otherwise each product is made in general registers.
MachineOperand ppc64le_multiply_doublewords(Selector *selector, NodeId a, NodeId b) {
    MachineFunction *machine = selector->machine;
    WordFactor x = word_factor(selector, a), y = word_factor(selector, b);
    if (x.source != NO_NODE && y.source != NO_NODE) {
        bool odd = x.is_odd && y.is_odd;
        MachineOperand left = select_register(selector, x.is_odd == odd ? x.source : a);
        MachineOperand right = select_register(selector, y.is_odd == odd ? y.source : b);
        return machine_emit_value(machine, odd ? I_VMULEUW : I_VMULOUW, left, right);
    }
    MachineOperand left = select_register(selector, a), right = select_register(selector, b);
    MachineOperand products[2];
    for (unsigned lane = 0; lane < 2; lane++) {
        MachineOperand first = doubleword_of(selector, left, lane);
        MachineOperand second = doubleword_of(selector, right, lane);
        MachineOperand product = machine_emit_value(machine, I_MULLD, first, second);
        products[lane] = machine_emit_value(machine, I_MTFPRD, product);
    }
    return join_doublewords(selector, products[0], products[1]);
}
