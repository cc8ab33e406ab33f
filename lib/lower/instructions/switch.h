// Jumps with many destinations.
#ifndef ISELC_LOWER_INSTRUCTIONS_SWITCH_H
#define ISELC_LOWER_INSTRUCTIONS_SWITCH_H

#include "lower/values/builder.h"

void build_switch(Builder *builder, const Instruction *instruction);
// Goes to the successor whose entry in `numbers`, which has one for each IR block, is `value`.
void build_numbered_jump(Builder *builder, NodeId value, const uint32_t *numbers);

#endif
