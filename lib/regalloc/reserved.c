// Searches the instructions for fixed operands and clobbers in reserved registers.
#include "regalloc/reserved.h"

#include "target/subtarget.h"

// The units that an instruction overwrites by name. A fixed use counts, since its value must be put
// there. What a callee clobbers does not, since the callee reserves the same registers.
static UnitSet units_claimed(const MachineFunction *machine,
                             const MachineInstruction *instruction) {
    const UnitSet *clobbers = machine_info(machine, instruction)->clobbers;
    UnitSet units = {{0}};
    if (clobbers && !(instruction->properties & PROPERTY_CALLS))
        units = *clobbers;
    for_each_operand (operand, instruction)
        if (operand->role & ROLE_FIXED)
            units = units_union(units, machine_units(machine, operand->constraint));
    return units;
}

void respect_reserved_registers(const MachineFunction *machine) {
    UnitSet reserved = machine->global->subtarget->reserved;
    if (LIKELY(!units_any(reserved)))
        return;
    const TargetTables *tables = machine->tables;
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block) {
            if (instruction->opcode < FIRST_TARGET_OPCODE)
                continue;
            UnitSet taken = units_common(units_claimed(machine, instruction), reserved);
            for (Register reg = 1; units_any(taken); reg++)
                if (units_overlap(taken, machine_units(machine, reg)))
                    machine_fail_at(
                        machine, instruction->origin,
                        "this is not supported while the register %s is reserved, since it "
                        "needs that register",
                        tables->registers[reg].name);
        }
    }
}
