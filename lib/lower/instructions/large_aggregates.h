// Instructions whose operand or result is a large aggregate.
#ifndef ISELC_LOWER_INSTRUCTIONS_LARGE_AGGREGATES_H
#define ISELC_LOWER_INSTRUCTIONS_LARGE_AGGREGATES_H

#include "lower/values/builder.h"

void build_large_load(Builder *builder, const Instruction *instruction, Access from);
// extractvalue, insertvalue, select or freeze.
void build_large_operation(Builder *builder, const Instruction *instruction);
// Once all of the block's phis have their parameters.
void copy_large_phis(Builder *builder);

#endif
