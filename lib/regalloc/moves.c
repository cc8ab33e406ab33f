// Sequentialises a parallel move: emits ordinary moves, one after another, that have the same
// effect as reading all the sources at once and then writing all the destinations.
//
// A move is safe to emit once no other pending move reads its destination. If no move is safe, the
// pending ones contain a cycle. Copying one source to a temporary, and reading it from there,
// breaks the cycle. Rideau, Serpette and Leroy describe the problem in "Tilting at Windmills with
// Coq" (2008).
//
// Two things are added here. Registers may overlap, so readers are counted for each register unit.
// And no register is set aside as the temporary: if none happens to be free, a cycle is broken
// through a slot, and a move between two slots borrows a register and restores it.
#include "regalloc/moves.h"

static ClassId class_of_move(const Mover *mover, const Move *move) {
    return mover->allocator->machine->classes
        .items[move->source == NO_VREG ? move->result : move->source];
}

// ---- Who has yet to read a place ----

static uint32_t *slot_readers(Mover *mover, Place place) {
    while (mover->slot_readers.count <= place - FIRST_SLOT_PLACE)
        array_push(mover->allocator->arena, &mover->slot_readers, 0);
    return &mover->slot_readers.items[place - FIRST_SLOT_PLACE];
}

// Adds `change` to the number of pending moves that read the place. Returns the new number, summed
// over the units if the place is a register.
static uint32_t add_readers(Mover *mover, Place place, int change) {
    if (is_slot(place))
        return *slot_readers(mover, place) += (uint32_t)change;
    const RegisterInfo *info = &mover->allocator->tables->registers[place];
    uint32_t count = 0;
    for (unsigned i = 0; i < info->unit_count; i++)
        count += mover->unit_readers[info->units[i]] += (uint32_t)change;
    return count;
}

static bool is_read(Mover *mover, Place place) {
    return add_readers(mover, place, 0);
}

// ---- Temporary places ----

// Finds a register of the class that can serve as a temporary, or NO_REGISTER. It must hold no
// value after the parallel move, have no part left in that move, and need no saving. What it held
// before does not matter: a value that is still wanted either stays there, or has a move that reads
// it.
static Register find_scratch(Mover *mover, ClassId class_id) {
    const Allocator *allocator = mover->allocator;
    const RegisterClass *class = &allocator->tables->classes[class_id];
    for (const Register *reg = class->order; reg != class->order + class->register_count; reg++) {
        uint64_t after = register_points(allocator, allocator->occupied, mover->after / 64, *reg);
        if (!(after & point_bit(mover->after)) && !needs_saving(allocator, *reg) &&
            !is_read(mover, *reg) &&
            !units_overlap(mover->filled, machine_units(allocator->machine, *reg)))
            return *reg;
    }
    return NO_REGISTER;
}

// Finds or makes a slot for a temporary. Such slots are reused throughout the function.
static Place find_spare_slot(Mover *mover, ClassId class_id) {
    MachineFunction *machine = mover->allocator->machine;
    const RegisterClass *class = &machine->tables->classes[class_id];
    array_for_each (place, &mover->spare_slots)
        if (!is_read(mover, *place) &&
            slot_suits_class(&machine->frame.slots.items[*place - FIRST_SLOT_PLACE], class))
            return *place;
    array_push(machine->arena, &mover->spare_slots, new_spill_slot(machine, class_id));
    return array_last(&mover->spare_slots);
}

// For comparing the sizes of registers. A scalable one is larger than any that is not, if the
// function has such values.
static unsigned class_rank(const MachineFunction *machine, const RegisterClass *class) {
    if (!class->is_scalable)
        return class->spill_size;
    return machine->has_scalable_vectors ? UINT8_MAX + class->spill_size : 0;
}

// The class with the largest register that overlaps this one.
static ClassId widest_class(const MachineFunction *machine, ClassId class_id, Register reg) {
    const TargetTables *tables = machine->tables;
    for (unsigned other = 0; other < tables->class_count; other++)
        if (tables->classes[other].containing[tables->registers[reg].units[0]] &&
            !(tables->classes[other].needs & ~machine->features) &&
            class_rank(machine, &tables->classes[other]) >
                class_rank(machine, &tables->classes[class_id]))
            class_id = (ClassId)other;
    return class_id;
}

// ---- One move ----

// Emits a move that needs no temporary, or rematerialises the value in its destination.
static void emit_direct(Mover *mover, Move move) {
    Allocator *allocator = mover->allocator;
    MachineFunction *machine = allocator->machine;
    if (move.from != NOWHERE) {
        emit_move_between(machine, class_of_move(mover, &move), move.to, move.from);
        if (move.source != NO_VREG)
            record_action(mover, ACTION_READ, move.from, move.source);
    } else if (allocator->values[move.source].rematerializer->opcode != MACHINE_UNDEFINED) {
        MachineOperand *result =
            machine_emit_copy_of(machine, allocator->values[move.source].rematerializer)->operands;
        result->kind = OPERAND_REGISTER;
        result->index = move.to;
    }
    record_write(mover, &move);
    if (!is_slot(move.to))
        allocator->written =
            units_union(allocator->written, machine_units(machine, (Register)move.to));
}

// Emits a move as two, through a temporary register.
static void emit_by_way_of(Mover *mover, Move move, Register reg) {
    Move first = move_of(move.source == NO_VREG ? move.result : move.source, reg, move.from);
    first.source = move.source;
    emit_direct(mover, first);
    move.from = reg;
    emit_direct(mover, move);
}

// Emits a move that needs a temporary when no register is free: saves some register in a spare
// slot, uses it, and restores it. The widest register that overlaps it is what is saved, since that
// may hold a value of another class. It must not overlap the destination, or restoring it would
// undo the move.
static void emit_borrowing(Mover *mover, Move move, ClassId class_id) {
    MachineFunction *machine = mover->allocator->machine;
    const TargetTables *tables = machine->tables;
    UnitSet wanted = is_slot(move.to) ? (UnitSet){{0}} : machine_units(machine, (Register)move.to);
    const Register *next = tables->classes[class_id].order;
    Register reg, whole;
    ClassId wide;
    do {
        reg = *next++;
        wide = widest_class(machine, class_id, reg);
        whole = tables->classes[wide].containing[tables->registers[reg].units[0]];
    } while (units_overlap(machine_units(machine, whole), wanted));
    add_readers(mover, move.to, 1); // the destination may be a spare slot, and must not be chosen
    Place keep = find_spare_slot(mover, wide);
    add_readers(mover, move.to, -1);
    emit_move_between(machine, wide, keep, whole);
    record_action(mover, ACTION_BORROW, whole, NO_VREG);
    emit_by_way_of(mover, move, reg);
    emit_move_between(machine, wide, whole, keep);
    record_action(mover, ACTION_RETURN, whole, NO_VREG);
}

// Emits one move, through a temporary if it needs one. It does if it goes to a slot from another
// slot or from a reserved register, or if it rematerialises a value anywhere but in a register of
// the value's own class.
static void emit_move(Mover *mover, Move move) {
    const MachineFunction *machine = mover->allocator->machine;
    ClassId class_id = class_of_move(mover, &move);
    bool is_direct = !is_slot(move.to) || (!is_slot(move.from) && move.source != NO_VREG);
    if (move.from == NOWHERE)
        is_direct =
            mover->allocator->values[move.source].rematerializer->opcode == MACHINE_UNDEFINED ||
            (!is_slot(move.to) && machine_class_has(machine, class_id, (Register)move.to));
    if (is_direct || machine->tables->classes[class_id].register_count == 0) {
        emit_direct(mover, move);
        return;
    }
    Register scratch = find_scratch(mover, class_id);
    if (scratch)
        emit_by_way_of(mover, move, scratch);
    else
        emit_borrowing(mover, move, class_id);
}

// ---- All of them ----

// Whether another pending move has yet to read this move's destination.
static bool is_blocked(Mover *mover, const Move *move) {
    add_readers(mover, move->from, -1);
    bool is_blocked = is_read(mover, move->to);
    add_readers(mover, move->from, 1);
    return is_blocked;
}

// Copies the move's source to a temporary, and makes the move read that instead.
static void break_cycle(Mover *mover, Move *move) {
    ClassId class_id = class_of_move(mover, move);
    Place temporary = find_scratch(mover, class_id);
    temporary = temporary ? temporary : find_spare_slot(mover, class_id);
    emit_move(mover, move_of(move->source, temporary, move->from));
    add_readers(mover, move->from, -1);
    add_readers(mover, move->from = temporary, 1);
}

// Emits each move that is not blocked, and returns whether there was any. The moves that remain are
// reversed, so that a chain of moves in the wrong order takes two passes and not one for each move.
static bool emit_unblocked(Mover *mover) {
    Move *moves = mover->moves.items;
    uint32_t kept = 0, count = mover->moves.count;
    for (uint32_t i = 0; i < count; i++) {
        if (is_blocked(mover, &moves[i])) {
            moves[kept++] = moves[i];
            continue;
        }
        emit_move(mover, moves[i]);
        add_readers(mover, moves[i].from, -1);
        if (!is_slot(moves[i].to))
            mover->filled = units_union(
                mover->filled, machine_units(mover->allocator->machine, (Register)moves[i].to));
    }
    for (uint32_t i = 0; i < kept / 2; i++)
        SWAP(moves[i], moves[kept - 1 - i]);
    mover->moves.count = kept;
    return kept < count;
}

// Whether some pending move writes to any part of the place.
static bool overlaps_destination(const Mover *mover, Place place) {
    const MachineFunction *machine = mover->allocator->machine;
    array_for_each (move, &mover->moves)
        if (move->to == place || (!is_slot(move->to) && !is_slot(place) &&
                                  units_overlap(machine_units(machine, (Register)move->to),
                                                machine_units(machine, (Register)place))))
            return true;
    return false;
}

void emit_moves(Mover *mover) {
    mover->filled = (UnitSet){{0}};
    array_for_each (move, &mover->moves)
        add_readers(mover, move->from, 1);
    while (mover->moves.count) {
        if (emit_unblocked(mover))
            continue;
        Move *move = mover->moves.items;
        while (!overlaps_destination(mover, move->from))
            move++;
        break_cycle(mover, move);
    }
}
