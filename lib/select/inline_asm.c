// Turns an inline assembly node into one instruction whose operands carry its constraints.
#include "select/inline_asm.h"

#include "machine/inline_asm.h"

enum { MOST_TIED_OPERANDS = UINT8_MAX };

// A tied input takes its class and register from the output.
static MachineOperand input_part(Selector *selector, const AsmStatement *statement,
                                 const AsmOperand *operand, uint32_t part, NodeId node) {
    MachineFunction *machine = selector->machine;
    MachineOperand value = select_register(selector, node);
    const AsmOperand *place = operand;
    if (operand->tied_to != NOT_TIED && asm_is_in_registers(operand))
        place = &statement->operands.items[operand->tied_to];
    if (place->constraint.kind == ASM_REGISTER)
        return operand_fixed(value, ROLE_USE, (Register)(place->constraint.reg + part));
    if (place != operand) {
        if (place->first_part + part > MOST_TIED_OPERANDS)
            machine_unsupported(machine, "inline assembly with so many operands");
        value.role = ROLE_TIED;
        value.constraint = (uint8_t)(place->first_part + part);
        return value;
    }
    if (machine->classes.items[value.index] == operand->constraint.class_id)
        return value;
    MachineOperand copy = machine_new_register(machine, operand->constraint.class_id);
    machine_emit(machine, MACHINE_COPY, copy, value);
    return copy;
}

static MachineOperand output_part(Selector *selector, const AsmStatement *statement,
                                  const AsmOperand *operand, uint32_t part) {
    MachineOperand value = machine_new_register(selector->machine, operand->constraint.class_id);
    value.role = ROLE_DEFINES | (operand->is_early ? ROLE_EARLY : 0);
    if (operand->constraint.kind == ASM_REGISTER)
        return operand_fixed(value, value.role, (Register)(operand->constraint.reg + part));
    if (operand->tied_to != NOT_TIED) {
        value.role |= ROLE_TIED;
        value.constraint = (uint8_t)(statement->operands.items[operand->tied_to].first_part + part);
    }
    return value;
}

// An output is copied out of its constraint's class, which may be a small one, unless the
// assembly may jump past that.
static void define_outputs(Selector *selector, NodeId node, const MachineOperand *operands) {
    MachineFunction *machine = selector->machine;
    const AsmStatement *statement = node_at(selector, node)->detail;
    uint32_t result = 0;
    array_for_each (operand, &statement->operands) {
        const AsmConstraint *constraint = &operand->constraint;
        for (uint32_t part = 0; operand->direction == ASM_OUTPUT && part < operand->part_count;
             part++) {
            if (statement->label_count) {
                select_define_result(selector, node, result++,
                                     operand_virtual(operands[operand->first_part + part].index));
                continue;
            }
            MachineOperand value = machine_new_register(
                machine, dag_class_for(selector->dag, constraint->register_type));
            if (constraint->kind == ASM_FLAGS)
                machine_emit(machine, constraint->flag_opcode, value,
                             operand_immediate(constraint->condition));
            else
                machine_emit(machine, MACHINE_COPY, value, operands[operand->first_part + part]);
            select_define_result(selector, node, result++, value);
        }
    }
}

void select_inline_asm(Selector *selector, NodeId node) {
    MachineFunction *machine = selector->machine;
    const AsmStatement *statement = node_at(selector, node)->detail;
    const NodeId *inputs = node_at(selector, node)->list->items;
    uint32_t count = statement->part_count + 2;
    MachineOperand *operands = arena_zeroed(machine->arena, MachineOperand, count);
    operands[0] = operand_detail(statement);
    array_for_each (operand, &statement->operands) {
        for (uint32_t part = 0; part < operand->part_count; part++) {
            MachineOperand *place = &operands[operand->first_part + part];
            if (operand->constraint.kind == ASM_IMMEDIATE)
                *place = operand->constant;
            else if (operand->direction == ASM_INPUT)
                *place = input_part(selector, statement, operand, part, *inputs++);
            else if (asm_is_in_registers(operand))
                *place = output_part(selector, statement, operand, part);
        }
    }
    operands[count - 1] = operand_clobbers(&statement->clobbers);
    operands[count - 1].role = ROLE_EARLY;

    uint32_t listed = machine->tables->instructions[MACHINE_INLINE_ASM].operand_count;
    MachineInstruction *instruction =
        machine_emit_with(machine, MACHINE_INLINE_ASM, operands, operands + listed, count - listed);
    instruction->flags = (statement->label_count ? MACHINE_LEAVES_BLOCK : 0) |
                         (statement->source->may_unwind ? 0 : MACHINE_NEVER_UNWINDS);
    define_outputs(selector, node, operands);
}
