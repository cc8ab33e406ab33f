// The instructions that move values of any type, aggregates included.
#ifndef ISELC_LOWER_INSTRUCTIONS_AGGREGATES_H
#define ISELC_LOWER_INSTRUCTIONS_AGGREGATES_H

#include "lower/values/builder.h"

// extractvalue or insertvalue.
void build_member_access(Builder *builder, const Instruction *instruction);
// select or freeze.
void build_leaf_by_leaf(Builder *builder, const Instruction *instruction);
// A parameter of the block for each leaf.
void build_phi(Builder *builder, const Instruction *instruction);

#endif
