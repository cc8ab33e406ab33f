// The nodes of inline assembly: its inputs are brought to the places chosen for them, and its
// outputs are fetched from theirs.
#include "lower/asm/inline_asm.h"
#include "lower/asm/constraints.h"
#include "lower/asm/registers.h"
#include "lower/helpers/parts.h"
#include "lower/helpers/stack_pointer.h"
#include "lower/helpers/target_nodes.h"

// ---- Values and registers ----

// How a value of the type is cut to fill the operand's registers.
static AbiValue describe_parts(Dag *dag, const AsmOperand *operand, ValueType type,
                               const AbiPart **parts) {
    AbiPart *each = arena_new(dag->arena, AbiPart, operand->part_count);
    for (uint32_t i = 0; i < operand->part_count; i++)
        each[i] = (AbiPart){.type = operand->constraint.register_type};
    *parts = each;
    unsigned bits = operand->part_count * vt_bits(operand->constraint.register_type);
    bool is_padded = operand->part_count > 1 && bits != vt_bits(type);
    return (AbiValue){.type = type,
                      .carrier = is_padded ? vt_integer(bits) : type,
                      .part_count = operand->part_count};
}

// Moves the contents of a register by the constraint's shift.
static NodeId shift_part(Dag *dag, Opcode opcode, const AsmConstraint *constraint, NodeId part) {
    if (!constraint->shift)
        return part;
    NodeId bits = dag_bitcast(dag, vt_integer(vt_bits(constraint->register_type)), part);
    return dag_bitcast(dag, constraint->register_type,
                       dag_binary_constant(dag, opcode, bits, constraint->shift));
}

// A stack of registers holds floats of one format.
static NodeId convert_float(Dag *dag, Opcode opcode, ValueType type, NodeId value) {
    return dag_type(dag, value) == type ? value : dag_unary(dag, opcode, type, value);
}

// A program names the stack pointer as an operand to say that its assembly makes calls. Such an
// operand needs no copy in or out.
static void leave_stack_pointer_in_place(const Dag *dag, const AsmPlan *plan) {
    Register stack_pointer = dag->abi->frame->stack_pointer;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        AsmOperand *operand = &plan->statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        if (operand->constraint.kind == ASM_REGISTER && operand->constraint.reg == stack_pointer &&
            operand->part_count == 1 &&
            (value->direction == ASM_OUTPUT ||
             (!value->is_indirect && dag_is_stack_pointer(dag, value->argument))))
            operand->literal = operand_register(stack_pointer);
    }
}

// ---- Inputs ----

// Gives the operand its base, and puts its value there if it is an input that is not there yet.
static void place_in_memory(Dag *dag, const AsmPlan *plan, uint32_t index) {
    AsmValue *value = &plan->values.items[index];
    AsmOperand *operand = &plan->statement->operands.items[index];
    if (vt_is_scalable(value->type))
        dag_unsupported(dag, "a scalable vector as an operand in memory");
    // Spills may yet make the frame's size dynamic, and by then the operand's base is chosen.
    if (dag->has_scalable)
        dag->machine->frame.has_dynamic_size = dag->machine->frame.keeps_frame_pointer = true;
    if (value->direction != ASM_INPUT || operand->tied_to == NOT_TIED) {
        if (value->base)
            return;
        uint32_t size = (uint32_t)round_up_to_power_of_two(vt_bytes(value->type));
        value->base = dag_temporary(dag, size, asm_temporary_alignment(dag, value));
        operand->is_result = value->direction == ASM_OUTPUT;
        if (!operand->is_result)
            dag_store(dag, access_aligned(value->base, 1), value->argument);
        return;
    }
    const AsmValue *output = &plan->values.items[operand->tied_to];
    value->base = output->base;
    operand->offset = plan->statement->operands.items[operand->tied_to].offset;
    operand->is_folded = plan->statement->operands.items[operand->tied_to].is_folded;
    if (value->is_indirect && value->argument == output->argument)
        return;
    if (value->type == VT_VOID || vt_bytes(value->type) > vt_bytes(output->type))
        dag_unsupported(dag, "tying this input to an output in memory");
    dag_store(dag, access_aligned(output->is_indirect ? output->argument : output->base, 1),
              asm_input_value(dag, value));
}

// The operands of the assembly's node: an address for each operand in memory, and a node for each
// register of the other inputs.
static const NodeList *build_inputs(Dag *dag, const AsmPlan *plan) {
    NodeList *list = dag_new_list(dag, plan->statement->part_count);
    list->count = 0;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &plan->statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        NodeId *next = &list->items[list->count];
        if (operand->direction != ASM_INPUT || asm_is_literal(operand))
            continue;
        list->count += operand->part_count;
        if (operand->constraint.kind == ASM_MEMORY) {
            place_in_memory(dag, plan, i);
            *next = value->base;
        } else {
            const AbiPart *parts;
            AbiValue cut = describe_parts(dag, operand, value->type, &parts);
            cut_into_parts(dag, &cut, asm_input_value(dag, value), parts, next);
            *next = shift_part(dag, OP_SHL, &operand->constraint, *next);
        }
    }
    return list;
}

// All the values are made first, since making one may need the stack to be empty.
static void push_stacked_inputs(Dag *dag, const AsmPlan *plan) {
    NodeId *values = arena_new(dag->arena, NodeId, plan->stacked_inputs);
    MachineOpcode push = 0;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &plan->statement->operands.items[i];
        if (operand->constraint.kind != ASM_STACKED || operand->direction != ASM_INPUT)
            continue;
        push = operand->constraint.put;
        values[operand->constraint.number] =
            convert_float(dag, OP_FPEXT, operand->constraint.register_type,
                          asm_input_value(dag, &plan->values.items[i]));
    }
    for (uint32_t depth = plan->stacked_inputs; depth-- > 0;)
        dag_instruction(dag, push, VT_VOID, &values[depth], 1);
}

// ---- Outputs ----

// Gives a node for each part of each output that is not literal, by the part's number.
static const NodeId *build_output_parts(Dag *dag, const AsmStatement *statement, NodeId node) {
    NodeId *parts = arena_new(dag->arena, NodeId, 1 + statement->part_count);
    uint32_t count = 0;
    array_for_each (operand, &statement->operands) {
        if (operand->direction != ASM_OUTPUT || asm_is_literal(operand))
            continue;
        for (uint32_t i = 0; i < operand->part_count; i++)
            parts[operand->first_part + i] =
                dag_result(dag, node, count++, operand->constraint.register_type);
    }
    return parts;
}

// Empties the stack of registers, and gives what was on it, from the top down.
static const NodeId *pop_stacked_outputs(Dag *dag, const AsmPlan *plan) {
    uint32_t count = plan->stacked_outputs + plan->stacked_leftovers;
    NodeId *values = arena_new(dag->arena, NodeId, count);
    const AsmOperand *any = plan->statement->operands.items;
    for (uint32_t depth = 0; depth < count; depth++) {
        while (any->constraint.kind != ASM_STACKED)
            any++;
        values[depth] =
            dag_instruction(dag, any->constraint.get, any->constraint.register_type, NULL, 0);
    }
    return values;
}

static NodeId join_output(Dag *dag, const AsmStatement *statement, const AsmOperand *operand,
                          ValueType type, const NodeId *all_parts) {
    const AsmOperand *holder = asm_register_holder(statement, operand);
    NodeId *nodes =
        arena_copy(dag->arena, NodeId, all_parts + holder->first_part, operand->part_count);
    if (asm_is_literal(holder))
        nodes[0] = dag_resize(dag, OP_ZEXT, operand->constraint.register_type,
                              dag_read_register(dag, operand->constraint.reg));
    nodes[0] = shift_part(dag, OP_LSHR, &operand->constraint, nodes[0]);
    const AbiPart *parts;
    AbiValue cut = describe_parts(dag, operand, type, &parts);
    return join_parts(dag, &cut, parts, nodes);
}

// Fetches each output from the place where the assembly left it. An indirect output is then stored,
// and any other is appended to `results`.
static void build_outputs(Dag *dag, const AsmPlan *plan, const NodeId *parts, NodeId *results) {
    const NodeId *popped = pop_stacked_outputs(dag, plan);
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &plan->statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        AsmConstraintKind kind = operand->constraint.kind;
        if (value->direction != ASM_OUTPUT || (kind == ASM_MEMORY && value->is_indirect))
            continue;
        NodeId whole;
        if (kind == ASM_MEMORY)
            whole = dag_load(dag, value->type, access_aligned(value->base, 1));
        else if (kind == ASM_STACKED)
            whole = convert_float(dag, OP_FPTRUNC, value->type, popped[operand->constraint.number]);
        else
            whole = join_output(dag, plan->statement, operand, value->type, parts);
        if (value->is_indirect)
            dag_store(dag, access_aligned(value->argument, 1), whole);
        else
            *results++ = whole;
    }
}

// ---- The whole ----

BlockId dag_leave_asm_goto(Dag *dag, uint32_t label_count) {
    BlockId first = dag->graph.blocks.count;
    dag_add(dag, (Node){.opcode = OP_JUMP});
    for (uint32_t i = 0; i <= label_count; i++)
        dag_add_edge(dag, dag_new_block(dag), i ? EDGE_COMPUTED : EDGE_ORDINARY, i ? 1 : 8);
    return first;
}

// For an asm goto. A jump to a label would skip the code that fetches the outputs, so all exits
// first meet in one block. Returns its parameter, which tells the exit that was taken; NO_NODE if
// there are no outputs.
static NodeId rejoin_if_outputs(Dag *dag, const AsmPlan *plan) {
    const AsmStatement *statement = plan->statement;
    bool has_outputs = plan->stacked_leftovers;
    for (uint32_t i = 0; i < plan->values.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        const AsmValue *value = &plan->values.items[i];
        has_outputs |= value->direction == ASM_OUTPUT &&
                       !(operand->constraint.kind == ASM_MEMORY && value->is_indirect);
    }
    if (!has_outputs)
        return NO_NODE;
    BlockId first = dag_leave_asm_goto(dag, statement->label_count), join = dag_new_block(dag);
    for (uint32_t i = 0; i <= statement->label_count; i++) {
        dag_begin_block(dag, first + i);
        dag_jump(dag, join, (NodeId[]){dag_constant(dag, VT_I32, i)}, 1);
    }
    dag_begin_block(dag, join);
    return dag_parameter(dag, VT_I32);
}

NodeId dag_inline_asm(Dag *dag, const InlineAsm *assembly, const CallSite *call,
                      const NodeId *arguments, NodeId *results, AsmSite site) {
    MachineFunction *machine = dag->machine;
    machine->origin = dag->origin;
    if (assembly->is_intel_syntax && !dag->isa->inline_asm->enter_intel_syntax)
        dag_unsupported(dag, "Intel syntax on this target");
    AsmPlan plan = plan_inline_asm(dag, assembly, call, arguments);
    if (plan.statement->label_count != site.label_count)
        dag_unsupported(dag, "a callbr without a constraint for each label");
    plan.statement->is_of_program = true;
    plan.statement->origin = site.origin;
    plan.is_invoke = site.is_invoke;
    leave_stack_pointer_in_place(dag, &plan);
    // Such assembly may call or push, so it needs an aligned stack with nothing live below it.
    machine->frame.has_calls |=
        assembly->aligns_stack || assembly->may_unwind || site.is_invoke || plan.uses_stack ||
        units_overlap(asm_named_units(machine, plan.statement),
                      machine_units(machine, dag->abi->frame->stack_pointer));
    return dag_planned_asm(dag, &plan, results);
}

NodeId dag_planned_asm(Dag *dag, const AsmPlan *plan, NodeId *results) {
    Node node = {
        .opcode = OP_INLINE_ASM, .variant = plan->is_invoke, .list = build_inputs(dag, plan)};
    node.detail = plan->statement;
    push_stacked_inputs(dag, plan);
    const NodeId *parts = build_output_parts(dag, plan->statement, dag_add(dag, node));
    NodeId taken_exit = plan->statement->label_count ? rejoin_if_outputs(dag, plan) : NO_NODE;
    build_outputs(dag, plan, parts, results);
    return taken_exit;
}
