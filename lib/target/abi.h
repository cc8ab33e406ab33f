// An ABI: what separately compiled functions agree on. It fixes the layout of data, where arguments
// and results travel, the shape of a frame, and the routines of the run-time library.
#ifndef ISELC_TARGET_ABI_H
#define ISELC_TARGET_ABI_H

#include "ir/function.h"
#include "target/abi_layout.h"

typedef struct Dag Dag;
typedef struct MachineFunction MachineFunction;
typedef struct MachineInstruction MachineInstruction;

// A routine that does the work of an operation, where the target's differs from libgcc's usual one.
typedef struct LibraryRoutine {
    const char *name;
    Opcode opcode;
    ValueType type, operand_type;
    Convention convention;
    uint8_t result_index; // which of several results, each of `type`, is wanted
} LibraryRoutine;

typedef struct FrameHooks {
    Register stack_pointer, frame_pointer;
    Register return_address;  // the link register, or NO_REGISTER if calls push
    uint16_t red_zone_size;   // below the stack pointer, which a signal handler leaves alone
    uint8_t entry_frame_size; // what a call pushes
    uint8_t least_alignment;  // that the stack pointer has even if a caller breaks the ABI

    // Optional. Registers of the classes that this function must not allocate, beyond the frame
    // pointer when it keeps one.
    UnitSet (*reserved_registers)(const MachineFunction *machine);
    // Chooses what to save, calls frame_place_slots, and sets the frame's size.
    void (*lay_out)(MachineFunction *machine);
    // Both describe each step with the frame_note functions.
    void (*emit_prologue)(MachineFunction *machine);
    void (*emit_epilogue)(MachineFunction *machine);
    // Where callees pop their arguments: adds to the stack pointer, outside the frame, and takes
    // along what the call pushed.
    void (*shift_stack)(MachineFunction *machine, int64_t bytes);
    // Optional. Makes the return instruction do that itself, or returns false.
    bool (*pop_in_return)(MachineFunction *machine, MachineInstruction *exit, int64_t bytes);
    // Emits the instruction with operand `index`, a slot, turned into a register and an offset. If
    // that is out of reach it may use a reserved register, and must leave the flags alone.
    void (*resolve_slot)(MachineFunction *machine, MachineInstruction *instruction, unsigned index);
    // For funclets: see machine/funclets.h. A return that `resumes` gives the runtime the address
    // of its block's edge.
    void (*emit_funclet_prologue)(MachineFunction *machine);
    void (*emit_funclet_return)(MachineFunction *machine, bool resumes);
} FrameHooks;

// What an ABI adds for scalable vectors.
typedef struct ScalableAbi {
    // What a call may overwrite if it passes them in registers, and would otherwise follow C.
    const UnitSet *clobbers;
    // Any other call overwrites the predicates, and the upper parts of the scalable registers: all
    // that lies above the fixed vector registers, which a convention may preserve.
    const UnitSet *predicates, *upper_parts;
    // A debugger finds vscale by dividing this register, as DWARF numbers it, by the divisor.
    uint16_t size_register;
    uint8_t size_divisor;
    uint8_t greatest_vscale; // that any processor may have
} ScalableAbi;

typedef struct Abi {
    const char *names; // for -target-abi, separated by commas; may be NULL
    DataLayout layout;
    ValueType long_double;          // the type of libm's `l` functions
    const LibraryRoutine *routines; // ends with a NULL name; may be NULL

    void (*assign_arguments)(AbiLayout *layout);
    // False if they do not fit in registers. They are then returned in memory.
    bool (*assign_results)(AbiLayout *layout);
    // Whether a caller may rely on a result being extended, as its attributes say, to its carrier.
    bool extends_results;
    // What a call of this convention may overwrite, the return address register included.
    const UnitSet *(*call_clobbers)(Convention convention);
    // Optional. Whether the ABI lets the call be a jump. `callee` is NULL if it is indirect.
    bool (*can_tail_call)(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee);
    // Optional. For a musttail call that `can_tail_call` refuses: a condition under which it may be
    // a jump after all. It must hold in any function that the ordinary call leads to.
    NodeId (*build_jump_condition)(Dag *dag);
    // What a variadic musttail call passes on, if no named argument has it. Ends with no count.
    const RegisterRun *variadic_registers;
    // With pointer authentication: where a call may take the address in its discriminator.
    RegisterRun discriminator_registers;
    // Where a function hands its sret pointer back, or NO_REGISTER.
    Register struct_return_result;
    // What a landing pad receives.
    Register exception_pointer, exception_selector;

    // Saves the registers that may hold variadic arguments, in the entry block.
    void (*save_variadic_registers)(Dag *dag);
    void (*build_va_start)(Dag *dag, NodeId list);
    NodeId (*build_va_arg)(Dag *dag, NodeId list, ValueType type);
    uint8_t va_list_size;

    const ScalableAbi *scalable; // NULL if the target has no scalable types
    const FrameHooks *frame;
    // Where this function's return address is. Frames further up are found by the two offsets.
    NodeId (*find_return_address)(Dag *dag);
    int8_t saved_frame_pointer_offset, saved_return_address_offset; // from a frame's address
    bool saves_return_address_in_caller; // the second is from that of the next frame up
    bool lacks_frame_chain;              // so that no frame further up can be found
} Abi;

#endif
