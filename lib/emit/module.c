// The beginning and the end of the output.
#include "emit/module.h"

#include "emit/coff.h"
#include "emit/foreign_text.h"
#include "emit/jump_stubs.h"
#include "target/subtarget.h"

void write_module_start(Object object, const Compilation *compilation) {
    const Module *module = compilation->module;
    const AssemblyHooks *hooks = compilation->target->platform->assembly;
    object_start(object, module->source_filename);
    if (hooks->print_file_start)
        hooks->print_file_start(object_assembly(object), compilation);
    if (object_is_assembly(object))
        buffer_text(object_assembly(object), compilation->usual_subtarget->additions);
    write_plain_aliases(object, module);
    if (module->assembly.length)
        print_module_assembly(object, compilation);
}

static bool needs_executable_stack(const ModulePrinter *printer) {
    array_for_each (definition, &printer->deferred->list)
        if (definition->kind == DEFERRED_EXECUTABLE_STACK)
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
        if (object.format->is_coff && list != STRINGS_COMMAND_LINES)
            continue;
        if (module->string_lists[list].count)
            object_section(object, &sections[list]);
        array_for_each (string, &module->string_lists[list])
            object_string(object, *string, true);
    }
}

// The property is to follow: its type and the size of its value, and then that value in words.
static void start_property_note(Object object, uint32_t word_count) {
    enum { NT_GNU_PROPERTY_TYPE_0 = 5 };
    object_section(object, &(Section){SECTION_NOTE, .name = TEXT(".note.gnu.property")});
    object_align(object, 3);
    object_integers(object, 4, sizeof "GNU", 8 * (1 + (int64_t)word_count), NT_GNU_PROPERTY_TYPE_0);
    object_string(object, TEXT("GNU"), true);
}

void write_property_note(Object object, uint32_t property, uint32_t bits) {
    if (!bits || object.format->is_coff)
        return;
    start_property_note(object, 1);
    const ObjectValue fields[] = {bits_value(property), number_value(sizeof bits),
                                  number_value(bits), number_value(0)};
    object_values(object, 4, fields, COUNT_OF(fields));
}

void write_long_property_note(Object object, uint32_t property, const int64_t *words,
                              uint32_t count) {
    start_property_note(object, count);
    object_integers(object, 4, property, 8 * (int64_t)count);
    for (uint32_t i = 0; i < count; i++)
        object_integers(object, 8, words[i]);
}

void write_module_end(ModulePrinter *printer) {
    const Compilation *compilation = printer->compilation;
    const AssemblyHooks *assembly = compilation->target->platform->assembly;
    write_waiting_variables(printer);
    write_deferred_definitions(printer->object, compilation, printer->deferred);
    write_jump_stubs(printer->object, compilation);
    write_string_lists(printer->object, compilation->module);
    if (writes_coff(compilation))
        write_linker_directives(printer->object, compilation);
    if (assembly->print_file_end)
        assembly->print_file_end(printer->object, compilation);
    object_finish(printer->object, needs_executable_stack(printer));
}
