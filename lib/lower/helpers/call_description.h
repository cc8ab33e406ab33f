// Making the description of a call from IR types.
#ifndef ISELC_LOWER_HELPERS_CALL_DESCRIPTION_H
#define ISELC_LOWER_HELPERS_CALL_DESCRIPTION_H

#include "target/target.h"

// An aggregate with more leaves than this cannot be held in values.
enum { MAX_LEAVES = 1 << 17 };

// An aggregate with more leaves than this is kept, copied and returned as bytes in memory.
enum { MOST_LEAVES_APART = 64 };

// A scalar or vector within a value of any type.
typedef struct Leaf {
    ValueType type;
    uint64_t offset; // in memory
} Leaf;

// Writes type->leaf_count leaves.
// Scalable ones stay so only if `keeps_scalable`, and their offsets are then multiplied by vscale.
void type_find_leaves(const Type *type, Leaf *leaves, bool keeps_scalable);

// A description is begun with its result, given each argument in turn, and finished.
void describe_begin(CallDescription *call, const MachineFunction *machine, Convention convention,
                    bool is_variadic);
void describe_result(CallDescription *call, const Target *target, const Type *type,
                     ParameterAttributes attributes);
void describe_argument(CallDescription *call, const Type *type, ParameterAttributes attributes,
                       bool is_variadic);
// For a value that has no IR type.
void describe_value(AbiLayout *layout, ValueType type, unsigned flags);

// Fills in machine->signature.
void describe_function(MachineFunction *machine);

// Fails if an argument or result travels in an absent register. `what` begins the message.
void require_abi_registers(const MachineFunction *machine, const CallDescription *call,
                           const char *what, Location location);

// Every register of a class, but for the stack and frame pointers.
UnitSet units_lost_by_longjmp(const MachineFunction *machine);
// What is not restored for a landing pad. By its tables, an unwinder restores what C preserves.
const UnitSet *units_lost_by_unwinding(const MachineFunction *machine);
// What the call may overwrite, however it comes back.
const UnitSet *call_clobbered_units(const MachineFunction *machine, const CallDescription *call);

// The function that a call names, or NULL if it is indirect.
const Global *call_direct_callee(const Function *function, const Instruction *call);
bool function_calls_intrinsic(const Function *function, Intrinsic intrinsic);
// The FunctionFlags of the call and of its callee.
uint32_t call_flags(const Function *function, const Instruction *call);
bool call_may_return_twice(const Function *function, const Instruction *call);
CallDescription *describe_call(MachineFunction *machine, const Function *function,
                               const Instruction *instruction);

#endif
