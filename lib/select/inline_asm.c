// Turns an inline assembly node into one instruction whose operands carry its constraints.
#include "select/inline_asm.h"
#include "lower/helpers/call_description.h"

#include "machine/inline_asm.h"

// Past either of these, an offset from the stack pointer or the program counter may not reach.
enum { NEAR_OFFSET_BITS = 25, NEAR_FRAME_SIZE = 1 << 29 };

// ---- Inputs ----

static MachineOperand in_class(Selector *selector, NodeId node, ClassId class_id) {
    MachineFunction *machine = selector->machine;
    MachineOperand value = select_register(selector, node);
    if (machine->classes.items[value.index] == class_id)
        return value;
    MachineOperand copy = machine_new_register(machine, class_id);
    machine_emit(machine, MACHINE_COPY, copy, value);
    return copy;
}

static bool can_name_slots(const MachineFunction *machine, const AsmStatement *statement) {
    UnitSet frame_pointer = machine_units(machine, machine->abi->frame->frame_pointer);
    if (machine->frame.has_dynamic_size &&
        units_overlap(asm_named_units(machine, statement), frame_pointer))
        return false;
    return machine->asm_frame_is_near;
}

// The base of an address, if it needs no register; otherwise no operand.
static MachineOperand named_base(Selector *selector, const AsmStatement *statement,
                                 const AsmOperand *operand, NodeId id) {
    const Node *node = node_at(selector, id);
    if (!operand->is_folded)
        return operand_none();
    if (node->opcode == OP_SLOT && fits_signed(node->offset, NEAR_OFFSET_BITS) &&
        can_name_slots(selector->machine, statement))
        return select_slot(selector, id);
    if (!operand->constraint.takes_symbol)
        return operand_none();
    if (node->opcode == OP_SYMBOL && fits_signed(node->offset, NEAR_OFFSET_BITS))
        return select_symbol(selector, id);
    return node->opcode == OP_CONST && fits_signed(node->value, NEAR_OFFSET_BITS)
               ? operand_immediate(node->value)
               : operand_none();
}

// Addresses with one base share its register, even if it is a constant, which would otherwise
// be rematerialised for each.
static MachineOperand address_base(Selector *selector, const AsmStatement *statement,
                                   const AsmOperand *operand, const NodeId *nodes,
                                   const MachineOperand *earlier) {
    NodeId node = nodes[operand->first_part];
    MachineOperand named = named_base(selector, statement, operand, node);
    if (named.kind != OPERAND_NONE)
        return named;
    for (const AsmOperand *other = statement->operands.items; other != operand; other++)
        if (other->constraint.kind == ASM_MEMORY && nodes[other->first_part] == node &&
            earlier[other->first_part].kind == OPERAND_VIRTUAL)
            return earlier[other->first_part];
    return in_class(selector, node, operand->constraint.class_id);
}

// A tied input has the constraint of its output.
static MachineOperand input_part(Selector *selector, const AsmStatement *statement,
                                 const AsmOperand *operand, uint32_t part, NodeId node) {
    const AsmConstraint *constraint = &operand->constraint;
    if (constraint->kind == ASM_REGISTER)
        return operand_fixed(select_register(selector, node), ROLE_USE,
                             (Register)(constraint->reg + part));
    if (constraint->kind != ASM_CLASS || operand->tied_to == NOT_TIED)
        return in_class(selector, node, constraint->class_id);
    MachineOperand value = select_register(selector, node);
    value.role = ROLE_TIED;
    value.constraint = (uint8_t)(statement->operands.items[operand->tied_to].first_part + part);
    return value;
}

// The node for each part of an input that has one, by the part's number.
static const NodeId *spread_inputs(const Selector *selector, NodeId node) {
    const AsmStatement *statement = node_at(selector, node)->detail;
    const NodeId *next = node_at(selector, node)->list->items;
    NodeId *nodes = arena_zeroed(selector->machine->arena, NodeId, 1 + statement->part_count);
    array_for_each (operand, &statement->operands)
        if (operand->direction == ASM_INPUT && !asm_is_literal(operand))
            for (uint32_t part = 0; part < operand->part_count; part++)
                nodes[operand->first_part + part] = *next++;
    return nodes;
}

// ---- Outputs ----

// A flag needs no register until it is read, unless the assembly may jump past that.
static bool is_read_afterwards(const AsmStatement *statement, const AsmOperand *operand) {
    return operand->constraint.kind == ASM_SPECIAL && !operand->constraint.put &&
           !statement->label_count;
}

static MachineOperand output_part(Selector *selector, const AsmStatement *statement,
                                  const AsmOperand *operand, uint32_t part) {
    const AsmConstraint *constraint = &operand->constraint;
    MachineOperand value = machine_new_register(selector->machine, constraint->class_id);
    value.role = ROLE_DEFINES | (operand->is_early ? ROLE_EARLY : 0);
    if (constraint->kind == ASM_REGISTER)
        return operand_fixed(value, value.role, (Register)(constraint->reg + part));
    if (constraint->kind == ASM_CLASS && operand->tied_to != NOT_TIED) {
        value.role |= ROLE_TIED;
        value.constraint = (uint8_t)(statement->operands.items[operand->tied_to].first_part + part);
    }
    return value;
}

// An output is copied out of its constraint's class, which may be a small one, unless the
// assembly may jump past that.
static MachineOperand fetch_output(Selector *selector, const AsmStatement *statement,
                                   const AsmOperand *operand, MachineOperand part) {
    MachineFunction *machine = selector->machine;
    const AsmConstraint *constraint = &operand->constraint;
    if (statement->label_count)
        return operand_virtual(part.index);
    MachineOperand value =
        machine_new_register(machine, dag_class_for(selector->dag, constraint->register_type));
    if (is_read_afterwards(statement, operand))
        machine_emit(machine, constraint->get, value, operand_immediate(constraint->number));
    else
        machine_emit(machine, MACHINE_COPY, value, part);
    return value;
}

static void define_outputs(Selector *selector, NodeId node, const MachineOperand *operands) {
    const AsmStatement *statement = node_at(selector, node)->detail;
    uint32_t result = 0;
    array_for_each (operand, &statement->operands)
        if (operand->direction == ASM_OUTPUT && !asm_is_literal(operand))
            for (uint32_t part = 0; part < operand->part_count; part++)
                select_define_result(selector, node, result++,
                                     fetch_output(selector, statement, operand,
                                                  operands[operand->first_part + part]));
}

// ---- The whole ----

// Fills in a machine operand for each part of each of the statement's operands.
static void select_operands(Selector *selector, NodeId node, MachineOperand *operands) {
    AsmStatement *statement = (AsmStatement *)node_at(selector, node)->detail;
    const NodeId *inputs = spread_inputs(selector, node);
    array_for_each (operand, &statement->operands) {
        if (is_read_afterwards(statement, operand))
            continue;
        operand->is_carried = operand->constraint.kind == ASM_SPECIAL;
        for (uint32_t part = 0; part < operand->part_count; part++) {
            uint32_t at = operand->first_part + part;
            if (asm_is_literal(operand))
                operands[at] = operand->literal;
            else if (operand->constraint.kind == ASM_MEMORY)
                operands[at] = address_base(selector, statement, operand, inputs, operands);
            else if (operand->direction == ASM_INPUT)
                operands[at] = input_part(selector, statement, operand, part, inputs[at]);
            else
                operands[at] = output_part(selector, statement, operand, part);
        }
    }
}

// Assembly may write its outputs in any order. If the compiler chose memory for one, the program
// could not know that its address would need a register, so the other outputs become early clobbers
// to keep off that.
static void protect_result_addresses(const AsmStatement *statement, MachineOperand *operands) {
    bool has_address = false;
    array_for_each (operand, &statement->operands)
        has_address |= operand->is_result && operands[operand->first_part].kind == OPERAND_VIRTUAL;
    for (uint32_t part = 1; has_address && part <= statement->part_count; part++)
        if (operands[part].role & ROLE_DEFINES)
            operands[part].role |= ROLE_EARLY;
}

// The first register of the class that an operand may have, outside `taken`; or NO_REGISTER.
static Register first_free_register(const MachineFunction *machine, ClassId class_id,
                                    UnitSet taken) {
    const RegisterClass *registers = &machine->tables->classes[class_id];
    taken = units_union(taken, frame_unusable_units(machine));
    taken = units_union(taken, machine_units(machine, machine->abi->frame->frame_pointer));
    for (uint32_t i = 0; i < registers->register_count; i++)
        if (!units_overlap(taken, machine_units(machine, registers->order[i])))
            return registers->order[i];
    return NO_REGISTER;
}

// The allocator puts no result in a register that its instruction clobbers, unless the result is
// fixed there. So where an invoke loses a whole class by unwinding, each output of that class is
// given a fixed register here, and so is the input that is tied to it.
static void fix_outputs_of_invoke(const MachineFunction *machine, const AsmStatement *statement,
                                  MachineOperand *operands, UnitSet lost) {
    UnitSet taken = asm_named_units(machine, statement);
    for (uint32_t part = 1; part <= statement->part_count; part++) {
        MachineOperand *output = &operands[part];
        if (!(output->role & ROLE_DEFINES) || (output->role & ROLE_FIXED))
            continue;
        ClassId class_id = machine->classes.items[output->index];
        Register reg = first_free_register(machine, class_id, taken);
        if (reg == NO_REGISTER || first_free_register(machine, class_id, lost) != NO_REGISTER)
            continue;
        taken = units_union(taken, machine_units(machine, reg));
        if (output->role & ROLE_TIED)
            operands[output->constraint] =
                operand_fixed(operands[output->constraint], ROLE_USE, reg);
        *output = operand_fixed(*output, output->role & ~ROLE_TIED, reg);
    }
}

// The instruction's operands are the statement, then a machine operand for each part, and then the
// clobbers.
void select_inline_asm(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    AsmStatement *statement = (AsmStatement *)node_at(selector, node)->detail;
    bool is_invoke = node_is_invoke(node_at(selector, node));
    if (machine->asm_statements.count == 0)
        machine->asm_frame_is_near =
            frame_estimate_size(&machine->frame) + machine->signature.arguments.stack_size <
            NEAR_FRAME_SIZE;
    array_push(machine->arena, &machine->asm_statements, statement);
    uint32_t count = 1 + statement->part_count;
    MachineOperand *operands = arena_zeroed(machine->arena, MachineOperand, count + 2);
    operands[0] = operand_detail(statement);
    select_operands(selector, node, operands);
    protect_result_addresses(statement, operands);
    operands[count] = operand_clobbers(&statement->clobbers);
    operands[count++].role = ROLE_EARLY;
    if (is_invoke) {
        const UnitSet *lost = units_lost_by_unwinding(machine);
        fix_outputs_of_invoke(machine, statement, operands, *lost);
        operands[count++] = operand_clobbers(lost);
    }

    uint32_t listed = machine->tables->instructions[MACHINE_INLINE_ASM].operand_count;
    MachineInstruction *instruction =
        machine_emit_with(machine, MACHINE_INLINE_ASM, operands, operands + listed, count - listed);
    instruction->flags = (statement->label_count || is_invoke ? MACHINE_LEAVES_BLOCK : 0) |
                         (statement->source->may_unwind || is_invoke ? 0 : MACHINE_NEVER_UNWINDS);
    define_outputs(selector, node, operands);
}
