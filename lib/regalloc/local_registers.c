// How the local allocator chooses a register for a value, and takes one away.
#include "regalloc/explain.h"
#include "regalloc/local.h"

void local_make_slot(LocalAllocator *local, VReg value) {
    Place slot = local->values[value].slot = new_spill_slot(local->machine, class_of(local, value));
    if (UNLIKELY(local->machine->explanation))
        explain_local_spill(local->machine, value, slot - FIRST_SLOT_PLACE);
}

void local_displace(LocalAllocator *local, UnitSet units) {
    while (units_overlap(units, local->held)) {
        UnitSet taken = units_common(units, local->held);
        VReg value = local->holders[units_take_first(&taken)];
        add_move(local, &local->insertions, local->values[value].reg, slot_of(local, value), value,
                 value);
        release(local, value);
    }
}

// The order of preference is: the register that the value arrives in; a caller-saved one in which
// no argument arrives; any free one; and last, one that is taken from another value.
Register local_choose_register(LocalAllocator *local, VReg value) {
    const RegisterClass *class = &local->tables->classes[class_of(local, value)];
    const Register *end = class->order + class->register_count;
    UnitSet taken = units_union(local->blocked, local->held);
    Register wanted = local->values[value].arrives_in;
    if (wanted && !units_overlap(units_of(local, wanted), taken))
        return wanted;
    for (const Register *reg = class->order; reg != end; reg++) {
        if (units_overlap(units_of(local, *reg), taken))
            continue;
        if (units_overlap(units_of(local, *reg), local->preserved))
            break;
        if (!units_overlap(units_of(local, *reg), local->arriving))
            return *reg;
    }
    for (const Register *reg = class->order; reg != end; reg++)
        if (!units_overlap(units_of(local, *reg), taken))
            return *reg;
    // None is free. The victim is chosen round robin, which needs no knowledge of future uses.
    for (unsigned tried = 0; tried < class->register_count; tried++) {
        const Register *reg = &class->order[local->eviction_count++ % class->register_count];
        if (!units_overlap(units_of(local, *reg), local->blocked)) {
            local_displace(local, units_of(local, *reg));
            return *reg;
        }
    }
    machine_unsupported(local->machine, "an instruction that needs more registers than there are");
}

// The result goes to its fixed register, or to the register in which its uses expect it, or else to
// any free one. Moves after the instruction then bring it to where it is expected, and to its slot.
Place local_place_result(LocalAllocator *local, const MachineOperand *result, UnitSet forbidden) {
    VReg value = result->index;
    LocalValue *known = &local->values[value];
    bool is_fixed = result->role & ROLE_FIXED;
    if (lives_in_slot(local, value) && !is_fixed)
        return slot_of(local, value);
    if (known->reg && !(is_fixed && known->reg == result->constraint) &&
        units_overlap(units_of(local, known->reg), forbidden))
        local_displace(local, units_of(local, known->reg));
    Register reg = is_fixed ? result->constraint : known->reg;
    if (!reg) {
        UnitSet blocked = local->blocked;
        local->blocked = units_union(blocked, forbidden);
        reg = local_choose_register(local, value);
        local->blocked = blocked;
    }
    block_register(local, reg);
    if (known->reg) {
        add_move(local, &local->after, known->reg, reg, value, value);
        block_register(local, known->reg);
        release(local, value);
    }
    if (known->slot || lives_in_slot(local, value))
        add_move(local, &local->after, slot_of(local, value), reg, value, value);
    return reg;
}

void local_place_use_in(LocalAllocator *local, VReg value, Place place, VReg name,
                        Insertions *before) {
    LocalValue *known = &local->values[value];
    bool can_stay = !is_slot(place) &&
                    machine_class_has(local->machine, class_of(local, value), (Register)place);
    if (!known->reg && can_stay) {
        hold(local, value, (Register)place);
    } else if (!known->reg && !lives_in_slot(local, value)) {
        hold(local, value, local_choose_register(local, value));
    }
    block_register(local, known->reg);
    add_move(local, before, place, known->reg ? known->reg : slot_of(local, value), name, value);
}
