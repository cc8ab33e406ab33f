// What a call asks of its statepoint, and the globals that the shadow-stack collector needs.
#include "ir/collectors.h"

#define DEFAULT_STATEPOINT_ID UINT64_C(0xABCDEF0F)

// ---- Statepoints ----

static uint64_t number_attribute(const Instruction *call, const char *key, uint64_t otherwise,
                                 Failure *failure) {
    const Text *text = attributes_find(call->call->attributes, key);
    if (!text)
        return otherwise;
    uint64_t number = 0;
    bool is_valid = text->length > 0;
    for (uint32_t i = 0; is_valid && i < text->length; i++) {
        unsigned digit = (unsigned)(text->bytes[i] - '0');
        is_valid = digit < 10 && !__builtin_mul_overflow(number, 10, &number) &&
                   !__builtin_add_overflow(number, digit, &number);
    }
    if (!is_valid)
        fail_at(failure, call->location, "\"%s\" must be a decimal number of at most 64 bits", key);
    return number;
}

StatepointRequest statepoint_request(const Instruction *call, Failure *failure) {
    uint64_t id = number_attribute(call, "statepoint-id", DEFAULT_STATEPOINT_ID, failure);
    return (StatepointRequest){id,
                               number_attribute(call, "statepoint-num-patch-bytes", 0, failure)};
}

bool is_root_slot(const Function *function, ValueId value) {
    if (value_is_constant(value))
        return false;
    const Instruction *slot = &function->instructions.items[value];
    if (slot->opcode != IR_GETELEMENTPTR)
        return slot->opcode == IR_ALLOCA;
    const ValueId *operands = instruction_operands(function, slot);
    return slot->type->kind == TYPE_POINTER && type_is_reference(slot->element_type) &&
           slot->operand_count == 2 && value_is_constant(operands[1]) &&
           !value_is_constant(operands[0]) &&
           function->instructions.items[operands[0]].opcode == IR_ALLOCA;
}

// ---- The shadow stack ----

static Global *find_or_declare(Module *module, Global wanted, Arena *arena) {
    array_for_each (global, &module->globals)
        if (text_equal((*global)->name, wanted.name))
            return *global;
    wanted.number = module->globals.count;
    array_push(arena, &module->globals, arena_copy(arena, Global, &wanted, 1));
    return array_last(&module->globals);
}

static const Constant *make_constant(Constant constant, Arena *arena) {
    return arena_copy(arena, Constant, &constant, 1);
}

// Defines the variable that heads the list of shadow-stack frames. Every module that uses it may
// define it, and the linker keeps one.
static const Global *define_root_chain(Module *module, const Global *user, Arena *arena) {
    const Type *pointer = user->pointer_type;
    Global *chain = find_or_declare(module,
                                    (Global){.name = TEXT("llvm_gc_root_chain"),
                                             .location = user->location,
                                             .kind = GLOBAL_VARIABLE,
                                             .value_type = pointer,
                                             .pointer_type = pointer},
                                    arena);
    if (chain->kind != GLOBAL_VARIABLE || chain->value_type->kind != TYPE_POINTER)
        fail_at(arena->failure, chain->location,
                "@llvm_gc_root_chain must be a variable that holds a pointer");
    if (!chain->is_definition) {
        chain->is_definition = true;
        chain->linkage = LINKAGE_LINK_ONCE;
        chain->initializer =
            make_constant((Constant){.type = chain->value_type, .kind = CONSTANT_SCALAR}, arena);
    }
    return chain;
}

// C's personality runs cleanups for the exceptions of any language.
static const Constant *cleanup_personality(Module *module, Text name, const Global *user,
                                           Arena *arena) {
    static const FunctionAttributes no_attributes;
    const Global *routine = find_or_declare(module,
                                            (Global){.name = name,
                                                     .location = user->location,
                                                     .kind = GLOBAL_FUNCTION,
                                                     .value_type = user->value_type,
                                                     .pointer_type = user->pointer_type,
                                                     .attributes = &no_attributes},
                                            arena);
    return make_constant(
        (Constant){.type = routine->pointer_type, .kind = CONSTANT_GLOBAL, .global = routine},
        arena);
}

void prepare_collectors(Module *module, Text personality_name, Arena *arena) {
    const Constant *personality = NULL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *function = module->globals.items[i];
        if (!function->is_definition || !uses_shadow_stack(function))
            continue;
        if (!module->root_chain) {
            module->root_chain = define_root_chain(module, function, arena);
            personality = cleanup_personality(module, personality_name, function, arena);
        }
        if (!function->personality)
            function->personality = personality;
    }
}
