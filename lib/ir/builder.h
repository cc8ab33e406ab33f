// Putting a function's body together, for a reader of any format. The reader appends blocks,
// instructions and operands in order, fills in those that referred ahead, and then links them.
#ifndef ISELC_IR_BUILDER_H
#define ISELC_IR_BUILDER_H

#include "ir/constants/fold.h"

// Stands for an operand or block that is defined further on, until the reader fills it in.
#define UNRESOLVED UINT32_MAX

typedef struct FunctionBuilder {
    Function *function;
    TypeTable *types;
    Arena *arena;
    IndexArray incoming_blocks; // one for each operand of each phi, in order
    bool has_phis;
} FunctionBuilder;

// Makes the function and its parameters. The arrays start with room for about that many
// instructions.
void builder_start(FunctionBuilder *builder, const Global *global, uint32_t expected_instructions,
                   TypeTable *types, Arena *arena);

// Returns the new block, to be named. The previous one must have ended with a terminator.
Block *builder_start_block(FunctionBuilder *builder);

// The instruction stays where it is until the next one starts.
static inline Instruction *builder_start_instruction(FunctionBuilder *builder, IrOpcode opcode,
                                                     Location location) {
    Function *function = builder->function;
    Instruction *instruction = array_add(builder->arena, &function->instructions);
    *instruction = (Instruction){.type = builder->types->simple[TYPE_VOID],
                                 .first_operand = function->operands.count,
                                 .location = location,
                                 .debug_location = UINT32_MAX,
                                 .opcode = (uint8_t)opcode};
    return instruction;
}

static inline void builder_end_instruction(FunctionBuilder *builder, Instruction *instruction) {
    instruction->operand_count = builder->function->operands.count - instruction->first_operand;
}

static inline void instruction_count_use(Instruction *definition) {
    definition->use_count += definition->use_count != UINT8_MAX;
}

// Takes back the use of a value that is no longer an operand.
void function_forget_use(Function *function, ValueId value);

static inline void builder_add_operand(FunctionBuilder *builder, ValueId value) {
    *array_add(builder->arena, &builder->function->operands) = value;
}

static inline void builder_add_constant(FunctionBuilder *builder, const Constant *constant) {
    Function *function = builder->function;
    builder_add_operand(builder, function->constants.count | CONSTANT_VALUE);
    *array_add(builder->arena, &function->constants) = constant;
}

static inline void builder_add_successor(FunctionBuilder *builder, BlockId block) {
    *array_add(builder->arena, &builder->function->successors) = (Successor){block, 0};
    array_last(&builder->function->blocks).successor_count++;
}

// Must be told of each phi as it starts.
void builder_check_phi(FunctionBuilder *builder, const Instruction *phi);

// Strengthens the ordering of a cmpxchg to cover the one for failure.
void builder_add_failure_ordering(FunctionBuilder *builder, Instruction *instruction,
                                  AtomicOrdering failure);

// Sets the path of an extractvalue or insertvalue, and returns the type of the member it names.
const Type *builder_set_path(FunctionBuilder *builder, Instruction *instruction,
                             const Type *aggregate, const uint32_t *indices, uint32_t index_count);

// Sets the mask and the type of a shufflevector whose operands have the type `source`.
void builder_set_mask(FunctionBuilder *builder, Instruction *instruction, const Type *source,
                      const Constant *mask);

// Finds the predecessors, puts the operands of phis in their order, and finds the dominators.
Function *builder_link(FunctionBuilder *builder);

#endif
