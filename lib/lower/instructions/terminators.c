// Terminators other than switch.
#include "lower/instructions/terminators.h"
#include "lower/asm/inline_asm.h"
#include "lower/function/instrumentation.h"
#include "lower/function/stack_protector.h"
#include "lower/gc/shadow_stack.h"
#include "lower/helpers/call.h"
#include "lower/instructions/calls.h"
#include "lower/instructions/funclets.h"
#include "lower/instructions/sjlj.h"
#include "lower/instructions/switch.h"
#include "lower/values/edges.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"
#include "machine/hardening.h"
#include "target/abi_common.h"
#include "target/symbols.h"

enum { DEEPEST_CONDITION_TREE = 6 };

// ---- Conditional branches ----

// Without a profile: things are seldom equal, and seldom negative.
static Odds guess_odds(const Dag *dag, NodeId condition) {
    const Node *node = dag_at(dag, condition);
    if (node->opcode != OP_ICMP)
        return (Odds){-1, -1};
    bool with_zero = dag_is_value(dag, node->operands[1], 0);
    if (node->variant == INT_EQ ||
        (with_zero && (node->variant == INT_SLT || node->variant == INT_SLE)))
        return (Odds){-3, -5};
    if (node->variant == INT_NE ||
        (with_zero && (node->variant == INT_SGE || node->variant == INT_SGT)))
        return (Odds){-5, -3};
    return (Odds){-1, -1};
}

// The instruction that computes a condition, if nothing else needs its value.
static const Instruction *private_definition(const Builder *builder, ValueId value) {
    if (value_is_constant(value) || value < builder->block->first_instruction ||
        value >= builder->block->end_instruction)
        return NULL;
    const Instruction *instruction = &builder->function->instructions.items[value];
    return instruction->use_count == 1 ? instruction : NULL;
}

static bool is_boolean(const Builder *builder, ValueId value, uint64_t wanted) {
    const Constant *constant = value_constant(builder->function, value);
    return constant && constant->kind == CONSTANT_SCALAR && constant->bits == wanted;
}

// IR_AND or IR_OR if the instruction is one, perhaps spelt as a select; `second` is then set.
static IrOpcode logical_operator(const Builder *builder, const Instruction *instruction,
                                 ValueId *second) {
    const ValueId *operands = instruction_operands(builder->function, instruction);
    if (instruction->opcode == IR_AND || instruction->opcode == IR_OR) {
        *second = operands[1];
    } else if (instruction->opcode == IR_SELECT) {
        bool is_and = is_boolean(builder, operands[2], 0);
        *second = operands[is_and ? 1 : 2];
        if (is_and || is_boolean(builder, operands[1], 1))
            return is_and ? IR_AND : IR_OR;
    }
    return instruction->opcode;
}

// Branches on a condition. A tree of `and` and `or`, up to `depth` deep, is evaluated by short
// circuit, with a branch for each leaf.
static void branch_on(Builder *builder, ValueId value, Destination if_true, Destination if_false,
                      Odds odds, unsigned depth) {
    const Instruction *definition = depth ? private_definition(builder, value) : NULL;
    ValueId second = 0;
    IrOpcode opcode = definition ? logical_operator(builder, definition, &second) : IR_PARAMETER;
    if (opcode != IR_AND && opcode != IR_OR) {
        build_branch(builder, build_value(builder, value), if_true, if_false, odds);
        return;
    }
    // Each of the two tests accounts for half of the early way out.
    Destination rest = {dag_new_block(builder->dag), 0, 0};
    ValueId first = operand_id(builder, definition, 0);
    if (opcode == IR_AND) {
        odds.if_false /= 2;
        branch_on(builder, first, rest, if_false,
                  (Odds){odds.if_true + odds.if_false, odds.if_false}, depth - 1);
    } else {
        odds.if_true /= 2;
        branch_on(builder, first, if_true, rest, (Odds){odds.if_true, odds.if_true + odds.if_false},
                  depth - 1);
    }
    dag_begin_block(builder->dag, rest.block);
    branch_on(builder, second, if_true, if_false, odds, depth - 1);
}

static void build_conditional_branch(Builder *builder, const Instruction *instruction) {
    ValueId condition = operand_id(builder, instruction, 0);
    NodeId tested = build_value(builder, condition);
    if (dag_is(builder->dag, tested, OP_CONST) ||
        builder_successor(builder, 0)->block == builder_successor(builder, 1)->block) {
        build_jump(builder, build_destination(builder, dag_is_value(builder->dag, tested, 0)));
        return;
    }
    Destination if_true = build_destination(builder, 0), if_false = build_destination(builder, 1);
    const uint32_t *weights = builder->block->weights;
    Odds odds = weights ? (Odds){(float)weights[0] + 0.5F, (float)weights[1] + 0.5F}
                        : guess_odds(builder->dag, tested);
    bool may_split = !(instruction->flags & INSTRUCTION_UNPREDICTABLE);
    branch_on(builder, condition, if_true, if_false, odds, may_split ? DEEPEST_CONDITION_TREE : 0);
}

// ---- Jumps to addresses ----

// A block's address leads to a block of its own, which only computed edges enter. Its phis travel
// by way of that block's parameters.
static BlockId computed_entry(Builder *builder, BlockId target) {
    Dag *dag = builder->dag;
    if (!builder->computed_entries)
        builder->computed_entries = arena_indices(dag->arena, builder->function->blocks.count);
    if (builder->computed_entries[target] == NO_BLOCK) {
        builder->computed_entries[target] = dag_new_block(dag);
        array_push(dag->arena, &builder->unbuilt_entries, target);
    }
    return builder->computed_entries[target];
}

static const Symbol *address_label(Builder *builder, const Block *block) {
    Buffer digits = {.arena = builder->dag->arena};
    buffer_unsigned(&digits, block->number);
    BlockAddress address = {builder->function->global,
                            block->name.length ? block->name : buffer_contents(&digits)};
    Symbol *label = arena_new(digits.arena, Symbol, 1);
    *label = (Symbol){
        .name = block_address_label(digits.arena, &address), .alignment = 1, .is_local = true};
    return label;
}

void build_computed_entries(Builder *builder) {
    Dag *dag = builder->dag;
    array_for_each (target, &builder->unbuilt_entries) {
        BlockId entry = builder->computed_entries[*target];
        DagBlock *block = &dag->graph.blocks.items[entry];
        block->address_label = address_label(builder, &builder->function->blocks.items[*target]);
        DagEdge sample = dag->graph.edges.items[block->first_incoming];
        dag_begin_block(dag, entry);
        NodeId *values = arena_new(dag->arena, NodeId, sample.argument_count);
        for (uint32_t i = 0; i < sample.argument_count; i++)
            values[i] = dag_parameter(
                dag, dag_type(dag, dag->graph.arguments.items[sample.first_argument + i]));
        dag_jump(dag, *target, values, sample.argument_count);
    }
    builder->unbuilt_entries.count = 0;
}

static const Instruction *terminator_of(const Function *function, const Block *block) {
    return &function->instructions.items[block->end_instruction - 1];
}

// No moves fit on a computed edge, so only one may enter a block. If two indirectbr instructions
// share a target, the addresses of blocks are only numbers and each jump is a switch. So it is too
// where jumps are confined: a switch without a table cannot go astray, whatever the number.
static void number_labels_if_shared(Builder *builder) {
    const Function *function = builder->function;
    MachineFunction *machine = builder->dag->machine;
    uint32_t *entrants = arena_indices(machine->arena, function->blocks.count);
    bool is_shared = machine_hardening(machine)->confines_jumps;
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        if (terminator_of(function, block)->opcode != IR_INDIRECTBR)
            continue;
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t *entrant =
                &entrants[function->successors.items[block->first_successor + i].block];
            is_shared |= *entrant != NO_BLOCK && *entrant != id;
            *entrant = id;
        }
    }
    builder->label_numbers = entrants;
    for (BlockId id = 0; is_shared && id < function->blocks.count; id++) {
        if (entrants[id] == NO_BLOCK)
            continue;
        builder->label_numbers[id] = machine->numbered_labels.count;
        array_push(machine->arena, &machine->numbered_labels,
                   address_label(builder, &function->blocks.items[id]));
    }
}

// An indirect jump with one edge for each distinct destination, or a switch if labels are only
// numbers.
static void build_indirect_branch(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    if (!builder->label_numbers)
        number_labels_if_shared(builder);
    if (dag->machine->numbered_labels.count && builder->block->successor_count) {
        NodeId first = dag_symbol(dag, dag->machine->numbered_labels.items[0], 0);
        build_numbered_jump(builder,
                            dag_binary(dag, OP_SUB, build_operand(builder, instruction, 0), first),
                            builder->label_numbers);
        return;
    }
    uint32_t count = builder->block->successor_count;
    Destination *destinations = arena_new(dag->arena, Destination, count);
    for (uint32_t i = 0; i < count; i++)
        destinations[i] = build_destination(builder, i);
    dag_unary(dag, OP_INDIRECT_JUMP, VT_VOID, build_operand(builder, instruction, 0));
    uint32_t first_edge = dag->graph.edges.count;
    for (uint32_t i = 0; i < count; i++) {
        destinations[i].block = computed_entry(builder, destinations[i].block);
        uint32_t latest = dag->graph.blocks.items[destinations[i].block].first_incoming;
        if (latest == UINT32_MAX || latest < first_edge)
            build_edge(builder, destinations[i], EDGE_COMPUTED, UNKNOWN_PROBABILITY);
    }
}

// Without outputs, each exit of the assembly leads straight to its destination. With them the exits
// have met again, so a chain of compares finds the one that was taken.
static void build_asm_goto(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    builder->asm_exit = NO_NODE;
    build_call(builder, instruction);
    NodeId taken_exit = builder->asm_exit;
    uint32_t label_count = builder->block->successor_count - 1;
    if (!taken_exit) {
        BlockId first = dag_leave_asm_goto(dag, label_count);
        for (uint32_t i = 0; i <= label_count; i++) {
            dag_begin_block(dag, first + i);
            build_jump(builder, build_destination(builder, i));
        }
        return;
    }
    for (uint32_t i = 0; i < label_count; i++) {
        Destination taken = build_destination(builder, i), rest = {dag_new_block(dag), 0, 0};
        build_branch(builder, dag_compare_constant(dag, INT_EQ, taken_exit, i), taken, rest,
                     (Odds){-1, -1});
        dag_begin_block(dag, rest.block);
    }
    build_jump(builder, build_destination(builder, label_count));
}

// ---- The rest ----

// A callee that pops its arguments may have changed their size by the time that it unwinds. So if
// the function invokes any, its landing pads put the stack pointer back.
static void save_stack_pointer(Builder *builder) {
    Dag *dag = builder->dag;
    unsigned size = vt_bytes(dag->pointer_type);
    if (!builder->has_invoked) {
        array_for_each (block, &builder->function->blocks) {
            const Instruction *last = terminator_of(builder->function, block);
            if (last->opcode == IR_INVOKE && !builder->saved_stack_pointer &&
                convention_guarantees_tail_calls(last->call->convention))
                builder->saved_stack_pointer = dag_temporary(dag, size, size);
        }
        if (builder->saved_stack_pointer && builder->funclets)
            dag_unsupported(dag, "invoking a callee that pops, in a function with funclets,");
        builder->has_invoked = true;
    }
    if (builder->saved_stack_pointer)
        dag_store(dag, access_aligned(builder->saved_stack_pointer, size),
                  dag_read_register(dag, dag->abi->frame->stack_pointer));
}

static bool has_large_phi(const Function *function, BlockId id) {
    const Instruction *phi =
        &function->instructions.items[function->blocks.items[id].first_instruction];
    while (phi->opcode == IR_PHI && !type_is_large(phi->type))
        phi++;
    return phi->opcode == IR_PHI;
}

// The unwind edge must leave from the block that has the call. Making a large constant for a phi
// may take a loop, so that waits for a block of its own.
static void build_invoke(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    const Global *callee = call_direct_callee(builder->function, instruction);
    if (callee && callee->intrinsic == INTRINSIC_DONOTHING) { // it makes no call to leave from
        build_jump(builder, build_destination(builder, 0));
        return;
    }
    save_stack_pointer(builder);
    Destination pad =
        builder->funclets ? build_unwind_destination(builder, 1) : build_destination(builder, 1);
    Destination unwinding = builder->function_context ? aim_exceptions(builder, pad) : pad;
    build_call(builder, instruction);
    bool waits = has_large_phi(builder->function, builder_successor(builder, 0)->block);
    Destination normal =
        waits ? (Destination){dag_new_block(dag), 0, 0} : build_destination(builder, 0);
    build_jump(builder, normal);
    dag->graph.blocks.items[pad.block].is_cold = true;
    build_edge(builder, unwinding, EDGE_UNWIND, 1e-5F);
    if (waits) {
        dag_begin_block(dag, normal.block);
        build_jump(builder, build_destination(builder, 0));
    }
    if (builder->function_context)
        build_resumption(builder, unwinding.block, pad);
}

// Stores a result that is returned in memory, adds the values that the convention returns as well,
// checks the stack guard, and returns.
static void build_return(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    const CallDescription *signature = &dag->machine->signature;
    const Type *type = builder->function->global->value_type->element;
    instrument_exit(dag);
    if (builder->function_context)
        unregister_function_context(builder);
    Access memory = access_aligned(builder->struct_return, 1);
    IndexArray nodes = {0};
    if (type_is_large(type))
        store_large_value(builder, memory, operand_id(builder, instruction, 0));
    else if (instruction->operand_count)
        build_leaves(builder, operand_id(builder, instruction, 0), &nodes);
    if (signature->returns_in_memory && nodes.count) {
        store_leaves(builder, type, memory, nodes.items);
        nodes.count = 0;
    }
    // What the convention adds to the results.
    while (nodes.count < signature->results.values.count) {
        bool is_error =
            signature->results.values.items[nodes.count].attributes.flags & PARAMETER_SWIFT_ERROR;
        array_push(dag->arena, &nodes,
                   is_error
                       ? dag_load(dag, dag->pointer_type, access_aligned(builder->swift_error, 1))
                       : builder->struct_return);
    }
    if (builder->checks_guard)
        check_stack_guard(builder);
    dag_return(dag, nodes.items);
}

// Control does not get here, unless the program is at fault. Then it would run into whatever code
// comes next, which -trap-unreachable prevents.
static void end_unreachable(Dag *dag, bool follows_no_return) {
    const Options *options = dag->machine->compilation->options;
    if (options->traps_unreachable && !(follows_no_return && options->spares_after_no_return))
        dag_add(dag, (Node){.opcode = OP_TRAP});
    dag_add(dag, (Node){.opcode = OP_UNREACHABLE});
}

static void build_unreachable(Builder *builder, const Instruction *instruction) {
    const Function *function = builder->function;
    const Instruction *first = &function->instructions.items[builder->block->first_instruction];
    bool follows_call = instruction != first && instruction[-1].opcode == IR_CALL;
    const Global *callee = follows_call ? call_direct_callee(function, instruction - 1) : NULL;
    if (callee && callee->intrinsic == INTRINSIC_TRAP)
        dag_add(builder->dag, (Node){.opcode = OP_UNREACHABLE});
    else
        end_unreachable(builder->dag, follows_call && (call_flags(function, instruction - 1) &
                                                       FUNCTION_NO_RETURN));
}

// Under EHABI the C++ personality keeps a stack of the cleanups under way, which must be popped.
static bool resumes_by_ending_cleanup(const MachineFunction *machine) {
    return uses_ehabi(machine) && machine->global->personality &&
           text_is(machine_personality(machine)->name, "__gxx_personality_v0");
}

static void build_resume(Builder *builder, const Instruction *instruction) {
    IndexArray nodes = {0};
    build_leaves(builder, operand_id(builder, instruction, 0), &nodes);
    if (nodes.count == 0)
        dag_unsupported(builder->dag, "a resume without an exception pointer");
    if (builder->checks_guard)
        check_stack_guard(builder);
    if (builder->function_context)
        let_exceptions_pass(builder);
    bool ends_cleanup = resumes_by_ending_cleanup(builder->dag->machine);
    const char *resume =
        uses_sjlj(builder->dag->machine) ? "_Unwind_SjLj_Resume" : "_Unwind_Resume";
    dag_library_call(builder->dag,
                     (LibraryCall){.name = ends_cleanup ? "__cxa_end_cleanup" : resume,
                                   .arguments = nodes.items,
                                   .argument_count = !ends_cleanup,
                                   .may_unwind = true});
    end_unreachable(builder->dag, true);
}

void build_terminator(Builder *builder, const Instruction *instruction) {
    if (builder->shadow_frame &&
        (instruction->opcode == IR_RET || instruction->opcode == IR_RESUME))
        leave_shadow_frame(builder);
    switch (instruction->opcode) {
    case IR_RET: build_return(builder, instruction); break;
    case IR_BR:
        if (instruction->operand_count)
            build_conditional_branch(builder, instruction);
        else
            build_jump(builder, build_destination(builder, 0));
        break;
    case IR_SWITCH: build_switch(builder, instruction); break;
    case IR_INDIRECTBR: build_indirect_branch(builder, instruction); break;
    case IR_INVOKE: build_invoke(builder, instruction); break;
    case IR_CALLBR: build_asm_goto(builder, instruction); break;
    case IR_RESUME: build_resume(builder, instruction); break;
    case IR_CATCHSWITCH ... IR_CLEANUPRET: build_funclet_terminator(builder, instruction); break;
    default: build_unreachable(builder, instruction);
    }
}
