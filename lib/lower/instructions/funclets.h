// The pads of funclets, and the instructions that lead to them. machine/funclets.h has the plan.
#ifndef ISELC_LOWER_INSTRUCTIONS_FUNCLETS_H
#define ISELC_LOWER_INSTRUCTIONS_FUNCLETS_H

#include "lower/values/edges.h"

// These are all for a function that has funclets.

// Before the first block, and after the last.
void prepare_funclets(Builder *builder);
void finish_funclets(Builder *builder);

// Around the instructions of each block. The first builds those of a pad, and returns the index of
// the first that is left.
ValueId enter_funclet_block(Builder *builder);
void leave_funclet_block(Builder *builder);

// The same as build_destination, for a successor that is a pad. It stores the values of phis.
Destination build_unwind_destination(Builder *builder, uint32_t index);

// A catchswitch, a catchret or a cleanupret.
void build_funclet_terminator(Builder *builder, const Instruction *instruction);

#endif
