// The dispatch of intrinsics to their lowerings, and the lowerings that are too short for a file of
// their own.
#include "lower/instructions/intrinsic_calls.h"
#include "dag/scalable.h"
#include "lower/function/stack_protector.h"
#include "lower/helpers/inline_memory.h"
#include "lower/instructions/landing_pads.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "lower/values/values.h"

static NodeId intrinsic_first_argument(const IntrinsicCall *call) {
    if (!call->arguments[0])
        dag_unsupported(call->dag, "this intrinsic on an aggregate");
    return call->arguments[0];
}

static NodeId intrinsic_constant(const IntrinsicCall *call) {
    return dag_constant(call->dag, call->type, call->variant);
}

static NodeId intrinsic_vector_scale(const IntrinsicCall *call) {
    if (dag_has_unknown_vscale(call->dag))
        return dag_resize(call->dag, OP_ZEXT, call->type, dag_vscale(call->dag, 1));
    return dag_constant(call->dag, call->type,
                        MAX(call->dag->machine->global->attributes->least_vscale, 1));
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
        dag_unsupported(call->dag, "llvm.eh.typeid.for of a computed type");
    return dag_constant(call->dag, call->type, builder_type_selector(call->builder, type));
}

static NodeId intrinsic_resize(const IntrinsicCall *call) {
    return dag_resize(call->dag, OP_ZEXT, call->type, call->arguments[0]);
}

static NodeId intrinsic_stack_guard(const IntrinsicCall *call) {
    return dag_load_stack_guard(call->dag);
}

// The function checks this guard itself; its slot only has to lie above the others.
static NodeId intrinsic_stack_protector(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    if (!dag_is(dag, call->arguments[1], OP_SLOT))
        dag_unsupported(dag, "llvm.stackprotector outside a fixed alloca");
    dag->machine->frame.guard_slot = (SlotId)dag_at(dag, call->arguments[1])->value;
    dag_store(dag, (Access){call->arguments[1], 0, NODE_VOLATILE}, call->arguments[0]);
    return NO_NODE;
}

// ---- The dispatch ----

// The last two arguments are a mask and a length. The length stays readable, but is not counted.
static NodeId lower_up_to_length(const IntrinsicCall *call, IntrinsicLowering *lowering) {
    Dag *dag = call->dag;
    IntrinsicCall masked = *call;
    NodeId *arguments = arena_copy(dag->arena, NodeId, call->arguments, call->argument_count);
    NodeId length = arguments[--masked.argument_count];
    NodeId *mask = &arguments[masked.argument_count - 1];
    *mask = dag_binary(dag, OP_AND, *mask, dag_lanes_below(dag, dag_type(dag, *mask), length));
    masked.arguments = arguments;
    return lowering(&masked);
}

// What the dispatch does around a lowering.
typedef enum Manner {
    MANNER_PLAIN,
    MANNER_IGNORED,
    MANNER_BY_LANE,
    MANNER_STRICT,
    MANNER_UP_TO_LENGTH,
} Manner;

typedef struct Lowering {
    IntrinsicLowering *function;
    int variant;
    Manner manner;
} Lowering;

static const Lowering lowerings[INTRINSIC_COUNT] = {
#define WITH(name, which) .function = intrinsic_##name, .variant = (which)
#define BY(name) .function = intrinsic_##name
#define OPERATION(opcode) WITH(operation, opcode)
#define IGNORED .manner = MANNER_IGNORED
#define BY_LANE(lowering) lowering, .manner = MANNER_BY_LANE
#define STRICT(lowering) lowering, .manner = MANNER_STRICT
#define UP_TO_LENGTH(lowering) lowering, .manner = MANNER_UP_TO_LENGTH
#define INTRINSIC(enumerator, name, signature, lowering) [INTRINSIC_##enumerator] = {lowering},
#include "ir/intrinsics.def"
};

// Arithmetic has no effects, so nothing else would keep it from being moved past a change of the
// rounding mode or a test of the exception flags. Volatile accesses before and after it do.
static NodeId lower_strictly(const IntrinsicCall *call) {
    NodeId arguments[MOST_ARGUMENTS_ON_STACK] = {NO_NODE};
    IntrinsicCall pinned = *call;
    pinned.arguments = arguments;
    for (uint32_t i = 0; i < call->argument_count && call->arguments[i]; i++)
        arguments[i] = intrinsic_pin(call, call->arguments[i]);
    return intrinsic_pin(call, lowerings[call->intrinsic].function(&pinned));
}

static NodeId lower(const IntrinsicCall *call, const Lowering *lowering) {
    switch (lowering->manner) {
    case MANNER_BY_LANE: return intrinsic_by_lane(call, lowering->function);
    case MANNER_STRICT: return intrinsic_by_lane(call, lower_strictly);
    case MANNER_UP_TO_LENGTH: return lower_up_to_length(call, lowering->function);
    default: return lowering->function(call);
    }
}

// The lowering for a call that may have scalable vectors. A target's own intrinsic has its types
// checked, and one that goes lane by lane or ignores the lanes needs no other.
static IntrinsicLowering *lowering_in_scalable_function(const IntrinsicCall *call,
                                                        const Lowering *lowering, Text name) {
    IntrinsicLowering *usual = lowering->function;
    bool has_scalable = vt_is_scalable(call->type);
    for (uint32_t i = 0; i < call->argument_count; i++)
        has_scalable |= vt_is_scalable(dag_type(call->dag, call->arguments[i]));
    if (!has_scalable || call->own || lowering->manner == MANNER_BY_LANE ||
        lowering->manner == MANNER_STRICT || usual == intrinsic_first_argument ||
        usual == intrinsic_resize || usual == intrinsic_is_constant)
        return usual;
    if (!lowering_for_scalable(usual))
        fail_at(call->dag->arena->failure, call->instruction->location,
                "the intrinsic %.*s is not supported on scalable vectors", TEXT_ARGUMENTS(name));
    return lowering_for_scalable(usual);
}

// Finds the lowering, in the common table or else in the target's, builds a node for each argument,
// and calls it.
void build_intrinsic(Builder *builder, const Instruction *instruction, const Global *callee,
                     NodeId *results) {
    Dag *dag = builder->dag;
    Lowering lowering = lowerings[callee->intrinsic];
    if (lowering.manner == MANNER_IGNORED)
        return;
    const TargetIntrinsic *own = NULL;
    if (!lowering.function) {
        own = find_target_intrinsic(dag, instruction, callee->name);
        lowering = (Lowering){own->lowering, own->variant, MANNER_PLAIN};
    }
    uint32_t count = instruction->call->argument_count;
    NodeId few[MOST_ARGUMENTS_ON_STACK] = {0};
    NodeId *arguments = count <= COUNT_OF(few) ? few : arena_new(dag->arena, NodeId, count);
    for (uint32_t i = 0; i < count; i++) {
        ValueId value = operand_id(builder, instruction, i + 1);
        bool has_node = vt_from_ir(value_type(builder->function, value)) != VT_VOID;
        arguments[i] = has_node ? build_value(builder, value) : NO_NODE;
        // An expansion may both test a scalar and pass it on, and the two must agree.
        if (has_node && !vt_is_vector(dag_type(dag, arguments[i])))
            arguments[i] = dag_defined(dag, arguments[i]);
        // A pointer is there to be accessed, unless the intrinsic gives back one like it.
        const Type *given = value_type(builder->function, value);
        if (given->kind == TYPE_POINTER && given != instruction->type)
            arguments[i] = dag_in_address_space(dag, given->address_space, arguments[i]);
    }
    const Type *type = instruction->type;
    if (type_is_aggregate(type) && type->count)
        type = type_member(type, 0);
    IntrinsicCall call = {.builder = builder,
                          .dag = dag,
                          .instruction = instruction,
                          .intrinsic = callee->intrinsic,
                          .own = own,
                          .variant = lowering.variant,
                          .type = dag_type_for(dag, type),
                          .arguments = arguments,
                          .argument_count = count,
                          .results = results};
    if (UNLIKELY(dag->has_scalable))
        lowering.function = lowering_in_scalable_function(&call, &lowering, callee->name);
    results[0] = lower(&call, &lowering);
}
