// Operands and clobbers of inline assembly in places that the allocator does not manage.
//
// A reserved register has a job of its own: any reload may pass through the scratch register, and
// may find its slot by the frame pointer. So no value waits in one. The allocator sees an ordinary
// register in its place, the carrier, and the moves between the two are added afterwards, right
// next to the assembly. Special places, such as flags, are reached in the same way.
//
// The frame pointer and the target's other kept registers are saved round the whole:
//
//     store fp; move fp, carrier; ASSEMBLY; move carrier, fp; load fp
//
// Each label of an asm goto is a block that nothing else enters, and starts with the second half.
#include "frame/asm_carriers.h"

#include "machine/inline_asm.h"

// How many bytes just above the stack pointer a function that the assembly calls may overwrite. It
// is enough for every target.
enum { CALLEE_AREA = 96 };

static ClassId word_class(const MachineFunction *machine) {
    const LegalType *type = machine->tables->types;
    while (type->type != vt_integer(machine->abi->layout.pointer_bits))
        type++;
    return type->class_id;
}

enum { MOST_KEPT = 1 + COUNT_OF(((InlineAsmHooks *)0)->kept_registers) };

typedef struct Carrying {
    MachineFunction *machine;
    Register kept[MOST_KEPT]; // the frame pointer is first: it is needed to reload the others
    MachineOperand saved[MOST_KEPT]; // where each is saved, once one has been
} Carrying;

// Makes a place in which to save a kept register. In a frame of dynamic size, slots are addressed
// from the frame pointer, so that register itself is saved above the outgoing arguments, which are
// addressed from the stack pointer. Scalable slots make the size dynamic only once they are placed.
static MachineOperand new_save_place(MachineFunction *machine, Register reg) {
    Frame *frame = &machine->frame;
    uint32_t size = machine->abi->layout.pointer_bits / 8;
    bool may_be_dynamic = frame->has_dynamic_size || machine->has_scalable_vectors;
    if (reg != machine->abi->frame->frame_pointer || !may_be_dynamic)
        return operand_slot(frame_add_slot(machine, size, size), 0);
    uint32_t offset = (uint32_t)align_up(MAX(frame->outgoing_size, CALLEE_AREA), size);
    frame->outgoing_size = offset + size;
    return operand_slot(SLOT_OUTGOING, offset);
}

// Saves the kept registers that the statement changes, for ASM_INPUT, or else restores them.
static void transfer_kept(Carrying *carrying, const AsmStatement *statement,
                          AsmDirection direction) {
    MachineFunction *machine = carrying->machine;
    for (size_t i = 0; i < MOST_KEPT; i++) {
        MachineOperand reg = operand_register(carrying->kept[i]), *saved = &carrying->saved[i];
        if (!units_overlap(statement->restored, machine_units(machine, carrying->kept[i])))
            continue;
        if (saved->kind == OPERAND_NONE)
            *saved = new_save_place(machine, carrying->kept[i]);
        machine->isa->code->emit_move(machine, word_class(machine),
                                      direction == ASM_INPUT ? *saved : reg,
                                      direction == ASM_INPUT ? reg : *saved);
    }
}

// Moves the carried operands of one direction and kind. `operands` has their carriers.
static void transfer_operands(MachineFunction *machine, const AsmStatement *statement,
                              const MachineOperand *operands, AsmDirection direction,
                              AsmConstraintKind kind) {
    array_for_each (operand, &statement->operands) {
        const AsmConstraint *constraint = &operand->constraint;
        if (!operand->is_carried || operand->direction != direction || constraint->kind != kind)
            continue;
        for (uint32_t part = 0; part < operand->part_count; part++) {
            MachineOperand carrier =
                operand_register((Register)operands[operand->first_part + part].index);
            MachineOperand reg = operand_register((Register)(constraint->reg + part));
            MachineOperand number = operand_immediate(constraint->number);
            if (kind == ASM_REGISTER)
                machine->isa->code->emit_move(machine, constraint->class_id,
                                              direction == ASM_INPUT ? reg : carrier,
                                              direction == ASM_INPUT ? carrier : reg);
            else if (direction == ASM_INPUT)
                machine_emit(machine, constraint->put, number, carrier);
            else
                machine_emit(machine, constraint->get, carrier, number);
        }
    }
}

// emit_entry and emit_exit make the moves before and after the assembly. Reserved registers are
// filled last and emptied first, since the other moves may use one as scratch.
static void emit_entry(Carrying *carrying, const MachineInstruction *instruction) {
    const AsmStatement *statement = asm_statement_of(instruction);
    transfer_kept(carrying, statement, ASM_INPUT);
    transfer_operands(carrying->machine, statement, instruction->operands, ASM_INPUT, ASM_SPECIAL);
    transfer_operands(carrying->machine, statement, instruction->operands, ASM_INPUT, ASM_REGISTER);
}

static void emit_exit(Carrying *carrying, const MachineInstruction *instruction) {
    const AsmStatement *statement = asm_statement_of(instruction);
    MachineFunction *machine = carrying->machine;
    transfer_operands(machine, statement, instruction->operands, ASM_OUTPUT, ASM_REGISTER);
    transfer_operands(machine, statement, instruction->operands, ASM_OUTPUT, ASM_SPECIAL);
    transfer_kept(carrying, statement, ASM_OUTPUT);
}

// Keeps the instruction, with the places that its text means instead of their carriers.
static void emit_without_carriers(MachineFunction *machine, const MachineInstruction *instruction) {
    MachineOperand *operands = machine_emit_copy_of(machine, instruction)->operands;
    array_for_each (operand, &asm_statement_of(instruction)->operands) {
        for (uint32_t part = 0; operand->is_carried && part < operand->part_count; part++) {
            MachineOperand *place = &operands[operand->first_part + part];
            if (operand->constraint.kind == ASM_REGISTER)
                place->index = operand->constraint.reg + part;
            else
                *place = operand_none();
        }
    }
}

// Starts the block of an asm goto's label with the moves that follow the assembly. Those may read
// the flags, so a barrier that claims to set them stands in for the assembly.
static void exit_at_label(Carrying *carrying, const MachineInstruction *assembly,
                          MachineBlock *label) {
    MachineFunction *machine = carrying->machine;
    machine_emit_bare(machine, MACHINE_BARRIER)->properties |= PROPERTY_SETS_FLAGS;
    emit_exit(carrying, assembly);
    for_each_instruction (instruction, label)
        machine_keep(machine, instruction);
    machine_take_emitted(machine, label);
}

static bool needs_moves(const MachineInstruction *instruction) {
    if (instruction->opcode != MACHINE_INLINE_ASM)
        return false;
    const AsmStatement *statement = asm_statement_of(instruction);
    array_for_each (operand, &statement->operands)
        if (operand->is_carried)
            return true;
    return units_any(statement->restored);
}

static void move_in_block(Carrying *carrying, MachineBlock *block) {
    MachineFunction *machine = carrying->machine;
    MachineInstruction jumping = {0};
    for_each_instruction (instruction, block) {
        if (!needs_moves(instruction)) {
            machine_keep(machine, instruction);
            continue;
        }
        machine->origin = instruction->origin;
        emit_entry(carrying, instruction);
        emit_without_carriers(machine, instruction);
        emit_exit(carrying, instruction);
        if (asm_statement_of(instruction)->label_count)
            jumping = *instruction;
    }
    machine_take_emitted(machine, block);
    for (uint32_t i = 1; jumping.operands && i < block->edge_count; i++)
        exit_at_label(carrying, &jumping, &machine->blocks.items[block->edges[i].target]);
}

void move_asm_carriers(MachineFunction *machine) {
    const Target *target = machine->target;
    Carrying carrying = {machine, .kept = {target->abi->frame->frame_pointer}};
    memcpy(carrying.kept + 1, target->isa->inline_asm->kept_registers,
           sizeof target->isa->inline_asm->kept_registers);
    array_for_each (block, &machine->blocks)
        move_in_block(&carrying, block);
}
