// SEH records, from the notes of a prologue.
#include "emit/seh.h"

#include "emit/funclet_tables.h"
#include "machine/inline_asm.h"

static void write_record(const SehRegion *region, SehKind kind, Register reg, int64_t offset) {
    Text name = text_from(reg ? region->printer->machine->tables->registers[reg].name : "");
    object_seh(region->printer->object, (SehRecord){kind, name, .offset = (uint64_t)offset});
}

SehRegion seh_start(Printer *printer, const Pad *funclet) {
    const MachineFunction *machine = printer->machine;
    Label start =
        funclet ? block_label(printer, funclet->block) : symbol_label(&machine->global->symbol);
    object_seh(printer->object, (SehRecord){SEH_START, .label = start});
    return (SehRegion){printer, funclet, machine->abi->frame->entry_frame_size, true};
}

// Unwind data counts in one byte. Whatever prologue iselc makes leaves some of that to spare.
void seh_check_room(const MachineFunction *machine, uint64_t before_prologue) {
    enum { LONGEST_PROLOGUE = UINT8_MAX, SPARE = 16 };
    if (before_prologue <= SPARE)
        return;
    uint64_t end = before_prologue + SPARE;
    for_each_instruction (instruction, machine->frame.prologue)
        end += greatest_size(machine, instruction);
    if (end > LONGEST_PROLOGUE)
        machine_unsupported(machine, "on Windows, so many bytes before a function's prologue");
}

// A push has two notes in a row: for the stack pointer, and for the register. Where the depth seems
// to shrink, the prologue has pushed a copy of the return address and measures from that.
static void note_stack_pointer(SehRegion *region, const MachineInstruction *note) {
    int64_t depth = note->operands[2].value;
    if (is_unwind_note(note + 1, UNWIND_SAVED))
        write_record(region, SEH_PUSH, (Register)note[1].operands[1].index, 0);
    else
        write_record(region, SEH_ALLOCATE, NO_REGISTER,
                     depth > region->depth ? depth - region->depth : depth);
    region->depth = depth;
}

void seh_note(SehRegion *region, const MachineInstruction *note) {
    if (!region->is_in_prologue)
        return;
    Register reg = (Register)note->operands[1].index;
    int64_t offset = note->operands[2].value;
    if (is_unwind_note(note, UNWIND_PROLOGUE_END)) {
        write_record(region, SEH_END_PROLOGUE, NO_REGISTER, 0);
        region->is_in_prologue = false;
    } else if (is_unwind_note(note, UNWIND_SAVED)) {
        if (!is_unwind_note(note - 1, UNWIND_FRAME_ADDRESS))
            write_record(region, SEH_SAVE_VECTOR, reg, region->depth + offset);
    } else if (reg == region->printer->machine->abi->frame->stack_pointer) {
        note_stack_pointer(region, note);
    } else {
        write_record(region, SEH_FRAME_POINTER, reg, region->depth - offset);
    }
}

// A cleanup has no personality. The one that runs it deals with any exception that leaves it.
void seh_end(const SehRegion *region, const CallSiteRange *ranges, uint32_t count, bool is_last) {
    Printer *printer = region->printer;
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    bool has_personality =
        region->funclet ? region->funclet->kind == PAD_CATCH : needs_exception_table(machine);
    bool has_state_tables = is_last && machine->funclets && machine->funclets->catches_by_type;
    if (has_personality)
        object_seh(object, (SehRecord){SEH_PERSONALITY, .label = global_label_in_data(
                                                            machine_personality(machine))});
    if (has_personality || has_state_tables)
        object_seh(object, (SehRecord){.kind = SEH_DATA});
    if (has_personality && machine->funclets)
        write_funclet_handler_data(printer, ranges, count);
    else if (has_personality)
        write_exception_table_here(printer, ranges, count);
    if (has_state_tables)
        write_state_tables(printer, ranges, count);
    if (has_personality || has_state_tables) {
        Section code = section_of_code(machine);
        object_section(object, &code);
    }
    object_seh(object, (SehRecord){.kind = SEH_END});
}
