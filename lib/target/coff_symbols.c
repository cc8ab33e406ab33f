// Names, leaders and pointers for the globals of a COFF object.
#include "target/coff_symbols.h"

#include "object/gnu_syntax.h"

// ---- Names ----

// What x86_vectorcallcc adds to a name: the size of the arguments, each rounded up to a word.
static uint64_t argument_bytes(const Global *function) {
    const Type *type = function->value_type;
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < type->count; i++) {
        const ParameterAttributes *attributes = &function->parameter_attributes[i];
        const Type *passed =
            attributes->flags & PARAMETER_BY_VALUE ? attributes->type : type->members[i];
        if (!(attributes->flags & PARAMETER_STRUCT_RETURN))
            bytes += align_up(passed->size, function->pointer_type->size);
    }
    return bytes;
}

// A name that starts with \01 is to stand as it is, and one with '?' is decorated already.
static Text decorated_name(const Global *global, Arena *arena) {
    Text name = global->name;
    if (text_starts_with(name, "\1"))
        return (Text){name.bytes + 1, name.length - 1};
    const Global *function =
        global->kind == GLOBAL_ALIAS ? constant_base_global(global->initializer) : global;
    if (!function || function->kind != GLOBAL_FUNCTION ||
        function->convention != CONVENTION_VECTORCALL || text_starts_with(name, "?") ||
        global_has_local_linkage(global))
        return name;
    Buffer decorated = {.arena = arena};
    buffer_text(&decorated, name);
    buffer_string(&decorated, "@@");
    buffer_unsigned(&decorated, argument_bytes(function));
    return buffer_contents(&decorated);
}

void name_coff_symbols(Module *module, Arena *arena) {
    CoffSymbol *next = arena_new(arena, CoffSymbol, module->globals.count);
    array_for_each (each, &module->globals) {
        Global *global = *each;
        if (global->kind == GLOBAL_IFUNC)
            fail_at(arena->failure, global->location, "an ifunc is not supported in COFF");
        if (global->dll_storage == DLL_IMPORT && global->tls != TLS_NONE)
            fail_at(arena->failure, global->location,
                    "a thread_local variable cannot be imported from a DLL");
        bool leads = global->comdat && !global_has_local_linkage(global);
        *next = (CoffSymbol){decorated_name(global, arena), leads ? global : NULL};
        global->coff = next++;
    }
}

Label import_label(const Global *global, Arena *arena) {
    Buffer text = {.arena = arena};
    buffer_string(&text, "__imp_");
    buffer_text(&text, global->coff->name);
    Text name = buffer_contents(&text);
    return is_plain_name(name) ? named_label(name) : oddly_named_label(name);
}

// ---- Binding ----

// An alias shares the section of its aliasee, and leads it if the aliasee cannot. That is how a
// vtable is named under Microsoft's ABI.
static void join_comdat_of_aliasee(const Global *alias) {
    enum { LONGEST_CHAIN = 64 };
    const Global *object = alias;
    for (int step = 0; object && object->kind == GLOBAL_ALIAS && step < LONGEST_CHAIN; step++)
        object = constant_base_global(object->initializer);
    if (!object || !object->comdat || global_has_local_linkage(alias))
        return;
    if (!object->coff->leader || text_equal(alias->name, object->comdat->name))
        ((CoffSymbol *)object->coff)->leader = global_has_local_linkage(object) ? alias : object;
    ((CoffSymbol *)alias->coff)->leader = object->coff->leader;
}

bool is_weak_coff_definition(const Global *global) {
    return global->symbol.is_replaceable && !global->coff->leader &&
           (global->linkage != LINKAGE_COMMON || global->section.length || global->tls != TLS_NONE);
}

// The linker makes a stub for a function that turns out to be in a DLL. GNU as gets the distance to
// a weak definition wrong, and GNU ld its offset in a section, though neither its address. Only an
// emulated thread-local variable can be in a DLL.
static bool needs_pointer(const Compilation *compilation, const Global *global) {
    if (global_is_imported(global) || global->linkage == LINKAGE_EXTERN_WEAK ||
        global->metadata.is_absolute || is_weak_coff_definition(global))
        return true;
    if (global_is_emitted(global))
        return global->kind == GLOBAL_ALIAS && !global->symbol.is_local;
    return global->kind == GLOBAL_VARIABLE && !global->is_dso_local && !global->symbol.tls &&
           compilation->target->platform->imports_automatically;
}

// Code never names an import, so that needs no plain alias. To mention its name at all would be to
// ask the linker for a symbol that may not exist.
static void give_pointer(Global *global, Arena *arena) {
    Label label = module_label(TAG_POINTER, global->number);
    if (global_is_imported(global) && global_has_plain_alias(global))
        global->symbol.name = spell_label(arena, global_label(global));
    else if (global_is_imported(global))
        label = import_label(global, arena);
    give_address_pointer(global, label, arena);
}

void bind_coff_symbols(const Compilation *compilation, Module *module, Arena *arena) {
    array_for_each (global, &module->globals)
        if ((*global)->kind == GLOBAL_ALIAS)
            join_comdat_of_aliasee(*global);
    array_for_each (each, &module->globals) {
        Global *global = *each;
        global->symbol.is_local = !needs_pointer(compilation, global);
        if (!global->symbol.is_local)
            give_pointer(global, arena);
    }
}
