// The built-in assembler makes an ELF object without any text. It works in three steps:
//
//  1. `stream_writer` and a target's encoder append *records* to a buffer: the bytes of an
//     instruction, a label, a fixup, a change of section (writer.c).
//  2. The worker that compiled a function settles all that the function alone decides. It chooses
//     the size of each branch, fills in the distances between its own labels, and encodes its
//     unwind and line records (function.c). What comes out is a shorter stream of records.
//  3. The client's thread merges the streams, in source order, into sections and symbols (merge.c).
//     At the end it makes relocations of the fixups that are left (resolve.c), and writes the file
//     (elf_file.c).
//
// This header is the form of the records. A stream holds no pointer, so streams can be copied,
// compared and joined, as the object layer requires.
#ifndef ISELC_ASSEMBLE_STREAM_H
#define ISELC_ASSEMBLE_STREAM_H

#include <assert.h>

#include "object/object.h"

// The writer whose output is a stream.
extern const ObjectWriter stream_writer;

// ---- Instructions, which are most of the records: each is its length, and then its bytes ----

enum { LONGEST_INSTRUCTION = 15 };

// Gives room for an instruction, with some to spare, so that an encoder may store whole words.
static inline uint8_t *begin_instruction(Buffer *out) {
    return (uint8_t *)buffer_reserve(out, 2 * (size_t)LONGEST_INSTRUCTION + 2) + 1;
}

static inline void end_instruction(Buffer *out, uint8_t *start, const uint8_t *end) {
    out->length += 1 + (size_t)(end - start);
    start[-1] = (uint8_t)(end - start);
}

static inline bool at_instruction(const char *record) {
    return (uint8_t)*record <= LONGEST_INSTRUCTION;
}

// ---- Other records: a kind, a variant, and then the fields that the kind has ----

enum {
    HAS_DETAIL = 1,
    HAS_NUMBER = 2,
    HAS_LABEL = 4,
    HAS_VALUE = 8,
    HAS_BYTES = 16,
    HAS_SECTION = 32
};

// clang-format off
#define RECORD_KINDS(X) \
    X(BYTES, HAS_BYTES) \
    X(ZEROS, HAS_NUMBER) \
    X(ALIGN, 0)                           /* to 1 << variant */ \
    X(REPEAT, HAS_DETAIL)                 /* the next instruction, `detail` times in all */ \
    X(SECTION, HAS_SECTION)               /* pushed, if the variant is 1 */ \
    X(POP_SECTION, 0) \
    X(SUBSECTION, HAS_DETAIL) \
    X(LABEL, HAS_LABEL) \
    X(MARK, HAS_LABEL)                    /* the variant is a SymbolMark */ \
    X(SIZE, HAS_LABEL | HAS_VALUE) \
    X(ALIAS, HAS_LABEL | HAS_VALUE)       /* the variant is an AliasKind */ \
    X(COMMON, HAS_LABEL | HAS_NUMBER)     /* of `number` bytes, aligned to 1 << variant */ \
    X(DATUM, HAS_VALUE)                   /* goes into the next `variant` bytes, which are zeros */ \
    X(LEB128, HAS_VALUE)                  /* unsigned */ \
    X(FIXUP, HAS_DETAIL | HAS_NUMBER | HAS_LABEL) /* see write_fixup */ \
    X(BRANCH, HAS_DETAIL | HAS_LABEL)     /* see write_branch */ \
    X(CFI, HAS_DETAIL | HAS_NUMBER | HAS_LABEL) /* the variant is a CfiKind */ \
    X(LINE, HAS_BYTES)                    /* a LineRecord */ \
    X(FRAME, HAS_NUMBER | HAS_LABEL | HAS_VALUE | HAS_BYTES) /* see call_frames.h */ \
    X(MAPPING, 0)                         /* data begins among code if the variant is 1, or ends */ \
    X(START, HAS_BYTES)                   /* the name of the source */ \
    X(FINISH, 0)                          /* the stack must be executable, if the variant is 1 */ \
    X(EXCERPT, HAS_BYTES)                 /* instructions as text: see excerpts.h */ \
    X(UNRELAXED, HAS_DETAIL | HAS_BYTES)  /* a function with excerpts: its number and records */ \
    X(ASSEMBLY, HAS_DETAIL)               /* only GNU as can read what is at this Location */

typedef enum RecordKind {
    BEFORE_FIRST_RECORD_KIND = LONGEST_INSTRUCTION,
#define X(name, fields) RECORD_##name,
    RECORD_KINDS(X)
#undef X
} RecordKind;

static const uint8_t record_fields[] = {
#define X(name, fields) [RECORD_##name] = (fields),
    RECORD_KINDS(X)
#undef X
};
// clang-format on

// A field that its kind lacks is undefined. What is taken from a stream points into it.
typedef struct Record {
    uint8_t kind, variant; // the first is a RecordKind
    uint32_t detail;
    int64_t number;
    Label label;
    const ObjectValue *value;
    Text bytes;
    const Section *section;
} Record;

// What a record that was taken points to, outside the stream.
typedef struct RecordParts {
    ObjectValue value;
    Section section;
    Comdat comdat;
} RecordParts;

#define PUT(at, field) ((char *)memcpy(at, &(field), sizeof(field)) + sizeof(field))
#define TAKE(at, field) (memcpy(&(field), at, sizeof(field)), (at) + sizeof(field))

static inline bool label_has_name(Label label) {
    return label.kind == LABEL_NAMED || label.kind == LABEL_ODDLY_NAMED;
}

static inline char *put_text(char *at, Text text) {
    at = PUT(at, text.length);
    return text.length ? mempcpy(at, text.bytes, text.length) : at;
}

static inline const char *take_text(const char *at, Text *text) {
    text->bytes = TAKE(at, text->length);
    return text->bytes + text->length;
}

static inline char *put_label(char *at, Label label) {
    *at++ = (char)label.kind;
    if (label_has_name(label))
        return put_text(at, label_name(label));
    *at++ = label.tag;
    return PUT(PUT(at, label.function), label.number);
}

static inline const char *take_label(const char *at, Label *label) {
    *label = (Label){.kind = (uint8_t)*at++};
    if (label_has_name(*label)) {
        label->name = TAKE(at, label->number);
        return label->name + label->number;
    }
    label->tag = *at++;
    at = TAKE(at, label->function);
    return TAKE(at, label->number);
}

static inline size_t name_length(Label label) {
    return label_has_name(label) ? label.number : 0;
}

void put_section(Buffer *out, const Section *section);
const char *take_section(const char *at, RecordParts *parts);

// The greatest size of a record, apart from its names, its bytes and its section.
enum { MOST_RECORD_BYTES = 64 };

// Appends a record. It is inlined so that, for a constant kind, the tests of `fields` fold away.
static ALWAYS_INLINE void put_record(Buffer *out, Record record) {
    unsigned fields = record_fields[record.kind];
    size_t size = MOST_RECORD_BYTES + name_length(record.label) + record.bytes.length;
    if (fields & HAS_VALUE)
        size += name_length(record.value->added) + name_length(record.value->subtracted);
    char *start = buffer_reserve(out, size);
    char *at = start + 2;
    start[0] = (char)record.kind;
    start[1] = (char)record.variant;
    if (fields & HAS_DETAIL)
        at = PUT(at, record.detail);
    if (fields & HAS_NUMBER)
        at = PUT(at, record.number);
    if (fields & HAS_LABEL)
        at = put_label(at, record.label);
    if (fields & HAS_VALUE) {
        at = put_label(put_label(at, record.value->added), record.value->subtracted);
        at = PUT(PUT(PUT(at, record.value->offset), record.value->form), record.value->unit);
    }
    if (fields & HAS_BYTES)
        at = put_text(at, record.bytes);
    out->length += (size_t)(at - start);
    if (fields & HAS_SECTION)
        put_section(out, record.section);
}

// Takes any record but an instruction, and returns where the next one is.
static inline const char *take_record(const char *at, Record *record, RecordParts *parts) {
    record->kind = (uint8_t)at[0];
    record->variant = (uint8_t)at[1];
    at += 2;
    unsigned fields = record_fields[record->kind];
    if (fields & HAS_DETAIL)
        at = TAKE(at, record->detail);
    if (fields & HAS_NUMBER)
        at = TAKE(at, record->number);
    if (fields & HAS_LABEL)
        at = take_label(at, &record->label);
    if (fields & HAS_VALUE) {
        ObjectValue *value = &parts->value;
        at = take_label(take_label(at, &value->added), &value->subtracted);
        at = TAKE(at, value->offset);
        at = TAKE(at, value->form);
        at = TAKE(at, value->unit);
    }
    if (fields & HAS_BYTES)
        at = take_text(at, &record->bytes);
    record->value = &parts->value;
    record->section = &parts->section;
    return fields & HAS_SECTION ? take_section(at, parts) : at;
}

// What is appended to the buffer between these two becomes one RECORD_BYTES.
static inline size_t begin_bytes(Buffer *out) {
    put_record(out, (Record){.kind = RECORD_BYTES});
    return out->length;
}

static inline void end_bytes(Buffer *out, size_t start) {
    uint32_t length = (uint32_t)(out->length - start);
    memcpy(out->bytes + start - sizeof length, &length, sizeof length);
}

// ---- For encoders ----

// The label's address plus `addend` goes into an instruction, as the machine's kind of fixup says.
// The fixup lies `place` bytes from here, so it may come before its instruction or after it.
void write_fixup(Buffer *out, unsigned kind, int32_t place, Label label, int64_t addend);

// A branch that relaxation may lengthen. The short form is an opcode and an 8-bit distance. The
// long form is an opcode of one or two bytes, low byte first, and a 32-bit distance. Both measure
// from the end of the instruction.
void write_branch(Buffer *out, uint8_t short_opcode, uint16_t long_opcode, Label target);

enum { SHORT_BRANCH_SIZE = 2, LONG_DISTANCE_SIZE = 4 };

static inline unsigned long_opcode_size(const Record *branch) {
    return branch->detail > UINT8_MAX ? 2 : 1;
}

// Says that the module cannot be assembled without a reader of assembly.
void write_need_for_assembler(Buffer *out, Location location);
void write_excerpt(Buffer *out, Text assembly);

#endif
