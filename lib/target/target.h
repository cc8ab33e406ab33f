// A target: its generated tables, a few facts, and hooks for what tables cannot say.
#ifndef ISELC_TARGET_TARGET_H
#define ISELC_TARGET_TARGET_H

#include "ir/function.h"
#include "target/abi.h"
#include "target/options.h"

typedef struct Dag Dag;
typedef struct Node Node;
typedef struct MachineFunction MachineFunction;
typedef struct MachineInstruction MachineInstruction;
typedef struct MachineBlock MachineBlock;
typedef struct InlineAsmHooks InlineAsmHooks;
typedef struct Compilation Compilation;
typedef struct DebugModule DebugModule;
typedef struct LineIndex LineIndex;
typedef struct Hardening Hardening;
typedef struct Snippets Snippets;
typedef struct UpperSearch UpperSearch;
typedef uint32_t SlotId;

typedef struct AbiHooks {
    void (*assign_arguments)(AbiLayout *layout);
    // False if they do not fit in registers. They are then returned in memory.
    bool (*assign_results)(AbiLayout *layout);
    // What a call of this convention may overwrite, the return address register included.
    const UnitSet *(*call_clobbers)(Convention convention);
    // Optional. The same for a function that saves no register, and for one that saves them all.
    const UnitSet *most_clobbers, *fewest_clobbers;
    // Optional. Whether the ABI lets the call be a jump. `callee` is NULL if it is indirect.
    bool (*can_tail_call)(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee);
    // Optional. For a musttail call that `can_tail_call` refuses: a condition under which it may be
    // a jump after all. It must hold in any function that the ordinary call leads to.
    NodeId (*build_jump_condition)(Dag *dag);
    // What a variadic musttail call passes on, if no named argument has it. Ends with no count.
    const RegisterRun *variadic_registers;
    // Where a function hands its sret pointer back, or NO_REGISTER.
    Register struct_return_result;
    // What a landing pad receives.
    Register exception_pointer, exception_selector;

    // Saves the registers that may hold variadic arguments, in the entry block.
    void (*save_variadic_registers)(Dag *dag);
    void (*build_va_start)(Dag *dag, NodeId list);
    NodeId (*build_va_arg)(Dag *dag, NodeId list, ValueType type);
    uint8_t va_list_size;
} AbiHooks;

// A routine that does the work of an operation, where the target's differs from libgcc's usual one.
typedef struct LibraryRoutine {
    const char *name;
    Opcode opcode;
    ValueType type, operand_type;
    Convention convention;
    uint8_t result_index; // which of several results, each of `type`, is wanted
} LibraryRoutine;

// Whether an access can also advance its base: only before it is made, or else either way.
typedef enum Writeback { WRITEBACK_NONE, WRITEBACK_BEFORE, WRITEBACK_EITHER } Writeback;

// The first use of each is an address. Zeros if the target has no such instructions.
typedef struct AccessInstructions {
    MachineOpcode load, store;
} AccessInstructions;

typedef struct LoweringHooks {
    uint16_t float_predicates;  // a bit for each FloatPredicate that one condition can test
    uint32_t atomic_operations; // a bit for each AtomicOperation with rules; others loop on cmpxchg
    ValueType long_double;      // the type of libm's `l` functions
    const LibraryRoutine *routines; // ends with a NULL name; may be NULL
    // The least alignment, in bytes, that a float's access needs; 0 for none. A double needs none
    // if it can be a lane of a vector.
    uint8_t float_access_alignment;

    // Optional. Builds a better expansion than the general one for an operation that is not legal,
    // on types that are. Returns NO_NODE to decline.
    NodeId (*expand)(Dag *dag, const Node *node);
    // Where this function's return address is. Frames further up are found by the two offsets.
    NodeId (*find_return_address)(Dag *dag);
    NodeId (*read_thread_pointer)(Dag *dag);
    // Loads the stack protector's secret from beside a register, or gives NO_NODE if it is in a
    // global variable. Refuses a StackGuard that the target lacks.
    NodeId (*load_stack_guard)(Dag *dag);
    // Each of these instructions has one use, and may be 0.
    MachineOpcode call_probe;      // calls Hardening.probe_routine, with a number of bytes
    MachineOpcode coded_trap;      // a trap that shows a constant byte to its handler
    MachineOpcode strip_signature; // gives a return address without its signature
    MachineOpcode call_gnu_mcount; // calls the EABI's profiler, with the return address
    bool mcount_takes_return_address;
    FeatureSet slow_indirect_jumps; // with any of these, a switch uses no jump table
    int8_t saved_frame_pointer_offset, saved_return_address_offset; // from a frame's address
    bool saves_return_address_in_caller; // the second is from that of the next frame up
    // Whether base + (index << shift) + offset is an address of one access to a `type`. A negative
    // shift means no index.
    bool (*is_address_mode)(ValueType type, int shift, int64_t offset);
    Writeback (*writeback)(ValueType type, int64_t step); // optional
    // Optional. For 2 to 4 fields of integers, of 64 or 128 bits each: see lower/interleaved.h.
    AccessInstructions (*interleaved_access)(ValueType field, unsigned count);
    // Optional. For a legal vector of integers. The second use is a mask; lanes that are off load
    // 0.
    AccessInstructions (*masked_access)(ValueType type, FeatureSet features);
    const Snippets *snippets;
} LoweringHooks;

// The hooks that emit do so with machine_emit.
typedef struct CodeHooks {
    // `callee` is a symbol or a virtual register. The `extras` are the arguments and results in
    // their fixed registers, and the clobbers: the call instruction must end with them.
    void (*emit_call)(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count);
    MachineOpcode return_opcode; // no operands of its own
    MachineOpcode jump_opcode;   // one edge operand
    // For XRay, each with a label as its operand. The last may be 0.
    MachineOpcode entry_sled, exit_sled, tail_call_sled;
    // Makes a PROPERTY_BRANCH instruction branch when it did not.
    void (*invert_branch)(MachineInstruction *branch);

    // Copies a value of the class, after allocation. Each side is a register or a slot; both are
    // slots only in a class without registers. A register may be of another class, if it is one
    // that a MACHINE_COPY or a fixed operand names. Must leave the flags alone.
    void (*emit_move)(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from);
    // Optional. Writes the operands that address a slot in a memory form, and returns their count.
    unsigned (*address_slot)(MachineOperand slot, MachineOperand *operands);

    // If the rules call select_extension: a set of UpperHalf, true of each of the instruction's
    // integer results whatever its operands are, even if they make it poison.
    unsigned (*upper_half)(UpperSearch *search, const MachineInstruction *instruction);

    // Optional. Rewrites the whole function, in SSA form after scheduling.
    void (*improve_function)(MachineFunction *machine);
    // Optional. Then rewrites a block in place.
    void (*improve_before_allocation)(MachineFunction *machine, MachineBlock *block);
    // Optional. The same once registers and frame offsets are final.
    void (*improve_after_allocation)(MachineFunction *machine, MachineBlock *block);
    // Optional. After allocation, makes the instruction do its work only if the branch would be
    // taken. With a NULL branch, says whether it can.
    bool (*predicate)(MachineFunction *machine, MachineInstruction *instruction,
                      const MachineInstruction *branch);
    // Optional. The last word, once blocks are in their order and before branches are relaxed.
    void (*finish_function)(MachineFunction *machine);
} CodeHooks;

typedef struct FrameHooks {
    Register stack_pointer, frame_pointer;
    Register return_address;  // the link register, or NO_REGISTER if calls push
    uint16_t red_zone_size;   // below the stack pointer, which a signal handler leaves alone
    uint8_t entry_frame_size; // what a call pushes
    uint8_t least_alignment;  // that the stack pointer has even if a caller breaks the ABI
    bool lets_module_choose_alignment; // by the flag "override-stack-alignment"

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
    // Emits the instruction with operand `index`, a slot, turned into a register and an offset. If
    // that is out of reach it may use a reserved register, and must leave the flags alone.
    void (*resolve_slot)(MachineFunction *machine, MachineInstruction *instruction, unsigned index);
} FrameHooks;

typedef enum UnwindFormat { UNWIND_DWARF, UNWIND_EHABI } UnwindFormat;

typedef struct AssemblyHooks {
    const char *comment; // starts one
    char type_prefix;    // as in .type f,@function
    UnwindFormat unwind_format;
    uint8_t function_alignment_log2, loop_alignment_log2;
    uint8_t least_function_alignment_log2; // when optimising for size

    // All optional.
    const char *thread_offset_suffix; // makes data of a thread-local symbol's offset in its block
    const char *hardening; // the attributes and module flags that it honours, separated by commas
    void (*print_file_start)(Buffer *out, const Compilation *compilation);
    void (*print_file_end)(Buffer *out, const Compilation *compilation);
    // kcfi's hash of the function's type, where that is more than a word of data. `nops` follow it.
    void (*print_callee_type)(Printer *printer, uint32_t nops, uint32_t alignment);
    void (*print_before_function)(Printer *printer); // before its label
    void (*print_function_entry)(Printer *printer);  // after its label and .cfi_startproc
    void (*print_after_function)(Printer *printer);  // after its .size
} AssemblyHooks;

// For the shadows of stackmaps and the regions that a runtime patches.
typedef struct PatchHooks {
    uint8_t code_unit; // every instruction's size is a multiple of it
    Register scratch;  // that code in a patchpoint may always overwrite
    bool spills_floats_as_doubles;
    const UnitSet *also_preserved; // callee-saved registers that are in no class; may be NULL

    void (*print_no_ops)(Buffer *out, uint32_t size);
    // A patchpoint's call of a symbol or of a literal address. The size is exact.
    void (*print_call)(Buffer *out, const MachineOperand *target);
    uint32_t (*call_size)(const MachineOperand *target);
    // Optional. How much of a call instruction's code lies after its return address.
    unsigned (*bytes_after_return)(MachineOpcode call);
} PatchHooks;

typedef struct Target {
    const char *name;                 // for -target
    const char *const *architectures; // its spellings in triples and -march; ends with NULL
    const char *triple;
    const char *tool_prefix, *binutils_package; // of GNU as; the prefix lacks its last dash
    const char *default_cpu;
    const char *abi_names;      // for -target-abi, separated by commas; may be NULL
    const char *environments;   // in triples, beyond those of every target; likewise
    const char *linux_features; // "Linux's name=ours" where they differ, likewise
    // Optional. What a triple of this target says about features, as a list for -mattr.
    Text (*triple_features)(Text triple, const Options *options, Arena *arena);
    // The features with which misaligned accesses fault, every call goes through a register, and
    // `vscale` is the processor's to choose. Each may be 0.
    FeatureSet strict_alignment, long_calls, scalable_vectors;
    // The attributes with which a callee expects a mode or state of the processor that iselc cannot
    // set up, separated by commas; may be NULL. Each starts with the target's name.
    const char *callee_modes;
    // Instructions that change results are for code that was written for them. A function is
    // `granted` them if its own attribute has `asked`, which a CPU or a flag does not stand in for.
    struct {
        FeatureSet asked, granted;
    } inexact;
    const char *code_models;     // those that it serves directly, separated by commas
    const char *far_data_models; // those that it serves by way of the GOT; may be NULL
    bool has_large_sections;     // which the linker puts after all others
    DataLayout layout;
    const TargetTables *tables;
    const AbiHooks *abi;
    const LoweringHooks *lowering;
    const CodeHooks *code;
    const FrameHooks *frame;
    const AssemblyHooks *assembly;
    const InlineAsmHooks *inline_asm;
    const PatchHooks *patch;
} Target;

// As the module flag "Code Model" numbers them.
typedef enum CodeModel {
    CODE_MODEL_TINY,
    CODE_MODEL_SMALL,
    CODE_MODEL_KERNEL,
    CODE_MODEL_MEDIUM,
    CODE_MODEL_LARGE
} CodeModel;

// What every function of a module is compiled against. Workers only read it.
struct Compilation {
    const Target *target;
    const Options *options;
    const Module *module;
    const DebugModule *debug;    // NULL if there is no debug information to write
    const Hardening **hardening; // of each function that is defined, by its number
    Text triple_features;
    const Subtarget *subtarget;       // of the options alone
    const Subtarget *usual_subtarget; // whose directives are in force between functions
    const char *input_name;           // for line markers, or NULL
    LineIndex *input_lines;           // if there is a name, and the input is text
    bool is_position_independent;
    CodeModel code_model;
    bool has_far_data;         // by the code model
    bool has_assembler_macros; // which the module's own assembly defines
    bool is_executable;        // static code, or a module with a "PIE Level"
};

static inline bool function_is_optimized(const Options *options, const Global *function) {
    return options->level > 0 && !(function->attributes->flags & FUNCTION_OPTIMIZE_NONE);
}

#endif
