// The instructions that end a block.
#ifndef ISELC_LOWER_INSTRUCTIONS_TERMINATORS_H
#define ISELC_LOWER_INSTRUCTIONS_TERMINATORS_H

#include "lower/values/builder.h"

void build_terminator(Builder *builder, const Instruction *instruction);
// After a block: builds the blocks by which its indirectbr enters each destination.
void build_computed_entries(Builder *builder);

#endif
