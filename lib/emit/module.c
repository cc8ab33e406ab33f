// Variables, aliases, constructors, and the beginning and end of the output.
#include "emit/module.h"

#include <stdio.h>
#include <stdlib.h>

#include "emit/address.h"
#include "emit/data.h"
#include "emit/exceptions.h"
#include "emit/foreign_text.h"
#include "emit/stack_maps.h"
#include "target/subtarget.h"

enum { DEFAULT_PRIORITY = 65535 };

// ---- Requests ----

void add_request(Requests *requests, Request request) {
    request.name.bytes = arena_duplicate(requests->arena, request.name.bytes, request.name.length);
    array_push(requests->arena, &requests->list, request);
}

static void request_block_label(Requests *requests, const BlockAddress *address) {
    add_request(requests,
                (Request){REQUEST_BLOCK_LABEL, address->function, address->block_name, 0});
}

// What a walk over the addresses in a constant has found.
typedef struct AddressSurvey {
    Requests *requests;
    bool has_addresses;
} AddressSurvey;

static void note_address(void *context, const Constant *address) {
    AddressSurvey *survey = context;
    survey->has_addresses = true;
    if (address->kind == CONSTANT_BLOCK_ADDRESS)
        request_block_label(survey->requests, address->block_address);
}

// Requests the block labels that the constant mentions. Returns whether it holds any address.
static bool survey_addresses(Requests *requests, const Constant *constant) {
    AddressSurvey survey = {.requests = requests};
    if (constant)
        constant_visit_addresses(constant, note_address, &survey);
    return survey.has_addresses;
}

void add_function_requests(Requests *requests, const MachineFunction *machine) {
    array_for_each (address, &machine->block_addresses)
        request_block_label(requests, *address);
    survey_addresses(requests, machine->global->prefix);
    survey_addresses(requests, machine->global->prologue);
    request_exception_pointers(requests, machine);
    if (machine->writes_trampolines)
        add_request(requests, (Request){REQUEST_EXECUTABLE_STACK, NULL, TEXT(""), 0});
    if (machine->record_count && !has_own_stack_map_tables(machine->global))
        add_request(requests,
                    (Request){REQUEST_STACK_MAPS, machine->global, {0}, machine->record_count});
}

static int compare_requests(const void *left, const void *right) {
    const Request *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->global != b->global)
        return a->global->number < b->global->number ? -1 : 1;
    if (a->name.length != b->name.length)
        return a->name.length < b->name.length ? -1 : 1;
    return memcmp(a->name.bytes, b->name.bytes, a->name.length);
}

// A block that no indirectbr reaches has no label. Its address can only be compared with null.
static void write_missing_block_label(Object object, const BlockAddress *address) {
    object_alias(object, named_label(block_address_label(object.out->arena, address)),
                 address_value(symbol_label(&address->function->symbol)), ALIAS_UNLESS_DEFINED);
}

static void write_requests(ModulePrinter *printer) {
    Request *requests = printer->requests->list.items;
    uint32_t count = printer->requests->list.count;
    uint32_t record_count = 0;
    if (count)
        qsort(requests, count, sizeof *requests, compare_requests);
    for (uint32_t i = 0; i < count; i++) {
        const Request *request = &requests[i];
        if (i && compare_requests(request - 1, request) == 0)
            continue;
        if (request->kind == REQUEST_EXCEPTION_POINTER)
            write_exception_pointer(printer->object, printer->compilation, request->global);
        else if (request->kind == REQUEST_STACK_MAPS)
            record_count += request->count;
        else if (request->kind == REQUEST_BLOCK_LABEL)
            write_missing_block_label(printer->object,
                                      &(BlockAddress){request->global, request->name});
    }
    if (record_count)
        write_stack_map_tables(printer->object, printer->compilation, record_count);
}

// ---- Variables ----

static _Noreturn void refuse(const ModulePrinter *printer, const Global *global, const char *what) {
    fail_at(printer->object.out->arena->failure, global->location, "%s is not supported", what);
}

// The linker may share a constant that nothing outside this module names or tells by its address.
static bool find_mergeable_section(const Global *variable, Section *section) {
    if (!variable->has_unnamed_address || !global_has_local_linkage(variable) || variable->comdat ||
        variable->is_retained || variable->is_pinned || variable->is_large ||
        variable->metadata.is_associated || section_named_for(variable, SECTION_READ_ONLY).length)
        return false;
    uint32_t alignment = (uint32_t)variable_alignment(variable);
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
    bool has_addresses = survey_addresses(printer->requests, variable->initializer);
    bool is_zero = constant_is_all_zeros(variable->initializer);
    SectionKind kind = SECTION_READ_ONLY;
    Section section;
    if (variable->tls != TLS_NONE)
        kind = is_zero ? SECTION_THREAD_ZERO : SECTION_THREAD_DATA;
    else if (!variable->is_constant)
        kind = is_zero ? SECTION_ZERO : SECTION_DATA;
    else if (has_addresses && compilation->is_position_independent)
        kind = SECTION_RELOCATED;
    else if (!has_addresses && find_mergeable_section(variable, &section))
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
    default: object_mark(object, global_label(global), MARK_WEAK);
    }
    if (global->visibility != VISIBILITY_DEFAULT)
        object_mark(object, global_label(global),
                    global->visibility == VISIBILITY_HIDDEN ? MARK_HIDDEN : MARK_PROTECTED);
}

static void write_size(Object object, const Global *global) {
    object_size(object, global_label(global), number_value((int64_t)global->symbol.size));
}

static void write_variable(ModulePrinter *printer, const Global *variable) {
    Object object = printer->object;
    Label label = global_label(variable);
    bool is_common = variable->linkage == LINKAGE_COMMON;
    if (is_common && variable->tls == TLS_NONE && !variable->section.length) {
        write_binding(object, variable);
        object_common(object, label, MAX(variable->symbol.size, 1), variable_alignment(variable));
        return;
    }
    Section section = variable_section(printer, variable);
    switch_section(printer, &section);
    // There is no common symbol in a section. A weak one also gives way to other definitions.
    if (is_common)
        object_mark(object, label, MARK_WEAK);
    write_binding(object, variable);
    if (variable->linkage != LINKAGE_PRIVATE) {
        object_mark(object, label, MARK_VARIABLE);
        write_size(object, variable);
    }
    object_align(object, floor_log2(variable_alignment(variable)));
    object_label(object, label);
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

// An entry is a priority, a function, and perhaps a global without which it does not run. The
// linker sorts by the priority in the section's name.
static void write_constructor(ModulePrinter *printer, const Constant *entry, SectionKind kind) {
    Failure *failure = printer->object.out->arena->failure;
    uint64_t priority = evaluate_constant(entry->elements[0], 0, failure).offset;
    const Global *key = entry->type->count > 2 ? global_behind(printer, entry->elements[2]) : NULL;
    if (constant_is_all_zeros(entry->elements[1]) || (key && !global_is_emitted(key)))
        return;
    Section section = {.kind = kind, .comdat = key ? key->comdat : NULL};
    char digits[sizeof "65535"];
    if (priority < DEFAULT_PRIORITY) {
        snprintf(digits, sizeof digits, "%05u", (unsigned)priority);
        section.suffix = text_from(digits);
    }
    object_section(printer->object, &section);
    object_align(printer->object, floor_log2(entry->elements[1]->type->size));
    write_constant_data(printer->object, entry->elements[1]);
    printer->section = (Section){0};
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
    for (uint64_t i = 0; i < list->value_type->count; i++)
        if (list->initializer->elements[i]->kind == CONSTANT_AGGREGATE)
            write_constructor(printer, list->initializer->elements[i], kind);
}

// ---- Other globals ----

static void write_alias(ModulePrinter *printer, const Global *alias) {
    Object object = printer->object;
    Arena *arena = object.out->arena;
    LinkedValue value = evaluate_constant(alias->initializer, 0, arena->failure);
    const Global *aliasee = global_behind(printer, alias->initializer);
    if (value.subtracted || (value.added && !aliasee))
        refuse(printer, alias, "an alias for anything but a place in a global");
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

// ---- The file ----

void write_module_start(Object object, const Compilation *compilation) {
    const Module *module = compilation->module;
    const AssemblyHooks *hooks = compilation->target->platform->assembly;
    object_start(object, module->source_filename);
    if (hooks->print_file_start)
        hooks->print_file_start(object_assembly(object), compilation);
    buffer_text(object_assembly(object), compilation->usual_subtarget->additions);
    array_for_each (global, &module->globals)
        if (global_has_plain_alias(*global))
            write_name_in_code(object, *global, ALIAS_REFERENCE);
    if (module->assembly.length)
        print_module_assembly(object, compilation);
}

static bool needs_executable_stack(const ModulePrinter *printer) {
    array_for_each (request, &printer->requests->list)
        if (request->kind == REQUEST_EXECUTABLE_STACK)
            return true;
    return module_flag(printer->compilation->module, "executable-stack");
}

static void write_string_lists(Object object, const Module *module) {
    const Section sections[] = {[STRINGS_LIBRARIES] = {SECTION_LIBRARIES, .entry_size = 1},
                                [STRINGS_LINKER_OPTIONS] = {.kind = SECTION_LINKER_OPTIONS},
                                [STRINGS_COMMAND_LINES] = {SECTION_UNLOADED_STRINGS,
                                                           TEXT(".GCC.command.line"),
                                                           .entry_size = 1}};
    for (StringList list = 0; list < STRING_LIST_COUNT; list++) {
        if (module->string_lists[list].count)
            object_section(object, &sections[list]);
        array_for_each (string, &module->string_lists[list])
            object_string(object, *string, true);
    }
}

void write_property_note(Object object, uint32_t property, uint32_t bits) {
    enum { NT_GNU_PROPERTY_TYPE_0 = 5, PROPERTY_SIZE = 16 };
    if (!bits)
        return;
    object_section(object, &(Section){SECTION_NOTE, .name = TEXT(".note.gnu.property")});
    object_align(object, 3);
    object_integers(object, 4, sizeof "GNU", PROPERTY_SIZE, NT_GNU_PROPERTY_TYPE_0);
    object_string(object, TEXT("GNU"), true);
    const ObjectValue fields[] = {bits_value(property), number_value(sizeof bits),
                                  number_value(bits), number_value(0)};
    object_values(object, 4, fields, COUNT_OF(fields));
}

void write_module_end(ModulePrinter *printer) {
    const Compilation *compilation = printer->compilation;
    const AssemblyHooks *assembly = compilation->target->platform->assembly;
    printer->section = (Section){0};
    while (printer->waiting.count)
        write_variable(printer, array_pop(&printer->waiting));
    write_requests(printer);
    write_string_lists(printer->object, compilation->module);
    if (assembly->print_file_end)
        assembly->print_file_end(printer->object, compilation);
    object_finish(printer->object, needs_executable_stack(printer));
}
