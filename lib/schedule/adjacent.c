// Finding accesses that are adjacent in memory, and increments that are next to an access.
#include "schedule/adjacent.h"

enum { WINDOW = 16 }; // how many instructions a search passes

// Whether nothing may be moved across the instruction.
static bool is_barrier(const MachineInstruction *instruction) {
    return (instruction->properties & (PROPERTY_EFFECTS | PROPERTY_CALLS | PROPERTY_TERMINATOR)) ||
           (instruction->flags & (MACHINE_LEAVES_BLOCK | MACHINE_VOLATILE));
}

// A virtual register never changes, so only a physical one is in anything's way.
static UnitSet units_of(const MachineFunction *machine, const MachineOperand *operand) {
    return operand->kind == OPERAND_REGISTER ? machine_units(machine, (Register)operand->index)
                                             : (UnitSet){{0}};
}

bool accesses_may_overlap(const PlainAccess *a, const PlainAccess *b) {
    if (operands_share_place(&a->base, &b->base))
        return a->offset < b->offset + b->size && b->offset < a->offset + a->size;
    return a->base.kind != OPERAND_SLOT || b->base.kind != OPERAND_SLOT ||
           MAX(a->base.index, b->base.index) < FIRST_PLACED_SLOT;
}

// Whether an access that is about to pass the instruction would change what either does to memory.
static bool conflicts(const MachineInstruction *passed, const PlainAccess *access, bool is_store,
                      const AccessHooks *hooks) {
    if (!(passed->properties & (is_store ? PROPERTY_LOADS | PROPERTY_STORES : PROPERTY_STORES)))
        return false;
    PlainAccess other;
    return !hooks->describe(passed, &other) || accesses_may_overlap(access, &other);
}

// Whether the access can move across the instructions strictly between `first` and `last`, and
// its base is the same at both.
static bool can_cross(const MachineFunction *machine, const MachineInstruction *first,
                      const MachineInstruction *last, const PlainAccess *access,
                      const AccessHooks *hooks) {
    bool is_store = first->properties & PROPERTY_STORES;
    UnitSet value = units_of(machine, &access->value), base = units_of(machine, &access->base);
    if (machine->is_allocated && units_overlap(machine_units_written(machine, first), base))
        return false;
    for (const MachineInstruction *passed = first + 1; passed != last; passed++) {
        if (conflicts(passed, access, is_store, hooks))
            return false;
        if (machine->is_allocated &&
            (units_overlap(machine_units_written(machine, passed), units_union(value, base)) ||
             (!is_store && units_overlap(machine_units_read(machine, passed), value))))
            return false;
    }
    return true;
}

// Replaces two adjacent accesses by a pair, if one can be moved next to the other. `a` describes
// `first`, and `b` describes `second`.
static bool join(MachineFunction *machine, MachineInstruction *first, MachineInstruction *second,
                 const PlainAccess *a, const PlainAccess *b, const AccessHooks *hooks) {
    bool is_store = first->properties & PROPERTY_STORES;
    if (!is_store && operands_share_place(&a->value, &b->value))
        return false;
    if (!can_cross(machine, first, second, is_store ? a : b, hooks))
        return false;
    bool ascends = a->offset < b->offset;
    if (!hooks->make_pair(machine, is_store ? second : first, ascends ? a : b, ascends ? b : a))
        return false;
    machine_absorb(machine, is_store ? second : first, is_store ? first : second);
    return true;
}

// Looks a little way past `first` for an access to the neighbouring bytes, and pairs the two.
static void find_partner(MachineFunction *machine, MachineInstruction *first,
                         const MachineInstruction *end, const AccessHooks *hooks) {
    PlainAccess a, b;
    if (is_barrier(first) || !hooks->describe(first, &a))
        return;
    for (MachineInstruction *next = first + 1; next != end && next - first <= WINDOW; next++) {
        if (is_barrier(next))
            return;
        if (next->opcode == first->opcode && hooks->describe(next, &b) &&
            operands_share_place(&a.base, &b.base) &&
            (a.offset + a.size == b.offset || b.offset + b.size == a.offset) &&
            join(machine, first, next, &a, &b, hooks))
            return;
    }
}

void pair_adjacent_accesses(MachineFunction *machine, MachineBlock *block,
                            const AccessHooks *hooks) {
    const MachineInstruction *end = block->instructions + block->instruction_count;
    for_each_instruction (instruction, block) {
        if (instruction->properties & (PROPERTY_LOADS | PROPERTY_STORES))
            find_partner(machine, instruction, end, hooks);
    }
}

// Looks at the `room` instructions on one side of the access, as far as the first to mention
// `base`.
static Increment find_increment(const MachineFunction *machine, MachineInstruction *access,
                                ptrdiff_t step, ptrdiff_t room, Register base,
                                const AccessHooks *hooks) {
    UnitSet units = machine_units(machine, base);
    for (ptrdiff_t distance = 1; distance <= MIN(room, 2 * WINDOW); distance++) {
        MachineInstruction *other = access + distance * step;
        Register reg;
        int64_t amount;
        if (hooks->is_increment(other, &reg, &amount) && reg == base)
            return (Increment){other, amount};
        if (is_barrier(other) || units_overlap(machine_units_read(machine, other), units) ||
            units_overlap(machine_units_written(machine, other), units))
            break;
    }
    return (Increment){NULL, 0};
}

Increment find_increment_before(const MachineFunction *machine, MachineBlock *block,
                                MachineInstruction *access, Register base,
                                const AccessHooks *hooks) {
    return find_increment(machine, access, -1, access - block->instructions, base, hooks);
}

Increment find_increment_after(const MachineFunction *machine, MachineBlock *block,
                               MachineInstruction *access, Register base,
                               const AccessHooks *hooks) {
    ptrdiff_t room = block->instructions + block->instruction_count - access - 1;
    return find_increment(machine, access, 1, room, base, hooks);
}
