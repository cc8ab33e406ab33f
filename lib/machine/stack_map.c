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

// What a stackmap, or a patchpoint with no calling convention, clobbers. The return address
// register is included, so that a runtime can patch in a call.
static MachineOperand scratch_clobbers(const MachineFunction *machine, const StackMap *map) {
    const Target *target = machine->target;
    UnitSet units = machine_units(machine, target->abi->frame->return_address);
    if (map->kind == MAP_PATCHPOINT)
        units = units_union(units, machine_units(machine, target->isa->patch->scratch));
    MachineOperand clobbers = operand_clobbers(arena_copy(machine->arena, UnitSet, &units, 1));
    clobbers.role = ROLE_EARLY;
    return clobbers;
}

// The new operands are the call's own, the recorded ones, and the map. A site with no calling
// convention keeps none of the call's, and has its scratch clobbers first instead.
void attach_stack_map(MachineFunction *machine, MachineInstruction *call, const StackMap *map,
                      const MachineOperand *recorded) {
    bool has_convention = map->kind != MAP_STACKMAP && !map->uses_any_registers;
    uint32_t kept = has_convention ? call->operand_count : 1;
    MachineOperand *operands =
        arena_new(machine->arena, MachineOperand, kept + map->operand_count + 1);
    memcpy(operands, call->operands, kept * sizeof *operands);
    memcpy(operands + kept, recorded, map->operand_count * sizeof *operands);
    array_for_each (value, &map->values)
        give_roles(value, &operands[kept + value->operand]);
    operands[kept + map->operand_count] = operand_detail(map);

    if (map->kind != MAP_STATEPOINT || map->patch_size) {
        call->opcode = MACHINE_STACK_MAP;
        operands[0] = has_convention ? operand_none() : scratch_clobbers(machine, map);
    }
    call->operands = operands;
    call->operand_count = kept + map->operand_count + 1;
    call->flags |= MACHINE_HAS_STACK_MAP;
    call->properties |= PROPERTY_LOADS | PROPERTY_STORES | PROPERTY_EFFECTS;
    if (map->kind == MAP_STACKMAP)
        call->properties &= ~PROPERTY_CALLS;
    machine->has_stack_maps = true;
}
