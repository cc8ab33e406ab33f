// Makes a parallel move one move at a time. A move can be made once nothing more is to be read from
// its destination. When none can, they form cycles, and one source is copied aside.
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

// Returns how many there are now.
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

static Register find_scratch(Mover *mover, ClassId class_id) {
    const Allocator *allocator = mover->allocator;
    const RegisterClass *class = &allocator->tables->classes[class_id];
    for (const Register *reg = class->order; reg != class->order + class->register_count; reg++) {
        uint64_t before = register_points(allocator, allocator->occupied, mover->before / 64, *reg);
        uint64_t after = register_points(allocator, allocator->occupied, mover->after / 64, *reg);
        if (!(before & point_bit(mover->before)) && !(after & point_bit(mover->after)) &&
            !needs_saving(allocator, *reg) && !is_read(mover, *reg) &&
            !units_overlap(mover->filled, machine_units(allocator->machine, *reg)))
            return *reg;
    }
    return NO_REGISTER;
}

static Place find_spare_slot(Mover *mover, ClassId class_id) {
    MachineFunction *machine = mover->allocator->machine;
    uint32_t size = machine->tables->classes[class_id].spill_size;
    array_for_each (place, &mover->spare_slots)
        if (!is_read(mover, *place) &&
            machine->frame.slots.items[*place - FIRST_SLOT_PLACE].size == size)
            return *place;
    array_push(machine->arena, &mover->spare_slots, new_spill_slot(machine, class_id));
    return array_last(&mover->spare_slots);
}

// The class with the largest register that overlaps this one.
static ClassId widest_class(const TargetTables *tables, ClassId class_id, Register reg) {
    for (unsigned other = 0; other < tables->class_count; other++)
        if (tables->classes[other].containing[tables->registers[reg].units[0]] &&
            tables->classes[other].spill_size > tables->classes[class_id].spill_size)
            class_id = (ClassId)other;
    return class_id;
}

// ---- One move ----

static void emit_direct(Mover *mover, Move move) {
    Allocator *allocator = mover->allocator;
    MachineFunction *machine = allocator->machine;
    if (move.from != NOWHERE) {
        emit_move_between(machine, class_of_move(mover, &move), move.to, move.from);
        if (move.source != NO_VREG)
            record_action(mover, ACTION_READ, move.from, move.source);
    } else if (allocator->values[move.source].remake->opcode != MACHINE_UNDEFINED) {
        MachineOperand *result =
            machine_emit_copy_of(machine, allocator->values[move.source].remake)->operands;
        result->kind = OPERAND_REGISTER;
        result->index = move.to;
    }
    record_write(mover, &move);
    if (!is_slot(move.to))
        allocator->written =
            units_union(allocator->written, machine_units(machine, (Register)move.to));
}

static void emit_by_way_of(Mover *mover, Move move, Register reg) {
    Move first = move_of(move.source == NO_VREG ? move.result : move.source, reg, move.from);
    first.source = move.source;
    emit_direct(mover, first);
    move.from = reg;
    emit_direct(mover, move);
}

// With no register free, the first of the class is borrowed that does not overlap the destination,
// which may be a register of another class: giving it back would undo the move.
static void emit_borrowing(Mover *mover, Move move, ClassId class_id) {
    MachineFunction *machine = mover->allocator->machine;
    const TargetTables *tables = machine->tables;
    UnitSet wanted = is_slot(move.to) ? (UnitSet){{0}} : machine_units(machine, (Register)move.to);
    const Register *next = tables->classes[class_id].order;
    Register reg, whole;
    ClassId wide;
    do {
        reg = *next++;
        wide = widest_class(tables, class_id, reg);
        whole = tables->classes[wide].containing[tables->registers[reg].units[0]];
    } while (units_overlap(machine_units(machine, whole), wanted));
    add_readers(mover, move.to, 1);
    Place keep = find_spare_slot(mover, wide);
    add_readers(mover, move.to, -1);
    emit_move_between(machine, wide, keep, whole);
    record_action(mover, ACTION_BORROW, whole, NO_VREG);
    emit_by_way_of(mover, move, reg);
    emit_move_between(machine, wide, whole, keep);
    record_action(mover, ACTION_RETURN, whole, NO_VREG);
}

// A slot can be filled only from a register of a class, and a value remade only in one of its own.
static void emit_move(Mover *mover, Move move) {
    const MachineFunction *machine = mover->allocator->machine;
    ClassId class_id = class_of_move(mover, &move);
    bool is_direct = !is_slot(move.to) || (!is_slot(move.from) && move.source != NO_VREG);
    if (move.from == NOWHERE)
        is_direct = mover->allocator->values[move.source].remake->opcode == MACHINE_UNDEFINED ||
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

// A move need not wait for itself.
static bool is_blocked(Mover *mover, const Move *move) {
    add_readers(mover, move->from, -1);
    bool is_blocked = is_read(mover, move->to);
    add_readers(mover, move->from, 1);
    return is_blocked;
}

static void set_aside(Mover *mover, Move *move) {
    ClassId class_id = class_of_move(mover, move);
    Place aside = find_scratch(mover, class_id);
    aside = aside ? aside : find_spare_slot(mover, class_id);
    emit_move(mover, move_of(move->source, aside, move->from));
    add_readers(mover, move->from, -1);
    add_readers(mover, move->from = aside, 1);
}

// Makes the moves that can be made, and reverses the others so that a chain takes two rounds
// whichever way it runs. False if there were none.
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
        set_aside(mover, move);
    }
}
