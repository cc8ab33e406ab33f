// Calls in the IR, and the landing pads that they unwind to.
#include "dag/inline_asm.h"
#include "dag/intrinsics.h"
#include "dag/shadow_stack.h"
#include "dag/stack_maps.h"

// ---- Tail calls ----

// Whether the call's value, or nothing, is returned at once: in this block, or in one that does
// nothing else.
static bool is_returned(const Builder *builder, const Instruction *call) {
    const Function *function = builder->function;
    ValueId result = (ValueId)(call - function->instructions.items);
    const Instruction *next = call + 1;
    if (next->opcode == IR_BR && next->operand_count == 0) {
        Successor to = function->successors.items[builder->block->first_successor];
        ValueId first = function->blocks.items[to.block].first_instruction;
        next = &function->instructions.items[first];
        if (next->opcode == IR_PHI && operand_id(builder, next, to.predecessor_index) == result) {
            result = first;
            next++;
        }
    }
    if (next->opcode != IR_RET)
        return false;
    if (next->operand_count == 0)
        return true;
    const Constant *constant = value_constant(function, operand_id(builder, next, 0));
    return constant ? constant->kind == CONSTANT_UNDEFINED : operand_id(builder, next, 0) == result;
}

// Whether the callee leaves its results just as this function must.
static bool results_agree(const Builder *builder, const CallDescription *call,
                          const NodeId *arguments) {
    const CallDescription *own = &builder->dag->machine->signature;
    NodeId struct_return = NO_NODE;
    for (uint32_t i = 0; i < call->arguments.values.count; i++)
        if (call->arguments.values.items[i].attributes.flags & PARAMETER_STRUCT_RETURN)
            struct_return = arguments[i];
    if (struct_return || builder->struct_return)
        return struct_return == builder->struct_return;
    for (uint32_t i = 0; i < call->results.parts.count; i++) {
        const AbiPart *part = &call->results.parts.items[i];
        bool is_ours = i < own->results.parts.count;
        if (is_ours && own->results.parts.items[i].reg != part->reg)
            return false;
        // A result that is not in an ordinary register may need disposing of.
        ClassId class_id = dag_class_for(builder->dag, part->type);
        if (!is_ours && builder->dag->machine->tables->classes[class_id].register_count == 0)
            return false;
    }
    if (own->results.values.count == 0 || call->results.values.count == 0)
        return true;
    unsigned promised = own->results.values.items[0].attributes.flags &
                        (PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND);
    return !(promised & ~call->results.values.items[0].attributes.flags);
}

// Whether the stack arguments can take the place of this function's own.
static bool arguments_fit(const Builder *builder, const CallDescription *call, TailKind kind) {
    const AbiLayout *own = &builder->dag->machine->signature.arguments;
    bool uses_stack = false;
    array_for_each (part, &call->arguments.parts)
        uses_stack |= !part->reg;
    array_for_each (value, &call->arguments.values)
        if ((value->attributes.flags & PARAMETER_BY_VALUE) && kind != TAIL_REQUIRED)
            return false;
    return call->arguments.stack_size <= own->stack_size && (!uses_stack || kind == TAIL_REQUIRED);
}

static bool can_tail_call(const Builder *builder, const Instruction *instruction,
                          const CallDescription *call, NodeId callee, const NodeId *arguments) {
    const MachineFunction *machine = builder->dag->machine;
    const AbiHooks *abi = machine->target->abi;
    TailKind kind = instruction->call->tail;
    if (kind == TAIL_NEVER || call->is_invoke || builder->shadow_frame ||
        !is_returned(builder, instruction))
        return false;
    if (kind == TAIL_ALLOWED) {
        const Text *disabled = attributes_find(machine->global->attributes, "disable-tail-calls");
        if (!machine_optimizes(machine) || machine->frame.returns_twice ||
            (disabled && text_is(*disabled, "true")))
            return false;
    }
    UnitSet overwritten = *abi->call_clobbers(call->arguments.convention);
    UnitSet unpreserved = *abi->call_clobbers(machine->signature.arguments.convention);
    const Node *target = dag_at(builder->dag, callee);
    bool is_direct = target->opcode == OP_SYMBOL || target->opcode == OP_GOT_SYMBOL;
    return !units_overlap(units_without(overwritten, unpreserved), overwritten) &&
           results_agree(builder, call, arguments) && arguments_fit(builder, call, kind) &&
           (!abi->can_tail_call ||
            abi->can_tail_call(machine, call, is_direct ? target->symbol : NULL));
}

// ---- Calls ----

static void refuse_bundles(const Builder *builder, const CallSite *site) {
    for (uint32_t i = 0; i < site->bundle_count; i++)
        if (!text_is(site->bundles[i].tag, "convergencectrl"))
            machine_unsupported(builder->dag->machine, "a call with this operand bundle");
}

static void build_inline_asm(Builder *builder, const Instruction *instruction,
                             const InlineAsm *assembly, NodeId *results) {
    const CallSite *site = instruction->call;
    NodeId *arguments = arena_new(builder->dag->arena, NodeId, site->argument_count);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        if (type_is_aggregate(
                value_type(builder->function, operand_id(builder, instruction, i + 1))))
            machine_unsupported(builder->dag->machine, "an aggregate operand of inline assembly");
        arguments[i] = build_operand(builder, instruction, i + 1);
    }
    uint32_t labels = instruction->opcode == IR_CALLBR ? builder->block->successor_count - 1 : 0;
    dag_inline_asm(builder->dag, assembly, site, arguments, results, labels);
}

static void build_ordinary_call(Builder *builder, const Instruction *instruction, NodeId *results) {
    Dag *dag = builder->dag;
    const Type *type = instruction->type;
    refuse_bundles(builder, instruction->call);
    CallDescription *call = describe_call(dag->machine, builder->function, instruction);
    IndexArray arguments = {0};
    bool must_forward = instruction->call->tail == TAIL_REQUIRED;
    if (call->returns_in_memory)
        array_push(dag->arena, &arguments,
                   must_forward ? builder->struct_return
                                : dag_temporary(dag, type->size, type->alignment));
    for (uint32_t i = 0; i < instruction->call->argument_count; i++)
        build_leaves(builder, operand_id(builder, instruction, i + 1), &arguments);
    NodeId callee = build_operand(builder, instruction, 0);

    bool needs_cleanup = builder->shadow_frame && !call->is_invoke && !call->never_unwinds;
    call->is_invoke |= needs_cleanup;
    call->is_tail_call = can_tail_call(builder, instruction, call, callee, arguments.items);
    if (must_forward && (!call->is_tail_call || call->arguments.is_variadic))
        machine_unsupported(dag->machine, "this musttail call");
    dag_call(dag, call, callee, arguments.items, results);
    builder->block_has_ended = call->is_tail_call;
    if (needs_cleanup)
        unwind_through_shadow_frame(builder);
    if (call->returns_in_memory && !call->is_tail_call)
        load_leaves(builder, type, access_aligned(arguments.items[0], type->alignment), results);
    if (call_flags(builder->function, instruction) & FUNCTION_COLD)
        dag->graph.blocks.items[dag->block].is_cold = true;
}

void build_call(Builder *builder, const Instruction *instruction) {
    NodeId *results = arena_zeroed(builder->dag->arena, NodeId,
                                   MIN(instruction->type->leaf_count, MAX_LEAVES) + 1);
    const Constant *literal =
        value_constant(builder->function, operand_id(builder, instruction, 0));
    const Global *callee = call_direct_callee(builder->function, instruction);
    if (callee && callee->intrinsic)
        build_intrinsic(builder, instruction, callee, results);
    else if (literal && literal->kind == CONSTANT_INLINE_ASM)
        build_inline_asm(builder, instruction, literal->inline_asm, results);
    else if (UNLIKELY(instruction->call->bundle_count) &&
             call_find_bundle(instruction->call, "deopt"))
        build_statepoint(builder, instruction, results);
    else
        build_ordinary_call(builder, instruction, results);
    builder_define(builder, instruction, results);
}

// ---- Landing pads ----

static const Global *caught_type(const Constant *constant) {
    while (constant->kind == CONSTANT_EXPRESSION)
        constant = constant->elements[0];
    return constant->kind == CONSTANT_GLOBAL ? constant->global : NULL;
}

uint32_t builder_type_selector(Builder *builder, const Constant *type) {
    MachineFunction *machine = builder->dag->machine;
    const Global *global = caught_type(type);
    for (uint32_t i = 0; i < machine->caught_types.count; i++)
        if (machine->caught_types.items[i] == global)
            return i + 1;
    array_push(machine->arena, &machine->caught_types, global);
    return machine->caught_types.count;
}

static LandingClause build_clause(Builder *builder, const Constant *constant) {
    bool is_filter = constant->type->kind == TYPE_ARRAY;
    uint32_t count = is_filter ? (uint32_t)constant->type->count : 1;
    const Global **types = arena_new(builder->dag->arena, const Global *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Constant *type =
            constant->kind == CONSTANT_AGGREGATE ? constant->elements[i] : constant;
        builder_type_selector(builder, type);
        types[i] = caught_type(type);
    }
    return (LandingClause){types, count, is_filter};
}

void build_landing_pad(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    LandingClause *clauses = arena_new(dag->arena, LandingClause, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        clauses[i] = build_clause(
            builder, value_constant(builder->function, operand_id(builder, instruction, i)));
    LandingPad *pad = arena_new(dag->arena, LandingPad, 1);
    *pad =
        (LandingPad){clauses, instruction->operand_count, instruction->flags & INSTRUCTION_CLEANUP};
    dag->graph.blocks.items[dag->block].landing_pad = pad;

    const Register registers[] = {dag->target->abi->exception_pointer,
                                  dag->target->abi->exception_selector};
    const Leaf *leaves = builder_find_leaves(builder, instruction->type);
    NodeId nodes[COUNT_OF(registers)];
    for (uint32_t i = 0; i < instruction->type->leaf_count; i++) {
        if (i >= COUNT_OF(registers) || !vt_is_integer(leaves[i].type) ||
            vt_is_vector(leaves[i].type))
            machine_unsupported(dag->machine, "a landingpad of this type");
        nodes[i] = dag_resize(dag, OP_ZEXT, leaves[i].type,
                              dag_incoming(dag, dag->pointer_type, registers[i]));
    }
    builder_define(builder, instruction, nodes);
}
