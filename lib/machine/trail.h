// The trail that a function's values leave on their way through the passes. It is only ever written
// to, so it cannot change the code, and a function without debug information has none.
//
// A debugger asks two things at each address. Which value of the IR does a variable have? That
// needs no trail: each instruction keeps the number of the IR instruction that it came from, and
// the variables are taken to be as they are there (debug/variables.h). And where is that value now?
//
//   dag/trail.c       follows a value from the IR through each rewrite of the DAG;
//   select/trail.c    takes it from there to a virtual register;
//   machine/trail.c   names those, and has the allocator leave a note on each instruction: which
//                     names it defines, or from where to where it moves one;
//   debug/holdings.c  replays the notes on the finished code, to find what each place holds.
//
// A pass need do nothing for this. It may move, copy, replace or delete: a note counts only while
// its instruction still writes the place that it names, and what is lost is "optimised out". Only
// two things would mislead. One is to let a node or virtual register stand for a different value.
// The other is to let one instruction stand for several without trail_merged.
#ifndef ISELC_MACHINE_TRAIL_H
#define ISELC_MACHINE_TRAIL_H

#include "ir/debug_info.h"
#include "machine/place.h"

// What a register held on entry has that register's number for a name. Virtual registers follow.
typedef uint32_t ValueName;
enum { NO_NAME = 0, FRAME_NAME = 255, FIRST_VIRTUAL_NAME = 256 };

typedef enum SourceKind {
    SOURCE_NONE,
    SOURCE_NODE,     // `index` plus `offset`, until selection
    SOURCE_VIRTUAL,  // likewise, from then until allocation
    SOURCE_NAME,     // likewise, from then on
    SOURCE_CONSTANT, // `offset`
    SOURCE_SYMBOL,   // the address of `symbol`, plus `offset`
    SOURCE_SLOT,     // the address of the slot `index`, plus `offset`
    SOURCE_STACK,    // the argument at `offset` from the caller's stack pointer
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
typedef struct Argument {
    Register reg;
    Source sources[2];
    uint8_t extended_from; // the width of the second, if it has to be extended
    bool is_signed;
} Argument;

typedef struct Holding {
    Place place;
    ValueName name;
} Holding;

// Something that holds when a block is entered.
typedef struct EntryHolding {
    BlockId block;
    Holding holding;
    bool is_parameter; // so the value is new, and no other place has it
} EntryHolding;

// What the allocator knew of an instruction. The notes of a block are in a row.
typedef struct Note {
    ValueId origin; // the IR instruction that it came from, or NO_VALUE
    uint32_t position;
    BlockId block;  // NO_BLOCK if it came later, or stands for several
    bool is_shared; // it stands for several
    MachineOpcode opcode;
    bool has_strayed;   // down from the block of its origin
    bool is_past_entry; // it follows the moves that complete the edge into its block
    uint8_t move_size;  // in bytes; 0 if the move changes the form of what it moves
    Place to, from;     // of a move
    uint32_t result_count;
    Holding *results; // before allocation, each has the index of an operand for a place
    uint32_t first_argument, argument_count;
    uint32_t absorbed; // the note of another instruction whose work it does, or NO_NOTE
} Note;

struct Trail {
    const Function *function;
    BlockId *blocks; // of each IR instruction
    bool has_variables, has_call_sites;
    bool overwrites_arguments; // on the stack, for a tail call

    ARRAY(ValuePart) parts; // in the order of their values
    ARRAY(Argument) arguments;
    IndexArray equals; // for some virtual registers, another that has taken their place

    ValueName *names; // of each virtual register that matters
    uint32_t name_count;
    bool has_names;      // whether any matters
    uint8_t *name_sizes; // in bytes; 0 for a name that does not matter
    ARRAY(Note) notes;
    uint32_t first_block_note, end_block_note; // those that it left, in the order of their blocks
    ARRAY(EntryHolding) entries;               // after allocation, in the order of their blocks
    uint32_t *entry_lengths; // for each block, the moves at its start that complete an edge
    uint32_t block_count;    // before allocation
};

// How deep a value that has no place is worked out from its operands.
enum { SALVAGE_DEPTH = 3 };

// ---- For a function that has a trail ----

// Optional for a pass that removes a virtual register in favour of an equal one.
void trail_replaced(MachineFunction *machine, VReg removed, VReg equal);
VReg trail_resolve(const Trail *trail, VReg reg);

// Gives the instruction a new note, which stays where it is until the next is made.
Note *trail_add_note(MachineFunction *machine, MachineInstruction *instruction);
void trail_before_allocation(MachineFunction *machine);
// The instruction last emitted ends a move.
void trail_move(MachineFunction *machine, ClassId class_id, Place to, Place from);
void trail_entry(MachineFunction *machine, BlockId block, Place place, VReg reg, bool is_parameter);
void trail_after_allocation(MachineFunction *machine);
// After that, and optional: what has been emitted from `first` on takes the instruction's place.
void trail_expanded(MachineFunction *machine, const MachineInstruction *instruction,
                    uint32_t first);
// Optional too: see machine_absorb.
void trail_absorbed(MachineFunction *machine, const MachineInstruction *kept,
                    const MachineInstruction *removed);
// The first instruction is to do the work of the second, which is on another path.
void trail_merged(MachineFunction *machine, MachineInstruction *kept,
                  const MachineInstruction *removed);

#endif
