// Adding the operands of a stack map to a call.
#include "machine/stack_map.h"

uint32_t stack_map_add_value(MachineFunction *machine, StackMap *map, MapValue value) {
    value.operand = map->operand_count;
    map->operand_count += 1 + value.is_relocated;
    array_push(machine->arena, &map->values, value);
    return map->values.count - 1;
}

// The role of a recorded value's operand. A runtime may inspect the value while the call is under
// way, so its place must survive the call.
static unsigned role_of(const MapValue *value) {
    switch (value->placement) {
    case PLACED_IN_REGISTER: return ROLE_USE;
    case PLACED_AS_RESULT: return ROLE_DEFINES;
    case PLACED_ON_STACK: return ROLE_ANYWHERE | ROLE_LIVE_THROUGH | ROLE_STACK;
    default: return ROLE_ANYWHERE | ROLE_LIVE_THROUGH;
    }
}

static void give_roles(const MapValue *value, MachineOperand *operand) {
    operand->role = ROLE_RECORDED;
    if (operand->kind != OPERAND_VIRTUAL)
        return;
    if (value->is_relocated) {
        operand[0].role |= ROLE_TIED | ROLE_ANYWHERE;
        operand[1].role = ROLE_RECORDED | ROLE_TIED | ROLE_DEFINES |
                          (role_of(value) & (ROLE_ANYWHERE | ROLE_STACK));
    } else {
        operand->role |= role_of(value);
    }
}

static bool has_convention(const StackMap *map) {
    return map->kind != MAP_STACKMAP && !map->uses_any_registers;
}

// What patched code may overwrite, whatever the site's calling convention preserves. The return
// address register is included, so that a runtime can patch in a call. Without a convention, no
// operand may be in these registers either.
static MachineOperand scratch_clobbers(const MachineFunction *machine, const StackMap *map) {
    const Target *target = machine->target;
    UnitSet units = machine_units(machine, target->abi->frame->return_address);
    if (map->kind != MAP_STACKMAP || map->patch_size)
        units = units_union(units, machine_units(machine, target->isa->patch->scratch));
    MachineOperand clobbers = operand_clobbers(arena_copy(machine->arena, UnitSet, &units, 1));
    clobbers.role = has_convention(map) ? 0 : ROLE_EARLY;
    return clobbers;
}

// Only a fixed result can be in a register that its instruction clobbers, as an invoke may all.
static void fix_result(const MachineFunction *machine, MachineOperand *result, UnitSet scratch) {
    UnitSet avoided = units_union(scratch, frame_unusable_units(machine));
    const Register *reg = machine->tables->classes[machine->classes.items[result->index]].order;
    while (units_overlap(machine_units(machine, *reg), avoided))
        reg++;
    *result = operand_fixed(*result, result->role, *reg);
}

// The new operands are the call's own, the recorded ones, and the map. Where the call is replaced,
// the scratch clobbers take its callee's place. A site with no calling convention keeps nothing
// else of the call's, unless it is an invoke: unwinding loses the call's clobbers even so.
void attach_stack_map(MachineFunction *machine, MachineInstruction *call, const StackMap *map,
                      const MachineOperand *recorded) {
    bool is_invoke = call->flags & MACHINE_LEAVES_BLOCK;
    uint32_t kept = has_convention(map) || is_invoke ? call->operand_count : 1;
    MachineOperand *operands =
        arena_new(machine->arena, MachineOperand, kept + map->operand_count + 1);
    memcpy(operands, call->operands, kept * sizeof *operands);
    memcpy(operands + kept, recorded, map->operand_count * sizeof *operands);
    if (map->kind != MAP_STATEPOINT || map->patch_size) {
        call->opcode = MACHINE_STACK_MAP;
        operands[0] = scratch_clobbers(machine, map);
    }
    array_for_each (value, &map->values) {
        give_roles(value, &operands[kept + value->operand]);
        if (is_invoke && value->placement == PLACED_AS_RESULT)
            fix_result(machine, &operands[kept + value->operand], *operands[0].clobbers);
    }
    operands[kept + map->operand_count] = operand_detail(map);

    call->operands = operands;
    call->operand_count = kept + map->operand_count + 1;
    call->flags |= MACHINE_HAS_STACK_MAP;
    call->properties |= PROPERTY_LOADS | PROPERTY_STORES | PROPERTY_EFFECTS;
    if (map->kind == MAP_STACKMAP)
        call->properties &= ~PROPERTY_CALLS;
    machine->has_stack_maps = true;
}
