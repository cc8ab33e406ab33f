// An instruction set: the registers, instructions and features of a family of processors. Generated
// tables say most of it, and hooks say what tables cannot.
#ifndef ISELC_TARGET_INSTRUCTION_SET_H
#define ISELC_TARGET_INSTRUCTION_SET_H

#include "ir/function.h"
#include "target/abi_layout.h"

typedef struct InlineAsmHooks InlineAsmHooks;
typedef struct MachineBlock MachineBlock;
typedef struct MachineFunction MachineFunction;
typedef struct MachineInstruction MachineInstruction;
typedef struct Snippets Snippets;
typedef struct Target Target;
typedef struct Timing Timing;
typedef struct UpperSearch UpperSearch;

// Whether an access can also advance its base: only before it is made, or else either way.
typedef enum Writeback { WRITEBACK_NONE, WRITEBACK_BEFORE, WRITEBACK_EITHER } Writeback;

typedef struct LoweringHooks {
    uint16_t float_predicates;  // a bit for each FloatPredicate that one condition can test
    uint32_t atomic_operations; // a bit for each AtomicOperation with rules; others loop on cmpxchg
    // The least alignment, in bytes, that a float's access needs; 0 for none. A double needs none
    // if it can be a lane of a vector.
    uint8_t float_access_alignment;
    bool has_only_word_atomics;  // those that both read and write need at least 32 bits
    bool prefers_sign_extension; // of an i32 to an i64, where either extension would do

    // Whether base + (index << shift) + offset is an address of one access to a `type`. A negative
    // shift means no index.
    bool (*is_address_mode)(ValueType type, int shift, int64_t offset);
    Writeback (*writeback)(ValueType type, int64_t step); // optional
} LoweringHooks;

// The hooks that emit do so with machine_emit.
typedef struct CodeHooks {
    // `callee` is a symbol or a virtual register. The `extras` are the arguments and results in
    // their fixed registers, and the clobbers: the call instruction must end with them.
    void (*emit_call)(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count);
    MachineOpcode return_opcode;   // no operands of its own
    MachineOpcode jump_opcode;     // one edge operand
    MachineOpcode far_jump_opcode; // likewise, for where that one has too little reach; or 0
    // For XRay, each with a label as its operand. The last may be 0.
    MachineOpcode entry_sled, exit_sled, tail_call_sled;
    // Makes a PROPERTY_BRANCH instruction branch when it did not.
    void (*invert_branch)(MachineInstruction *branch);

    // Optional. If the instruction chooses between its tied use and the next by a condition,
    // inverts that condition and returns true. The caller then swaps the two.
    bool (*invert_choice)(MachineInstruction *instruction);

    // Copies a value of the class, after allocation. Each side is a register or a slot; both are
    // slots only in a class without registers. A register may be of another class, if it is one
    // that a MACHINE_COPY or a fixed operand names. Must leave the flags alone.
    void (*emit_move)(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from);
    // Optional. Writes the operands that address a slot in a memory form, and returns their count.
    unsigned (*address_slot)(MachineOperand slot, MachineOperand *operands);
    // Optional. Whether the rematerialisable `load` reads a constant from memory, in such a way
    // that the memory form of `user` could read it instead. The second then writes its address.
    bool (*folds_constant)(const MachineInstruction *user, const MachineInstruction *load);
    unsigned (*address_constant)(const MachineInstruction *load, MachineOperand *operands);

    // If the rules call select_extension: a set of UpperHalf, true of each of the instruction's
    // integer results whatever its operands are, even if they make it poison.
    unsigned (*upper_half)(UpperSearch *search, const MachineInstruction *instruction);

    // Optional. Rewrites the function in SSA form, once its instructions are in their blocks.
    void (*improve_before_allocation)(MachineFunction *machine);
    // Optional. Rewrites a block, once registers and frame offsets are final.
    void (*improve_after_allocation)(MachineFunction *machine, MachineBlock *block);
    // Optional. After allocation, makes the instruction do its work only if the branch would be
    // taken. With a NULL branch, says whether it can.
    bool (*predicate)(MachineFunction *machine, MachineInstruction *instruction,
                      const MachineInstruction *branch);
    // Optional. The last word, once blocks are in their order and before branches are relaxed.
    void (*finish_function)(MachineFunction *machine);
} CodeHooks;

// For the shadows of stackmaps and the regions that a runtime patches.
typedef struct PatchHooks {
    uint8_t code_unit;             // the least size of an instruction that is not compressed
    Register scratch;              // that code in a patchpoint may always overwrite
    bool spills_floats_as_doubles; // since its registers hold them in that form
    const UnitSet *also_preserved; // callee-saved registers that are in no class; may be NULL

    // These two take their steps with emit/expand.h.
    void (*expand_no_ops)(Printer *printer, uint32_t size);
    // A patchpoint's call of a symbol or of a literal address. The size is exact.
    void (*expand_call)(Printer *printer, const MachineOperand *target);
    uint32_t (*call_size)(const MachineOperand *target);
    // Optional. How much of a call instruction's code lies after its return address.
    unsigned (*bytes_after_return)(MachineOpcode call);
} PatchHooks;

typedef struct InstructionSet {
    const char *const *architectures; // its spellings in triples and -march; ends with NULL
    const char *default_cpu;
    // Of the attributes and module flags that only some targets act on, those that this one does.
    const char *requests;       // separated by commas; may be NULL
    const char *jump_table_ban; // its own attribute that rules out jump tables, or NULL
    uint8_t function_alignment_log2, loop_alignment_log2; // a compressed function needs half
    uint8_t tight_loop_alignment_log2; // so that a loop of a few instructions is fetched at once;
                                       // may be 0
    uint8_t least_function_alignment_log2; // when optimising for size

    // Optional. Gives a function's features, with those that make the widest vectors legal as its
    // attributes call for, such as "prefer-vector-width". Other compilers must choose the same,
    // since that decides how such vectors are passed.
    FeatureSet (*choose_vector_width)(const Target *target, const FunctionAttributes *attributes,
                                      FeatureSet features);

    const TargetTables *tables;
    const LoweringHooks *lowering;
    const CodeHooks *code;
    const InlineAsmHooks *inline_asm;
    const PatchHooks *patch;
    const Snippets *snippets;
    const Timing *timing; // NULL if list scheduling does not pay
} InstructionSet;

#endif
