// The state of lowering one function, which every layer from here up shares. IR block n begins as
// DAG block n.
#ifndef ISELC_LOWER_VALUES_BUILDER_H
#define ISELC_LOWER_VALUES_BUILDER_H

#include "dag/nodes.h"
#include "lower/helpers/call_description.h"
#include "support/table.h"

typedef struct StatepointNote StatepointNote;
typedef struct ShadowFrame ShadowFrame;
typedef struct FunctionContext FunctionContext;
typedef struct FuncletBuilder FuncletBuilder;

typedef struct Builder {
    Dag *dag;
    const Function *function;
    // For each instruction: its node or, for an aggregate, where its nodes start in `leaves`. The
    // node of a large aggregate is its address: see large_values.h.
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
    NodeId asm_exit;               // of the latest asm goto: which exit it took, or NO_NODE
    NodeId swift_error;            // the slot for the value behind its swifterror argument
    NodeId saved_stack_pointer;    // the slot where each invoke saves it, if a callee may move it
    IndexArray variadic_registers; // as they were on entry, if a musttail call passes them on
    uint32_t *label_numbers;       // of the IR blocks, if their addresses are only numbers
    NodeId scratch;                // memory that any intrinsic may use while it lasts
    uint64_t scratch_size;
    Table caught_types;     // finds a global in MachineFunction.caught_types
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

    FunctionContext *function_context; // NULL unless it has an invoke and uses SjLj exceptions
    FuncletBuilder *funclets;          // NULL unless it has funclets
} Builder;

static inline ValueId operand_id(const Builder *builder, const Instruction *instruction,
                                 uint32_t index) {
    return instruction_operands(builder->function, instruction)[index];
}

// The instruction's entry in Builder.values.
static inline uint32_t *builder_value_of(Builder *builder, const Instruction *instruction) {
    return &builder->values[instruction - builder->function->instructions.items];
}

#endif
