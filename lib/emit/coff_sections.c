// The flags of the sections that the input names, and the limits on alignment and distances.
#include "emit/coff_sections.h"

#include "emit/data.h"
#include "emit/sections.h"
#include "support/table.h"
#include "target/coff_symbols.h"

// A set of these is a bit mask. Only what is excluded from the image does not need reading.
enum {
    NEEDS_READING = 1,
    NEEDS_WRITING = 2,
    NEEDS_EXECUTING = 4,
    NEEDS_EXCLUDING = 8,
    NEEDS_BYTES = 16, // in the file, as all but the variables of a "bss-section" do
    CONSTANT_NEEDS = NEEDS_READING | NEEDS_BYTES,
    VARIABLE_NEEDS = CONSTANT_NEEDS | NEEDS_WRITING,
    CODE_NEEDS = CONSTANT_NEEDS | NEEDS_EXECUTING,
};

struct CoffSections {
    Table names;
    IndexArray needs; // of each name
};

// What a standard section offers, whatever it is asked for; 0 for any other. The linker joins
// those whose names agree up to a '$'.
static uint32_t standard_offer(Text name) {
    Text stem = text_take_until(&name, '$');
    if (text_is(stem, ".text"))
        return CODE_NEEDS;
    if (text_index_in(stem, ".data .bss .tls", ' ') >= 0)
        return VARIABLE_NEEDS;
    return text_index_in(stem, ".rdata .xdata .pdata", ' ') >= 0 ? CONSTANT_NEEDS : 0;
}

// Adds to the section, if there is one, that the input names for such contents of the global.
static void add_needs(CoffSections *sections, const Global *global, SectionKind contents,
                      uint32_t needs) {
    Arena *arena = sections->names.arena;
    Text name = section_named_for(global, contents);
    if (!name.length)
        return;
    if (global->metadata.is_excluded)
        needs = NEEDS_EXCLUDING;
    uint32_t offer = standard_offer(name), number = table_add(&sections->names, name);
    if (number == sections->needs.count)
        array_push(arena, &sections->needs, offer);
    uint32_t all = sections->needs.items[number] |= needs;
    if ((all & NEEDS_EXCLUDING) && (all & NEEDS_READING))
        fail_at(arena->failure, global->location,
                "excluding only a part of the section '%.*s' is not supported in COFF",
                TEXT_ARGUMENTS(name));
    if (offer && all != offer)
        fail_at(arena->failure, global->location,
                "a %s in the section '%.*s' is not supported in COFF, where that is never %s",
                needs & NEEDS_EXECUTING ? "function" : "variable that is not constant",
                TEXT_ARGUMENTS(name), needs & NEEDS_EXECUTING ? "executable" : "writable");
}

// The loader copies only .tls for each thread. An emulated variable does not use its section.
static void check_thread_section(const Global *variable, Failure *failure) {
    Text name = variable->section;
    if (name.length && !variable->is_emulated && !text_is(text_take_until(&name, '$'), ".tls"))
        fail_at(failure, variable->location,
                "a thread-local variable in the section '%.*s' is not supported in COFF, where "
                "only '.tls' is copied for each thread",
                TEXT_ARGUMENTS(variable->section));
}

static void add_variable(CoffSections *sections, const Global *variable) {
    if (variable->tls != TLS_NONE) {
        check_thread_section(variable, sections->names.arena->failure);
        add_needs(sections, variable, SECTION_THREAD_DATA, VARIABLE_NEEDS);
    } else if (variable->is_constant) {
        add_needs(sections, variable, SECTION_READ_ONLY, CONSTANT_NEEDS);
        add_needs(sections, variable, SECTION_RELOCATED, CONSTANT_NEEDS);
    } else if (!variable->section.length && constant_is_all_zeros(variable->initializer)) {
        add_needs(sections, variable, SECTION_ZERO, NEEDS_READING | NEEDS_WRITING);
    } else {
        add_needs(sections, variable, SECTION_DATA, VARIABLE_NEEDS);
    }
}

const CoffSections *survey_coff_sections(const Module *module, Arena *arena) {
    CoffSections *sections = arena_new(arena, CoffSections, 1);
    *sections = (CoffSections){.names = {.arena = arena}};
    array_for_each (each, &module->globals) {
        const Global *global = *each;
        if (global_is_emitted(global) && global->kind == GLOBAL_FUNCTION)
            add_needs(sections, global, SECTION_TEXT, CODE_NEEDS);
        else if (global_is_emitted(global) && global->kind == GLOBAL_VARIABLE)
            add_variable(sections, global);
    }
    return sections;
}

void unite_coff_section(const Compilation *compilation, Section *section) {
    const CoffSections *sections = compilation->coff_sections;
    uint32_t number = table_find(&sections->names, section->name);
    if (number == NOT_IN_TABLE || section->kind == SECTION_EXCLUDED)
        return;
    uint32_t needs = sections->needs.items[number];
    if (needs & NEEDS_EXECUTING) {
        section->kind = SECTION_TEXT;
        section->is_writable_code = needs & NEEDS_WRITING;
    } else if (!(needs & NEEDS_WRITING)) {
        section->kind = SECTION_READ_ONLY;
    } else if (needs & NEEDS_BYTES) {
        section->kind = SECTION_DATA;
    }
}

void check_coff_alignment(const Global *global, unsigned alignment_log2, Failure *failure) {
    enum { GREATEST_ALIGNMENT_LOG2 = 13 };
    if (alignment_log2 > GREATEST_ALIGNMENT_LOG2)
        fail_at(failure, global->location,
                "an alignment of more than %u bytes is not supported in COFF",
                1U << GREATEST_ALIGNMENT_LOG2);
}

// Whether a weak definition is sure to be at the start of a section, as fit_to_coff tries to put
// it.
static bool starts_own_section(const Global *global) {
    if (global->kind == GLOBAL_FUNCTION)
        return !section_named_for(global, SECTION_TEXT).length && !global->prefix &&
               !attributes_number(global->attributes, "patchable-function-prefix", 0);
    static const SectionKind kinds[] = {SECTION_DATA, SECTION_ZERO, SECTION_READ_ONLY,
                                        SECTION_RELOCATED};
    for (size_t i = 0; global->kind == GLOBAL_VARIABLE && i < COUNT_OF(kinds); i++)
        if (section_named_for(global, kinds[i]).length)
            return false;
    return global->kind == GLOBAL_VARIABLE;
}

void check_coff_distance(const Constant *place, Location location, Failure *failure) {
    const Global *global = place->kind == CONSTANT_GLOBAL ? place->global : NULL;
    if (global && is_weak_coff_definition(global) && !starts_own_section(global))
        fail_at(failure, location,
                "a distance to the weak '@%.*s' is not supported in COFF, since it may not be at "
                "the start of a section",
                TEXT_ARGUMENTS(global->name));
}
