// The lowerings of old_avx512.table. Each does what a present intrinsic does, and then selects.
#include "lower/intrinsics/target_intrinsics.h"
#include "target/intrinsics.h"
#include "x86_64/avx512.h"

enum { MASK_ARGUMENT = 3, ROUNDING_ARGUMENT };

static NodeId lanes_that_are_off(const IntrinsicCall *call) {
    if (call->variant & KEEPS_NONE)
        return dag_constant(call->dag, call->type, 0);
    unsigned kept = call->variant & KEEPS_THIRD ? 2 : call->variant & KEEPS_SECOND ? 1 : 0;
    return dag_bitcast(call->dag, call->type, call->arguments[kept]);
}

static NodeId under_mask(const IntrinsicCall *call, NodeId result) {
    Dag *dag = call->dag;
    NodeId bits = call->arguments[MASK_ARGUMENT];
    NodeId mask = dag_bitcast(dag, vt_vector(VT_I1, vt_width(dag_type(dag, bits))), bits);
    mask = dag_subvector(dag, vt_vector(VT_I1, vt_lanes(call->type)), mask, 0);
    return dag_select(dag, mask, result, lanes_that_are_off(call));
}

// The variant is an instruction with three sources, and OldMasking.
NodeId x86_64_masked_ternary(const IntrinsicCall *call) {
    bool swaps = call->variant & SECOND_FIRST;
    NodeId sources[] = {call->arguments[swaps], call->arguments[!swaps], call->arguments[2]};
    IntrinsicCall plain = *call;
    plain.variant = (MachineOpcode)call->variant;
    plain.arguments = sources;
    plain.argument_count = COUNT_OF(sources);
    return under_mask(call, intrinsic_instruction(&plain));
}

// The name of the present intrinsic, which has no mask and negates nothing.
static const char *fused_name(ValueType type, bool alternates) {
    if (!vt_is_vector(type))
        return "x86.avx512.vfmadd";
    if (vt_element(type) == VT_F32)
        return alternates ? "x86.avx512.vfmaddsub.ps.512" : "x86.avx512.vfmadd.ps.512";
    return alternates ? "x86.avx512.vfmaddsub.pd.512" : "x86.avx512.vfmadd.pd.512";
}

// `type` is that of the call, or of one of its lanes.
static NodeId fused(const IntrinsicCall *call, ValueType type) {
    Dag *dag = call->dag;
    intrinsic_literal_in(call, ROUNDING_ARGUMENT, 4, 11);
    NodeId terms[] = {NO_NODE, NO_NODE, NO_NODE, call->arguments[ROUNDING_ARGUMENT]};
    for (unsigned i = 0; i < MASK_ARGUMENT; i++)
        terms[i] =
            vt_is_vector(type) ? call->arguments[i] : dag_extract_lane(dag, call->arguments[i], 0);
    if (call->variant & NEGATES_PRODUCT)
        terms[0] = dag_unary(dag, OP_FNEG, type, terms[0]);
    if (call->variant & NEGATES_ADDEND)
        terms[2] = dag_unary(dag, OP_FNEG, type, terms[2]);

    IntrinsicCall plain = *call;
    plain.own = first_intrinsic_not_before(dag->machine->tables,
                                           text_from(fused_name(type, call->variant & ALTERNATES)));
    while (plain.own->values[0].type != type)
        plain.own++;
    plain.variant = plain.own->variant;
    plain.type = type;
    plain.arguments = terms;
    plain.argument_count = COUNT_OF(terms);
    return intrinsic_instruction(&plain);
}

// The variant is OldMasking. Of 128 bits, only the first lane is computed.
NodeId x86_64_masked_fused(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (vt_bits(call->type) > 128)
        return under_mask(call, fused(call, call->type));
    NodeId is_on = dag_unary(dag, OP_TRUNC, VT_I1, call->arguments[MASK_ARGUMENT]);
    NodeId lane = dag_select(dag, is_on, fused(call, vt_element(call->type)),
                             dag_extract_lane(dag, lanes_that_are_off(call), 0));
    return dag_insert_lane(dag, call->arguments[call->variant & KEEPS_THIRD ? 2 : 0], lane, 0);
}
