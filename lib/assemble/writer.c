// The object layer's writer for the built-in assembler: each call becomes records. Numbers become
// bytes at once, and whatever mentions a label is left for the later steps.
#include "assemble/line_table.h"
#include "assemble/stream.h"
#include "object/elf_sections.h"
#include "support/leb128.h"

// ---- Sections ----

// What a section is, beside its four strings.
typedef struct SectionTraits {
    uint32_t entry_size, alignment;
    uint8_t kind;
    bool has_comdat, deduplicates, is_distinct, is_retained, is_associated;
    uint8_t padding[2];
} SectionTraits;

void put_section(Buffer *out, const Section *section) {
    const Comdat *comdat = section->comdat;
    const Text strings[] = {section->name, section->suffix, section->associate,
                            comdat ? comdat->name : TEXT("")};
    SectionTraits traits = {section->entry_size,
                            section->alignment,
                            (uint8_t)section->kind,
                            comdat != NULL,
                            comdat && comdat->deduplicates,
                            section->is_distinct,
                            section->is_retained,
                            section->is_associated,
                            {0}};
    buffer_bytes(out, (const char *)&traits, sizeof traits);
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        char *at = buffer_reserve(out, sizeof strings[i] + strings[i].length);
        out->length += (size_t)(put_text(at, strings[i]) - at);
    }
}

const char *take_section(const char *at, RecordParts *parts) {
    SectionTraits traits;
    at = TAKE(at, traits);
    Section *section = &parts->section;
    *section = (Section){traits.kind,
                         .comdat = traits.has_comdat ? &parts->comdat : NULL,
                         .entry_size = traits.entry_size,
                         .alignment = traits.alignment,
                         .is_distinct = traits.is_distinct,
                         .is_retained = traits.is_retained,
                         .is_associated = traits.is_associated};
    parts->comdat = (Comdat){.deduplicates = traits.deduplicates};
    at = take_text(take_text(at, &section->name), &section->suffix);
    return take_text(take_text(at, &section->associate), &parts->comdat.name);
}

static void switch_section(Object object, const Section *section, bool is_pushed) {
    put_record(object.out, (Record){RECORD_SECTION, is_pushed, .section = section});
}

static void pop_section(Object object) {
    put_record(object.out, (Record){.kind = RECORD_POP_SECTION});
}

static void switch_subsection(Object object, uint32_t number) {
    put_record(object.out, (Record){RECORD_SUBSECTION, .detail = number});
}

// ---- Labels and symbols ----

static void define_label(Object object, Label label) {
    put_record(object.out, (Record){RECORD_LABEL, .label = label});
}

static void mark_symbol(Object object, Label symbol, SymbolMark mark) {
    put_record(object.out, (Record){RECORD_MARK, (uint8_t)mark, .label = symbol});
}

static void give_size(Object object, Label symbol, const ObjectValue *size) {
    put_record(object.out, (Record){RECORD_SIZE, .label = symbol, .value = size});
}

static void define_alias(Object object, Label alias, const ObjectValue *value, AliasKind kind) {
    put_record(object.out, (Record){RECORD_ALIAS, (uint8_t)kind, .label = alias, .value = value});
}

static void declare_common(Object object, Label symbol, uint64_t size, uint64_t alignment) {
    put_record(object.out, (Record){RECORD_COMMON, (uint8_t)floor_log2(alignment),
                                    .number = (int64_t)size, .label = symbol});
}

// ---- Data ----

static void align(Object object, unsigned alignment_log2) {
    put_record(object.out, (Record){RECORD_ALIGN, .variant = (uint8_t)alignment_log2});
}

static void write_zeros(Object object, uint64_t count) {
    put_record(object.out, (Record){RECORD_ZEROS, .number = (int64_t)count});
}

static void write_bytes(Object object, Text bytes) {
    put_record(object.out, (Record){RECORD_BYTES, .bytes = bytes});
}

static void write_string(Object object, Text characters, bool is_terminated) {
    size_t run = begin_bytes(object.out);
    buffer_text(object.out, characters);
    if (is_terminated)
        buffer_char(object.out, 0);
    end_bytes(object.out, run);
}

static void append_integer(Buffer *out, unsigned size, int64_t integer) {
    if (size == UNSIGNED_LEB128)
        buffer_unsigned_leb128(out, (uint64_t)integer);
    else if (size == SIGNED_LEB128)
        buffer_signed_leb128(out, integer);
    else
        buffer_little_endian(out, (uint64_t)integer, size);
}

static void write_integers(Object object, unsigned size, const int64_t *integers, uint32_t count) {
    size_t run = begin_bytes(object.out);
    for (uint32_t i = 0; i < count; i++)
        append_integer(object.out, size, integers[i]);
    end_bytes(object.out, run);
}

static bool is_number(const ObjectValue *value) {
    return value->added.kind == LABEL_NONE && value->subtracted.kind == LABEL_NONE;
}

// The bytes that stand in a value's place before any fixup. For a signed address, they tell the
// loader how to sign it.
static int64_t initial_contents(const ObjectValue *value) {
    SigningSchema schema = value->schema;
    if (value->form == FORM_SIGNED)
        return (int64_t)((uint64_t)schema.uses_address << 63 | (uint64_t)schema.key << 60 |
                         (uint64_t)schema.number << 32);
    return is_number(value) ? value->offset : 0;
}

static void write_values(Object object, unsigned size, const ObjectValue *values, uint32_t count) {
    Buffer *out = object.out;
    for (const ObjectValue *value = values, *end = values + count; value != end;) {
        if (!is_number(value) && size == UNSIGNED_LEB128) {
            put_record(out, (Record){RECORD_LEB128, .value = value++});
            continue;
        }
        if (!is_number(value))
            put_record(out, (Record){RECORD_DATUM, (uint8_t)size, .value = value});
        size_t run = begin_bytes(out);
        do
            append_integer(out, size, initial_contents(value));
        while (++value != end && is_number(value));
        end_bytes(out, run);
    }
}

static void begin_repeat(Object object, uint32_t count) {
    put_record(object.out, (Record){RECORD_REPEAT, .detail = count});
}

// What is repeated is always one instruction.
static void end_repeat(Object object) {
    (void)object;
}

// ---- Code ----

void write_fixup(Buffer *out, unsigned kind, int32_t place, Label label, int64_t addend) {
    put_record(out, (Record){RECORD_FIXUP, (uint8_t)kind, (uint32_t)place, addend, .label = label});
}

void write_branch(Buffer *out, uint8_t short_opcode, uint16_t long_opcode, Label target) {
    put_record(out, (Record){RECORD_BRANCH, short_opcode, long_opcode, .label = target});
}

void write_need_for_assembler(Buffer *out, Location location) {
    put_record(out, (Record){RECORD_ASSEMBLY, .detail = location});
}

void write_excerpt(Buffer *out, Text assembly) {
    put_record(out, (Record){RECORD_EXCERPT, .bytes = assembly});
}

static void write_cfi(Object object, const CfiRecord *record) {
    put_record(object.out, (Record){RECORD_CFI, (uint8_t)record->kind, record->reg, record->offset,
                                    .label = record->label});
}

static void write_line(Object object, const LineRecord *row, const LineRecord *previous) {
    (void)previous;
    put_record(object.out, (Record){RECORD_LINE, .bytes = {(const char *)row, sizeof *row}});
}

// ---- The whole ----

static void start(Object object, Text source_name) {
    put_record(object.out, (Record){RECORD_START, .bytes = source_name});
}

static void finish(Object object, bool needs_executable_stack) {
    put_record(object.out, (Record){RECORD_FINISH, .variant = needs_executable_stack});
}

const ObjectWriter stream_writer = {
    .start = start,
    .finish = finish,
    .kind_by_name = elf_kind_by_name,
    .section = switch_section,
    .pop_section = pop_section,
    .subsection = switch_subsection,
    .label = define_label,
    .mark = mark_symbol,
    .size = give_size,
    .alias = define_alias,
    .common = declare_common,
    .align = align,
    .zeros = write_zeros,
    .bytes = write_bytes,
    .string = write_string,
    .integers = write_integers,
    .values = write_values,
    .begin_repeat = begin_repeat,
    .end_repeat = end_repeat,
    .cfi = write_cfi,
    .line_files = write_line_table_header,
    .line = write_line,
};
