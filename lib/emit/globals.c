// The globals other than functions: variables, aliases, and the lists of constructors.
#include <stdio.h>

#include "emit/address.h"
#include "emit/coff.h"
#include "emit/coff_sections.h"
#include "emit/data.h"

// ---- Variables ----

static _Noreturn void refuse(const ModulePrinter *printer, const Global *global, const char *what) {
    fail_at(printer->object.out->arena->failure, global->location, "%s is not supported", what);
}

// The linker may share a constant that nothing outside this module names or tells by its address.
static bool find_mergeable_section(const ModulePrinter *printer, const Global *variable,
                                   Section *section) {
    if (!variable->has_unnamed_address || !global_has_local_linkage(variable) || variable->comdat ||
        variable->is_retained || variable->is_pinned || variable->is_large ||
        variable->metadata.is_associated || section_named_for(variable, SECTION_READ_ONLY).length)
        return false;
    uint32_t alignment = (uint32_t)variable_alignment(printer->compilation, variable);
    uint32_t character_size = constant_string_character_size(variable->initializer);
    uint64_t size = variable->value_type->size;
    if (character_size)
        *section = (Section){
            .kind = SECTION_STRINGS, .entry_size = character_size, .alignment = alignment};
    else if (is_mergeable_size(size) && alignment <= size)
        *section = (Section){.kind = SECTION_CONSTANTS, .entry_size = (uint32_t)size};
    else
        return false;
    return true;
}

static Section variable_section(const ModulePrinter *printer, const Global *variable) {
    const Compilation *compilation = printer->compilation;
    bool has_addresses = defer_block_labels(printer->deferred, variable->initializer);
    bool is_zero = constant_is_all_zeros(variable->initializer);
    SectionKind kind = SECTION_READ_ONLY;
    Section section;
    if (variable->tls != TLS_NONE)
        kind = is_zero ? SECTION_THREAD_ZERO : SECTION_THREAD_DATA;
    else if (!variable->is_constant)
        kind = is_zero ? SECTION_ZERO : SECTION_DATA;
    else if (has_addresses && compilation->is_position_independent)
        kind = SECTION_RELOCATED;
    else if (!has_addresses && find_mergeable_section(printer, variable, &section))
        return section;
    section = section_of_global(compilation, variable, &variable->metadata, kind);
    if (section_holds_only_zeros(&section) && !is_zero)
        refuse(printer, variable, "an initializer in a section that holds only zeros");
    return section;
}

static void switch_section(ModulePrinter *printer, const Section *section) {
    if (!section_equal(&printer->section, section))
        object_section(printer->object, section);
    printer->section = *section;
}

void write_binding(Object object, const Global *global) {
    switch (global->linkage) {
    case LINKAGE_PRIVATE:
    case LINKAGE_INTERNAL: return;
    case LINKAGE_COMMON: break;
    case LINKAGE_EXTERNAL:
    case LINKAGE_APPENDING:
    case LINKAGE_AVAILABLE_EXTERNALLY:
        // An undefined symbol is global by itself, but weak if only its plain alias mentions it.
        if (global_is_emitted(global) || global_has_plain_alias(global))
            object_mark(object, global_label(global), MARK_GLOBAL);
        break;
    default: // in COFF, the linker chooses among copies by their sections or by their symbols
        object_mark(object, global_label(global),
                    global->coff && global->coff->leader ? MARK_GLOBAL : MARK_WEAK);
    }
    if (global->visibility != VISIBILITY_DEFAULT)
        object_mark(object, global_label(global),
                    global->visibility == VISIBILITY_HIDDEN ? MARK_HIDDEN : MARK_PROTECTED);
}

static void write_size(Object object, const Global *global) {
    object_size(object, global_label(global), number_value((int64_t)global->symbol.size));
}

static void begin_variable(ModulePrinter *printer, const Global *variable, const Section *section,
                           uint64_t alignment) {
    Object object = printer->object;
    Label label = global_label(variable);
    switch_section(printer, section);
    // There is no common symbol in a section. A weak one also gives way to other definitions.
    if (variable->linkage == LINKAGE_COMMON)
        object_mark(object, label, MARK_WEAK);
    write_binding(object, variable);
    if (variable->linkage != LINKAGE_PRIVATE) {
        object_mark(object, label, MARK_VARIABLE);
        write_size(object, variable);
    }
    object_align(object, floor_log2(alignment));
    object_label(object, label);
}

// What the runtime copies into each thread's instance. 0 if that is all zeros. In COFF, it cannot
// join a comdat.
static ObjectValue write_first_value(ModulePrinter *printer, const Global *variable) {
    if (constant_is_all_zeros(variable->initializer))
        return number_value(0);
    bool has_addresses = defer_block_labels(printer->deferred, variable->initializer);
    Label label = module_label(TAG_FIRST_VALUE, variable->number);
    switch_section(printer,
                   &(Section){.kind = has_addresses ? SECTION_RELOCATED : SECTION_READ_ONLY,
                              .comdat = variable->coff ? NULL : variable->comdat});
    object_label(printer->object, label);
    write_constant_data(printer->object, variable->initializer);
    return address_value(label);
}

// The variable's own section is left out of it, since that one would hold threads' data.
static void write_emulated_variable(ModulePrinter *printer, const Global *variable) {
    Object object = printer->object;
    const ObjectValue record[EMULATED_RECORD_WORDS] = {
        number_value((int64_t)variable->value_type->size),
        number_value((int64_t)variable_alignment(printer->compilation, variable)), number_value(0),
        write_first_value(printer, variable)};
    Global unplaced = *variable;
    unplaced.section = (Text){0};
    Section section =
        section_of_global(printer->compilation, &unplaced, &variable->metadata, SECTION_DATA);
    begin_variable(printer, variable, &section, variable->symbol.alignment);
    object_values(object, (unsigned)variable->pointer_type->size, record, COUNT_OF(record));
}

// Defines a variable: as a common symbol if it can be one, and otherwise as data in its section.
static void write_variable(ModulePrinter *printer, const Global *variable) {
    Object object = printer->object;
    uint64_t alignment = variable_alignment(printer->compilation, variable);
    if (UNLIKELY(variable->coff))
        check_coff_alignment(variable, floor_log2(alignment), object.out->arena->failure);
    if (variable->is_emulated) {
        write_emulated_variable(printer, variable);
        return;
    }
    if (variable->linkage == LINKAGE_COMMON && variable->tls == TLS_NONE &&
        !variable->section.length) {
        write_binding(object, variable);
        object_common(object, global_label(variable), MAX(variable->symbol.size, 1), alignment);
        return;
    }
    Section section = variable_section(printer, variable);
    begin_variable(printer, variable, &section, alignment);
    write_constant_data(object, variable->initializer);
    // An empty variable still has an address of its own, unless it marks a place in a section.
    if (!variable->symbol.size && !variable->section.length)
        object_zeros(object, 1);
}

// ---- Constructors and destructors ----

static const Global *global_behind(const ModulePrinter *printer, const Constant *constant) {
    const Constant *place =
        evaluate_constant(constant, 0, printer->object.out->arena->failure).added;
    return place && place->kind == CONSTANT_GLOBAL ? place->global : NULL;
}

// False if the entry is not to run.
static bool read_constructor(const ModulePrinter *printer, const Constant *entry,
                             Constructor *constructor) {
    if (entry->kind != CONSTANT_AGGREGATE)
        return false;
    Failure *failure = printer->object.out->arena->failure;
    const Global *key = entry->type->count > 2 ? global_behind(printer, entry->elements[2]) : NULL;
    *constructor = (Constructor){evaluate_constant(entry->elements[0], 0, failure).offset,
                                 entry->elements[1], key};
    return !constant_is_all_zeros(entry->elements[1]) && (!key || global_is_emitted(key));
}

// The linker sorts by the priority in the section's name.
static void write_constructor(ModulePrinter *printer, const Constructor *entry, SectionKind kind) {
    Section section = {.kind = kind, .comdat = entry->key ? entry->key->comdat : NULL};
    char digits[sizeof "65535"];
    if (entry->priority < DEFAULT_PRIORITY) {
        snprintf(digits, sizeof digits, "%05u", (unsigned)entry->priority);
        section.suffix = text_from(digits);
    }
    object_section(printer->object, &section);
    object_align(printer->object, floor_log2(entry->function->type->size));
    write_constant_data(printer->object, entry->function);
}

static void write_constructors(ModulePrinter *printer, const Global *list, SectionKind kind) {
    const Type *entry_type = list->value_type->element;
    if (list->value_type->kind != TYPE_ARRAY || entry_type->kind != TYPE_STRUCT ||
        entry_type->count < 2 || entry_type->members[0]->kind != TYPE_INTEGER ||
        entry_type->members[1]->kind != TYPE_POINTER ||
        (entry_type->count > 2 && entry_type->members[2]->kind != TYPE_POINTER))
        fail_at(printer->object.out->arena->failure, list->location,
                "@%.*s must be an array of { i32, ptr, ptr }", TEXT_ARGUMENTS(list->name));
    if (list->initializer->kind != CONSTANT_AGGREGATE)
        return;
    Constructor *entries =
        arena_new(printer->object.out->arena, Constructor, list->value_type->count);
    uint32_t count = 0;
    for (uint64_t i = 0; i < list->value_type->count; i++)
        count += read_constructor(printer, list->initializer->elements[i], &entries[count]);
    if (list->coff)
        write_coff_constructors(printer->object, printer->compilation, kind, entries, count);
    for (uint32_t i = 0; !list->coff && i < count; i++)
        write_constructor(printer, &entries[i], kind);
    printer->section = (Section){0};
}

// ---- Other globals ----

static void write_alias(ModulePrinter *printer, const Global *alias) {
    Object object = printer->object;
    Arena *arena = object.out->arena;
    LinkedValue value = evaluate_constant(alias->initializer, 0, arena->failure);
    const Global *aliasee = global_behind(printer, alias->initializer);
    if (value.subtracted || (value.added && !aliasee))
        refuse(printer, alias, "an alias for anything but a place in a global");
    if (alias->is_emulated && (!aliasee || !aliasee->is_emulated || value.offset))
        refuse(printer, alias, "an alias for anything but a whole emulated thread-local variable");
    write_binding(object, alias);
    object_alias(object, global_label(alias), value_in_object(&value, arena), ALIAS_ALWAYS);
    if (alias->kind == GLOBAL_IFUNC)
        object_mark(object, global_label(alias), MARK_INDIRECT_FUNCTION);
    else if (!alias->symbol.is_function)
        write_size(object, alias);
}

// Defines the name by which code knows the global, where that is not its own.
static void write_name_in_code(Object object, const Global *global, AliasKind kind) {
    object_alias(object, symbol_label(&global->symbol), address_value(global_label(global)), kind);
}

void write_plain_aliases(Object object, const Module *module) {
    array_for_each (global, &module->globals)
        if (global_has_plain_alias(*global))
            write_name_in_code(object, *global, ALIAS_REFERENCE);
}

// What is written depends on the kind of global. A function's code is already out, and of the
// arrays with appending linkage only those that LLVM gives a meaning to are accepted.
void write_global(ModulePrinter *printer, const Global *global) {
    if (global->has_local_alias)
        write_name_in_code(printer->object, global, ALIAS_ALWAYS);
    if (!global_is_emitted(global)) {
        if (!text_starts_with(global->name, "llvm."))
            write_binding(printer->object, global);
    } else if (global->kind == GLOBAL_ALIAS || global->kind == GLOBAL_IFUNC) {
        write_alias(printer, global);
    } else if (global->kind == GLOBAL_FUNCTION || text_is(global->section, "llvm.metadata")) {
        return;
    } else if (global->linkage != LINKAGE_APPENDING) {
        // Clang's assembler can link a section only to a symbol that it has seen defined.
        const Global *associate = global->metadata.associate;
        if (associate && associate->kind != GLOBAL_FUNCTION && associate->number > global->number)
            array_push(printer->object.out->arena, &printer->waiting, global);
        else
            write_variable(printer, global);
    } else if (text_is(global->name, "llvm.global_ctors")) {
        write_constructors(printer, global, SECTION_CONSTRUCTORS);
    } else if (text_is(global->name, "llvm.global_dtors")) {
        write_constructors(printer, global, SECTION_DESTRUCTORS);
    } else if (!text_is(global->name, "llvm.used") &&
               !text_is(global->name, "llvm.compiler.used")) {
        refuse(printer, global, "appending linkage, which only the IR linker can honour,");
    }
}

void write_waiting_variables(ModulePrinter *printer) {
    printer->section = (Section){0};
    while (printer->waiting.count)
        write_variable(printer, array_pop(&printer->waiting));
}
