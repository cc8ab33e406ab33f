// The trail that a function's values leave on their way through the passes. It is only ever written
// to, so it cannot change the code, and a function without debug information has none.
//
// A debugger asks two things at each address. Which value of the IR does a variable have? That
// needs no trail: each instruction keeps the number of the IR instruction that it came from, and
// the variables are taken to be as they are there (debug/variables.h). And where is that value now?
//
//   dag/debug_values.c       follows a value from the IR through each rewrite of the DAG;
//   select/debug_values.c    takes it from there to a virtual register;
//   machine/debug_values.c   names those, and has the allocator leave a note on each instruction:
//   which
//                     names it defines, or from where to where it moves one;
//   debug/location_ranges.c  replays the notes on the finished code, to find what each place holds.
//
// A pass need do nothing for this. It may move, copy, replace or delete: a note counts only while
// its instruction still writes the place that it names, and what is lost is "optimised out". Only
// two things would mislead. One is to let a node or virtual register stand for a different value.
// The other is to let one instruction stand for several without track_merge.
#ifndef ISELC_MACHINE_DEBUG_VALUES_H
#define ISELC_MACHINE_DEBUG_VALUES_H

#include "ir/debug_info.h"
#include "machine/place.h"

// What a register held on entry has that register's number for a name. Virtual registers follow.
typedef uint32_t MachineValue;
enum { NO_MACHINE_VALUE = 0, FRAME_VALUE = 255, FIRST_VIRTUAL_VALUE = 256 };

typedef enum SourceKind {
    SOURCE_NONE,
    SOURCE_NODE,          // `index` plus `offset`, until selection
    SOURCE_VIRTUAL,       // likewise, from then until allocation
    SOURCE_MACHINE_VALUE, // likewise, from then on
    SOURCE_CONSTANT,      // `offset`
    SOURCE_SYMBOL,        // the address of `symbol`, plus `offset`
    SOURCE_SLOT,          // the address of the slot `index`, plus `offset`
    SOURCE_STACK,         // the argument at `offset` from the caller's stack pointer
} SourceKind;

typedef struct Source {
    SourceKind kind;
    uint32_t index;
    int64_t offset;
    const Symbol *symbol;
} Source;

// Some bits of a value of the IR. They are the lowest of their source, whose others mean nothing.
typedef struct ValuePart {
    ValueId value;
    uint32_t start, bits;
    Source source;
} ValuePart;

// What a call passes in a register, said in up to two ways. With no register it is the callee.
typedef struct CallSiteArgument {
    Register reg;
    Source sources[2];
    uint8_t extended_from; // the width of the second, if it has to be extended
    bool is_signed;
} CallSiteArgument;

typedef struct PlacedValue {
    Place place;
    MachineValue value;
} PlacedValue;

// Something that holds when a block is entered.
typedef struct LiveIn {
    BlockId block;
    PlacedValue placed;
    bool is_parameter; // so the value is new, and no other place has it
} LiveIn;

// What the allocator knew of an instruction. The notes of a block are in a row.
typedef struct Annotation {
    ValueId origin; // the IR instruction that it came from, or NO_VALUE
    uint32_t position;
    BlockId block;  // NO_BLOCK if it came later, or stands for several
    bool is_merged; // it stands for several
    MachineOpcode opcode;
    bool is_displaced;       // down from the block of its origin
    bool follows_edge_moves; // it follows the moves that complete the edge into its block
    uint8_t move_size;       // in bytes; 0 if the move changes the form of what it moves
    Place to, from;          // of a move
    uint32_t result_count;
    PlacedValue *results; // before allocation, each has the index of an operand for a place
    uint32_t first_argument, argument_count;
    uint32_t absorbed; // the note of another instruction whose work it does, or NO_ANNOTATION
} Annotation;

struct DebugTracker {
    const Function *function;
    BlockId *blocks; // of each IR instruction
    bool has_variables, has_call_sites;
    bool overwrites_arguments; // on the stack, for a tail call

    ARRAY(ValuePart) parts; // in the order of their values
    ARRAY(CallSiteArgument) arguments;
    IndexArray replacements; // for some virtual registers, another that has taken their place

    MachineValue *values_of; // of each virtual register that matters
    uint32_t value_count;
    bool has_values;      // whether any matters
    uint8_t *value_sizes; // in bytes; 0 for a name that does not matter
    ARRAY(Annotation) annotations;
    uint32_t first_block_annotation,
        end_block_annotation;   // those that it left, in the order of their blocks
    ARRAY(LiveIn) live_ins;     // after allocation, in the order of their blocks
    uint32_t *edge_move_counts; // for each block, the moves at its start that complete an edge
    uint32_t block_count;       // before allocation
};

// How deep a value that has no place is worked out from its operands.
enum { SALVAGE_DEPTH = 3 };

// ---- For a function that has a trail ----

// Optional for a pass that removes a virtual register in favour of an equal one.
void track_replacement(MachineFunction *machine, VReg removed, VReg equal);
VReg follow_replacements(const DebugTracker *tracker, VReg reg);

// Gives the instruction a new note, which stays where it is until the next is made.
Annotation *add_annotation(MachineFunction *machine, MachineInstruction *instruction);
void track_before_allocation(MachineFunction *machine);
// The instruction last emitted ends a move.
void track_move(MachineFunction *machine, ClassId class_id, Place to, Place from);
void track_live_in(MachineFunction *machine, BlockId block, Place place, VReg reg,
                   bool is_parameter);
void track_after_allocation(MachineFunction *machine);
// After that, and optional: what has been emitted from `first` on takes the instruction's place.
void track_expansion(MachineFunction *machine, const MachineInstruction *instruction,
                     uint32_t first);
// Optional too: see machine_absorb.
void track_absorption(MachineFunction *machine, const MachineInstruction *kept,
                      const MachineInstruction *removed);
// The first instruction is to do the work of the second, which is on another path.
void track_merge(MachineFunction *machine, MachineInstruction *kept,
                 const MachineInstruction *removed);

#endif
