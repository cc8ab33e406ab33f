// The state of the local allocator, and the small operations on it. Those run for every operand of
// unoptimised code, so they are inline. local.c explains the method.
#ifndef ISELC_REGALLOC_LOCAL_H
#define ISELC_REGALLOC_LOCAL_H

#include "regalloc/record.h"

typedef struct LocalValue {
    Place slot;          // NOWHERE until something reloads it
    VReg phi_slot;       // for a parameter: the placeholder that owns its phi slot; 0 until made
    Register reg;        // where the code after the current position expects it, or NO_REGISTER
    Register arrives_in; // the fixed register of an argument or of a call's result
} LocalValue;

// Something to go between two instructions. Usually it is a move of the value `source`, which goes
// by the name `result` in its new place. If `from` is NOWHERE, it is only an action for the
// checker.
typedef struct Insertion {
    uint32_t position; // how many of the block's instructions come before it
    Place to, from;
    VReg result, source;
    ActionKind action;
} Insertion;

typedef ARRAY(Insertion) Insertions;

typedef struct LocalAllocator {
    MachineFunction *machine;
    const TargetTables *tables;
    Record *record; // or NULL
    LocalValue *values;
    UnitSet unusable, preserved, written;

    // The registers that hold values at the current position of the scan, and the value in each
    // unit.
    UnitSet held;
    VReg holders[MAX_UNITS];
    uint32_t eviction_count; // chooses the next victim, round robin

    UnitSet arriving;        // where the block's arguments are on entry
    UnitSet blocked;         // what the current instruction's remaining operands may not take
    uint32_t position;       // that new insertions get
    Insertions insertions;   // of the block, last first
    Insertions after;        // the moves just after the current instruction, ahead of any reloads
    Insertions before;       // the moves just before it
    Insertions references;   // for a statepoint: the stores of the references that it relocates
    IndexArray places;       // of the current instruction's operands
    bool drops_instructions; // the block has an instruction that leaves no code
} LocalAllocator;

static inline UnitSet units_of(const LocalAllocator *local, Register reg) {
    return local->tables->registers[reg].unit_set;
}

static inline ClassId class_of(const LocalAllocator *local, VReg value) {
    return local->machine->classes.items[value];
}

// Whether the value's class has no registers at all.
static inline bool lives_in_slot(const LocalAllocator *local, VReg value) {
    return local->tables->classes[class_of(local, value)].register_count == 0;
}

// ---- Operands ----

static inline void set_place(MachineOperand *operand, Place place) {
    operand->kind = is_slot(place) ? OPERAND_SLOT : OPERAND_REGISTER;
    operand->index = is_slot(place) ? place - FIRST_SLOT_PLACE : place;
}

// Whether the operand is one side of a tie or a copy, so that the use is moved to the result's
// place.
static inline bool is_moved(const MachineInstruction *instruction, const MachineOperand *operand) {
    return (operand->role & ROLE_TIED) || instruction->opcode == MACHINE_COPY;
}

// Whether the instruction is deleted, a copy, an undefined value or INCOMING. The allocator's moves
// do all the work of those, and they have the lowest opcodes.
static inline bool leaves_no_code(const MachineInstruction *instruction) {
    return instruction->opcode <= MACHINE_INCOMING;
}

// ---- Insertions: local_insertions.c ----

// A move from a place to itself is listed only for the checker, which must learn the new name.
static inline void add_move(LocalAllocator *local, Insertions *list, Place to, Place from,
                            VReg result, VReg source) {
    if (to != from || local->record)
        array_push(local->machine->arena, list,
                   (Insertion){local->position, to, from, result, source, ACTION_WRITE});
}

static inline void add_action(LocalAllocator *local, ActionKind action, Place place, VReg value) {
    if (UNLIKELY(local->record))
        array_push(local->machine->arena, &local->insertions,
                   (Insertion){local->position, place, NOWHERE, value, NO_VREG, action});
}

// Empties the list into the block's insertions, at the current position.
void local_append_insertions(LocalAllocator *local, Insertions *list);
// Tells the checker what an allocated instruction reads and writes. `named` is a copy of its
// operands from before allocation.
void local_record_instruction(LocalAllocator *local, const MachineInstruction *instruction,
                              MachineOperand *named);
// For an asm goto: copies the moves in `after` to the blocks of its labels.
void local_repeat_at_labels(LocalAllocator *local, const MachineBlock *block);
// Rewrites the block, with the insertions between its instructions.
void local_emit_block(LocalAllocator *local, MachineBlock *block);

// ---- Registers and slots: local_registers.c ----

void local_make_slot(LocalAllocator *local, VReg value);
// Takes the units from the values that hold them. Those values are reloaded from their slots just
// after the current instruction.
void local_displace(LocalAllocator *local, UnitSet units);
// Returns a register for the value that is neither held nor blocked, displacing another value if
// need be.
Register local_choose_register(LocalAllocator *local, VReg value);
// Returns the place in which the instruction is to leave a result, and frees the value's register.
// The place avoids the `forbidden` units, unless the result is fixed there.
Place local_place_result(LocalAllocator *local, const MachineOperand *result, UnitSet forbidden);
// For a fixed or tied use, whose place is already decided: adds to `before` a move that brings the
// value there. The checker knows it as `name` in that place.
void local_place_use_in(LocalAllocator *local, VReg value, Place place, VReg name,
                        Insertions *before);

static inline Place slot_of(LocalAllocator *local, VReg value) {
    if (local->values[value].slot == NOWHERE)
        local_make_slot(local, value);
    return local->values[value].slot;
}

static inline void hold(LocalAllocator *local, VReg value, Register reg) {
    const RegisterInfo *info = &local->tables->registers[reg];
    local->values[value].reg = reg;
    local->held = units_union(local->held, info->unit_set);
    local->holders[info->units[0]] = value;
    for (unsigned i = 1; i < info->unit_count; i++)
        local->holders[info->units[i]] = value;
}

static inline void release(LocalAllocator *local, VReg value) {
    local->held = units_without(local->held, units_of(local, local->values[value].reg));
    local->values[value].reg = NO_REGISTER;
}

// Keeps the register from the current instruction's other operands, and notes that it is written.
static inline void block_register(LocalAllocator *local, Register reg) {
    local->blocked = units_union(local->blocked, units_of(local, reg));
    local->written = units_union(local->written, units_of(local, reg));
}

// Gives an unconstrained use its place: the value's register, which is chosen now if it has none.
static inline Place place_use(LocalAllocator *local, VReg value) {
    if (!local->values[value].reg) {
        if (lives_in_slot(local, value))
            return slot_of(local, value);
        hold(local, value, local_choose_register(local, value));
    }
    block_register(local, local->values[value].reg);
    return local->values[value].reg;
}

// ---- Constrained instructions: local_constraints.c ----

// Allocates any instruction, whatever fixed registers, ties, clobbers or stack map it has.
void local_allocate_constrained(LocalAllocator *local, MachineInstruction *instruction);
// Stores each reference that a statepoint relocates in the slot of its relocated value.
void local_pass_references(LocalAllocator *local);

#endif
