// What the files of the DAG builder share. IR block n begins as DAG block n.
#ifndef ISELC_LOWER_BUILDER_H
#define ISELC_LOWER_BUILDER_H

#include "dag/segments.h"
#include "lower/call.h"
#include "lower/call_description.h"

typedef struct StatepointNote StatepointNote;
typedef struct ShadowFrame ShadowFrame;

typedef struct Builder {
    Dag *dag;
    const Function *function;
    // For each instruction: its node or, for an aggregate, where its nodes start in `leaves`. The
    // node of a large aggregate is its address: see large_aggregates.c.
    uint32_t *values;
    IndexArray leaves;
    const Block *block;            // being built
    IndexArray edge_arguments;     // of that block's destinations
    BlockId *computed_entries;     // for each IR block, the block that its address leads to, if any
    IndexArray unbuilt_entries;    // IR blocks whose computed entries have yet to be built
    uint32_t *first_successors;    // scratch for switches, with an entry for each IR block
    const ValueId *alloca_leaders; // see share_allocas
    NodeId *shared_allocas;        // the address of each leader, once it has one
    NodeId struct_return;          // the function's own sret pointer
    NodeId asm_way_out;            // what the latest inline assembly gave
    NodeId swift_error;            // where it keeps the value behind its swifterror argument
    NodeId saved_stack_pointer;    // where each invoke leaves that, if a callee may move it
    IndexArray variadic_registers; // as they were on entry, if a musttail call passes them on
    uint32_t *label_numbers;       // of the IR blocks, if their addresses are only numbers
    NodeId scratch;                // memory that any intrinsic may use while it lasts
    uint64_t scratch_size;
    bool *is_address_taken; // of each alloca, under strong stack protection; otherwise NULL
    bool checks_guard;      // before it leaves
    bool has_invoked;
    bool has_looked_for_setjmp; // in the blocks that are yet to be built too
    bool has_large_phis;        // that have yet to be copied
    bool block_has_ended;       // by a tail call

    StatepointNote *statepoint_notes; // for each instruction, from the first statepoint on
    IndexArray map_slots;             // that stack maps share for values that fit no register
    uint32_t map_slots_taken;         // by the stack map being built: the first ones
    ShadowFrame *shadow_frame;        // NULL unless the function has a gcroot
} Builder;

// ---- Values ----

NodeId build_constant(Builder *builder, const Constant *constant);

// Of a scalar or vector.
static inline NodeId build_value(Builder *builder, ValueId value) {
    return value_is_constant(value)
               ? build_constant(builder, value_constant(builder->function, value))
               : builder->values[value];
}

static inline ValueId operand_id(const Builder *builder, const Instruction *instruction,
                                 uint32_t index) {
    return instruction_operands(builder->function, instruction)[index];
}

static inline NodeId build_operand(Builder *builder, const Instruction *instruction,
                                   uint32_t index) {
    return build_value(builder, operand_id(builder, instruction, index));
}

// Of a pointer through which the instruction accesses memory.
static inline NodeId build_address(Builder *builder, const Instruction *instruction,
                                   uint32_t index) {
    ValueId pointer = operand_id(builder, instruction, index);
    return dag_in_address_space(builder->dag, value_type(builder->function, pointer)->address_space,
                                build_value(builder, pointer));
}

// The instruction's entry in Builder.values.
static inline uint32_t *builder_value_of(Builder *builder, const Instruction *instruction) {
    return &builder->values[instruction - builder->function->instructions.items];
}

// Appends a node for each leaf of a value of any type.
void build_leaves(Builder *builder, ValueId value, IndexArray *nodes);
// The leaves of a type, or a diagnostic if it has too many.
Leaf *builder_find_leaves(Builder *builder, const Type *type);
// Gives an instruction of any type its nodes, one for each leaf.
void builder_define(Builder *builder, const Instruction *instruction, const NodeId *nodes);

// ---- Large aggregates ----

static inline bool type_is_large(const Type *type) {
    return type->leaf_count > MOST_LEAVES_APART;
}

// Where the value is. Nothing may write there.
Access build_large_value(Builder *builder, ValueId value);
void store_large_value(Builder *builder, Access to, ValueId value);
// Gives the instruction new memory to hold its value.
Access builder_define_large(Builder *builder, const Instruction *instruction);
void build_large_load(Builder *builder, const Instruction *instruction, Access from);
// extractvalue, insertvalue, select or freeze.
void build_large_operation(Builder *builder, const Instruction *instruction);
// Once all of the block's phis have their parameters.
void copy_large_phis(Builder *builder);

// ---- Tail calls ----

typedef enum Jump { JUMP_NEVER, JUMP_ALWAYS, JUMP_ON_CONDITION } Jump;

// Whether the call takes the place of this function. The condition is the target's.
Jump choose_jump(Builder *builder, const Instruction *instruction, const CallDescription *call,
                 NodeId callee, const NodeId *arguments);
// In the entry block of a variadic function, and at each of its musttail calls.
void receive_variadic_registers(Builder *builder);
void forward_variadic_registers(Builder *builder, CallDescription *call, IndexArray *arguments);

// ---- The stack protector ----

NodeId dag_load_stack_guard(Dag *dag);
// In the entry block: sets the guard, if the function needs one.
void protect_stack(Builder *builder);
// Before leaving a function that has a guard.
void check_stack_guard(Builder *builder);
// EXPOSURE_NONE unless the function's protection is against an overflow of the alloca.
Exposure alloca_exposure(const Builder *builder, const Instruction *alloca);

// ---- Instrumentation ----

// Call the profilers that the function asks for, if any.
void instrument_entry(Dag *dag);
void instrument_exit(Dag *dag);
// Beside a call: if it is `nomerge` or `noduplicate`, keeps it from being shared or copied.
void keep_apart(Builder *builder, const Instruction *call);

// ---- Instructions. Each that returns a node returns the instruction's value. ----

// A binary operator or a cast, as in an instruction or a constant expression.
NodeId build_operator(Dag *dag, IrOpcode opcode, unsigned flags, ValueType type, NodeId a,
                      NodeId b);
NodeId build_bit_field(Builder *builder, const Instruction *instruction);

NodeId build_alloca(Builder *builder, const Instruction *instruction);
NodeId build_element_pointer(Builder *builder, const Instruction *instruction);
void build_load(Builder *builder, const Instruction *instruction);
void build_store(Builder *builder, const Instruction *instruction);
void load_leaves(Builder *builder, const Type *type, Access from, NodeId *nodes);
void store_leaves(Builder *builder, const Type *type, Access to, const NodeId *nodes);

void build_atomic(Builder *builder, const Instruction *instruction);
// A relaxed store, or a load if `value` is NO_NODE.
NodeId dag_access_by_libatomic(Dag *dag, ValueType type, NodeId address, NodeId value);
// Also an invoke or callbr, without its terminator.
void build_call(Builder *builder, const Instruction *instruction);
// A call of a library function without the call, or NO_NODE.
NodeId build_known_call(Builder *builder, const Instruction *call, const Global *callee);
// `shortcut` if the condition holds, and otherwise what the call gives. Begins a new block.
NodeId dag_shortcut_or_call(Dag *dag, NodeId is_usual, NodeId shortcut, LibraryCall call);
void build_landing_pad(Builder *builder, const Instruction *instruction);
// The selector value of a type in a landing pad's clause.
uint32_t builder_type_selector(Builder *builder, const Constant *type);
void build_terminator(Builder *builder, const Instruction *instruction);
void build_switch(Builder *builder, const Instruction *instruction);
// Goes to the successor whose entry in `numbers`, which has one for each IR block, is `value`.
void build_numbered_jump(Builder *builder, NodeId value, const uint32_t *numbers);
void build_computed_entries(Builder *builder);

// ---- Edges ----

// A block, and the arguments that an edge to it passes: a run of Builder.edge_arguments.
typedef struct Destination {
    BlockId block;
    uint32_t first_argument, argument_count;
} Destination;

// Successor `index` of the block being built. Call it before creating the terminator.
Destination build_destination(Builder *builder, uint32_t index);
void build_edge(Builder *builder, Destination to, EdgeKind kind, float probability);
void build_jump(Builder *builder, Destination to);

// The weights of a branch's two edges. If they are guesses, they are negative.
typedef struct Odds {
    float if_true, if_false;
} Odds;

void build_branch(Builder *builder, NodeId condition, Destination if_true, Destination if_false,
                  Odds odds);

#endif
