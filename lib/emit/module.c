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
static void print_missing_block_label(Buffer *out, const BlockAddress *address) {
    buffer_string(out, "\t.ifndef ");
    print_block_address_label(out, address);
    buffer_string(out, "\n\t.set ");
    print_block_address_label(out, address);
    buffer_char(out, ',');
    buffer_text(out, address->function->symbol.name);
    buffer_string(out, "\n\t.endif\n");
}

static void print_requests(ModulePrinter *printer) {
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
            print_exception_pointer(printer->out, printer->compilation, request->global);
        else if (request->kind == REQUEST_STACK_MAPS)
            record_count += request->count;
        else if (request->kind == REQUEST_BLOCK_LABEL)
            print_missing_block_label(printer->out,
                                      &(BlockAddress){request->global, request->name});
    }
    if (record_count)
        print_stack_map_tables(printer->out, printer->compilation, record_count);
}

// ---- Variables ----

static _Noreturn void refuse(const ModulePrinter *printer, const Global *global, const char *what) {
    fail_at(printer->out->arena->failure, global->location, "%s is not supported", what);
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
        print_section(printer->out, printer->compilation, section);
    printer->section = *section;
}

static void print_size(Buffer *out, const Global *global) {
    print_global_directive(out, ".size", global);
    buffer_char(out, ',');
    buffer_unsigned(out, global->symbol.size);
    buffer_char(out, '\n');
}

static void print_common_variable(Buffer *out, const Global *variable) {
    print_global_binding(out, variable);
    print_global_directive(out, ".comm", variable);
    buffer_char(out, ',');
    buffer_unsigned(out, MAX(variable->symbol.size, 1));
    buffer_char(out, ',');
    buffer_unsigned(out, variable_alignment(variable));
    buffer_char(out, '\n');
}

static void print_variable(ModulePrinter *printer, const Global *variable) {
    Buffer *out = printer->out;
    bool is_common = variable->linkage == LINKAGE_COMMON;
    if (is_common && variable->tls == TLS_NONE && !variable->section.length) {
        print_common_variable(out, variable);
        return;
    }
    Section section = variable_section(printer, variable);
    switch_section(printer, &section);
    if (is_common) {
        // There is no common symbol in a section. A weak one also gives way to other definitions.
        print_global_directive(out, ".weak", variable);
        buffer_char(out, '\n');
    }
    print_global_binding(out, variable);
    if (variable->linkage != LINKAGE_PRIVATE) {
        print_global_type(out, printer->compilation, variable, "object");
        print_size(out, variable);
    }
    print_alignment(out, floor_log2(variable_alignment(variable)));
    print_global_name(out, variable);
    buffer_string(out, ":\n");
    print_constant_data(out, printer->compilation, variable->initializer);
    // An empty variable still has an address of its own, unless it marks a place in a section.
    if (!variable->symbol.size && !variable->section.length)
        buffer_string(out, "\t.zero 1\n");
}

// ---- Constructors and destructors ----

static const Global *global_behind(const ModulePrinter *printer, const Constant *constant) {
    const Constant *place = evaluate_constant(constant, 0, printer->out->arena->failure).added;
    return place && place->kind == CONSTANT_GLOBAL ? place->global : NULL;
}

// An entry is a priority, a function, and perhaps a global without which it does not run. The
// linker sorts by the priority in the section's name.
static void print_constructor(ModulePrinter *printer, const Constant *entry, SectionKind kind) {
    Failure *failure = printer->out->arena->failure;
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
    print_section(printer->out, printer->compilation, &section);
    print_alignment(printer->out, floor_log2(entry->elements[1]->type->size));
    print_constant_data(printer->out, printer->compilation, entry->elements[1]);
    printer->section = (Section){0};
}

static void print_constructors(ModulePrinter *printer, const Global *list, SectionKind kind) {
    const Type *entry_type = list->value_type->element;
    if (list->value_type->kind != TYPE_ARRAY || entry_type->kind != TYPE_STRUCT ||
        entry_type->count < 2 || entry_type->members[0]->kind != TYPE_INTEGER ||
        entry_type->members[1]->kind != TYPE_POINTER ||
        (entry_type->count > 2 && entry_type->members[2]->kind != TYPE_POINTER))
        fail_at(printer->out->arena->failure, list->location,
                "@%.*s must be an array of { i32, ptr, ptr }", TEXT_ARGUMENTS(list->name));
    if (list->initializer->kind != CONSTANT_AGGREGATE)
        return;
    for (uint64_t i = 0; i < list->value_type->count; i++)
        if (list->initializer->elements[i]->kind == CONSTANT_AGGREGATE)
            print_constructor(printer, list->initializer->elements[i], kind);
}

// ---- Other globals ----

static void print_alias(ModulePrinter *printer, const Global *alias) {
    Buffer *out = printer->out;
    LinkedValue value = evaluate_constant(alias->initializer, 0, out->arena->failure);
    const Global *aliasee = global_behind(printer, alias->initializer);
    if (value.subtracted || (value.added && !aliasee))
        refuse(printer, alias, "an alias for anything but a place in a global");
    print_global_binding(out, alias);
    print_global_directive(out, ".set", alias);
    buffer_char(out, ',');
    print_linked_value(out, &value);
    buffer_char(out, '\n');
    if (alias->kind == GLOBAL_IFUNC)
        print_global_type(out, printer->compilation, alias, "gnu_indirect_function");
    else if (!alias->symbol.is_function)
        print_size(out, alias);
}

static void print_local_alias(Buffer *out, const Global *global) {
    buffer_format(out, "\t.set %.*s,", TEXT_ARGUMENTS(global->symbol.name));
    print_global_name(out, global);
    buffer_char(out, '\n');
}

void print_global(ModulePrinter *printer, const Global *global) {
    if (global->has_local_alias)
        print_local_alias(printer->out, global);
    if (!global_is_emitted(global)) {
        if (!text_starts_with(global->name, "llvm."))
            print_global_binding(printer->out, global);
    } else if (global->kind == GLOBAL_ALIAS || global->kind == GLOBAL_IFUNC) {
        print_alias(printer, global);
    } else if (global->kind == GLOBAL_FUNCTION || text_is(global->section, "llvm.metadata")) {
        return;
    } else if (global->linkage != LINKAGE_APPENDING) {
        // Clang's assembler can link a section only to a symbol that it has seen defined.
        const Global *associate = global->metadata.associate;
        if (associate && associate->kind != GLOBAL_FUNCTION && associate->number > global->number)
            array_push(printer->out->arena, &printer->waiting, global);
        else
            print_variable(printer, global);
    } else if (text_is(global->name, "llvm.global_ctors")) {
        print_constructors(printer, global, SECTION_CONSTRUCTORS);
    } else if (text_is(global->name, "llvm.global_dtors")) {
        print_constructors(printer, global, SECTION_DESTRUCTORS);
    } else if (!text_is(global->name, "llvm.used") &&
               !text_is(global->name, "llvm.compiler.used")) {
        refuse(printer, global, "appending linkage, which only the IR linker can honour,");
    }
}

// ---- The file ----

void print_module_start(Buffer *out, const Compilation *compilation) {
    const Module *module = compilation->module;
    if (module->source_filename.length &&
        !memchr(module->source_filename.bytes, 0, module->source_filename.length)) {
        buffer_string(out, "\t.file \"");
        print_escaped(out, module->source_filename);
        buffer_string(out, "\"\n");
    }
    if (compilation->target->platform->assembly->print_file_start)
        compilation->target->platform->assembly->print_file_start(out, compilation);
    buffer_text(out, compilation->usual_subtarget->additions);
    array_for_each (global, &module->globals) {
        if (!global_has_stand_in(*global))
            continue;
        buffer_string(out, "\t.weakref ");
        buffer_text(out, (*global)->symbol.name);
        buffer_char(out, ',');
        print_global_name(out, *global);
        buffer_char(out, '\n');
    }
    if (module->assembly.length)
        print_module_assembly(out, compilation);
}

static bool needs_executable_stack(const ModulePrinter *printer) {
    array_for_each (request, &printer->requests->list)
        if (request->kind == REQUEST_EXECUTABLE_STACK)
            return true;
    return module_flag(printer->compilation->module, "executable-stack");
}

// The types that have only a number are LLVM's own, which its linker reads.
static void print_string_lists(Buffer *out, const Compilation *compilation) {
    static const char *const sections[][2] = {
        [STRINGS_LIBRARIES] = {".deplibs,\"MS\"", "0x6fff4c04,1"},
        [STRINGS_LINKER_OPTIONS] = {"\".linker-options\",\"e\"", "0x6fff4c01"},
        [STRINGS_COMMAND_LINES] = {".GCC.command.line,\"MS\"", "progbits,1"}};
    for (StringList list = 0; list < STRING_LIST_COUNT; list++) {
        if (compilation->module->string_lists[list].count)
            buffer_format(out, "\t.section %s,%c%s\n", sections[list][0],
                          compilation->target->platform->assembly->type_prefix, sections[list][1]);
        array_for_each (string, &compilation->module->string_lists[list]) {
            buffer_string(out, "\t.asciz \"");
            print_escaped(out, *string);
            buffer_string(out, "\"\n");
        }
    }
}

void print_module_end(ModulePrinter *printer) {
    const Compilation *compilation = printer->compilation;
    const AssemblyHooks *assembly = compilation->target->platform->assembly;
    printer->section = (Section){0};
    while (printer->waiting.count)
        print_variable(printer, array_pop(&printer->waiting));
    print_requests(printer);
    print_string_lists(printer->out, compilation);
    if (assembly->print_file_end)
        assembly->print_file_end(printer->out, compilation);
    buffer_string(printer->out, "\t.section .note.GNU-stack,");
    buffer_string(printer->out, needs_executable_stack(printer) ? "\"x\"," : "\"\",");
    buffer_char(printer->out, assembly->type_prefix);
    buffer_string(printer->out, "progbits\n");
}
