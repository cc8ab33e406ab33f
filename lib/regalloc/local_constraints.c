// The general path of the local allocator, for the instructions that its fast path cannot take:
// calls, copies, and any other with fixed registers, clobbers, early results or a stack map.
#include "regalloc/local.h"

// The units that an instruction's fixed operands and clobbers name.
typedef struct Demands {
    UnitSet read, written, written_early;
} Demands;

static Demands find_demands(const LocalAllocator *local, const MachineInstruction *instruction) {
    const UnitSet *clobbers = machine_info(local->machine, instruction)->clobbers;
    Demands demands = {.written = clobbers ? *clobbers : (UnitSet){{0}}};
    for_each_operand (operand, instruction) {
        bool is_clobber = operand->kind == OPERAND_CLOBBERS;
        if (!is_clobber && !(operand->role & ROLE_FIXED))
            continue;
        UnitSet units = is_clobber ? *operand->clobbers : units_of(local, operand->constraint);
        UnitSet *set =
            is_clobber || (operand->role & ROLE_DEFINES) ? &demands.written : &demands.read;
        *set = units_union(*set, units);
        if (operand->role & ROLE_EARLY)
            demands.written_early = units_union(demands.written_early, units);
    }
    return demands;
}

// Places each result, clear of the registers that the instruction names. Returns the units that are
// written before the uses are read, which no other use may therefore have.
static UnitSet place_results(LocalAllocator *local, const MachineInstruction *instruction,
                             const Demands *demands, Place *places) {
    UnitSet early = demands->written_early, fixed_results = {{0}};
    for_each_operand (operand, instruction)
        if ((operand->role & (ROLE_DEFINES | ROLE_FIXED)) == (ROLE_DEFINES | ROLE_FIXED))
            fixed_results = units_union(fixed_results, units_of(local, operand->constraint));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_DEFINES))
            continue;
        bool is_early = (operand->role & ROLE_EARLY) || is_moved(instruction, operand);
        UnitSet forbidden = operand->role & ROLE_FIXED ? fixed_results
                            : is_early ? units_union(demands->written, demands->read)
                                       : demands->written;
        places[i] = local_place_result(local, operand, forbidden);
        if (is_early && !is_slot(places[i]))
            early = units_union(early, units_of(local, (Register)places[i]));
    }
    return early;
}

// Displaces whatever is in the register of a fixed use, unless it is the very value that is used.
static void clear_fixed_uses(LocalAllocator *local, const MachineInstruction *instruction) {
    for_each_operand (operand, instruction)
        if ((operand->role & (ROLE_DEFINES | ROLE_FIXED)) == ROLE_FIXED &&
            (operand->kind != OPERAND_VIRTUAL ||
             local->values[operand->index].reg != operand->constraint))
            local_displace(local, units_of(local, operand->constraint));
}

// Places each use, and lists the moves that tied and fixed ones need. First it blocks the registers
// that ordinary uses already have, so that placing one use does not displace another.
static void place_uses(LocalAllocator *local, const MachineInstruction *instruction, Place *places,
                       Insertions *before) {
    const MachineOperand *operands = instruction->operands;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == OPERAND_VIRTUAL &&
            !(operands[i].role & (ROLE_DEFINES | ROLE_FIXED | ROLE_TIED)) &&
            local->values[operands[i].index].reg)
            block_register(local, local->values[operands[i].index].reg);
    // Ordinary uses go in the first round. In the second, a tied use may leave its value in the
    // result's register, where an ordinary use of the same value must not be read.
    for (int is_constrained = 0; is_constrained < 2; is_constrained++) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const MachineOperand *use = &operands[i];
            bool is_tied = is_moved(instruction, use);
            if ((use->role & ROLE_DEFINES) ||
                (is_tied || (use->role & ROLE_FIXED)) != is_constrained)
                continue;
            uint32_t result = use->role & ROLE_TIED ? use->constraint : 0;
            if (is_tied && use->kind == OPERAND_REGISTER)
                add_move(local, before, places[i] = places[result], use->index,
                         operands[result].index, NO_VREG);
            else if (use->kind != OPERAND_VIRTUAL)
                continue;
            else if (is_tied)
                local_place_use_in(local, use->index, places[i] = places[result],
                                   operands[result].index, before);
            else if (is_constrained)
                local_place_use_in(local, use->index, places[i] = use->constraint, use->index,
                                   before);
            else
                places[i] = place_use(local, use->index);
        }
    }
}

// Puts each operand of a stack map that may be in a slot in one. Those operands are then no longer
// virtual, so the later steps skip them.
static void place_recorded(LocalAllocator *local, MachineInstruction *instruction, Place *places) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_ANYWHERE))
            continue;
        bool is_relocated = (operand->role & (ROLE_TIED | ROLE_DEFINES)) == ROLE_TIED;
        VReg name = operand[is_relocated].index;
        places[i] = slot_of(local, name);
        if (is_relocated)
            add_move(local, &local->references, places[i], NOWHERE, name, operand->index);
        else if ((operand->role & ROLE_DEFINES) && local->values[name].reg)
            local_displace(local, units_of(local, local->values[name].reg));
        set_place(operand, places[i]);
    }
}

// The references are loaded and stored one at a time, since there may be more of them than there
// are registers.
void local_pass_references(LocalAllocator *local) {
    array_for_each (insertion, &local->references) {
        local->blocked = local->unusable;
        Place from = place_use(local, insertion->source);
        add_move(local, &local->insertions, insertion->to, from, insertion->result,
                 insertion->source);
    }
    local->references.count = 0;
}

// Works backwards through the instruction: places its results, displaces the values that it
// clobbers or whose registers its fixed uses need, and then places its uses.
void local_allocate_constrained(LocalAllocator *local, MachineInstruction *instruction) {
    array_reserve(local->machine->arena, &local->places, instruction->operand_count);
    Place *places = local->places.items;
    if (UNLIKELY(instruction->flags & MACHINE_HAS_STACK_MAP))
        place_recorded(local, instruction, places);
    Demands demands = find_demands(local, instruction);
    UnitSet early = place_results(local, instruction, &demands, places);
    local->written = units_union(local->written, units_union(demands.written, demands.read));
    local->drops_instructions |= leaves_no_code(instruction);
    local_displace(local, demands.written);
    if (units_overlap(demands.read, local->held))
        clear_fixed_uses(local, instruction);
    local->blocked = units_union(local->unusable, units_union(early, demands.read));
    place_uses(local, instruction, places, &local->before);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_VIRTUAL ||
            (instruction->operands[i].role & ROLE_TIED))
            set_place(&instruction->operands[i], places[i]);
}
