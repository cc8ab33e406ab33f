// Changing one calling convention into another throughout a module, as -tailcallopt does.
#ifndef ISELC_IR_PASSES_CONVENTIONS_H
#define ISELC_IR_PASSES_CONVENTIONS_H

#include "ir/function.h"

// Changes the convention of the module's functions. The module must not be frozen yet.
void module_replace_convention(Module *module, Convention from, Convention to);
// Changes the convention of the calls in a function.
void function_replace_convention(Function *function, Convention from, Convention to, Arena *arena);

#endif
