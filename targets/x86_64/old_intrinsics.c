// The lowerings of old_intrinsics.table.
#include "lower/intrinsics/intrinsics.h"
#include "x86_64/rules.h"

enum { HALF_BYTES = 16 };

static NodeId low_lanes(Dag *dag, NodeId vector, unsigned count) {
    return dag_subvector(dag, vt_vector(dag_type(dag, vector), count), vector, 0);
}

static int32_t *new_mask(Dag *dag, ValueType type) {
    return arena_new(dag->arena, int32_t, vt_lanes(type));
}

// ---- Arithmetic ----

// The variant is an IntPredicate.
NodeId x86_64_compare_to_mask(const IntrinsicCall *call) {
    NodeId holds = dag_compare(call->dag, call->variant, call->arguments[0], call->arguments[1]);
    return dag_unary(call->dag, OP_SEXT, call->type, holds);
}

// The variant is the conversion. Halves are passed as integers.
NodeId x86_64_convert_low_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId source = low_lanes(dag, call->arguments[0], vt_lanes(call->type));
    if (call->variant == OP_FPEXT && vt_is_integer(dag_type(dag, source)))
        source = dag_bitcast(dag, vt_vector(VT_F16, vt_lanes(call->type)), source);
    return dag_unary(dag, call->variant, call->type, source);
}

// The variant is the extension.
NodeId x86_64_multiply_even_lanes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId factors[2];
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        factors[i] = dag_extend_in_place(dag, call->variant,
                                         dag_bitcast(dag, call->type, call->arguments[i]), 32);
    return dag_binary(dag, OP_MUL, factors[0], factors[1]);
}

// The variant is the operation. If that has one operand, it is the last argument. The other lanes
// are the first argument's.
NodeId x86_64_on_first_lane(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId first = call->arguments[0], last = call->arguments[call->argument_count - 1];
    if (vt_is_vector(dag_type(dag, last)))
        last = dag_extract_lane(dag, last, 0);
    NodeId result = opcode_info[call->variant].operand_count == 1
                        ? dag_unary(dag, call->variant, vt_element(call->type), last)
                        : dag_binary(dag, call->variant, dag_extract_lane(dag, first, 0), last);
    return dag_insert_lane(dag, first, result, 0);
}

static NodeId negated(Dag *dag, NodeId value) {
    return dag_unary(dag, OP_FNEG, dag_type(dag, value), value);
}

// The variant is a FusedForm.
NodeId x86_64_fused(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    int form = call->variant;
    NodeId terms[3];
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        terms[i] = form & FUSED_FIRST_LANE ? dag_extract_lane(dag, call->arguments[i], 0)
                                           : call->arguments[i];
    if (form & FUSED_NEGATES)
        terms[0] = negated(dag, terms[0]);
    if (form & FUSED_SUBTRACTS)
        terms[2] = negated(dag, terms[2]);
    if (form & FUSED_ALTERNATES) {
        int32_t *mask = new_mask(dag, call->type);
        for (unsigned lane = 0; lane < vt_lanes(call->type); lane++)
            mask[lane] = (int32_t)(lane + lane % 2 * vt_lanes(call->type));
        terms[2] = dag_shuffle(dag, call->type, terms[2], negated(dag, terms[2]), mask);
    }
    NodeId result = dag_ternary(dag, OP_FMA, terms[0], terms[1], terms[2]);
    if (!(form & FUSED_FIRST_LANE))
        return result;
    NodeId rest = form & FUSED_CLEARS ? dag_constant(dag, call->type, 0) : call->arguments[0];
    return dag_insert_lane(dag, rest, result, 0);
}

// The variant is OP_ADD or OP_SUB. In twice the width, the carry or borrow is the next bit.
NodeId x86_64_carry_to_memory(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    ValueType type = dag_type(dag, call->arguments[1]), wide = vt_integer(2 * vt_width(type));
    NodeId carry = dag_compare_constant(dag, INT_NE, call->arguments[0], 0);
    NodeId result =
        dag_binary(dag, call->variant, dag_unary(dag, OP_ZEXT, wide, call->arguments[1]),
                   dag_unary(dag, OP_ZEXT, wide, call->arguments[2]));
    result = dag_binary(dag, call->variant, result, dag_unary(dag, OP_ZEXT, wide, carry));
    dag_store(dag, access_aligned(call->arguments[3], 1), dag_unary(dag, OP_TRUNC, type, result));
    return dag_unary(dag, OP_ZEXT, call->type, dag_extract_bits(dag, result, vt_width(type), 1));
}

// The control's low byte says where the field starts, and its next how long it is.
NodeId x86_64_extract_field(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (!dag_is(dag, call->arguments[1], OP_CONST))
        dag_unsupported(dag, "llvm.x86.tbm.bextri with a computed control");
    uint64_t control = intrinsic_literal(call, 1);
    unsigned start = control & 0xff, length = control >> 8 & 0xff, width = vt_width(call->type);
    if (start >= width)
        return dag_constant(dag, call->type, 0);
    return dag_binary_constant(dag, OP_AND,
                               dag_binary_constant(dag, OP_LSHR, call->arguments[0], start),
                               (int64_t)low_mask(MIN(length, width - start)));
}

// ---- Shuffles ----

// Where a lane of the result comes from, as dag_shuffle counts. `count` is the first operand's
// number of lanes.
static unsigned source_of(OldShuffle kind, unsigned control, unsigned lane, unsigned count) {
    unsigned half = count / 2, permuted = lane / 4 * 4 + (control >> lane % 4 * 2 & 3);
    switch (kind) {
    case OLD_BLEND: return control >> lane % 8 & 1 ? count + lane : lane;
    case OLD_PERMUTE: return permuted;
    case OLD_PERMUTE_LOW: return lane < half ? permuted : lane;
    case OLD_PERMUTE_HIGH: return lane < half ? lane : permuted;
    case OLD_PERMUTE_PAIRS: return lane / 2 * 2 + (control >> lane & 1);
    case OLD_EXTRACT_HALF: return (control & 1) * half + lane;
    case OLD_INSERT_HALF: return lane / half == (control & 1) ? count + lane % half : lane;
    default: return (control >> lane / half * 4 & 3) * half + lane % half;
    }
}

static NodeId shuffle_by_control(const IntrinsicCall *call, OldShuffle kind, unsigned control,
                                 NodeId a, NodeId b) {
    int32_t *mask = new_mask(call->dag, call->type);
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++)
        mask[lane] = (int32_t)source_of(kind, control, lane, vt_lanes(dag_type(call->dag, a)));
    return dag_shuffle(call->dag, call->type, a, b, mask);
}

// The variant is an OldShuffle.
NodeId x86_64_old_shuffle(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    uint32_t last = call->argument_count - 1;
    unsigned control = intrinsic_literal_in(call, last, INT32_MIN, INT32_MAX) & 0xff;
    NodeId a = call->arguments[0], b = call->arguments[last - 1];
    if (call->variant == OLD_INSERT_HALF)
        b = dag_subvector(dag, call->type, b, 0);
    NodeId result = shuffle_by_control(call, call->variant, control, a, b);
    if (call->variant != OLD_PERMUTE_HALVES)
        return result;
    // The top bit of each half's four clears that half.
    unsigned half = vt_lanes(call->type) / 2, of_half = (unsigned)low_mask(half);
    unsigned cleared = (control & 0x08 ? of_half : 0) | (control & 0x80 ? of_half << half : 0);
    return shuffle_by_control(call, OLD_BLEND, cleared, result, dag_constant(dag, call->type, 0));
}

// Each half is shifted apart.
NodeId x86_64_shift_bytes(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    int64_t distance = intrinsic_literal_in(call, 1, 0, INT32_MAX) / call->variant;
    ValueType bytes = vt_vector(VT_I8, vt_bytes(call->type));
    int32_t *mask = new_mask(dag, bytes), count = (int32_t)vt_lanes(bytes);
    for (int32_t lane = 0; lane < count; lane++) {
        int64_t within = lane % HALF_BYTES + distance;
        mask[lane] = within >= 0 && within < HALF_BYTES ? lane + (int32_t)distance : count + lane;
    }
    NodeId shifted = dag_shuffle(dag, bytes, dag_bitcast(dag, bytes, call->arguments[0]),
                                 dag_constant(dag, bytes, 0), mask);
    return dag_bitcast(dag, call->type, shifted);
}

NodeId x86_64_broadcast(const IntrinsicCall *call) {
    return dag_splat(call->dag, call->type, dag_extract_lane(call->dag, call->arguments[0], 0));
}

// ---- Memory ----

NodeId x86_64_load_repeated(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    unsigned count = (unsigned)call->variant;
    NodeId loaded =
        dag_load(dag, vt_vector(call->type, count), access_aligned(call->arguments[0], 1));
    int32_t *mask = new_mask(dag, call->type);
    for (unsigned lane = 0; lane < vt_lanes(call->type); lane++)
        mask[lane] = (int32_t)(lane % count);
    return dag_shuffle(dag, call->type, loaded, loaded, mask);
}

NodeId x86_64_store_low_lanes(const IntrinsicCall *call) {
    dag_store(call->dag, access_aligned(call->arguments[0], 1),
              low_lanes(call->dag, call->arguments[1], (unsigned)call->variant));
    return NO_NODE;
}
