// The landing pads that calls unwind to.
#ifndef ISELC_LOWER_INSTRUCTIONS_LANDING_PADS_H
#define ISELC_LOWER_INSTRUCTIONS_LANDING_PADS_H

#include "lower/values/builder.h"

void build_landing_pad(Builder *builder, const Instruction *instruction);
// Its clauses, as the exception table needs them.
const LandingPad *describe_landing_pad(Builder *builder, const Instruction *instruction);
// The selector value of a type in a landing pad's clause.
uint32_t builder_type_selector(Builder *builder, const Constant *type);

#endif
