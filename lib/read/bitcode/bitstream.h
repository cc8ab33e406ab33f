// The container of bitcode: nested blocks of records. A record is a code and a list of numbers,
// packed either plainly or as an abbreviation describes. Each block states its length, so one that
// is not wanted yet costs nothing to pass.
#ifndef ISELC_READ_BITCODE_BITSTREAM_H
#define ISELC_READ_BITCODE_BITSTREAM_H

#include "support/array.h"
#include "support/text.h"

typedef struct Abbreviation Abbreviation;
typedef ARRAY(const Abbreviation *) Abbreviations;

enum { KNOWN_BLOCK_IDS = 32 };

// The abbreviations that every block of an id starts with.
typedef struct BlockInfo {
    Abbreviations of_block[KNOWN_BLOCK_IDS];
} BlockInfo;

// Where a block's contents lie. Positions count bits from the start of the input.
typedef struct BlockExtent {
    uint64_t start, end;
    uint32_t id, abbreviation_width;
} BlockExtent;

// A cursor within one block, and the entry that it read last.
typedef struct Bitstream {
    const char *input; // it is followed by padding, so a word may be loaded from any byte of it
    uint64_t position, end;
    uint32_t abbreviation_width;
    Abbreviations abbreviations;
    const BlockInfo *info;
    Arena *arena;

    Location location;
    BlockExtent block; // if the entry is a block
    uint64_t code;     // if it is a record
    ARRAY(uint64_t) fields;
    uint32_t taken; // how many of the fields have been read
    Text blob;
} Bitstream;

typedef enum EntryKind { ENTRY_END, ENTRY_BLOCK, ENTRY_RECORD } EntryKind;

bool is_bitcode(Text input);

// A cursor on the outermost level of an input that is_bitcode.
Bitstream bitstream_open(Text input, const BlockInfo *info, Arena *arena);
// Reads the next block of the outermost level. Returns false if there is none.
bool bitstream_next_outer_block(Bitstream *stream);

// A cursor within the block that `outer` has just read.
Bitstream bitstream_enter(const Bitstream *outer);
// Reads the next entry. A nested block is skipped, but its extent is kept for bitstream_enter.
EntryKind bitstream_next(Bitstream *stream);
// Reads the next record, skipping any nested blocks. Returns false at the end of the block.
bool bitstream_next_record(Bitstream *stream);
void bitstream_read_block_info(const Bitstream *outer, BlockInfo *info);

_Noreturn void fail_damaged(const Bitstream *stream, const char *fault) __attribute__((cold));
#define bitstream_fail(stream, ...) \
    fail_at((stream)->arena->failure, (stream)->location, __VA_ARGS__)

// The fields of a record are read in order.

static inline uint32_t fields_left(const Bitstream *record) {
    return record->fields.count - record->taken;
}

static inline uint64_t take_field(Bitstream *record) {
    if (UNLIKELY(!fields_left(record)))
        fail_damaged(record, "a record is too short");
    return record->fields.items[record->taken++];
}

// A field that is 0 if it is left out.
static inline uint64_t take_optional_field(Bitstream *record) {
    return fields_left(record) ? take_field(record) : 0;
}

static inline uint32_t take_field_below(Bitstream *record, uint64_t limit) {
    uint64_t field = take_field(record);
    if (UNLIKELY(field >= limit))
        fail_damaged(record, "a record refers to something that does not exist");
    return (uint32_t)field;
}

// Reads a field whose lowest bit is its sign. Negative zero stands for INT64_MIN.
static inline uint64_t take_signed_field(Bitstream *record) {
    uint64_t field = take_field(record);
    if (field == 1)
        return UINT64_C(1) << 63;
    return field & 1 ? -(field >> 1) : field >> 1;
}

void skip_fields(Bitstream *record, uint64_t count);
// Reads `length` fields as the bytes of a string, and terminates it with a zero.
Text take_text(Bitstream *record, uint64_t length);

static inline Text take_remaining_text(Bitstream *record) {
    return take_text(record, fields_left(record));
}

// For bits that lie outside any record, as in a blob. The lowest bits come first.
uint64_t bitstream_read_varying(Bitstream *stream, unsigned chunk_width);

#endif
