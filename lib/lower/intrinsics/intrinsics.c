// What the lowerings of intrinsics share: reading arguments, scratch memory, and working lane by
// lane.
#include "lower/intrinsics/intrinsics.h"
#include "dag/scalable.h"
#include "lower/helpers/target_nodes.h"

NodeId intrinsic_operation(const IntrinsicCall *call) {
    Node node = {.opcode = (uint8_t)call->variant, .type = call->type};
    for (unsigned i = 0; i < opcode_info[node.opcode].operand_count; i++)
        node.operands[i] = call->arguments[i];
    if (opcode_is_minnum_or_maxnum(node.opcode) &&
        (call->instruction->flags & INSTRUCTION_NO_SIGNED_ZEROS))
        node.variant = EITHER_ZERO;
    return dag_arithmetic(call->dag, node);
}

Text intrinsic_string(const IntrinsicCall *call, uint32_t index) {
    const Constant *argument = value_constant(
        call->builder->function, operand_id(call->builder, call->instruction, index + 1));
    return argument && argument->kind == CONSTANT_METADATA ? argument->string : TEXT("");
}

void intrinsic_reject_string(const IntrinsicCall *call, uint32_t index, const char *wanted) {
    fail_at(call->dag->arena->failure, call->instruction->location,
            "argument %u of llvm.%s must name %s", index + 1, intrinsic_name(call->intrinsic),
            wanted);
}

Rounding intrinsic_rounding(const IntrinsicCall *call, uint32_t index) {
    int rounding = text_index_in(
        intrinsic_string(call, index),
        "round.tonearest round.tonearestaway round.towardzero round.upward round.downward", ' ');
    if (rounding < 0)
        intrinsic_reject_string(call, index, "a rounding mode other than round.dynamic");
    return rounding;
}

Access intrinsic_scratch(const IntrinsicCall *call, uint64_t size) {
    Builder *builder = call->builder;
    uint32_t alignment = call->dag->abi->layout.stack_alignment;
    if (size > builder->scratch_size) {
        builder->scratch_size = round_up_to_power_of_two(size);
        builder->scratch = dag_temporary(call->dag, builder->scratch_size, alignment);
    }
    return access_aligned(builder->scratch, alignment);
}

Access intrinsic_scratch_for(const IntrinsicCall *call, ValueType type) {
    return vt_is_scalable(type) ? dag_room_for_scalable(call->dag, type, 1)
                                : intrinsic_scratch(call, vt_bytes(type));
}

// Calls the lowering with one lane of each vector argument at a time, and builds vectors of what it
// gives.
NodeId intrinsic_by_lane(const IntrinsicCall *call, IntrinsicLowering *lowering) {
    if (!vt_is_vector(call->type))
        return lowering(call);
    if (vt_is_scalable(call->type))
        return intrinsic_by_scalable_lane(call, lowering);
    Dag *dag = call->dag;
    unsigned lanes = vt_lanes(call->type);
    NodeId *firsts = arena_new(dag->arena, NodeId, lanes);
    NodeId *seconds = arena_new(dag->arena, NodeId, lanes);
    NodeId arguments[MOST_ARGUMENTS_ON_STACK];
    NodeId results[2] = {NO_NODE, NO_NODE};
    IntrinsicCall scalar = *call;
    scalar.type = vt_element(call->type);
    scalar.arguments = arguments;
    scalar.results = results;
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (uint32_t i = 0; i < call->argument_count; i++) {
            NodeId whole = call->arguments[i];
            arguments[i] =
                vt_is_vector(dag_type(dag, whole)) ? dag_extract_lane(dag, whole, lane) : whole;
        }
        firsts[lane] = lowering(&scalar);
        seconds[lane] = results[1];
    }
    if (results[1])
        call->results[1] =
            dag_build_vector(dag, vt_vector(dag_type(dag, results[1]), lanes), seconds);
    return dag_build_vector(dag, call->type, firsts);
}

NodeId intrinsic_pin(const IntrinsicCall *call, NodeId value) {
    ValueType type = dag_type(call->dag, value);
    if (vt_is_scalable(type) && vt_width(type) == 1) {
        NodeId bytes = dag_unary(call->dag, OP_ZEXT, vt_with_width(type, 8), value);
        return dag_unary(call->dag, OP_TRUNC, type, intrinsic_pin(call, bytes));
    }
    Access place = intrinsic_scratch_for(call, type);
    place.flags = NODE_VOLATILE;
    dag_store(call->dag, place, value);
    return dag_load(call->dag, type, place);
}
