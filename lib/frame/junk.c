// Filling undefined values, dead registers and the free stack with junk.
//
// To fill everything at every instruction would make programs too slow to run. So each place is
// filled at the moment that it stops holding anything, which has the same effect.
#include "frame/junk.h"

#include "frame/lower_frame.h"
#include "frame/shrink_wrap.h"

#include "machine/live_units.h"

// Each block overwrites the words next to the red zone. Where the frame comes or goes, all that it
// covers is overwritten too, up to a page.
enum { WORDS_IN_EACH_BLOCK = 4, MOST_STACK_BYTES = 4096 - 8 };
enum { MOST_CLASSES = 32, VARIETIES = 15 };

typedef struct Filler {
    MachineFunction *machine;
    MachineOpcode opcodes[MOST_CLASSES]; // 0 for a class that has none
    ClassId classes[UINT8_MAX + 1];      // of each register that is to be filled, or NO_CLASS
    unsigned count;                      // of the fillings so far
} Filler;

// Finds the target's JUNK instruction for each class.
static Filler start_filler(MachineFunction *machine) {
    const TargetTables *tables = machine->tables;
    Filler filler = {.machine = machine};
    for (MachineOpcode opcode = tables->instruction_count; opcode-- > FIRST_TARGET_OPCODE;)
        if (strncmp(tables->instructions[opcode].name, "JUNK", strlen("JUNK")) == 0)
            filler.opcodes[tables->instructions[opcode].operands[0].class_id] = opcode;
    return filler;
}

static void emit_junk(Filler *filler, ClassId class_id, MachineOperand to) {
    machine_emit(filler->machine, filler->opcodes[class_id], to,
                 operand_immediate(filler->count++ % VARIETIES + 1));
}

// ---- Undefined values ----

// The class whose instruction can fill a register of this one, or NO_CLASS.
static ClassId filling_class(const Filler *filler, ClassId class_id) {
    const TargetTables *tables = filler->machine->tables;
    for (unsigned other = 0; other < tables->class_count; other++)
        if (filler->opcodes[other] && tables->classes[class_id].register_count &&
            tables->classes[other].subclasses >> class_id & 1)
            return (ClassId)other;
    return NO_CLASS;
}

void fill_undefined_with_junk(MachineFunction *machine) {
    Filler filler = start_filler(machine);
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block) {
            ClassId class_id =
                instruction->opcode == MACHINE_UNDEFINED
                    ? filling_class(&filler, machine->classes.items[instruction->operands[0].index])
                    : NO_CLASS;
            if (class_id == NO_CLASS)
                machine_keep(machine, instruction);
            else
                emit_junk(&filler, class_id, instruction->operands[0]);
        }
        machine_take_emitted(machine, block);
    }
}

// ---- Registers ----

// Chooses the registers to fill: those that the function writes anyway. The processor is known to
// have such a register, and it is either saved or the function's to overwrite.
static void choose_registers(Filler *filler) {
    const MachineFunction *machine = filler->machine;
    UnitSet untouchable =
        units_union(frame_unusable_units(machine),
                    units_without(frame_preserved_units(machine), machine->frame.must_save));
    memset(filler->classes, NO_CLASS, sizeof filler->classes);
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block) {
            for_each_operand (operand, instruction) {
                Register reg = (Register)operand->index;
                if (operand->kind != OPERAND_REGISTER || !(operand->role & ROLE_DEFINES) ||
                    units_overlap(untouchable, machine_units(machine, reg)))
                    continue;
                for (unsigned id = 0; id < machine->tables->class_count; id++)
                    if (filler->opcodes[id] && machine_class_has(machine, (ClassId)id, reg))
                        filler->classes[reg] = (ClassId)id;
            }
        }
    }
}

// Fills each register that has some of the `ended` units and none of the `live` ones.
static void fill_registers(Filler *filler, UnitSet ended, UnitSet live) {
    const MachineFunction *machine = filler->machine;
    ended = units_without(ended, live);
    for (unsigned reg = machine->tables->register_count; units_any(ended) && --reg;) {
        UnitSet units = machine_units(machine, (Register)reg);
        if (filler->classes[reg] != NO_CLASS && units_overlap(units, ended) &&
            !units_overlap(units, live)) {
            emit_junk(filler, filler->classes[reg], operand_register((Register)reg));
            ended = units_without(ended, units);
        }
    }
}

// What the instruction overwrites without giving a result there. That is junk even if it is read.
static UnitSet clobbered_units(const MachineFunction *machine,
                               const MachineInstruction *instruction) {
    UnitSet units = machine_units_written(machine, instruction);
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_REGISTER && (operand->role & ROLE_DEFINES))
            units = units_without(units, machine_units(machine, (Register)operand->index));
    return units;
}

// ---- The stack ----

// Any register will do as the source, since its value does not belong there either.
static void fill_word(MachineFunction *machine, MachineOperand place) {
    ClassId words = machine->tables->types[0].class_id;
    MachineOperand source = operand_register(machine->tables->classes[words].order[0]);
    machine->isa->code->emit_move(machine, words, place, source);
    MachineInstruction store = array_pop(&machine->emitted);
    emit_with_slots_resolved(machine, &store);
}

// Overwrites the stack from the red zone down to `bytes` below the stack pointer, and at least a
// few words.
static void fill_stack(MachineFunction *machine, uint64_t bytes) {
    const Abi *abi = machine->abi;
    int64_t word = abi->layout.pointer_bits / 8, top = -abi->frame->red_zone_size;
    int64_t bottom = -(int64_t)MIN(bytes, MOST_STACK_BYTES);
    for (int64_t at = top - word; at >= MIN(bottom, top - WORDS_IN_EACH_BLOCK * word); at -= word)
        fill_word(machine, operand_slot(SLOT_OUTGOING, at));
}

// Overwrites a frame that has been made already. A spill slot may hold a saved register by then.
static void fill_locals(MachineFunction *machine) {
    uint64_t word = machine->abi->layout.pointer_bits / 8, left = MOST_STACK_BYTES / word;
    for (SlotId id = FIRST_PLACED_SLOT; id < machine->frame.slots.count; id++) {
        const Slot *slot = &machine->frame.slots.items[id];
        for (uint64_t end = word; !slot->is_spill && end <= slot->size && left; end += word, left--)
            fill_word(machine, operand_slot(id, (int64_t)(end - word)));
    }
}

// ---- Blocks ----

// How many of the block's first instructions must stay as they are. SEH describes a prologue only
// if it lies within the first bytes of its function.
static uint32_t fixed_prologue_length(const MachineFunction *machine, BlockId id) {
    if (id != 0 || machine->target->platform->unwind_format != UNWIND_SEH)
        return 0;
    const MachineInstruction *first = machine->blocks.items[id].instructions, *last = first;
    while (last->opcode != MACHINE_UNWIND || last->operands[0].value != UNWIND_PROLOGUE_END)
        last++;
    return (uint32_t)(last - first) + 1;
}

// Fills each register just after the instruction at which it dies. `ended` has the units that may
// have held a value on the way into the block; those that are not live are filled at its start.
static void fill_block(Filler *filler, const LiveUnits *liveness, BlockId id, UnitSet ended,
                       bool gives_up_frame) {
    MachineFunction *machine = filler->machine;
    MachineBlock *block = &machine->blocks.items[id];
    const UnitSet *live = live_units_after_each(liveness, block);
    uint32_t fixed = fixed_prologue_length(machine, id);
    for (uint32_t i = 0; i < fixed; i++)
        machine_keep(machine, &block->instructions[i]);
    if (fixed) {
        fill_registers(filler, ended, live[fixed - 1]);
        fill_locals(machine);
    } else if (!block->landing_pad) {
        fill_registers(filler, ended, liveness->live_in[id]);
        fill_stack(machine, id == 0 ? machine->frame.size : 0);
    }
    ended = (UnitSet){{0}};
    for (uint32_t i = fixed; i < block->instruction_count; i++) {
        const MachineInstruction *instruction = &block->instructions[i];
        bool is_last = instruction == block_terminator(block);
        if (is_last && gives_up_frame)
            fill_stack(machine, machine->frame.size);
        machine_keep(machine, instruction);
        ended = units_union(ended, units_union(machine_units_read(machine, instruction),
                                               machine_units_written(machine, instruction)));
        // A register is not yet saved, for the unwinder, until the note after its store says so.
        if (is_last || instruction[1].opcode == MACHINE_UNWIND)
            continue;
        fill_registers(filler, ended,
                       units_without(live[i], clobbered_units(machine, instruction)));
        ended = (UnitSet){{0}};
    }
    machine_take_emitted(machine, block);
}

void fill_dead_places_with_junk(MachineFunction *machine, BlockId first_exit) {
    Filler filler = start_filler(machine);
    choose_registers(&filler);
    LiveUnits liveness = find_live_units(
        machine, units_union(frame_preserved_units(machine), machine->frame.must_save));
    UnitSet *ended = arena_zeroed(machine->arena, UnitSet, machine->blocks.count);
    ended[0] = (UnitSet){{UINT64_MAX, UINT64_MAX}};
    array_for_each (block, &machine->blocks) {
        if (block->instruction_count == 0)
            continue;
        UnitSet leaving = machine_units_read(machine, block_terminator(block));
        for_each_edge (edge, block)
            leaving = units_union(leaving, liveness.live_in[edge->target]);
        for_each_edge (edge, block)
            ended[edge->target] = units_union(ended[edge->target], leaving);
    }
    for (BlockId id = 0; id < machine->blocks.count; id++)
        if (machine->blocks.items[id].instruction_count)
            fill_block(&filler, &liveness, id, ended[id], id >= first_exit);
}
