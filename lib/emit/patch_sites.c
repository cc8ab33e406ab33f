// The code at a stack map record: a label, and a shadow or a patchable region.
#include "emit/stack_maps.h"

// Whether it is sure to give an instruction, and has no label in it, and no call returns to it.
// None of that is known of what a pseudo-instruction expands to.
static bool can_lie_in_shadow(const MachineFunction *machine,
                              const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(machine, instruction);
    return instruction->opcode >= FIRST_TARGET_OPCODE &&
           !(instruction->properties & PROPERTY_CALLS) && !info->is_pseudo && !info->lacks_mnemonic;
}

// The instructions that follow in the block fill some of a shadow. Their exact sizes are not known,
// so each counts as the least that it could be.
static uint32_t unfilled_shadow(const Printer *printer, const MachineInstruction *instruction) {
    const MachineBlock *block = printer->block;
    uint32_t left = stack_map_of(instruction)->patch_size;
    while (left && ++instruction != block->instructions + block->instruction_count) {
        if (can_lie_in_shadow(printer->machine, instruction))
            left -= machine_code_unit(printer->machine);
        else if (instruction->opcode != MACHINE_UNWIND)
            break;
    }
    return left;
}

static void define_record_label(Printer *printer) {
    MachineFunction *machine = printer->machine;
    object_label(printer->object, machine_label(machine, TAG_RECORD, machine->record_count++));
}

void print_stack_map_site(Printer *printer, const MachineInstruction *instruction) {
    const PatchHooks *hooks = printer->machine->isa->patch;
    const StackMap *map = stack_map_of(instruction);
    uint32_t padding = map->patch_size;
    if (map->kind != MAP_STATEPOINT)
        define_record_label(printer);
    if (map->kind == MAP_STACKMAP)
        padding = unfilled_shadow(printer, instruction);
    if (map->target.kind != OPERAND_NONE) {
        hooks->expand_call(printer, &map->target);
        padding -= hooks->call_size(&map->target);
    }
    hooks->expand_no_ops(printer, padding);
    if (map->kind == MAP_STATEPOINT)
        define_record_label(printer);
}
