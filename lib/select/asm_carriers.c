// Finds the operands of inline assembly that name a register which the allocator does not manage,
// and lets the allocator choose an ordinary register, a carrier, for each. frame/asm_carriers.c
// explains why, and later adds the moves between the two.
#include "machine/inline_asm.h"
#include "select/inline_asm.h"

static UnitSet kept_units(const MachineFunction *machine) {
    const Target *target = machine->target;
    UnitSet units = {0};
    if (frame_reserves_frame_pointer(machine))
        units = machine_units(machine, target->abi->frame->frame_pointer);
    for (size_t i = 0; i < COUNT_OF(target->isa->inline_asm->kept_registers); i++)
        units =
            units_union(units, machine_units(machine, target->isa->inline_asm->kept_registers[i]));
    return units;
}

static bool needs_carrier(const MachineFunction *machine, const AsmOperand *operand) {
    const FrameHooks *hooks = machine->abi->frame;
    if (operand->constraint.kind != ASM_REGISTER || asm_is_literal(operand))
        return false;
    UnitSet reserved = kept_units(machine);
    if (hooks->reserved_registers)
        reserved = units_union(reserved, hooks->reserved_registers(machine));
    return machine_is_reserved(machine, operand->constraint.reg) ||
           units_overlap(reserved, asm_fixed_units(machine, operand));
}

// The units that a statement may change. An empty statement is how a program reads a register
// variable, so its outputs do not count.
static UnitSet changed_units(const MachineFunction *machine, const AsmStatement *statement) {
    if (statement->source->text.length)
        return asm_named_units(machine, statement);
    UnitSet units = {0};
    array_for_each (operand, &statement->operands)
        if (operand->direction == ASM_INPUT)
            units = units_union(units, asm_fixed_units(machine, operand));
    return units;
}

// Notes which kept registers the statement must restore. Frees each operand that needs a carrier
// from its fixed register, and makes that register a clobber instead.
static void choose_carriers(MachineFunction *machine, MachineInstruction *instruction) {
    AsmStatement *statement = asm_statement_of(instruction);
    if (statement->is_of_program && !(machine->global->attributes->flags & FUNCTION_NAKED))
        statement->restored = units_common(changed_units(machine, statement), kept_units(machine));
    if (units_any(statement->restored)) {
        machine->origin = instruction->origin;
        if (statement->source->may_unwind)
            machine_unsupported(machine, "unwinding from inline assembly that overwrites the frame "
                                         "pointer or another reserved register");
        machine->frame.has_calls = true; // so that they are not saved in the red zone
    }
    array_for_each (operand, &statement->operands) {
        if (needs_carrier(machine, operand)) {
            operand->is_carried = true;
            for (uint32_t part = 0; part < operand->part_count; part++)
                instruction->operands[operand->first_part + part].role &= ROLE_DEFINES;
        }
        if (operand->is_carried)
            statement->clobbers =
                units_union(statement->clobbers, asm_fixed_units(machine, operand));
    }
}

void choose_asm_carriers(MachineFunction *machine) {
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            if (instruction->opcode == MACHINE_INLINE_ASM)
                choose_carriers(machine, instruction);
}
