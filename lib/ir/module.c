// Questions about a module, and the rules for its globals.
#include "ir/module.h"

int64_t module_flag(const Module *module, const char *key) {
    for (uint32_t i = 0; i < module->flags.count; i++)
        if (text_is(module->flags.items[i].key, key))
            return module->flags.items[i].integer;
    return 0;
}

bool global_is_implicitly_local(const Global *global) {
    return global->linkage == LINKAGE_PRIVATE || global->linkage == LINKAGE_INTERNAL ||
           (global->visibility != VISIBILITY_DEFAULT && global->linkage != LINKAGE_EXTERN_WEAK);
}

const char *global_spelling(const Global *global, Arena *arena) {
    Buffer out = {.arena = arena};
    name_print(&out, '@', global->name);
    return buffer_terminated(&out);
}

// Each *_fault function returns the rest of a sentence about a global, or NULL if all is well.

static const char *linkage_fault(const Global *global) {
    Linkage linkage = global->linkage;
    bool is_local = linkage == LINKAGE_PRIVATE || linkage == LINKAGE_INTERNAL;
    if (!global->is_definition && linkage != LINKAGE_EXTERNAL && linkage != LINKAGE_EXTERN_WEAK)
        return "is only declared, so its linkage must be external or extern_weak";
    if (global->is_definition && linkage == LINKAGE_EXTERN_WEAK)
        return "is defined here, so its linkage cannot be extern_weak";
    if (is_local && global->visibility != VISIBILITY_DEFAULT)
        return "is private or internal, so it cannot also be hidden or protected";
    if (global->kind != GLOBAL_VARIABLE &&
        (linkage == LINKAGE_COMMON || linkage == LINKAGE_APPENDING))
        return "is not a variable, so its linkage cannot be common or appending";
    if (global->dll_storage == DLL_IMPORT && global->is_definition &&
        linkage != LINKAGE_AVAILABLE_EXTERNALLY)
        return "is defined here, so it cannot be dllimport";
    if (is_local && global->dll_storage == DLL_EXPORT)
        return "is private or internal, so it cannot be dllexport";
    if (global->comdat && !global->is_definition)
        return "is only declared, so it cannot be in a comdat";
    return NULL;
}

// An array of { i32 priority, ptr function, ptr data }, whose last field older IR leaves out.
static bool is_constructor_list(const Type *type) {
    const Type *entry = type->kind == TYPE_ARRAY ? type->element : NULL;
    return entry && entry->kind == TYPE_STRUCT && (entry->count == 2 || entry->count == 3) &&
           type_is_integer(entry->members[0], 32) && entry->members[1]->kind == TYPE_POINTER &&
           entry->members[entry->count - 1]->kind == TYPE_POINTER;
}

static const char *variable_fault(const Global *global) {
    const Type *type = global->value_type;
    if (type->kind == TYPE_VOID || type->kind >= TYPE_FUNCTION)
        return "has a type that cannot be stored in memory";
    if (type->has_scalable_size)
        return "cannot be a scalable vector";
    if (global->is_definition && !type->is_sized)
        return "is defined with an opaque type, which has no size";
    if (global->linkage == LINKAGE_APPENDING && type->kind != TYPE_ARRAY)
        return "has appending linkage, so it must be an array";
    if (global->linkage == LINKAGE_COMMON &&
        (global->is_constant || global->comdat || !constant_is_zero(global->initializer)))
        return "has common linkage, so it must start as zero, be writable and be in no comdat";
    if ((text_is(global->name, "llvm.global_ctors") ||
         text_is(global->name, "llvm.global_dtors")) &&
        !is_constructor_list(type))
        return "must be an array of { i32, ptr, ptr }";
    if ((text_is(global->name, "llvm.used") || text_is(global->name, "llvm.compiler.used")) &&
        (type->kind != TYPE_ARRAY || type->element->kind != TYPE_POINTER))
        return "must be an array of pointers";
    return NULL;
}

static const char *function_fault(const Global *global) {
    const Type *type = global->value_type;
    if (global->intrinsic != INTRINSIC_NONE)
        return global->is_definition ? "cannot be defined: names that start with 'llvm.' are "
                                       "reserved for intrinsics"
                                     : NULL;
    if (!global->is_definition)
        return NULL;
    if (!type->element->is_sized && type->element->kind != TYPE_VOID)
        return "returns a type that has no size";
    for (uint64_t i = 0; i < type->count; i++)
        if (!type->members[i]->is_sized)
            return "has a parameter whose type has no size";
    if ((global->prefix && !global->prefix->type->is_sized) ||
        (global->prologue && !global->prologue->type->is_sized))
        return "has prefix or prologue data whose type has no size";
    return NULL;
}

const Global *constant_base_global(const Constant *address) {
    while (address->kind == CONSTANT_EXPRESSION)
        address = address->elements[0];
    return address->kind == CONSTANT_GLOBAL ? address->global : NULL;
}

// Follows the chain of aliases to its end. `reached_from` holds, for each alias, the first alias
// whose chain led through it. That reveals a cycle, and keeps any chain from being followed twice.
static const char *alias_fault(const Global *alias, uint32_t *reached_from) {
    const Global *target = alias;
    while (target && target->kind == GLOBAL_ALIAS && reached_from[target->number] == UINT32_MAX) {
        reached_from[target->number] = alias->number;
        if (target->initializer->kind == CONSTANT_SCALAR)
            return NULL;
        target = constant_base_global(target->initializer);
    }
    if (!target || !target->is_definition)
        return "must be an alias of something that this module defines, or of a literal address";
    if (target->kind == GLOBAL_ALIAS && reached_from[target->number] == alias->number)
        return "leads to a cycle of aliases";
    return NULL;
}

static const char *ifunc_fault(const Global *ifunc) {
    const Global *resolver = constant_base_global(ifunc->initializer);
    bool is_valid = resolver && resolver->is_definition && resolver->kind != GLOBAL_VARIABLE &&
                    resolver->kind != GLOBAL_IFUNC;
    return is_valid ? NULL : "needs a resolver function that this module defines";
}

static const char *global_fault(const Global *global, uint32_t *reached_from) {
    const char *fault = linkage_fault(global);
    if (fault)
        return fault;
    switch (global->kind) {
    case GLOBAL_VARIABLE: return variable_fault(global);
    case GLOBAL_FUNCTION: return function_fault(global);
    case GLOBAL_ALIAS: return alias_fault(global, reached_from);
    default: return ifunc_fault(global);
    }
}

static void verify_attributes(const Global *function, Arena *arena) {
    const Type *type = function->value_type;
    const char *fault = parameter_attributes_fault(&function->result_attributes, type->element);
    for (uint64_t i = 0; i < type->count && !fault; i++)
        if (function->parameter_attributes[i].flags)
            fault =
                parameter_attributes_fault(&function->parameter_attributes[i], type->members[i]);
    if (fault)
        fail_at(arena->failure, function->location, "%s", fault);
}

void module_verify(const Module *module, Arena *arena) {
    uint32_t *reached_from = arena_indices(arena, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        const char *fault = global_fault(global, reached_from);
        if (fault)
            fail_at(arena->failure, global->location, "%s %s", global_spelling(global, arena),
                    fault);
        if (global->kind == GLOBAL_FUNCTION)
            verify_attributes(global, arena);
    }
}
