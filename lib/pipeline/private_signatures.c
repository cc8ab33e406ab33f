// Refusing every way but a direct call to reach a function that has a private signature.
#include "pipeline/private_signatures.h"

#include "emit/data.h"
#include "ir/function.h"
#include "target/subtarget.h"

typedef struct Checker {
    FeatureSet features; // that give scalable vectors
    Failure *failure;
    Location location;
} Checker;

static Checker new_checker(const Compilation *compilation, Failure *failure) {
    return (Checker){compilation->target->isa->tables->traits[TRAIT_SCALABLE_VECTORS], failure,
                     NO_LOCATION};
}

static bool has_private_signature(const Checker *checker, const Global *global) {
    if (global->kind != GLOBAL_FUNCTION || !global->is_definition ||
        (global->subtarget->features & checker->features))
        return false;
    const Type *type = global->value_type;
    for (uint64_t i = 0; i < type->count; i++)
        if (type->members[i]->has_scalable_size)
            return true;
    return type->element->has_scalable_size;
}

static _Noreturn void refuse(const Checker *checker, const char *action, const Global *function) {
    fail_at(checker->failure, checker->location,
            "%s '@%.*s' is not supported: it has a scalable vector in its signature, but lacks the "
            "features for scalable vectors",
            action, TEXT_ARGUMENTS(function->name));
}

static void check_address(void *checker, const Constant *address) {
    if (address->kind == CONSTANT_GLOBAL && has_private_signature(checker, address->global))
        refuse(checker, "taking the address of", address->global);
}

// The constant may be NULL.
static void check_constant(Checker *checker, const Constant *constant) {
    if (constant)
        constant_visit_addresses(constant, check_address, checker);
}

void check_private_signatures(Compilation *compilation, Failure *failure) {
    Checker checker = new_checker(compilation, failure);
    if (!checker.features)
        return;
    array_for_each (each, &compilation->module->globals) {
        if (LIKELY(!has_private_signature(&checker, *each)))
            continue;
        checker.location = (*each)->location;
        if ((*each)->linkage != LINKAGE_PRIVATE && (*each)->linkage != LINKAGE_INTERNAL)
            refuse(&checker, "exporting", *each);
        compilation->has_private_signatures = true;
    }
    if (!compilation->has_private_signatures)
        return;
    array_for_each (each, &compilation->module->globals) {
        checker.location = (*each)->location;
        check_constant(&checker, (*each)->initializer);
        check_constant(&checker, (*each)->prefix);
        check_constant(&checker, (*each)->prologue);
    }
}

void check_uses_of_private_signatures(const Compilation *compilation, const Function *function,
                                      Failure *failure) {
    if (LIKELY(!compilation->has_private_signatures))
        return;
    Checker checker = new_checker(compilation, failure);
    array_for_each (instruction, &function->instructions) {
        const ValueId *operands = instruction_operands(function, instruction);
        uint32_t first = ir_opcode_is_call(instruction->opcode) ? 1 : 0; // past the callee
        checker.location = instruction->location;
        for (uint32_t i = first; i < instruction->operand_count; i++)
            check_constant(&checker, value_constant(function, operands[i]));
    }
}
