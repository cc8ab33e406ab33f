// The writer of GNU assembly for ELF: its sections and its symbols. gnu.h has the rest.
#include "object/elf_sections.h"
#include "object/gnu.h"

// ---- Sections ----

static void print_name(Buffer *out, Text name) {
    (is_plain_name(name) ? buffer_text : print_string)(out, name);
}

static void print_usual_name(Buffer *out, const Section *section) {
    bool is_quoted = section->suffix.length ? !is_plain_name(section->suffix)
                                            : section->kind == SECTION_LINKER_OPTIONS;
    if (is_quoted)
        buffer_char(out, '"');
    append_elf_section_stem(out, section);
    (is_quoted ? print_escaped : buffer_text)(out, section->suffix);
    if (is_quoted)
        buffer_char(out, '"');
}

static void print_flags(Buffer *out, const Section *section) {
    buffer_string(out, ",\"");
    buffer_string(out, elf_section_infos[section->kind].flag_letters);
    if (section->is_associated)
        buffer_char(out, 'o');
    if (section->comdat)
        buffer_char(out, 'G');
    if (section->is_retained)
        buffer_char(out, 'R');
    buffer_string(out, "\",");
}

// The flags M, o and G each call for an argument, in that order.
static void print_flag_arguments(Buffer *out, const Section *section) {
    if (section->entry_size) {
        buffer_char(out, ',');
        buffer_unsigned(out, section->entry_size);
    }
    if (section->is_associated) {
        buffer_char(out, ',');
        buffer_text(out, section->associate.length ? section->associate : TEXT("0"));
    }
    if (section->comdat) {
        buffer_char(out, ',');
        print_name(out, section->comdat->name);
        if (section->comdat->deduplicates)
            buffer_string(out, ",comdat");
    }
    // The assembler refuses to change a section's flags, but two sections of one name are separate
    // if their "unique" numbers differ. In a group, GNU as reads that number only after "comdat",
    // so in a group that is no comdat, sections of one name must be of one kind.
    if (section->is_distinct && (!section->comdat || section->comdat->deduplicates)) {
        buffer_string(out, ",unique,");
        buffer_unsigned(out, section->kind * 4 + section->is_associated * 2 + section->is_retained);
    }
}

static void switch_section(Object object, const Section *section, bool is_pushed) {
    Buffer *out = object.out;
    bool has_own_directive = section->kind == SECTION_TEXT || section->kind == SECTION_DATA;
    if (has_own_directive && !is_pushed && !section->name.length && !section->suffix.length) {
        buffer_string(out, section->kind == SECTION_TEXT ? "\t.text\n" : "\t.data\n");
        return;
    }
    buffer_string(out, is_pushed ? "\t.pushsection " : "\t.section ");
    if (section->name.length)
        print_name(out, section->name);
    else
        print_usual_name(out, section);
    print_flags(out, section);
    buffer_char(out, object.format->type_prefix);
    buffer_string(out, elf_section_infos[section->kind].type_name);
    print_flag_arguments(out, section);
    buffer_char(out, '\n');
}

static void pop_section(Object object) {
    buffer_string(object.out, "\t.popsection\n");
}

static void switch_subsection(Object object, uint32_t number) {
    print_line_with_number(object.out, "\t.subsection ", number);
}

// ---- Symbols ----

static void mark_symbol(Object object, Label symbol, SymbolMark mark) {
    static const char *const words[] = {[MARK_GLOBAL] = "\t.globl ",
                                        [MARK_WEAK] = "\t.weak ",
                                        [MARK_HIDDEN] = "\t.hidden ",
                                        [MARK_PROTECTED] = "\t.protected ",
                                        [MARK_VARIANT_CONVENTION] = "\t.variant_pcs ",
                                        [MARK_FUNCTION] = "function",
                                        [MARK_VARIABLE] = "object",
                                        [MARK_INDIRECT_FUNCTION] = "gnu_indirect_function"};
    Buffer *out = object.out;
    if (mark < MARK_FUNCTION) {
        begin_line_about(out, words[mark], symbol);
    } else {
        begin_line_about(out, "\t.type ", symbol);
        buffer_char(out, ',');
        buffer_char(out, object.format->type_prefix);
        buffer_string(out, words[mark]);
    }
    buffer_char(out, '\n');
}

static void give_size(Object object, Label symbol, const ObjectValue *size) {
    begin_line_about(object.out, "\t.size ", symbol);
    buffer_string(object.out, size->added.kind == LABEL_NONE ? "," : ", ");
    print_object_value(object, size);
    buffer_char(object.out, '\n');
}

static void declare_common(Object object, Label symbol, uint64_t size, uint64_t alignment) {
    begin_line_about(object.out, "\t.comm ", symbol);
    buffer_char(object.out, ',');
    buffer_unsigned(object.out, size);
    print_line_with_number(object.out, ",", alignment);
}

// ---- The whole ----

// The linker makes the stack executable if any object lacks this section, or has it executable.
static void finish(Object object, bool needs_executable_stack) {
    buffer_format(object.out, "\t.section .note.GNU-stack,\"%s\",%cprogbits\n",
                  needs_executable_stack ? "x" : "", object.format->type_prefix);
}

const ObjectWriter gnu_elf_writer = {
    .start = gnu_start,
    .finish = finish,
    .kind_by_name = elf_kind_by_name,
    .section = switch_section,
    .pop_section = pop_section,
    .subsection = switch_subsection,
    .label = gnu_label,
    .mark = mark_symbol,
    .size = give_size,
    .alias = gnu_alias,
    .common = declare_common,
    .align = gnu_align,
    .zeros = gnu_zeros,
    .bytes = gnu_bytes,
    .string = gnu_string,
    .integers = gnu_integers,
    .values = gnu_values,
    .begin_repeat = gnu_begin_repeat,
    .end_repeat = gnu_end_repeat,
    .cfi = gnu_cfi,
    .ehabi = gnu_ehabi,
    .line_files = gnu_line_files,
    .line = gnu_line,
};
