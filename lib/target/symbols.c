// Naming globals for the assembler, and deciding which of them bind within the linked image.
#include "target/symbols.h"

#include <ctype.h>

#include "ir/type_table.h"
#include "object/gnu_syntax.h"
#include "support/chunk.h"
#include "target/coff_symbols.h"

// Variables larger than this, with no alignment of their own, are aligned to it.
enum { LARGE_VARIABLE_ALIGNMENT = 16 };

// The names lie far apart in the input, so each is asked for this many globals before its turn.
enum { NAMES_AHEAD = 4 };

// ---- Names ----

// A leading \01 asks for the rest as it stands, which on ELF is what any name gets.
static Text unescaped_name(const Global *global) {
    if (UNLIKELY(global->coff))
        return global->coff->name;
    Text name = global->name;
    return text_starts_with(name, "\1") ? (Text){name.bytes + 1, name.length - 1} : name;
}

static Text numbered_name(Arena *arena, const char *prefix, uint32_t number) {
    Buffer name = {.arena = arena};
    buffer_string(&name, prefix);
    buffer_unsigned(&name, number);
    return buffer_contents(&name);
}

static Text private_label(Arena *arena, Text name) {
    char *bytes = arena_allocate(arena, name.length + 2);
    bytes[0] = '.';
    bytes[1] = 'L';
    memcpy(bytes + 2, name.bytes, name.length);
    return (Text){bytes, name.length + 2};
}

static const char local_alias_suffix[] = "$local";

static bool resembles_local_alias(Text name) {
    size_t length = strlen(local_alias_suffix);
    return name.length > length &&
           memcmp(name.bytes + name.length - length, local_alias_suffix, length) == 0;
}

static Text local_alias_name(Arena *arena, Text name) {
    Buffer alias = {.arena = arena};
    buffer_format(&alias, ".L%.*s%s", TEXT_ARGUMENTS(name), local_alias_suffix);
    return buffer_contents(&alias);
}

// What code calls the global: its own name if that is plain, and otherwise a label.
static Text symbol_name(const Global *global, Arena *arena) {
    Text name = unescaped_name(global);
    bool is_plain = is_plain_name(name);
    if (global->has_local_alias)
        return local_alias_name(arena, name);
    if (global->linkage == LINKAGE_PRIVATE && is_plain && !resembles_own_label(name) &&
        !resembles_local_alias(name) && name.length == global->name.length)
        return private_label(arena, name);
    bool is_literal = global->linkage != LINKAGE_PRIVATE || name.length != global->name.length;
    // If module-level assembly gives it a value, the assembler would put that in place of its name.
    is_plain &= !global->metadata.is_absolute;
    if (is_literal && is_plain && name.bytes[0] != '.')
        return name;
    bool is_writable = is_writable_name(name);
    if (global->linkage == LINKAGE_PRIVATE ||
        (global->linkage == LINKAGE_INTERNAL && (!is_writable || text_starts_with(name, ".L"))))
        return spell_label(arena, module_label(TAG_PRIVATE, global->number));
    if (global->is_numbered)
        return numbered_name(arena, "__unnamed_", global->number);
    if (!is_writable)
        fail_at(arena->failure, global->location,
                "this name is not supported for a global: the assembler cannot spell it");
    return is_plain ? name : spell_label(arena, module_label(TAG_PLAIN_ALIAS, global->number));
}

bool global_has_plain_alias(const Global *global) {
    Text name = global->symbol.name;
    return text_starts_with(name, ".LQ") && name.length > 3 &&
           isdigit((unsigned char)name.bytes[3]);
}

Label global_label(const Global *global) {
    return UNLIKELY(global_has_plain_alias(global)) ? oddly_named_label(unescaped_name(global))
                                                    : global_label_in_data(global);
}

Text global_object_name(const Global *global) {
    return global_has_plain_alias(global) ? unescaped_name(global) : global_name_in_data(global);
}

Text global_name_in_data(const Global *global) {
    return UNLIKELY(global->has_local_alias) ? unescaped_name(global) : global->symbol.name;
}

// ---- Binding ----

static bool is_replaceable(const Global *global) {
    if (!global_is_emitted(global) || global_has_local_linkage(global))
        return false;
    return global->linkage != LINKAGE_EXTERNAL || (global->comdat && global->comdat->deduplicates);
}

// Whether the dynamic linker could make another module's definition stand for this one.
static bool is_interposable(const Compilation *compilation, const Global *global) {
    return !compilation->is_executable && !global_has_local_linkage(global) &&
           global->visibility == VISIBILITY_DEFAULT;
}

static bool needs_local_alias(const Compilation *compilation, const Global *global) {
    return global->is_dso_local && global_is_emitted(global) && !is_replaceable(global) &&
           is_interposable(compilation, global) && global->kind != GLOBAL_IFUNC &&
           global->tls == TLS_NONE && is_plain_name(unescaped_name(global));
}

static bool binds_locally(const Compilation *compilation, const Global *global) {
    if (global->kind == GLOBAL_IFUNC || global->linkage == LINKAGE_EXTERN_WEAK ||
        global->metadata.is_absolute)
        return false;
    // The JIT's modules may lie far apart, and a first definition is never displaced.
    if (UNLIKELY(compilation->is_for_jit))
        return global_is_emitted(global) && !is_replaceable(global);
    if (global_has_local_linkage(global) || global->visibility != VISIBILITY_DEFAULT ||
        global->has_local_alias)
        return true;
    if (!global_is_emitted(global))
        return global->is_dso_local;
    // A common variable gives way even to the definition in a shared library.
    return compilation->is_executable &&
           (global->linkage != LINKAGE_COMMON || global->is_dso_local);
}

static TlsModel cheapest_tls_model(const Compilation *compilation, const Global *global) {
    if (global->tls == TLS_NONE)
        return TLS_NONE;
    bool is_local = global->symbol.is_local;
    TlsModel possible = compilation->is_executable
                            ? (is_local ? TLS_LOCAL_EXEC : TLS_INITIAL_EXEC)
                            : (is_local ? TLS_LOCAL_DYNAMIC : TLS_GENERAL_DYNAMIC);
    return MAX(possible, global->tls);
}

uint64_t variable_alignment(const Compilation *compilation, const Global *variable) {
    const Type *type = variable->value_type;
    // Variables in a named section may be meant to lie end to end.
    if (variable->alignment && variable->section.length)
        return variable->alignment;
    uint32_t wanted = variable->alignment;
    if (!wanted)
        wanted = type->size > LARGE_VARIABLE_ALIGNMENT
                     ? LARGE_VARIABLE_ALIGNMENT
                     : type_preferred_alignment(compilation->module->layout, type);
    return MAX(MAX(wanted, type->alignment), 1);
}

// Another module's definition may win, and that one has only the alignment that is promised.
static uint32_t known_alignment(const Compilation *compilation, const Global *global) {
    if (global->kind != GLOBAL_VARIABLE)
        return 1;
    if (global->symbol.is_definition && !global->symbol.is_replaceable && global->symbol.is_local)
        return (uint32_t)variable_alignment(compilation, global);
    return global->alignment ? global->alignment : MAX(global->value_type->alignment, 1);
}

static Global *changeable(Module *module, const Global *global) {
    return module->globals.items[global->number];
}

static void mark_retained(Module *module, const Constant *list) {
    for (uint64_t i = 0; list->kind == CONSTANT_AGGREGATE && i < list->type->count; i++) {
        const Global *entry = constant_base_global(list->elements[i]);
        if (entry)
            changeable(module, entry)->is_retained = true;
    }
}

// The assembler works out a distance within one section, which merging would then change.
static void pin_subtracted_globals(Module *module, const Constant *constant) {
    if (!constant->operator_count)
        return;
    bool is_expression = constant->kind == CONSTANT_EXPRESSION;
    const Global *subtracted = is_expression && constant->opcode == IR_SUB
                                   ? constant_base_global(constant->elements[1])
                                   : NULL;
    if (subtracted)
        changeable(module, subtracted)->is_pinned = true;
    for (uint64_t i = 0; i < constant_operand_count(constant); i++)
        pin_subtracted_globals(module, constant->elements[i]);
}

// Code and other modules know an emulated variable by its record, which has another name.
static void bind_emulated_variable(Global *global, Arena *arena) {
    Buffer name = {.arena = arena};
    buffer_format(&name, "__emutls_v.%.*s", TEXT_ARGUMENTS(unescaped_name(global)));
    Global record = *global;
    record.name = buffer_contents(&name);
    record.coff = NULL; // which has the variable's name
    global->is_emulated = true;
    global->symbol.name = symbol_name(&record, arena);
    global->symbol.size = EMULATED_RECORD_WORDS * global->pointer_type->size;
    global->symbol.alignment = global->pointer_type->alignment;
    global->symbol.tls = TLS_NONE;
    if (global_has_plain_alias(global))
        fail_at(arena->failure, global->location,
                "this name is not supported for an emulated thread-local variable");
}

static void bind_symbol(const Compilation *compilation, Global *global, Arena *arena) {
    const Type *type = global->value_type;
    global->has_local_alias = needs_local_alias(compilation, global);
    global->symbol = (Symbol){
        .name = symbol_name(global, arena),
        .size = type->is_sized ? type->size : 0,
        .is_local = binds_locally(compilation, global),
        .is_definition = global_is_emitted(global),
        .is_replaceable = is_replaceable(global),
        .is_function = type->kind == TYPE_FUNCTION,
        // Only a target with far data can reach a local symbol through its GOT.
        .is_far = (compilation->has_far_data && type->kind != TYPE_FUNCTION) ||
                  (global->is_large && compilation->target->platform->far_data_models),
        .may_be_null = global->linkage == LINKAGE_EXTERN_WEAK,
        .binds_eagerly =
            global->kind == GLOBAL_FUNCTION && (global->attributes->flags & FUNCTION_NON_LAZY_BIND),
    };
    global->symbol.alignment = known_alignment(compilation, global);
    global->symbol.tls = cheapest_tls_model(compilation, global);
    if (global->tls != TLS_NONE && compilation->emulates_tls)
        bind_emulated_variable(global, arena);
}

// ---- Aliases ----

// What a chain of aliases ends in.
typedef struct Aliasee {
    const Global *object; // NULL for a literal address
    uint64_t address;
    bool is_found, knows_address;
} Aliasee;

// An alias names a place in this object, even if the global that it is written with is replaced.
// It shares only the nature of that place: code, a number, or what a resolver will choose.
static void bind_alias(const Compilation *compilation, Module *module, Global *alias,
                       const Aliasee *aliasee, Arena *arena) {
    if (aliasee->object && aliasee->object->kind != GLOBAL_IFUNC) {
        changeable(module, aliasee->object)->is_pinned = true;
        alias->symbol.is_function |= aliasee->object->symbol.is_function;
        if (alias->symbol.is_function)
            alias->symbol.size = 0;
        alias->symbol.is_far |= aliasee->object->symbol.is_far;
        return;
    }
    alias->is_number = aliasee->knows_address && !alias->symbol.is_replaceable &&
                       (alias->is_dso_local || !is_interposable(compilation, alias));
    alias->number_value = aliasee->address;
    alias->has_local_alias = alias->symbol.is_local = false;
    alias->symbol.name = symbol_name(alias, arena);
}

// `found` holds what is known of each alias, so that each link of a chain is followed once.
static void bind_alias_chain(const Compilation *compilation, Module *module, const Global *first,
                             Aliasee *found, Arena *arena) {
    IndexArray chain = {0};
    const Global *end = first;
    for (; end && end->kind == GLOBAL_ALIAS && !found[end->number].is_found;
         end = constant_base_global(end->initializer))
        array_push(arena, &chain, end->number);
    Aliasee aliasee = {end, 0, .is_found = true, .knows_address = !end};
    if (end && end->kind == GLOBAL_ALIAS)
        aliasee = found[end->number];
    while (chain.count) {
        Global *alias = module->globals.items[array_pop(&chain)];
        const Constant *link = alias->initializer;
        if (link->kind == CONSTANT_EXPRESSION)
            aliasee.knows_address = false;
        else
            aliasee.address += link->kind == CONSTANT_GLOBAL ? (uint64_t)link->offset : link->bits;
        found[alias->number] = aliasee;
        bind_alias(compilation, module, alias, &aliasee, arena);
    }
}

// ---- Pointers ----

void give_address_pointer(Global *global, Label label, Arena *arena) {
    AddressPointer pointer = {{.name = spell_label(arena, label), .alignment = 1, .is_local = true},
                              global};
    global->symbol.pointer = arena_copy(arena, AddressPointer, &pointer, 1);
}

// `found` says what each alias leads to.
static void give_ifuncs_pointers(Module *module, const Aliasee *found, Arena *arena) {
    array_for_each (each, &module->globals) {
        Global *global = *each;
        const Global *object = global->kind == GLOBAL_ALIAS ? found[global->number].object : global;
        if (object && object->kind == GLOBAL_IFUNC)
            give_address_pointer(global, module_label(TAG_POINTER, global->number), arena);
    }
}

// ---- Jump stubs ----

// Lists each global whose `dso_local_equivalent` is part of a distance in the constant.
static void find_local_equivalents(const Constant *constant, bool is_in_distance, IndexArray *found,
                                   Arena *arena) {
    if (is_in_distance && constant->kind == CONSTANT_GLOBAL && constant->is_local_equivalent)
        array_push(arena, found, constant->global->number);
    if (!constant->operator_count)
        return;
    is_in_distance |= constant->kind == CONSTANT_EXPRESSION && constant->opcode == IR_SUB;
    for (uint64_t i = 0; i < constant_operand_count(constant); i++)
        find_local_equivalents(constant->elements[i], is_in_distance, found, arena);
}

static void find_local_equivalents_of(const Global *global, IndexArray *found, Arena *arena) {
    const Constant *const data[] = {global->initializer, global->prefix, global->prologue};
    for (size_t i = 0; i < COUNT_OF(data); i++)
        if (data[i] && data[i]->operator_count && global_is_emitted(global))
            find_local_equivalents(data[i], false, found, arena);
}

// A function that binds locally is its own equivalent.
static void give_jump_stubs(Module *module, const IndexArray *equivalents, Arena *arena) {
    array_for_each (number, equivalents) {
        Global *function = module->globals.items[*number];
        if (function->symbol.is_local || function->has_jump_stub)
            continue;
        function->has_jump_stub = true;
        array_push(arena, &module->functions_with_stubs, function);
    }
}

// ---- The whole module ----

void bind_symbols(const Compilation *compilation, Module *module, Arena *arena) {
    IndexArray aliases = {0}, equivalents = {0};
    if (writes_coff(compilation))
        name_coff_symbols(module, arena);
    array_for_each (each, &module->globals) {
        Global *global = *each;
        if (UNLIKELY(global->comdat && global->comdat->choice != COMDAT_ANY && !global->coff))
            fail_at(arena->failure, global->location,
                    "this kind of comdat is not supported: ELF has 'any' and 'nodeduplicate'");
        if (each_end - each > NAMES_AHEAD)
            prefetch_bytes(each[NAMES_AHEAD]->name.bytes, each[NAMES_AHEAD]->name.length);
        bind_symbol(compilation, global, arena);
        if (global->kind == GLOBAL_ALIAS)
            array_push(arena, &aliases, global->number);
        find_local_equivalents_of(global, &equivalents, arena);
        if (!global->initializer)
            continue;
        pin_subtracted_globals(module, global->initializer);
        if (global->linkage == LINKAGE_APPENDING && text_is(global->name, "llvm.used"))
            mark_retained(module, global->initializer);
    }
    Aliasee *found = aliases.count ? arena_zeroed(arena, Aliasee, module->globals.count) : NULL;
    array_for_each (number, &aliases)
        bind_alias_chain(compilation, module, module->globals.items[*number], found, arena);
    if (compilation->target->platform->keeps_ifuncs_out_of_got)
        give_ifuncs_pointers(module, found, arena);
    if (compilation->target->platform->assembly->print_jump_stub)
        give_jump_stubs(module, &equivalents, arena);
    if (writes_coff(compilation))
        bind_coff_symbols(compilation, module, arena);
}

// ---- Labels that other functions may name ----

// Any byte of the block's name other than a letter, a digit or a dot is '_' and two more letters.
Text block_address_label(Arena *arena, const BlockAddress *address) {
    Buffer label = {.arena = arena};
    print_label(&label, module_label(TAG_BLOCK_ADDRESS, address->function->number));
    buffer_char(&label, '.');
    for (uint32_t i = 0; i < address->block_name.length; i++) {
        char byte = address->block_name.bytes[i];
        if ((byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
            byte == '.') {
            buffer_char(&label, byte);
            continue;
        }
        buffer_char(&label, '_');
        buffer_char(&label, (char)('a' + ((byte >> 4) & 15)));
        buffer_char(&label, (char)('a' + (byte & 15)));
    }
    return buffer_contents(&label);
}

const Symbol *escaped_locals_label(Arena *arena, const Global *function) {
    Symbol label = {.name = spell_label(arena, module_label(TAG_ESCAPED_LOCALS, function->number)),
                    .alignment = 4,
                    .is_local = true,
                    .is_definition = true};
    return arena_copy(arena, Symbol, &label, 1);
}
