// From a value of the IR to its nodes, and back.
#ifndef ISELC_LOWER_VALUES_VALUES_H
#define ISELC_LOWER_VALUES_VALUES_H

#include "lower/helpers/segments.h"
#include "lower/values/constants.h"

// Of a scalar or vector.
static inline NodeId build_value(Builder *builder, ValueId value) {
    return value_is_constant(value)
               ? build_constant(builder, value_constant(builder->function, value))
               : builder->values[value];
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

// Appends a node for each leaf of a value of any type.
void build_leaves(Builder *builder, ValueId value, IndexArray *nodes);
// Gives an instruction of any type its nodes, one for each leaf.
void builder_define(Builder *builder, const Instruction *instruction, const NodeId *nodes);

#endif
