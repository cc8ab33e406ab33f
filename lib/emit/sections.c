// Choosing sections.
#include "emit/sections.h"

#include "emit/coff_sections.h"
#include "machine/machine.h"
#include "target/coff_symbols.h"

// What only tools read: coverage mappings and embedded bitcode.
static const char unloaded_sections[] =
    "__llvm_covmap __llvm_covfun __llvm_covdata __llvm_covnames .llvmbc .llvmcmd";

Text section_named_for(const Global *global, SectionKind kind) {
    // From `#pragma clang section`.
    static const char *const attributes[] = {
        [SECTION_TEXT] = "implicit-section-name", [SECTION_COLD_TEXT] = "implicit-section-name",
        [SECTION_READ_ONLY] = "rodata-section",   [SECTION_RELOCATED] = "relro-section",
        [SECTION_DATA] = "data-section",          [SECTION_ZERO] = "bss-section"};
    const Text *name = !global->section.length && global->attributes && kind < COUNT_OF(attributes)
                           ? attributes_find(global->attributes, attributes[kind])
                           : NULL;
    return name ? *name : global->section;
}

// By the program, or by the dynamic linker.
static bool is_written(SectionKind contents) {
    return contents == SECTION_DATA || contents == SECTION_ZERO || contents == SECTION_RELOCATED;
}

static SectionKind kind_of_named_section(const Compilation *compilation, const Global *global,
                                         Text name, SectionKind contents) {
    if (text_index_in(name, unloaded_sections, ' ') >= 0)
        return SECTION_UNLOADED;
    SectionKind kind;
    if (section_kind_by_name(object_format(compilation), name, &kind))
        return kind == SECTION_NOTE && is_written(contents) ? SECTION_WRITABLE_NOTE : kind;
    switch (contents) {
    case SECTION_COLD_TEXT: return SECTION_TEXT;
    case SECTION_ZERO: return global->section.length ? SECTION_DATA : SECTION_ZERO;
    case SECTION_RELOCATED: return SECTION_DATA;
    case SECTION_THREAD_ZERO: return SECTION_THREAD_DATA;
    default: return contents;
    }
}

static SectionKind kind_for_size(const Compilation *compilation, const Global *global,
                                 SectionKind kind) {
    enum { LARGEST_NEAR_VARIABLE = 65536 };
    bool is_large =
        global->is_large || (global->symbol.is_far && global->symbol.size > LARGEST_NEAR_VARIABLE);
    if (!is_large || !compilation->target->platform->has_large_sections)
        return kind;
    switch (kind) {
    case SECTION_READ_ONLY: return SECTION_LARGE_READ_ONLY;
    case SECTION_RELOCATED:
    case SECTION_DATA: return SECTION_LARGE_DATA;
    case SECTION_ZERO: return SECTION_LARGE_ZERO;
    default: return kind;
    }
}

// Only what lies in a section of this object can have another section linked to it.
static Text placed_associate(const GlobalMetadata *metadata) {
    const Global *associate = metadata->associate;
    bool is_placed = associate && global_is_emitted(associate) && !associate->is_number &&
                     (associate->linkage != LINKAGE_COMMON || associate->section.length);
    return is_placed ? global_name_in_data(associate) : (Text){0};
}

static bool is_zeros_by_name(const Compilation *compilation, Text name) {
    SectionKind kind;
    return section_kind_by_name(object_format(compilation), name, &kind) && kind == SECTION_ZERO;
}

// A comdat is a section with its leader's name. A weak definition is alone in a section too, since
// GNU as adds its offset there to any distance from it.
static void fit_to_coff(const Compilation *compilation, const Global *global, Section *section) {
    if (section->name.length && !is_zeros_by_name(compilation, section->name))
        unite_coff_section(compilation, section);
    const Global *leader = global->coff->leader;
    section->comdat = leader ? global->comdat : NULL;
    if (leader)
        section->suffix = global_object_name(leader);
    else if (!section->name.length && is_weak_coff_definition(global))
        section->suffix = global_object_name(global);
}

Section section_of_global(const Compilation *compilation, const Global *global,
                          const GlobalMetadata *metadata, SectionKind kind) {
    const Options *options = compilation->options;
    Section section = {.name = section_named_for(global, kind),
                       .comdat = global->comdat,
                       .is_retained = global->is_retained,
                       .is_associated = metadata->is_associated,
                       .associate = placed_associate(metadata)};
    if (section.name.length) {
        section.is_distinct = true;
        section.kind = metadata->is_excluded
                           ? SECTION_EXCLUDED
                           : kind_of_named_section(compilation, global, section.name, kind);
    } else {
        section.kind = kind_for_size(compilation, global, kind);
        bool is_alone =
            global->kind == GLOBAL_FUNCTION ? options->function_sections : options->data_sections;
        if (is_alone || global->comdat || global->is_retained || metadata->is_associated)
            section.suffix = global_object_name(global);
    }
    if (UNLIKELY(global->coff))
        fit_to_coff(compilation, global, &section);
    return section;
}

Section section_beside_function(const Compilation *compilation, const Global *function,
                                SectionKind kind) {
    Section section = {.kind = kind, .comdat = function->coff ? NULL : function->comdat};
    if (function->comdat || compilation->options->function_sections)
        section.suffix = global_object_name(function);
    return section;
}

Section section_linked_to(const Global *function, SectionKind kind, const char *name) {
    return (Section){kind, text_from(name), .comdat = function->coff ? NULL : function->comdat,
                     .is_associated = true, .associate = global_name_in_data(function)};
}

Section section_of_code(const MachineFunction *machine) {
    const Global *function = machine->global;
    bool is_cold = function->attributes->flags & FUNCTION_COLD;
    Section section = section_of_global(machine->compilation, function, &machine->metadata,
                                        is_cold ? SECTION_COLD_TEXT : SECTION_TEXT);
    if (!section_holds_code(&section))
        fail_at(machine->arena->failure, function->location,
                "a function in the data section '%.*s' is not supported",
                TEXT_ARGUMENTS(section.name));
    return section;
}

void pop_to_code(Object object, const MachineFunction *machine) {
    object_pop_section(object);
    if (object.format->is_coff) {
        Section code = section_of_code(machine);
        object_section(object, &code);
    }
}

Section section_of_constant(uint64_t size) {
    if (is_mergeable_size(size))
        return (Section){.kind = SECTION_CONSTANTS, .entry_size = (uint32_t)size};
    return (Section){.kind = SECTION_READ_ONLY};
}
