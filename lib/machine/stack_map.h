// Stackmaps, patchpoints and statepoints, from their description to the instruction that has one.
//
// All three are lowered as calls. The call's instruction then gains operands, with ROLE_RECORDED,
// for the values whose places the runtime is to be told, and last the StackMap as a detail. Where
// the target's own call is not wanted, the opcode becomes MACHINE_STACK_MAP.
//
// A collector may change a reference, so the instruction defines a new value for each, in the place
// of the old one. No copy of the old value is then mistaken for the new.
#ifndef ISELC_MACHINE_STACK_MAP_H
#define ISELC_MACHINE_STACK_MAP_H

#include "ir/collectors.h"
#include "machine/machine.h"

// What stands in a record for a value that is undefined.
#define UNDEFINED_MARK INT64_C(0xFEFEFEFE)

// Numbered as in the section .iselc_frames.
typedef enum MapKind { MAP_STACKMAP, MAP_PATCHPOINT, MAP_STATEPOINT } MapKind;

// Where a recorded value may be. A constant or a slot's address needs no place at all, unless it is
// PLACED_IN_REGISTER.
typedef enum Placement {
    PLACED_IN_REGISTER, // an argument under anyregcc
    PLACED_AS_RESULT,   // the result under anyregcc
    PLACED_ANYWHERE,
    PLACED_ON_STACK,
    PLACED_IN_MEMORY, // no register holds its type, so the operand is a slot that it was stored in
} Placement;

typedef struct MapValue {
    Placement placement;
    bool is_relocated; // its operand is followed by the definition of its new value
    uint16_t size;     // in bytes
    uint32_t operand;  // among the recorded ones
} MapValue;

// The modifier of a patchpoint's target, if the region has no room for the usual call.
enum { PATCH_CALL_SHORTEST = 1 };

struct StackMap {
    uint64_t id;
    MapKind kind;
    uint32_t patch_size;   // in bytes: of the shadow, or of the region that takes the call's place
    MachineOperand target; // that a patchpoint calls: an immediate, a symbol or none
    bool uses_any_registers;

    // Statepoints only.
    Convention convention;
    uint32_t flags, deopt_count, pair_count;

    ARRAY(MapValue) values;
    IndexArray locations; // of the record, as indices of values, which may repeat
    uint32_t operand_count;
};

// What the shadow-stack collector is told of a function's frames.
struct RootMap {
    const Symbol *label;
    uint32_t root_count;
    ARRAY(const Constant *) metadata; // of the first roots
};

// Returns the value's index.
uint32_t stack_map_add_value(MachineFunction *machine, StackMap *map, MapValue value);
// Gives the call just emitted its map. `recorded` has the map's operands, without their roles.
void attach_stack_map(MachineFunction *machine, MachineInstruction *call, const StackMap *map,
                      const MachineOperand *recorded);

// These take an instruction with MACHINE_HAS_STACK_MAP.

static inline const StackMap *stack_map_of(const MachineInstruction *instruction) {
    return instruction->operands[instruction->operand_count - 1].detail;
}

static inline const MachineOperand *recorded_operands(const MachineInstruction *instruction) {
    return instruction->operands + instruction->operand_count - 1 -
           stack_map_of(instruction)->operand_count;
}

// In bytes, at most, of any instruction but inline assembly.
static inline uint32_t size_with_patch(const MachineFunction *machine,
                                       const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_STACK_MAP ? stack_map_of(instruction)->patch_size
                                                    : machine_info(machine, instruction)->size;
}

// Once the code is final: the units that hold something of use after each patchpoint, in the order
// of the layout.
UnitSet *find_live_outs(const MachineFunction *machine);

#endif
