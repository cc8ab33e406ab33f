// Sorts the calls of the IR by kind, and builds the ordinary ones.
#include "lower/instructions/calls.h"
#include "ir/debug_info.h"
#include "lower/asm/inline_asm.h"
#include "lower/function/instrumentation.h"
#include "lower/function/lifetimes.h"
#include "lower/function/stack_protector.h"
#include "lower/gc/shadow_stack.h"
#include "lower/gc/stack_maps.h"
#include "lower/helpers/call.h"
#include "lower/instructions/intrinsic_calls.h"
#include "lower/instructions/known_calls.h"
#include "lower/instructions/sjlj.h"
#include "lower/instructions/tail_calls.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/signed_pointers.h"
#include "lower/values/values.h"
#include "target/requests.h"

// Whether check_bundles can be skipped. Any bundle of llvm.assume is only a promise, and a call
// with a stack map checks its own.
static bool judges_own_bundles(const CallSite *site, const Global *callee, bool is_assembly) {
    switch (callee ? callee->intrinsic : INTRINSIC_NONE) {
    case INTRINSIC_ASSUME:
    case INTRINSIC_EXPERIMENTAL_STACKMAP:
    case INTRINSIC_EXPERIMENTAL_PATCHPOINT:
    case INTRINSIC_EXPERIMENTAL_GC_STATEPOINT:
    case INTRINSIC_EXPERIMENTAL_DEOPTIMIZE: return true;
    case INTRINSIC_NONE: return !is_assembly && call_has_state(site);
    default: return false;
    }
}

// Only an ordinary call has a callee that could be authenticated.
static NEVER_INLINE void check_bundles(const Dag *dag, const CallSite *site, bool is_ordinary) {
    for (uint32_t i = 0; i < site->bundle_count; i++) {
        Text tag = site->bundles[i].tag;
        const Request *request = find_request(REQUEST_BUNDLE, tag);
        bool is_honoured = request && request->meaning == HONOURED_BY_SOME &&
                           target_honours(dag->target, tag) &&
                           (is_ordinary || !text_is(tag, "ptrauth"));
        if (!is_honoured && !(request && request->meaning == HARMLESS))
            machine_fail_at(dag->machine, dag->origin,
                            "the operand bundle \"%.*s\" is not supported on this call",
                            TEXT_ARGUMENTS(tag));
    }
}

static AsmOrigin find_origin(const Builder *builder, const Instruction *instruction) {
    AsmOrigin origin = {.cookie = instruction->call->source_cookie};
    const FunctionDebug *debug = builder->function->debug;
    if (debug && instruction->debug_location < debug->positions.count) {
        const DebugInfo *info = builder->dag->machine->compilation->module->debug;
        SourcePosition position = debug->positions.items[instruction->debug_location];
        origin.file =
            debug_string(info, debug_node(info, position.scope, FIELD_FILE), FIELD_FILENAME);
        origin.line = position.line;
    }
    return origin;
}

static void build_inline_asm(Builder *builder, const Instruction *instruction,
                             const InlineAsm *assembly, NodeId *results) {
    const CallSite *site = instruction->call;
    NodeId *arguments = arena_new(builder->dag->arena, NodeId, site->argument_count);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        if (type_is_aggregate(
                value_type(builder->function, operand_id(builder, instruction, i + 1))))
            dag_unsupported(builder->dag, "an aggregate operand of inline assembly");
        arguments[i] = build_operand(builder, instruction, i + 1);
    }
    bool is_invoke = instruction->opcode == IR_INVOKE;
    bool needs_cleanup =
        builder->shadow_frame && assembly->may_unwind && instruction->opcode == IR_CALL;
    AsmSite where = {instruction->opcode == IR_CALLBR ? builder->block->successor_count - 1 : 0,
                     is_invoke || needs_cleanup, find_origin(builder, instruction)};
    builder->asm_exit = dag_inline_asm(builder->dag, assembly, site, arguments, results, where);
    if (needs_cleanup)
        unwind_through_shadow_frame(builder);
}

void build_tail_call(Builder *builder, const CallDescription *call, Jump jump, NodeId callee,
                     const NodeId *arguments) {
    Dag *dag = builder->dag;
    if (builder->checks_guard)
        check_stack_guard(builder);
    BlockId calling = NO_BLOCK;
    if (jump == JUMP_ON_CONDITION) {
        BlockId jumping = dag_new_block(dag);
        calling = dag_new_block(dag);
        dag_branch(dag, dag->abi->build_jump_condition(dag), jumping, calling, 0.9F);
        dag_begin_block(dag, jumping);
    }
    instrument_exit(dag);
    if (builder->shadow_frame)
        leave_shadow_frame(builder);
    if (builder->function_context)
        unregister_function_context(builder);
    CallDescription *tail = arena_copy(dag->arena, CallDescription, call, 1);
    tail->is_tail_call = true;
    dag_call(dag, tail, callee, arguments, NULL);
    builder->block_has_ended = calling == NO_BLOCK;
    if (calling != NO_BLOCK)
        dag_begin_block(dag, calling);
}

// Builds the arguments, and makes a tail call, an ordinary call, or both under a condition. Returns
// the memory that the result is left in, or NO_NODE if it is in `results`.
static NodeId build_ordinary_call(Builder *builder, const Instruction *instruction,
                                  NodeId *results) {
    Dag *dag = builder->dag;
    const Type *type = instruction->type;
    CallDescription *call = describe_call(dag->machine, builder->function, instruction);
    IndexArray arguments = {0};
    if (call->returns_in_memory)
        array_push(dag->arena, &arguments,
                   dag->machine->signature.returns_in_memory ? builder->struct_return : NO_NODE);
    for (uint32_t i = 0; i < instruction->call->argument_count; i++)
        build_leaves(builder, operand_id(builder, instruction, i + 1), &arguments);
    NodeId callee = build_operand(builder, instruction, 0);

    bool may_jump =
        instruction->call->tail != TAIL_NEVER &&
        (!call->returns_in_memory || type == builder->function->global->value_type->element);
    Jump jump =
        may_jump ? choose_jump(builder, instruction, call, callee, arguments.items) : JUMP_NEVER;
    NodeId error = dag_load_swift_error(dag, call, arguments.items);
    if (instruction->call->tail == TAIL_REQUIRED && call->arguments.is_variadic)
        forward_variadic_registers(builder, call, &arguments);
    if (UNLIKELY(instruction->call->bundle_count))
        callee =
            authenticate_call(builder, instruction, call, callee, &arguments, jump != JUMP_NEVER);
    if (jump != JUMP_NEVER) {
        keep_apart(builder, instruction);
        build_tail_call(builder, call, jump, callee, arguments.items);
    }
    if (jump == JUMP_ALWAYS)
        return NO_NODE;
    if (UNLIKELY(may_jump && dag->machine->compilation->options->inserts_statepoints))
        record_remaining_frame(builder, instruction, call);
    if (builder->checks_guard)
        check_guard_before_throw(builder, call, call_flags(builder->function, instruction));
    if (call->returns_in_memory)
        arguments.items[0] = dag_room_for_result(dag, type);
    bool needs_cleanup = builder->shadow_frame && !call->is_invoke && !call->never_unwinds;
    call->is_invoke |= needs_cleanup;
    dag_call(dag, call, callee, arguments.items, results);
    keep_apart(builder, instruction);
    if (needs_cleanup)
        unwind_through_shadow_frame(builder);
    if (error)
        dag_store_swift_error(dag, call, error, results);
    if (call_flags(builder->function, instruction) & FUNCTION_COLD)
        dag->graph.blocks.items[dag->block].is_cold = true;
    return call->returns_in_memory ? arguments.items[0] : NO_NODE;
}

// Hands the call to the lowering for its kind, and defines its value from the nodes or the memory
// that the lowering gives.
void build_call(Builder *builder, const Instruction *instruction) {
    NodeId *results = arena_zeroed(builder->dag->arena, NodeId,
                                   MIN(instruction->type->leaf_count, MAX_LEAVES) + 1);
    const Constant *literal =
        value_constant(builder->function, operand_id(builder, instruction, 0));
    const Global *callee = call_direct_callee(builder->function, instruction);
    NodeId memory = NO_NODE;
    bool is_assembly = literal && literal->kind == CONSTANT_INLINE_ASM;
    if (UNLIKELY(instruction->call->bundle_count) &&
        !judges_own_bundles(instruction->call, callee, is_assembly))
        check_bundles(builder->dag, instruction->call,
                      !is_assembly && !(callee && callee->intrinsic));
    if (UNLIKELY(builder->dag->machine->compilation->options->fills_junk))
        fill_marked_alloca_with_junk(builder, instruction);
    if (UNLIKELY(builder->function_context) && instruction->opcode != IR_INVOKE &&
        !(call_flags(builder->function, instruction) & FUNCTION_NO_UNWIND))
        let_exceptions_pass(builder);
    if (callee && callee->intrinsic)
        build_intrinsic(builder, instruction, callee, results);
    else if (is_assembly)
        build_inline_asm(builder, instruction, literal->inline_asm, results);
    else if (UNLIKELY(instruction->call->bundle_count) && call_has_state(instruction->call))
        build_statepoint(builder, instruction, results);
    else if (!callee || instruction->call->bundle_count ||
             !(results[0] = build_known_call(builder, instruction, callee)))
        memory = build_ordinary_call(builder, instruction, results);
    const Type *type = instruction->type;
    if (memory && type_is_large(type)) {
        builder->values[instruction - builder->function->instructions.items] = memory;
        return;
    }
    if (memory)
        load_leaves(builder, type, access_aligned(memory, type->alignment), results);
    if (!builder->block_has_ended)
        builder_define(builder, instruction, results);
}
