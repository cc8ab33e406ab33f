// The writer of GNU assembly for COFF: its sections, its symbols, and Windows' unwind records.
// gnu.h has the rest.
//
// GNU as can say less here than the format can. It tells sections apart by name alone, and has no
// stack of them. A comdat is one section, and no other can be associated with it.
#include "object/coff.h"
#include "object/gnu.h"

// ---- Sections ----

typedef struct SectionInfo {
    const char *name, *flags;
} SectionInfo;

// The loader writes addresses even into read-only sections, and no linker merges constants.
static SectionInfo section_info(SectionKind kind) {
    switch (kind) {
    case SECTION_TEXT:
    case SECTION_COLD_TEXT: return (SectionInfo){".text", "xr"};
    case SECTION_DATA:
    case SECTION_CONSTRUCTORS:
    case SECTION_DESTRUCTORS: return (SectionInfo){".data", "dw"};
    case SECTION_ZERO: return (SectionInfo){".bss", "bw"};
    case SECTION_THREAD_DATA:
    case SECTION_THREAD_ZERO: return (SectionInfo){".tls$", "dw"};
    case SECTION_EXCLUDED: return (SectionInfo){"", "dre"};
    case SECTION_LINKER_OPTIONS: return (SectionInfo){".drectve", ""};
    default: return (SectionInfo){".rdata", "dr"};
    }
}

static bool kind_by_name(Text name, SectionKind *kind) {
    if (!text_is(text_take_until(&name, '$'), ".bss"))
        return false;
    *kind = SECTION_ZERO;
    return true;
}

static Text base_name(const Section *section) {
    return section->name.length ? section->name : text_from(section_info(section->kind).name);
}

// The linker joins the sections whose names agree up to a '$', in the order of what follows it.
static void begin_section_line(Buffer *out, const Section *section) {
    Text name = base_name(section);
    bool is_quoted =
        !is_plain_name(name) || (section->suffix.length && !is_plain_name(section->suffix));
    buffer_string(out, is_quoted ? "\t.section \"" : "\t.section ");
    print_escaped(out, name);
    if (section->suffix.length) {
        buffer_char(out, '$');
        print_escaped(out, section->suffix);
    }
    if (is_quoted)
        buffer_char(out, '"');
}

// The argument of .linkonce. GNU as has none for "largest", so "same_size" stands in: the linker
// then accepts copies of one size, and reports any others.
static const char *choice_among_copies(const Comdat *comdat) {
    static const char *const words[] = {[COMDAT_ANY] = "discard",
                                        [COMDAT_EXACT_MATCH] = "same_contents",
                                        [COMDAT_LARGEST] = "same_size",
                                        [COMDAT_SAME_SIZE] = "same_size"};
    return comdat->deduplicates ? words[comdat->choice] : "one_only";
}

// GNU as makes these sections by itself, and warns about any flags that they are given.
static const char *line_of_builtin(Text name) {
    return text_is(name, ".text")      ? "\t.text\n"
           : text_is(name, ".data")    ? "\t.data\n"
           : text_is(name, ".drectve") ? "\t.section .drectve\n"
                                       : NULL;
}

static void switch_section(Object object, const Section *section, bool is_pushed) {
    (void)is_pushed;
    Buffer *out = object.out;
    const char *line = section->suffix.length ? NULL : line_of_builtin(base_name(section));
    if (line) {
        buffer_string(out, line);
        return;
    }
    begin_section_line(out, section);
    buffer_string(out, ",\"");
    buffer_string(out, section->is_writable_code ? "xw" : section_info(section->kind).flags);
    buffer_string(out, "\"\n");
    if (section->comdat) {
        buffer_string(out, "\t.linkonce ");
        buffer_string(out, choice_among_copies(section->comdat));
        buffer_char(out, '\n');
    }
}

static void switch_named_subsection(Object object, const Section *section, uint32_t number) {
    begin_section_line(object.out, section);
    print_line_with_number(object.out, ",", number);
}

// ---- Symbols, which have no size, type or visibility ----

static void mark_symbol(Object object, Label symbol, SymbolMark mark) {
    if (mark != MARK_GLOBAL && mark != MARK_WEAK)
        return;
    begin_line_about(object.out, mark == MARK_GLOBAL ? "\t.globl " : "\t.weak ", symbol);
    buffer_char(object.out, '\n');
}

static void give_size(Object object, Label symbol, const ObjectValue *size) {
    (void)object, (void)symbol, (void)size;
}

static void declare_common(Object object, Label symbol, uint64_t size, uint64_t alignment) {
    begin_line_about(object.out, "\t.comm ", symbol);
    buffer_char(object.out, ',');
    buffer_unsigned(object.out, size);
    print_line_with_number(object.out, ",", floor_log2(alignment));
}

// ---- Data ----

// The directive for an offset in the image or in a section, which no expression can spell. NULL for
// any other value.
static const char *own_directive(unsigned size, const ObjectValue *value) {
    if (value->form == FORM_IMAGE_OFFSET || (size == 4 && is_image_base(value->subtracted)))
        return "\t.rva ";
    return value->form == FORM_SECTION_OFFSET ? "\t.secrel32 " : NULL;
}

static void write_values(Object object, unsigned size, const ObjectValue *values, uint32_t count) {
    for (uint32_t done = 0, run; done < count; done += run) {
        for (run = 0; done + run < count && !own_directive(size, &values[done + run]);)
            run++;
        if (run) {
            gnu_values(object, size, values + done, run);
            continue;
        }
        begin_line_about(object.out, own_directive(size, &values[done]), values[done].added);
        print_offset(object.out, values[done].offset);
        buffer_char(object.out, '\n');
        run = 1;
    }
}

// ---- Unwinding ----

static void print_register_line(Buffer *out, const char *directive, const SehRecord *record) {
    buffer_string(out, directive);
    buffer_text(out, record->reg);
    if (record->kind == SEH_PUSH)
        buffer_char(out, '\n');
    else
        print_line_with_number(out, ", ", record->offset);
}

static void write_seh(Object object, const SehRecord *record) {
    Buffer *out = object.out;
    switch (record->kind) {
    case SEH_START:
        begin_line_about(out, "\t.seh_proc ", record->label);
        buffer_char(out, '\n');
        break;
    case SEH_END: buffer_string(out, "\t.seh_endproc\n"); break;
    case SEH_PUSH: print_register_line(out, "\t.seh_pushreg ", record); break;
    case SEH_ALLOCATE: print_line_with_number(out, "\t.seh_stackalloc ", record->offset); break;
    case SEH_FRAME_POINTER: print_register_line(out, "\t.seh_setframe ", record); break;
    case SEH_SAVE_VECTOR: print_register_line(out, "\t.seh_savexmm ", record); break;
    case SEH_END_PROLOGUE: buffer_string(out, "\t.seh_endprologue\n"); break;
    case SEH_PERSONALITY:
        begin_line_about(out, "\t.seh_handler ", record->label);
        buffer_string(out, ", @unwind, @except\n");
        break;
    case SEH_DATA: buffer_string(out, "\t.seh_handlerdata\n"); break;
    }
}

// ---- The whole ----

// A COFF object cannot ask for an executable stack.
static void finish(Object object, bool needs_executable_stack) {
    (void)object, (void)needs_executable_stack;
}

const ObjectWriter gnu_coff_writer = {
    .start = gnu_start,
    .finish = finish,
    .kind_by_name = kind_by_name,
    .section = switch_section,
    .named_subsection = switch_named_subsection,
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
    .values = write_values,
    .begin_repeat = gnu_begin_repeat,
    .end_repeat = gnu_end_repeat,
    .cfi = gnu_cfi,
    .seh = write_seh,
    .line_files = gnu_line_files,
    .line = gnu_line,
};
