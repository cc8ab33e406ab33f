// The sections of an ELF object.
#include "emit/sections.h"

#include "emit/data.h"
#include "machine/machine.h"

typedef struct SectionInfo {
    const char *name, *flags, *type;
    bool is_told_by_name; // a section that the input names so is of this kind
} SectionInfo;

static const SectionInfo section_infos[] = {
    [SECTION_TEXT] = {".text", "ax", "progbits", false},
    [SECTION_COLD_TEXT] = {".text.unlikely", "ax", "progbits", false},
    [SECTION_READ_ONLY] = {".rodata", "a", "progbits", false},
    [SECTION_RELOCATED] = {".data.rel.ro", "aw", "progbits", false},
    [SECTION_DATA] = {".data", "aw", "progbits", false},
    [SECTION_ZERO] = {".bss", "aw", "nobits", true},
    [SECTION_THREAD_DATA] = {".tdata", "awT", "progbits", true},
    [SECTION_THREAD_ZERO] = {".tbss", "awT", "nobits", true},
    [SECTION_STRINGS] = {".rodata.str", "aMS", "progbits", false},
    [SECTION_CONSTANTS] = {".rodata.cst", "aM", "progbits", false},
    [SECTION_CONSTRUCTORS] = {".init_array", "aw", "init_array", true},
    [SECTION_DESTRUCTORS] = {".fini_array", "aw", "fini_array", true},
    [SECTION_EARLY_CONSTRUCTORS] = {".preinit_array", "aw", "preinit_array", true},
    [SECTION_NOTE] = {".note", "a", "note", true},
    [SECTION_EXCEPTIONS] = {".gcc_except_table", "a", "progbits", false},
    [SECTION_UNLOADED] = {"", "", "progbits", false},
    [SECTION_EXCLUDED] = {"", "e", "progbits", false},
    [SECTION_LARGE_READ_ONLY] = {".lrodata", "al", "progbits", false},
    [SECTION_LARGE_DATA] = {".ldata", "awl", "progbits", false},
    [SECTION_LARGE_ZERO] = {".lbss", "awl", "nobits", false},
};

// Whether the name is `base`, or `base` and a dotted suffix.
static bool is_in_family(Text name, const char *base) {
    size_t length = strlen(base);
    return text_starts_with(name, base) && (name.length == length || name.bytes[length] == '.');
}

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

static SectionKind kind_of_named_section(const Global *global, Text name, SectionKind contents) {
    if (text_index_in(name, unloaded_sections, ' ') >= 0)
        return SECTION_UNLOADED;
    for (unsigned kind = 0; kind < COUNT_OF(section_infos); kind++)
        if (section_infos[kind].is_told_by_name && is_in_family(name, section_infos[kind].name))
            return kind;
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
static const Global *placed_associate(const GlobalMetadata *metadata) {
    const Global *associate = metadata->associate;
    bool is_placed = associate && global_is_emitted(associate) && !associate->is_number &&
                     (associate->linkage != LINKAGE_COMMON || associate->section.length);
    return is_placed ? associate : NULL;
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
        section.kind = metadata->is_excluded ? SECTION_EXCLUDED
                                             : kind_of_named_section(global, section.name, kind);
        return section;
    }
    section.kind = kind_for_size(compilation, global, kind);
    bool is_alone =
        global->kind == GLOBAL_FUNCTION ? options->function_sections : options->data_sections;
    if (is_alone || global->comdat || global->is_retained || metadata->is_associated)
        section.suffix = global_object_name(global);
    return section;
}

Section section_beside_function(const Compilation *compilation, const Global *function,
                                SectionKind kind) {
    Section section = {.kind = kind, .comdat = function->comdat};
    if (function->comdat || compilation->options->function_sections)
        section.suffix = global_object_name(function);
    return section;
}

bool section_holds_only_zeros(const Section *section) {
    return section->kind == SECTION_ZERO || section->kind == SECTION_THREAD_ZERO ||
           section->kind == SECTION_LARGE_ZERO;
}

bool section_equal(const Section *a, const Section *b) {
    return a->kind == b->kind && text_equal(a->name, b->name) && text_equal(a->suffix, b->suffix) &&
           a->comdat == b->comdat && a->entry_size == b->entry_size &&
           a->alignment == b->alignment && a->is_retained == b->is_retained &&
           a->is_associated == b->is_associated && a->associate == b->associate;
}

static void print_name(Buffer *out, Text name) {
    if (is_plain_name(name)) {
        buffer_text(out, name);
        return;
    }
    buffer_char(out, '"');
    print_escaped(out, name);
    buffer_char(out, '"');
}

static void print_usual_name(Buffer *out, const Section *section) {
    bool is_quoted = section->suffix.length && !is_plain_name(section->suffix);
    if (is_quoted)
        buffer_char(out, '"');
    buffer_string(out, section_infos[section->kind].name);
    if (section->entry_size)
        buffer_unsigned(out, section->entry_size);
    if (section->kind == SECTION_STRINGS) {
        buffer_char(out, '.');
        buffer_unsigned(out, section->alignment);
    }
    if (section->suffix.length)
        buffer_char(out, '.');
    if (is_quoted) {
        print_escaped(out, section->suffix);
        buffer_char(out, '"');
    } else {
        buffer_text(out, section->suffix);
    }
}

static void print_section_arguments(Buffer *out, const Compilation *compilation,
                                    const Section *section) {
    const SectionInfo *info = &section_infos[section->kind];
    if (section->name.length)
        print_name(out, section->name);
    else
        print_usual_name(out, section);
    buffer_string(out, ",\"");
    buffer_string(out, info->flags);
    if (section->is_associated)
        buffer_char(out, 'o');
    if (section->comdat)
        buffer_char(out, 'G');
    if (section->is_retained)
        buffer_char(out, 'R');
    buffer_string(out, "\",");
    buffer_char(out, compilation->target->platform->assembly->type_prefix);
    buffer_string(out, info->type);
    if (section->entry_size) {
        buffer_char(out, ',');
        buffer_unsigned(out, section->entry_size);
    }
    if (section->is_associated)
        buffer_string(out, section->associate ? "," : ",0");
    if (section->associate)
        buffer_text(out, global_name_in_data(section->associate));
    if (section->comdat) {
        buffer_char(out, ',');
        print_name(out, section->comdat->name);
        if (section->comdat->deduplicates)
            buffer_string(out, ",comdat");
    }
    // The input may put contents of several kinds under one name, but the assembler refuses to
    // change a section's flags. So each kind is a section of its own, which the linker joins. GNU
    // as takes that number only after "comdat", so in any other group the kinds must agree.
    if (section->name.length && (!section->comdat || section->comdat->deduplicates)) {
        buffer_string(out, ",unique,");
        buffer_unsigned(out, section->kind * 4 + section->is_associated * 2 + section->is_retained);
    }
    buffer_char(out, '\n');
}

void print_section(Buffer *out, const Compilation *compilation, const Section *section) {
    bool has_own_directive = section->kind == SECTION_TEXT || section->kind == SECTION_DATA;
    if (has_own_directive && !section->name.length && !section->suffix.length) {
        buffer_string(out, section->kind == SECTION_TEXT ? "\t.text\n" : "\t.data\n");
        return;
    }
    buffer_string(out, "\t.section ");
    print_section_arguments(out, compilation, section);
}

void print_pushed_section(Buffer *out, const Compilation *compilation, const Section *section) {
    buffer_string(out, "\t.pushsection ");
    print_section_arguments(out, compilation, section);
}

void print_alignment(Buffer *out, unsigned alignment_log2) {
    if (!alignment_log2)
        return;
    buffer_string(out, "\t.p2align ");
    buffer_unsigned(out, alignment_log2);
    buffer_char(out, '\n');
}

void print_function_section(Buffer *out, const MachineFunction *machine) {
    const Compilation *compilation = machine->compilation;
    const Global *function = machine->global;
    bool is_cold = function->attributes->flags & FUNCTION_COLD;
    Section section = section_of_global(compilation, function, &machine->metadata,
                                        is_cold ? SECTION_COLD_TEXT : SECTION_TEXT);
    if (section.kind != SECTION_TEXT && section.kind != SECTION_COLD_TEXT)
        fail_at(out->arena->failure, function->location,
                "a function in the data section '%.*s' is not supported",
                TEXT_ARGUMENTS(section.name));
    print_section(out, compilation, &section);
}

void print_function_header(Buffer *out, const MachineFunction *machine, unsigned alignment_log2) {
    const Compilation *compilation = machine->compilation;
    const Global *function = machine->global;
    print_function_section(out, machine);
    print_global_binding(out, function);
    print_alignment(out, MAX(alignment_log2, ceil_log2(function->alignment)));
    print_global_type(out, compilation, function, "function");
    if (function->prefix)
        print_constant_data(out, compilation, function->prefix);
}

void print_linked_section(Buffer *out, const Compilation *compilation, const Global *function,
                          const char *name, const char *flags) {
    buffer_format(out, "\t.pushsection %s,\"%so%s\",%cprogbits,", name, flags,
                  function->comdat ? "G" : "",
                  compilation->target->platform->assembly->type_prefix);
    buffer_text(out, global_name_in_data(function));
    if (function->comdat) {
        buffer_string(out, ",\"");
        print_escaped(out, function->comdat->name);
        buffer_string(out, function->comdat->deduplicates ? "\",comdat" : "\"");
    }
    buffer_char(out, '\n');
}

void print_function_data_section(Buffer *out, const Compilation *compilation,
                                 const Global *function) {
    Section section = section_beside_function(compilation, function, SECTION_READ_ONLY);
    print_section(out, compilation, &section);
}

void print_pool_section(Buffer *out, const Compilation *compilation, uint64_t size) {
    Section section = {.kind = SECTION_READ_ONLY};
    if (is_mergeable_size(size))
        section = (Section){.kind = SECTION_CONSTANTS, .entry_size = (uint32_t)size};
    print_section(out, compilation, &section);
}
