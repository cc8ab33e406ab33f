// Blocks, abbreviations and records.
#include "read/bitcode/bitstream.h"

#include "support/chunk.h"

enum { END_OF_BLOCK, START_OF_BLOCK, NEW_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { WIDEST_FIELD = 32, OUTERMOST_WIDTH = 2, INFO_CHOOSE_BLOCK = 1 };
enum { MAGIC_BYTES = 4, WRAPPER_EXTENT = 8, WRAPPER_BYTES = 20, BLOCK_HEADER_BITS = 64 };

static const char magic[] = "BC\xC0\xDE", wrapper_magic[] = "\xDE\xC0\x17\x0B";

typedef enum Encoding {
    ENCODING_LITERAL,
    ENCODING_FIXED,
    ENCODING_VARYING, // variable bit rate (VBR): each chunk's top bit says that another follows
    ENCODING_ARRAY,   // a count of fields, each in the encoding that follows this one
    ENCODING_LETTER,
    ENCODING_BLOB,
} Encoding;

typedef struct FieldForm {
    Encoding encoding;
    uint64_t value; // the literal, or the width
} FieldForm;

// A pattern by which records are packed. A malformed one gets a `scalar_count` of 0, and is an
// error only when it is used, because Zig defines one that it never uses.
struct Abbreviation {
    uint32_t scalar_count; // the forms before an array or a blob; the first is for the code
    uint32_t count;
    FieldForm forms[];
};

void fail_damaged(const Bitstream *stream, const char *fault) {
    bitstream_fail(stream, "the bitcode is damaged: %s", fault);
}

// ---- Bits ----

static _Noreturn void fail_overrun(const Bitstream *stream) {
    fail_damaged(stream, "a record runs past the end of its block");
}

static inline uint64_t read_fixed(Bitstream *stream, unsigned width) {
    uint64_t start = stream->position;
    stream->position += width;
    if (UNLIKELY(stream->position > stream->end))
        fail_overrun(stream);
    return word_load(stream->input + start / 8) >> start % 8 & ((UINT64_C(1) << width) - 1);
}

static ALWAYS_INLINE uint64_t read_varying(Bitstream *stream, unsigned chunk_width) {
    uint64_t continues = UINT64_C(1) << (chunk_width - 1);
    uint64_t chunk = read_fixed(stream, chunk_width), value = chunk & (continues - 1);
    for (unsigned shift = chunk_width - 1; chunk & continues; shift += chunk_width - 1) {
        if (UNLIKELY(shift >= 64))
            fail_damaged(stream, "a number has more than 64 bits");
        chunk = read_fixed(stream, chunk_width);
        value |= (chunk & (continues - 1)) << shift;
    }
    return value;
}

uint64_t bitstream_read_varying(Bitstream *stream, unsigned chunk_width) {
    return read_varying(stream, chunk_width);
}

static void skip_to_word(Bitstream *stream) {
    read_fixed(stream, -stream->position % 32);
}

// Reads a count of items, and checks it against the bits that are left. Each item takes at least
// one bit, so a damaged count cannot make the reader allocate much more than the size of the input.
static uint32_t read_count(Bitstream *stream, unsigned chunk_width) {
    uint64_t count = read_varying(stream, chunk_width);
    if (UNLIKELY(count > stream->end - stream->position || count > INT32_MAX))
        fail_overrun(stream);
    return (uint32_t)count;
}

// ---- Abbreviations ----

static bool is_scalar(FieldForm form) {
    return form.encoding != ENCODING_ARRAY && form.encoding != ENCODING_BLOB;
}

static FieldForm read_form(Bitstream *stream) {
    if (read_fixed(stream, 1))
        return (FieldForm){ENCODING_LITERAL, read_varying(stream, 8)};
    Encoding encoding = (Encoding)read_fixed(stream, 3);
    if (encoding == ENCODING_LITERAL || encoding > ENCODING_BLOB)
        fail_damaged(stream, "an abbreviation has an unknown encoding");
    if (encoding != ENCODING_FIXED && encoding != ENCODING_VARYING)
        return (FieldForm){encoding, 0};
    uint64_t width = read_varying(stream, 5);
    if (width > WIDEST_FIELD)
        fail_damaged(stream, "an abbreviation has too wide a field");
    return (FieldForm){width ? encoding : ENCODING_LITERAL, width};
}

static const Abbreviation *read_abbreviation(Bitstream *stream) {
    uint32_t count = read_count(stream, 5), scalars = 0;
    Abbreviation *abbreviation =
        arena_allocate(stream->arena, sizeof(Abbreviation) + count * sizeof(FieldForm));
    FieldForm *forms = abbreviation->forms;
    for (uint32_t i = 0; i < count; i++)
        forms[i] = read_form(stream);
    while (scalars < count && is_scalar(forms[scalars]))
        scalars++;
    bool ends_well =
        scalars == count || (forms[scalars].encoding == ENCODING_BLOB
                                 ? scalars + 1 == count
                                 : scalars + 2 == count && is_scalar(forms[scalars + 1]));
    abbreviation->scalar_count = ends_well ? scalars : 0;
    abbreviation->count = count;
    return abbreviation;
}

// ---- Records ----

static ALWAYS_INLINE uint64_t read_field(Bitstream *stream, FieldForm form) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (form.encoding) {
    case ENCODING_FIXED: return read_fixed(stream, (unsigned)form.value);
    case ENCODING_VARYING: return read_varying(stream, (unsigned)form.value);
    case ENCODING_LETTER: return (uint64_t)letters[read_fixed(stream, 6)];
    default: return form.value;
    }
}

static ALWAYS_INLINE void read_array(Bitstream *stream, FieldForm form) {
    uint32_t count = read_count(stream, 6);
    array_reserve(stream->arena, &stream->fields, count);
    uint64_t *fields = stream->fields.items;
    for (uint32_t i = stream->fields.count, end = i + count; i < end; i++)
        fields[i] = read_field(stream, form);
    stream->fields.count += count;
}

static void read_blob(Bitstream *stream) {
    uint32_t length = read_count(stream, 6);
    skip_to_word(stream);
    stream->blob = (Text){stream->input + stream->position / 8, length};
    stream->position += 8 * (uint64_t)length;
    skip_to_word(stream);
}

static void read_abbreviated_record(Bitstream *stream, const Abbreviation *abbreviation) {
    const FieldForm *forms = abbreviation->forms;
    uint32_t scalars = abbreviation->scalar_count;
    if (UNLIKELY(!scalars))
        fail_damaged(stream, "an abbreviation is malformed");
    stream->code = read_field(stream, forms[0]);
    array_reserve(stream->arena, &stream->fields, scalars);
    for (uint32_t i = 1; i < scalars; i++)
        stream->fields.items[i - 1] = read_field(stream, forms[i]);
    stream->fields.count = scalars - 1;
    if (scalars == abbreviation->count)
        return;
    if (forms[scalars].encoding == ENCODING_ARRAY)
        read_array(stream, forms[scalars + 1]);
    else
        read_blob(stream);
}

static void read_record(Bitstream *stream, uint64_t abbreviation) {
    stream->fields.count = stream->taken = stream->blob.length = 0;
    if (abbreviation == PLAIN_RECORD) {
        stream->code = read_varying(stream, 6);
        read_array(stream, (FieldForm){ENCODING_VARYING, 6});
    } else if (abbreviation - FIRST_ABBREVIATION < stream->abbreviations.count) {
        read_abbreviated_record(stream,
                                stream->abbreviations.items[abbreviation - FIRST_ABBREVIATION]);
    } else {
        fail_damaged(stream, "a record uses an abbreviation that is not defined");
    }
}

void skip_fields(Bitstream *record, uint64_t count) {
    while (count--)
        take_field(record);
}

Text take_text(Bitstream *record, uint64_t length) {
    char *bytes = arena_allocate(record->arena, MIN(length, fields_left(record)) + 1);
    for (uint64_t i = 0; i < length; i++)
        bytes[i] = (char)take_field(record);
    bytes[length] = '\0';
    return (Text){bytes, (uint32_t)length};
}

// ---- Blocks ----

static void pass_block(Bitstream *stream) {
    uint64_t id = read_varying(stream, 8), width = read_varying(stream, 4);
    skip_to_word(stream);
    uint64_t length = 32 * read_fixed(stream, 32);
    if (!width || width > WIDEST_FIELD)
        fail_damaged(stream, "a block's header is malformed");
    if (length > stream->end - stream->position)
        fail_damaged(stream, "a block has no end; the file may have been cut short");
    stream->block = (BlockExtent){stream->position, stream->position + length,
                                  (uint32_t)MIN(id, UINT32_MAX), (uint32_t)width};
    stream->position += length;
}

static inline uint64_t start_entry(Bitstream *stream) {
    stream->location = (Location)(stream->position / 8);
    return read_fixed(stream, stream->abbreviation_width);
}

EntryKind bitstream_next(Bitstream *stream) {
    for (;;) {
        uint64_t kind = start_entry(stream);
        switch (kind) {
        case END_OF_BLOCK: return ENTRY_END;
        case START_OF_BLOCK: pass_block(stream); return ENTRY_BLOCK;
        case NEW_ABBREVIATION:
            array_push(stream->arena, &stream->abbreviations, read_abbreviation(stream));
            break;
        default: read_record(stream, kind); return ENTRY_RECORD;
        }
    }
}

bool bitstream_next_record(Bitstream *stream) {
    EntryKind kind;
    while ((kind = bitstream_next(stream)) == ENTRY_BLOCK)
        continue;
    return kind == ENTRY_RECORD;
}

Bitstream bitstream_enter(const Bitstream *outer) {
    BlockExtent block = outer->block;
    Bitstream inner = {.input = outer->input,
                       .position = block.start,
                       .end = block.end,
                       .abbreviation_width = block.abbreviation_width,
                       .info = outer->info,
                       .arena = outer->arena,
                       .location = (Location)(block.start / 8)};
    if (block.id < KNOWN_BLOCK_IDS) { // share the array; with no spare capacity, a push copies it
        inner.abbreviations = outer->info->of_block[block.id];
        inner.abbreviations.capacity = inner.abbreviations.count;
    }
    return inner;
}

void bitstream_read_block_info(const Bitstream *outer, BlockInfo *info) {
    Bitstream stream = bitstream_enter(outer);
    uint64_t id = KNOWN_BLOCK_IDS;
    for (uint64_t kind; (kind = start_entry(&stream)) != END_OF_BLOCK;) {
        if (kind == START_OF_BLOCK) {
            pass_block(&stream);
        } else if (kind == NEW_ABBREVIATION) {
            const Abbreviation *abbreviation = read_abbreviation(&stream);
            if (id < KNOWN_BLOCK_IDS)
                array_push(stream.arena, &info->of_block[id], abbreviation);
        } else {
            read_record(&stream, kind);
            id = stream.code == INFO_CHOOSE_BLOCK ? take_field(&stream) : id;
        }
    }
}

// ---- The outermost level ----

bool is_bitcode(Text input) {
    return text_starts_with(input, magic) || text_starts_with(input, wrapper_magic);
}

Bitstream bitstream_open(Text input, const BlockInfo *info, Arena *arena) {
    Bitstream stream = {
        .input = input.bytes, .abbreviation_width = OUTERMOST_WIDTH, .info = info, .arena = arena};
    uint64_t start = 0, end = input.length;
    if (text_starts_with(input, wrapper_magic)) {
        uint64_t extent = word_load(input.bytes + WRAPPER_EXTENT);
        start = (uint32_t)extent;
        end = start + (extent >> 32);
        if (start < WRAPPER_BYTES || start % 4 || end > input.length || end < start + MAGIC_BYTES ||
            memcmp(input.bytes + start, magic, MAGIC_BYTES) != 0)
            fail_damaged(&stream, "its wrapper does not lead to any");
    }
    stream.position = 8 * (start + MAGIC_BYTES);
    stream.end = 8 * end;
    return stream;
}

// Archives and wrappers may leave a few bytes of padding at the end.
bool bitstream_next_outer_block(Bitstream *stream) {
    if (stream->end - stream->position <= BLOCK_HEADER_BITS ||
        start_entry(stream) != START_OF_BLOCK)
        return false;
    pass_block(stream);
    return true;
}
