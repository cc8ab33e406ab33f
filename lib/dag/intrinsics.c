// The dispatch of intrinsics, and those that only give a hint.
#include "dag/intrinsics.h"

enum { MOST_ARGUMENTS_ON_STACK = 8 };

static NodeId intrinsic_operation(const IntrinsicCall *call) {
    Node node = {.opcode = (uint8_t)call->variant, .type = call->type};
    for (unsigned i = 0; i < opcode_info[node.opcode].operand_count; i++)
        node.operands[i] = call->arguments[i];
    return dag_add(call->dag, node);
}

static NodeId intrinsic_first_argument(const IntrinsicCall *call) {
    if (!call->arguments[0])
        machine_unsupported(call->dag->machine, "this intrinsic on an aggregate");
    return call->arguments[0];
}

static NodeId intrinsic_constant(const IntrinsicCall *call) {
    return dag_constant(call->dag, call->type, call->variant);
}

static NodeId intrinsic_is_constant(const IntrinsicCall *call) {
    NodeId argument = call->arguments[0];
    return dag_constant(call->dag, call->type, argument && dag_is(call->dag, argument, OP_CONST));
}

// The answer that says nothing: the least size, or the greatest.
static NodeId intrinsic_object_size(const IntrinsicCall *call) {
    return dag_constant(call->dag, call->type, intrinsic_literal(call, 1) ? 0 : -1);
}

static NodeId intrinsic_type_selector(const IntrinsicCall *call) {
    const Constant *type =
        value_constant(call->builder->function, operand_id(call->builder, call->instruction, 1));
    if (!type)
        machine_unsupported(call->dag->machine, "llvm.eh.typeid.for of a computed type");
    return dag_constant(call->dag, call->type, builder_type_selector(call->builder, type));
}

typedef struct Lowering {
    IntrinsicLowering *function;
    int variant;
    bool is_ignored;
} Lowering;

static const Lowering lowerings[INTRINSIC_COUNT] = {
#define WITH(function, variant) intrinsic_##function, variant, false
#define BY(function) intrinsic_##function, 0, false
#define OPERATION(opcode) intrinsic_operation, opcode, false
#define IGNORED NULL, 0, true
#define UNSUPPORTED NULL, 0, false
#define INTRINSIC(enumerator, name, signature, lowering) [INTRINSIC_##enumerator] = {lowering},
#include "ir/intrinsics.def"
};

void build_intrinsic(Builder *builder, const Instruction *instruction, const Global *callee,
                     NodeId *results) {
    Dag *dag = builder->dag;
    const Lowering *lowering = &lowerings[callee->intrinsic];
    if (lowering->is_ignored)
        return;
    uint32_t count = instruction->call->argument_count;
    NodeId few[MOST_ARGUMENTS_ON_STACK] = {0};
    NodeId *arguments = count <= COUNT_OF(few) ? few : arena_new(dag->arena, NodeId, count);
    for (uint32_t i = 0; i < count; i++) {
        ValueId value = operand_id(builder, instruction, i + 1);
        bool has_node = vt_from_ir(value_type(builder->function, value)) != VT_VOID;
        arguments[i] = has_node ? build_value(builder, value) : NO_NODE;
    }
    if (lowering->function) {
        const Type *type = instruction->type;
        IntrinsicCall call = {
            builder,
            dag,
            instruction,
            callee->intrinsic,
            lowering->variant,
            vt_from_ir(type_is_aggregate(type) && type->count ? type_member(type, 0) : type),
            arguments,
            count,
            results};
        results[0] = lowering->function(&call);
        return;
    }
    const LoweringHooks *hooks = dag->target->lowering;
    if (!hooks->build_intrinsic || !hooks->build_intrinsic(dag, callee->name, arguments, results))
        fail_at(dag->arena->failure, instruction->location, "the intrinsic %.*s is not supported",
                TEXT_ARGUMENTS(callee->name));
}
