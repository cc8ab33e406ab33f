// Machine functions: blocks of a target's instructions. Until allocation they are in SSA form, with
// parameters on blocks and arguments on edges in place of phis.
//
// Condition flags are not a register. An instruction that reads them follows the one that sets them
// in its block, with nothing between that sets them, and no pass may change that.
#ifndef ISELC_MACHINE_MACHINE_H
#define ISELC_MACHINE_MACHINE_H

#include "ir/function.h"
#include "machine/frame.h"

typedef uint32_t VReg;
#define NO_VREG UINT32_MAX

typedef enum OperandKind {
    OPERAND_NONE,
    OPERAND_VIRTUAL,   // `index`
    OPERAND_REGISTER,  // `index`; before allocation, only a reserved one
    OPERAND_IMMEDIATE, // `value`
    OPERAND_SYMBOL,    // `symbol` plus `offset`
    OPERAND_SLOT,      // the address of slot `index`, plus `value`
    OPERAND_EDGE,      // the label at the end of its block's edge `index`
    OPERAND_CLOBBERS,  // `clobbers` are overwritten; with ROLE_EARLY, before the uses are read
    OPERAND_DETAIL,    // `detail` means what the opcode says
} OperandKind;

struct MachineOperand {
    uint8_t kind;       // OperandKind
    uint8_t role;       // OperandRole; machine_emit sets it, and the constraint, from the table
    uint8_t constraint; // see OperandRole
    uint8_t modifier;   // its meaning is the target's: a kind of relocation, for example
    union {
        uint32_t index;
        int32_t offset;
    };
    union {
        int64_t value;
        const Symbol *symbol;
        const UnitSet *clobbers;
        const void *detail;
    };
};
static_assert(sizeof(MachineOperand) == 16, "operands are hot");

// Several operands that together make one, such as the base, index, scale and offset of an address.
// The instruction's table says how many of them are used.
typedef struct OperandGroup {
    MachineOperand operands[5];
} OperandGroup;

typedef enum MachineFlag {
    MACHINE_LEAVES_BLOCK = 1 << 0, // a side exit: the block's edges after the first leave here
    MACHINE_NEVER_UNWINDS = 1 << 1,
    MACHINE_VOLATILE = 1 << 2,
    MACHINE_HAS_STACK_MAP = 1 << 3, // see machine/stack_map.h
    MACHINE_USES_SPILL_SLOT = 1 << 4,
    MACHINE_SPLITS = 1 << 5,     // a copy that is there to cut a live range, so it is not coalesced
    MACHINE_PREDICATED = 1 << 6, // if its condition fails, its results keep their old values
} MachineFlag;

// For debug information: see machine/debug_values.h.
enum { NO_ANNOTATION, ANNOTATION_BITS = 24 };

struct MachineInstruction {
    MachineOperand *operands; // allocated once, so pointers to them stay valid
    uint32_t operand_count;
    Origin origin;
    MachineOpcode opcode;
    uint16_t properties;                   // InstructionProperty, copied from the table
    uint32_t flags : 32 - ANNOTATION_BITS; // MachineFlag
    uint32_t annotation : ANNOTATION_BITS;
};
static_assert(sizeof(MachineInstruction) <= 24, "instructions are hot");

typedef enum EdgeKind {
    EDGE_ORDINARY,
    EDGE_UNWIND,   // to a landing pad
    EDGE_COMPUTED, // to a block that is entered by its address, so nothing can be put on the way
} EdgeKind;

typedef struct MachineEdge {
    BlockId target;
    float probability;
    EdgeKind kind;
    VReg *arguments; // one for each parameter of the target
} MachineEdge;

// One clause of a landing pad: a type to catch, or a filter of several.
typedef struct LandingClause {
    const uint32_t *selectors; // of its types: see MachineFunction.caught_types
    uint32_t type_count;
    bool is_filter;
} LandingClause;

typedef struct Pad Pad;

typedef struct LandingPad {
    Pad *pad; // for funclets, and otherwise NULL: see machine/funclets.h
    const LandingClause *clauses;
    uint32_t clause_count;
    bool is_cleanup;
} LandingPad;

// What the exception table holds under -exception-model=sjlj. Call site n lands in pad n - 1.
typedef struct SjLjTable {
    const Symbol *label;
    ARRAY(const LandingPad *) pads;
} SjLjTable;

struct MachineBlock {
    MachineInstruction *instructions; // until layout, the last is the only terminator
    MachineEdge *edges;
    VReg *parameters;
    uint32_t instruction_count, edge_count, parameter_count;
    float frequency;
    uint32_t rank; // its position in flow.order, or that of the block it was split from
    const LandingPad *landing_pad; // if unwinding arrives here
    const Symbol *address_label;   // if the block's address is taken
    BlockId funclet;               // the first block of the funclet that it is in, or 0
    uint8_t alignment_log2;
    bool has_frame; // whether the prologue has run when the block is entered
};

// Entry n is the address of its block's edge entries[n], minus the table's own, in 32 bits.
typedef struct JumpTable {
    Symbol symbol;
    BlockId block;
    uint32_t entry_count;
    uint32_t *entries;
    bool is_absolute; // each is the whole address instead; the target's rule chooses that
} JumpTable;

typedef struct PoolConstant {
    Symbol symbol; // with its size
    const void *bytes;
} PoolConstant;

// As XRay's runtime numbers them.
typedef enum SledKind {
    SLED_ENTRY,
    SLED_EXIT,
    SLED_TAIL_CALL,
    SLED_ENTRY_WITH_ARGUMENT,
    SLED_CUSTOM_EVENT,
    SLED_TYPED_EVENT,
} SledKind;

// Code that does nothing until a tracer patches it.
typedef struct Sled {
    const Symbol *label;
    SledKind kind;
} Sled;

typedef struct Warning {
    Location location;
    const char *message;
} Warning;

typedef ARRAY(Warning) Warnings;

typedef struct AsmStatement AsmStatement;
typedef struct Funclets Funclets;
typedef struct RootMap RootMap;
typedef struct DebugTracker DebugTracker;
typedef struct DebugCode DebugCode;

struct MachineFunction {
    Arena *arena;
    const Compilation *compilation;
    const Target *target;
    const InstructionSet *isa; // this and the next two are the target's, kept at hand
    const Abi *abi;
    const TargetTables *tables;
    const Global *global;
    const Function *function; // the IR, which origins refer to
    GlobalMetadata metadata;
    FeatureSet features;
    unsigned optimizations; // Optimization: those that apply to it
    uint8_t form;           // which form of an instruction to emit, where the table lists several
    CallDescription signature; // its own arguments and results
    Frame frame;

    ARRAY(MachineBlock) blocks; // block 0 is the entry, and has no predecessors
    FlowGraph flow;             // of the blocks as selected; all zeros if no pass needs it
    IndexArray layout;          // the blocks to print, in order
    ARRAY(ClassId) classes;     // of each virtual register
    bool is_allocated;

    ARRAY(JumpTable *) jump_tables;
    ARRAY(PoolConstant *) pool;
    ARRAY(const Global *) caught_types;          // type n has the selector n + 1; NULL is any
    ARRAY(const BlockAddress *) block_addresses; // that its code mentions
    ARRAY(const Symbol *) numbered_labels;       // label n is just the function's address plus n
    ARRAY(MachineOperand) escaped_locals;        // the slots that llvm.localescape names
    ARRAY(const Global *) pointed_globals;       // whose AddressPointer its code uses
    ARRAY(Sled) sleds;
    ARRAY(AsmStatement *) asm_statements; // its inline assembly, once selected
    bool asm_frame_is_near;               // so that any slot is within the reach of a long offset
    Warnings warnings;
    uint32_t label_count;
    bool has_stack_maps;
    bool has_scalable_vectors;   // it uses some, and the processor chooses their size
    bool writes_trampolines;     // so that the stack must be executable
    uint32_t record_count;       // of the stack maps printed so far
    const RootMap *root_map;     // for the shadow stack, or NULL
    SjLjTable *sjlj_table;       // or NULL
    Funclets *funclets;          // NULL unless it has some
    DebugTracker *debug_tracker; // NULL unless the function has debug information
    DebugCode *debug;            // what comes of that, once it is printed
    Explanation *explanation;    // NULL without -explain
    void *target_state;          // the target's own, or NULL

    ARRAY(MachineInstruction) emitted; // since the last machine_take_emitted
    Origin origin;                     // given to what is emitted
};

// ---- Operands ----

static inline MachineOperand operand_none(void) {
    return (MachineOperand){.kind = OPERAND_NONE};
}

static inline MachineOperand operand_virtual(VReg reg) {
    return (MachineOperand){.kind = OPERAND_VIRTUAL, .index = reg};
}

static inline MachineOperand operand_register(Register reg) {
    return (MachineOperand){.kind = OPERAND_REGISTER, .index = reg};
}

static inline MachineOperand operand_immediate(int64_t value) {
    return (MachineOperand){.kind = OPERAND_IMMEDIATE, .value = value};
}

static inline MachineOperand operand_symbol(const Symbol *symbol, int32_t offset) {
    return (MachineOperand){.kind = OPERAND_SYMBOL, .offset = offset, .symbol = symbol};
}

static inline MachineOperand operand_slot(SlotId slot, int64_t offset) {
    return (MachineOperand){.kind = OPERAND_SLOT, .index = slot, .value = offset};
}

static inline MachineOperand operand_edge(uint32_t edge) {
    return (MachineOperand){.kind = OPERAND_EDGE, .index = edge};
}

static inline MachineOperand operand_clobbers(const UnitSet *units) {
    return (MachineOperand){.kind = OPERAND_CLOBBERS, .clobbers = units};
}

static inline MachineOperand operand_detail(const void *detail) {
    return (MachineOperand){.kind = OPERAND_DETAIL, .detail = detail};
}

// For the extra operands of an instruction. `role` is ROLE_USE or ROLE_DEFINES.
static inline MachineOperand operand_fixed(MachineOperand value, OperandRole role, Register reg) {
    value.role = (uint8_t)(role | ROLE_FIXED);
    value.constraint = reg;
    return value;
}

static inline bool operand_is_register(const MachineOperand *operand, Register reg) {
    return operand->kind == OPERAND_REGISTER && operand->index == reg;
}

// Whether two operands name the same register, virtual or physical, or the same slot at any offset.
static inline bool operands_share_place(const MachineOperand *a, const MachineOperand *b) {
    return a->kind == b->kind && a->index == b->index;
}

// Whether two operands of any kind are the same, apart from their roles. A symbol is equal only to
// itself, and not to another Symbol of the same name.
static inline bool operands_equal(const MachineOperand *a, const MachineOperand *b) {
    return operands_share_place(a, b) && a->value == b->value && a->modifier == b->modifier;
}

// ---- Making code ----

MachineFunction *machine_create(const Compilation *compilation, const Global *global, Arena *arena);

static inline MachineOperand machine_new_register(MachineFunction *machine, ClassId class_id) {
    VReg reg = machine->classes.count;
    *array_add(machine->arena, &machine->classes) = class_id;
    return operand_virtual(reg);
}

// Appends an instruction to `emitted`. It has the operands that its table lists, and then the
// extras. A listed definition that is given as operand_none() becomes a new virtual register.
MachineInstruction *machine_emit_with(MachineFunction *machine, MachineOpcode opcode,
                                      const MachineOperand *operands, const MachineOperand *extras,
                                      uint32_t extra_count);

#define machine_emit(machine, opcode, ...) \
    machine_emit_with(machine, opcode, (const MachineOperand[]){__VA_ARGS__}, NULL, 0)
#define machine_emit_bare(machine, opcode) machine_emit_with(machine, opcode, NULL, NULL, 0)
// Emits an instruction whose first operand is a new virtual register, and gives that.
#define machine_emit_value(machine, opcode, ...) \
    (machine_emit(machine, opcode, operand_none(), __VA_ARGS__)->operands[0])

// Appends an instruction that exists already.
static inline void machine_keep(MachineFunction *machine, const MachineInstruction *instruction) {
    *array_add(machine->arena, &machine->emitted) = *instruction;
}

// Appends a copy of one, with operands of its own.
MachineInstruction *machine_emit_copy_of(MachineFunction *machine,
                                         const MachineInstruction *original);

// Makes what has been emitted the block's instructions. A pass rewrites a block by keeping or
// emitting each instruction in turn, then calling this.
void machine_take_emitted(MachineFunction *machine, MachineBlock *block);

// Makes the instruction another one, in place, with the operands that the new opcode lists.
void machine_replace_with(MachineFunction *machine, MachineInstruction *instruction,
                          MachineOpcode opcode, const MachineOperand *operands);
#define machine_replace(machine, instruction, opcode, ...) \
    machine_replace_with(machine, instruction, opcode, (const MachineOperand[]){__VA_ARGS__})

static inline void machine_delete(MachineInstruction *instruction) {
    *instruction = (MachineInstruction){.operands = instruction->operands};
}

// Deletes `removed`, whose work `kept` now does as well. Debug information is passed on to `kept`.
void machine_absorb(MachineFunction *machine, const MachineInstruction *kept,
                    MachineInstruction *removed);

void machine_drop_deleted(MachineBlock *block);

// Adds an empty block with room for its edges. This moves the blocks.
BlockId machine_add_block(MachineFunction *machine, uint32_t edge_count);

// Puts a new block on an edge: what has been emitted, then a jump. This moves the blocks.
MachineBlock *machine_split_edge(MachineFunction *machine, BlockId from, uint32_t index);
// Builds a flow graph of the blocks as they are now, which machine->flow may no longer describe.
FlowGraph machine_find_dominators(const MachineFunction *machine);

static inline Label machine_label(const MachineFunction *machine, LabelTag tag, uint32_t number) {
    return function_label(machine->global->number, tag, number);
}

// A label of this function's own, for MACHINE_LABEL or for the target to define.
Symbol *machine_new_label(MachineFunction *machine);
// Returns the symbol of read-only data with these bytes. Equal constants usually share a symbol.
const Symbol *machine_pool_constant(MachineFunction *machine, const void *bytes, uint32_t size);
// A symbol that the input need not declare, such as a library routine. The name is not copied.
const Symbol *machine_external_symbol(MachineFunction *machine, const char *name);

// The pointer that holds the address of a symbol that has one.
MachineOperand machine_address_pointer(MachineFunction *machine, const Symbol *symbol);

// The place in the input at which to report a fault in something of this origin.
Location machine_location(const MachineFunction *machine, Origin origin);
// Reports an error there.
#define machine_fail_at(machine, origin, ...) \
    fail_at((machine)->arena->failure, machine_location(machine, origin), __VA_ARGS__)
// Reports, at the current origin, something that iselc cannot compile.
_Noreturn void machine_unsupported(const MachineFunction *machine, const char *what);

// ---- Looking at code ----

#define for_each_instruction(instruction, block)                                           \
    for (MachineInstruction *instruction = (block)->instructions,                          \
                            *instruction##_end = instruction + (block)->instruction_count; \
         instruction != instruction##_end; instruction++)

#define for_each_operand(operand, instruction)                                   \
    for (MachineOperand *operand = (instruction)->operands,                      \
                        *operand##_end = operand + (instruction)->operand_count; \
         operand != operand##_end; operand++)

#define for_each_edge(edge, block)                                                     \
    for (MachineEdge *edge = (block)->edges, *edge##_end = edge + (block)->edge_count; \
         edge != edge##_end; edge++)

static inline const InstructionInfo *machine_info(const MachineFunction *machine,
                                                  const MachineInstruction *instruction) {
    return &machine->tables->instructions[instruction->opcode];
}

// Whether the instruction is a call that comes back. A tail call has PROPERTY_RETURNS as well.
static inline bool is_non_tail_call(const MachineInstruction *instruction) {
    return (instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS;
}

static inline UnitSet machine_units(const MachineFunction *machine, Register reg) {
    return machine->tables->registers[reg].unit_set;
}

static inline bool machine_class_has(const MachineFunction *machine, ClassId class_id,
                                     Register reg) {
    const TargetTables *tables = machine->tables;
    return tables->classes[class_id].containing[tables->registers[reg].units[0]] == reg;
}

// Whether the register is in no class.
static inline bool machine_is_reserved(const MachineFunction *machine, Register reg) {
    for (unsigned class_id = 0; class_id < machine->tables->class_count; class_id++)
        if (machine_class_has(machine, (ClassId)class_id, reg))
            return false;
    return true;
}

static inline MachineInstruction *block_terminator(const MachineBlock *block) {
    return &block->instructions[block->instruction_count - 1];
}

static inline bool machine_optimizes(const MachineFunction *machine) {
    return function_is_optimized(machine->compilation->options, machine->global);
}

// Whether it wants the optimising allocator, which alone lets statepoints share their slots.
static inline bool machine_allocates_globally(const MachineFunction *machine) {
    AllocatorChoice choice = machine->compilation->options->allocator;
    return choice == ALLOCATOR_DEFAULT ? machine_optimizes(machine) || machine->has_stack_maps
                                       : choice == ALLOCATOR_GREEDY;
}

static inline bool machine_applies(const MachineFunction *machine, Optimization optimization) {
    return machine->optimizations & optimization;
}

static inline bool machine_optimizes_for_size(const MachineFunction *machine) {
    return machine->global->attributes->flags & (FUNCTION_OPTIMIZE_SIZE | FUNCTION_MINIMIZE_SIZE);
}

static inline bool machine_compresses(const MachineFunction *machine) {
    return machine->features & machine->tables->traits[TRAIT_COMPRESSED];
}

// The size of each of the function's instructions is a multiple of this many bytes.
static inline unsigned machine_code_unit(const MachineFunction *machine) {
    return machine->isa->patch->code_unit >> machine_compresses(machine);
}

static inline bool uses_sjlj(const MachineFunction *machine) {
    return machine->compilation->options->exception_model == EXCEPTIONS_SJLJ;
}

static inline bool uses_ehabi(const MachineFunction *machine) {
    return machine->target->platform->unwind_format == UNWIND_EHABI && !uses_sjlj(machine);
}

// The personality routine of a function that has one.
const Global *machine_personality(const MachineFunction *machine);

// After allocation: the units that an instruction reads, and those that it writes or clobbers.
UnitSet machine_units_read(const MachineFunction *machine, const MachineInstruction *instruction);
UnitSet machine_units_written(const MachineFunction *machine,
                              const MachineInstruction *instruction);

// Whether the flags, as they are after this instruction of the block, are read.
bool machine_flags_live_after(const MachineBlock *block, const MachineInstruction *instruction);

void machine_print(Buffer *out, const MachineFunction *machine);
// Prints the flow graph in the language of Graphviz. The function must not be allocated yet.
void machine_print_graph(Buffer *out, const MachineFunction *machine);
// Parts of what machine_print writes. An instruction's text starts with a space. An edge's notes
// are its kind and probability, and they end the line.
void machine_print_instruction(Buffer *out, const MachineFunction *machine,
                               const MachineInstruction *instruction);
void edge_print_notes(Buffer *out, EdgeKind kind, float probability);
void machine_verify(const MachineFunction *machine);

#endif
