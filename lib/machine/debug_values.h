// Debug value tracking: finding where each source variable is, at each address of the finished
// code.
//
// The method is instruction referencing, as in LLVM's "Instruction referencing for debug info" and
// its LiveDebugValues pass. While the code is being compiled, a variable is never tied to a
// register. It is tied to a value, and the values are found again at the end, by a data-flow
// analysis of the final instructions. One thing differs from LLVM: the code holds no debug
// instructions at all. What is known lies in side tables, the DebugTracker, which no pass consults
// for a decision. So debug information cannot change the code.
//
// The debugger's question is split in two, and the answers are joined only when DWARF is written.
//
//   1. Which IR value does the variable have at this address? Each machine instruction keeps its
//      origin, the IR instruction that it was made for. The variables are taken to be as they are
//      just before that IR instruction, which is a reaching definitions problem on the IR's debug
//      records (debug/variables.h).
//   2. Which register or slot holds that value at this address? That is what the tracker is for.
//
// Here is an example, compiled for x86-64 at -O2. The IR is abridged.
//
//     long twice(long x) {          #dbg_value(%v0, x)
//         long y = get(x);          %v1 = call @get(%v0)
//         long z = y + 1;           #dbg_value(%v1, y)   #dbg_value(%v1, z, plus 1)
//         return get(y) * y;        %v2 = call @get(%v1)
//     }                             %v3 = mul %v2, %v1
//
// Records mention %v0 and %v1, so only those two are tracked. Each has a Source, which every stage
// translates into its own terms. The last is a machine value number, which stays the same however
// often the value is copied, spilled or reloaded.
//
//                                 %v0                   %v1
//     dag/debug_values.c          arrives in rdi        node n4, renumbered at each rewrite
//     select/debug_values.c       the same              virtual register v6
//     machine/debug_values.c      the number of rdi     FIRST_VIRTUAL_VALUE + 6
//
// Register allocation leaves an Annotation on each instruction, which says what machine values it
// defines, or from where to where it moves one. At the end, debug/location_ranges.c steps through
// the final code, applying the annotations and dropping whatever an instruction overwrites:
//
//     offset                       annotation                afterwards
//      0   pushq %rbx              none                      %v0 in rdi
//      1   callq get               defines %v1 in rax        %v1 in rax; the call clobbers rdi
//      6   movq %rax, %rdi         moves rax to rdi          %v1 in rax, rdi
//      9   movq %rax, %rbx         moves rax to rbx          %v1 in rax, rdi, rbx
//     12   callq get               no tracked result         %v1 in rbx
//     17   imulq %rbx, %rax        no tracked result         %v1 in rbx
//     21   popq %rbx               none                      nothing
//     22   retq
//
// Joining the two answers gives the location lists. A call is taken to clobber registers one byte
// after its start, so that a debugger that has stopped in the callee does not trust them. From
// there on, x is described by the value that rdi had on entry, which a debugger recovers from the
// caller.
//
//     x   [0, 2) rdi           [2, 23) DW_OP_entry_value(rdi)
//     y   [6, 13) rax          [13, 22) rbx
//     z   [6, 13) rax + 1      [13, 22) rbx + 1
//
// Most passes need do nothing for all this. A pass may move, copy, replace or delete instructions,
// because an annotation is believed only while its instruction still writes the place that it
// names. At worst a variable is shown as "optimised out". Only two things would make the debugger
// lie. One is to let a node or a virtual register come to stand for a different value. The other is
// to let one instruction do the work of several on different paths without calling track_merge.
#ifndef ISELC_MACHINE_DEBUG_VALUES_H
#define ISELC_MACHINE_DEBUG_VALUES_H

#include "ir/debug_info.h"
#include "machine/place.h"

// A machine value number: the identity of a value, whichever registers and slots hold it. The value
// that a register has on entry to the function takes that register's number, and the value of
// virtual register n is FIRST_VIRTUAL_VALUE + n. FRAME_VALUE stands for the frame itself, so that
// the addresses at which slots can be read are looked up like the location of any value.
typedef uint32_t MachineValue;
enum { NO_MACHINE_VALUE = 0, FRAME_VALUE = 255, FIRST_VIRTUAL_VALUE = 256 };

typedef enum SourceKind {
    SOURCE_NONE,          // the value has been lost
    SOURCE_NODE,          // the node `index` plus `offset`, until selection
    SOURCE_VIRTUAL,       // the virtual register `index` plus `offset`, until allocation
    SOURCE_MACHINE_VALUE, // the machine value `index` plus `offset`
    SOURCE_CONSTANT,      // the number `offset`
    SOURCE_SYMBOL,        // the address of `symbol`, plus `offset`
    SOURCE_SLOT,          // the address of the slot `index`, plus `offset`
    SOURCE_STACK,         // the argument in memory at `offset` from the caller's stack pointer
} SourceKind;

// What a tracked value is equal to, in the terms of the current stage of compilation.
typedef struct Source {
    SourceKind kind;
    uint32_t index;
    int64_t offset;
    const Symbol *symbol;
} Source;

// `bits` bits of an IR value, from bit `start` up. They are the lowest bits of `source`, whose
// other bits may be anything. A value has several parts if it was split among registers.
typedef struct ValuePart {
    ValueId value;
    uint32_t start, bits;
    Source source;
} ValuePart;

// The two ways in which a call's argument is described.
enum { AS_PASSED, FROM_OPERAND, ARGUMENT_SOURCE_COUNT };

// What a call passes in a register, for a DW_TAG_call_site_parameter. The call usually clobbers the
// value as it was passed. So the argument is also described by the operand from which it was made,
// by adding a constant and extending, since that operand may survive the call.
typedef struct CallSiteArgument {
    Register reg; // NO_REGISTER for the address of the callee
    Source sources[ARGUMENT_SOURCE_COUNT];
    uint8_t extended_from; // the width of sources[FROM_OPERAND] if it must be extended, or 0
    bool is_signed;        // whether that extension copies the sign
} CallSiteArgument;

// A register or slot, and the machine value that it holds.
typedef struct PlacedValue {
    Place place;
    MachineValue value;
} PlacedValue;

// The allocator's word that a value is in a place when a block is entered.
typedef struct LiveIn {
    BlockId block;
    PlacedValue placed;
    bool is_parameter; // of the block: the value is defined here, so any older copy is stale
} LiveIn;

// What is known of one machine instruction, mostly as it was just after register allocation.
// MachineInstruction.annotation is its index. Later passes may have changed the instruction.
typedef struct Annotation {
    ValueId origin;          // the IR instruction whose variables are shown here, or NO_VALUE
    uint32_t position;       // its line and scope: in FunctionDebug.positions, or NO_POSITION
    BlockId block;           // that it was in; NO_BLOCK if it was made later, or is merged
    bool is_merged;          // it does the work of instructions on several paths: see track_merge
    MachineOpcode opcode;    // that it had; MACHINE_DELETED if its effect is not known
    bool is_displaced;       // it was sunk out of its origin's block, or it lies on an edge
    bool follows_edge_moves; // it is not among the moves at the start of its block
    uint8_t move_size;       // in bytes; 0 if the move changes the value's representation
    Place to, from;          // of a move, spill or reload; otherwise NOWHERE
    uint32_t result_count;
    PlacedValue *results; // what it defines; until allocation, `place` is an operand's index
    uint32_t first_argument, argument_count; // of a call, in DebugTracker.arguments
    uint32_t absorbed; // the annotation of a removed instruction whose work it does, if any
} Annotation;

// The side tables of one function. A function without debug information has none.
struct DebugTracker {
    const Function *function;
    BlockId *blocks;           // the block of each IR instruction
    bool has_variables;        // false if only line tables are wanted
    bool has_call_sites;       // whether calls are to be described
    bool overwrites_arguments; // a tail call reuses the memory of the function's own arguments

    ARRAY(ValuePart) parts; // of the tracked IR values, sorted by value
    ARRAY(CallSiteArgument) arguments;
    IndexArray replacements; // for a virtual register, an equal one that replaced it, or NO_VREG

    // ---- From register allocation on ----
    MachineValue *values_of; // each virtual register; NO_MACHINE_VALUE if it is not tracked
    uint32_t value_count;    // all machine value numbers are less
    bool has_values;         // whether any machine value is tracked
    uint8_t *value_sizes;    // of each machine value, in bytes; 0 if it is not tracked
    ARRAY(Annotation) annotations;
    // This run of annotations has one for each allocated instruction, block by block, in order.
    uint32_t first_block_annotation, end_block_annotation;
    ARRAY(LiveIn) live_ins;     // sorted by block, once allocation is over
    uint32_t *edge_move_counts; // for each block, how many moves at its start belong to its edge
    uint32_t block_count;       // before the allocator split any edges
};

// A value that is in no register or slot is salvaged: described as an expression of its operands.
// This is how many operations deep such an expression may be.
enum { SALVAGE_DEPTH = 3 };

// ---- Hooks for the passes. Call them only if the function has a tracker. ----

// Records that a pass has removed a virtual register in favour of an equal one. This is optional:
// without it, the removed register's variables are optimised out.
void track_replacement(MachineFunction *machine, VReg removed, VReg equal);
// The virtual register that stands for `reg` after all replacements.
VReg follow_replacements(const DebugTracker *tracker, VReg reg);

// Gives the instruction a new, empty annotation. The pointer is good until the next one is added.
Annotation *add_annotation(MachineFunction *machine, MachineInstruction *instruction);
// Gives machine value numbers to the tracked virtual registers, and annotates their definitions.
void track_before_allocation(MachineFunction *machine);
// For the allocator: the instruction last emitted completes a move, a spill or a reload.
void track_move(MachineFunction *machine, ClassId class_id, Place to, Place from);
// For the allocator: `reg` is in `place` on entry to the block.
void track_live_in(MachineFunction *machine, BlockId block, Place place, VReg reg,
                   bool is_parameter);
// Annotates every instruction with its block, its origin and the places of its results.
void track_after_allocation(MachineFunction *machine);
// Records that the instructions emitted from index `first` on replace `instruction`. The last of
// them inherits its annotation, unless one of them has an annotation already. Optional.
void track_expansion(MachineFunction *machine, const MachineInstruction *instruction,
                     uint32_t first);
// Records that `kept` has taken over the work of `removed`, as when two loads become a load of a
// pair. Optional. Passes call it through machine_absorb.
void track_absorption(MachineFunction *machine, const MachineInstruction *kept,
                      const MachineInstruction *removed);
// Records that `kept` is to run in place of `removed`, which is on another path, as in tail
// merging. This is required, since what is true of one path may be false of the other.
void track_merge(MachineFunction *machine, MachineInstruction *kept,
                 const MachineInstruction *removed);

#endif
