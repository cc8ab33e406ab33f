// Changing one calling convention into another throughout a module, as -tailcallopt does.
#ifndef ISELC_IR_PASSES_CONVENTIONS_H
#define ISELC_IR_PASSES_CONVENTIONS_H

#include "ir/function.h"

// Of its functions, before it is frozen.
void module_replace_convention(Module *module, Convention from, Convention to);
// Of its calls.
void function_replace_convention(Function *function, Convention from, Convention to, Arena *arena);

#endif
