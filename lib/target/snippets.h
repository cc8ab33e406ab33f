// Assembly for intrinsics that are too rare to deserve instructions and rules of their own.
#ifndef ISELC_TARGET_SNIPPETS_H
#define ISELC_TARGET_SNIPPETS_H

#include "support/buffer.h"
#include "target/tables.h"

// Written as in the IR's inline assembly. Every operand is pointer-sized. The first output is the
// result, if there is one, and the others are temporaries. A missing snippet has no constraints.
typedef struct Snippet {
    const char *text, *constraints;
    // In place of the text, on a target that has encodings: an instruction of its tables, with the
    // same operands. A sled's has its label after those.
    MachineOpcode sequence;
} Snippet;

#define SEQUENCE(NAME, operands) \
    { .constraints = (operands), .sequence = I_##NAME }

// The form of a snippet for a function that has one of the features.
typedef struct HardenedSnippet {
    FeatureSet features;
    Snippet snippet;
} HardenedSnippet;

// Code that loads the register of a `nest` parameter and jumps, with room for the two pointers.
typedef struct Trampoline {
    Text code; // if it is empty, libgcc's __trampoline_setup writes it
    uint8_t function_offset, chain_offset;
} Trampoline;

// A read or a write, by name, of a register that is none of the target's tables.
typedef struct SystemAccess {
    const char *name; // of small letters, digits, '_', '.' and ':'
    unsigned word_count;
    bool writes, is_constant;
    int64_t constant; // that is written
} SystemAccess;

typedef struct Snippets {
    Snippet cycle_counter, steady_counter; // if they are missing, they give 0

    // Optional. Gives a sequence whose operands are one word and then the constant `*number`, or 0
    // to leave the access to the next hook.
    MachineOpcode (*choose_system_access)(const SystemAccess *access, int64_t *number);
    // Optional. Writes the text of a snippet whose operands are the words, low first. False if
    // there is no such register.
    bool (*spell_system_access)(Buffer *out, const SystemAccess *access);

    // These read and write the bits that choose how to round.
    Snippet get_rounding, set_rounding;
    // Those bits for rounding toward zero, to nearest, upward and downward.
    uint8_t rounding_codes[4];
    bool rounds_ties_away; // it has this fifth mode, whose bits are 4

    // Both take a buffer whose words are the frame pointer, the address to resume at, the stack
    // pointer and two spare ones. The first stores the address, and keeps to one fixed register.
    Snippet set_jump, long_jump;
    HardenedSnippet hardened_long_jumps[2]; // the first that applies takes the place of long_jump
    // Where the processor keeps a shadow stack, these run first: one notes its depth in a spare
    // word, and the other pops it to that depth. Without them, such jumps are refused.
    Snippet note_shadow_stack, pop_shadow_stack;
    Trampoline trampoline;

    // XRay's sleds for events, which are sequences. Without them, events are not traced.
    Snippet custom_event, typed_event;
} Snippets;

#endif
