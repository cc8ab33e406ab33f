// Instructions that make addresses or access memory. One that returns a node returns the
// instruction's value.
#ifndef ISELC_LOWER_INSTRUCTIONS_MEMORY_H
#define ISELC_LOWER_INSTRUCTIONS_MEMORY_H

#include "lower/values/builder.h"

NodeId build_alloca(Builder *builder, const Instruction *instruction);
NodeId build_element_pointer(Builder *builder, const Instruction *instruction);
void build_load(Builder *builder, const Instruction *instruction);
void build_store(Builder *builder, const Instruction *instruction);
// A fence, a cmpxchg, an atomicrmw, or an atomic load or store.
void build_atomic(Builder *builder, const Instruction *instruction);

#endif
