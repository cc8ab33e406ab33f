// Changing one calling convention into another.
#include "ir/passes/conventions.h"

void module_replace_convention(Module *module, Convention from, Convention to) {
    array_for_each (global, &module->globals)
        if ((*global)->convention == from)
            (*global)->convention = to;
}

void function_replace_convention(Function *function, Convention from, Convention to, Arena *arena) {
    array_for_each (instruction, &function->instructions) {
        if (!ir_opcode_is_call(instruction->opcode) || instruction->call->convention != from)
            continue;
        CallSite *call = arena_copy(arena, CallSite, instruction->call, 1);
        call->convention = to;
        instruction->call = call;
    }
}
