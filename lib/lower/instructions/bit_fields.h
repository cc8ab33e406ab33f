// Reading and replacing a run of bits in a value.
#ifndef ISELC_LOWER_INSTRUCTIONS_BIT_FIELDS_H
#define ISELC_LOWER_INSTRUCTIONS_BIT_FIELDS_H

#include "lower/values/builder.h"

NodeId build_bit_field(Builder *builder, const Instruction *instruction);

#endif
