// Assembling one function: branch relaxation, and whatever else needs only its own labels.
//
// Each change of section starts a *piece*, such as the code or the exception table. A piece is
// aligned at its start to the most that anything in it asks for. So the distances within it are the
// same wherever it comes to lie, and a worker can find them without knowing the other functions.
//
// The records are first split into plain bytes and *items*, which are all the rest. Three kinds of
// item have a size that depends on distances: a branch, padding and a LEB128 number. Branches and
// numbers start at their smallest. Each round finds the offsets, and enlarges those that turn out
// too small. They never shrink, so this ends. Then the stream is written again. An item whose value
// is now known is *settled*, and becomes bytes. The others are handed on to merge.c.
#include "assemble/function.h"

#include "assemble/call_frames.h"
#include "assemble/labels.h"
#include "assemble/line_table.h"
#include "object/line_program.h"
#include "support/leb128.h"

// After this many rounds, a branch stays short only if it would reach even with all others long. A
// chain in which each branch pushes the next out of range would otherwise take quadratic time.
enum { HOPEFUL_ROUNDS = 10 };

enum { MOST_BYTES = INT32_MAX / 2 };

typedef struct Item {
    const char *record; // in the stream that is being read; NULL for a mapping, which is made here
    int64_t addend;
    uint32_t record_size;
    uint32_t position;          // how many plain bytes come before it, in all the pieces
    uint32_t piece;             // that it lies in, as do the plain bytes after it
    uint32_t offset, size;      // in that piece; only three kinds of item have a size
    uint32_t added, subtracted; // the labels that it defines or mentions, in `definitions`
    uint32_t detail;
    uint8_t kind, variant; // of its record
    bool is_settled;       // it becomes bytes, or nothing, and is not handed on
} Item;

typedef struct Piece {
    uint32_t first_item, size;
    uint8_t alignment_log2;
    bool is_code;
} Piece;

typedef struct Assembler {
    Arena *arena;
    const ElfMachine *machine;
    Buffer bytes;
    ARRAY(Item) items;
    ARRAY(Piece) pieces;
    uint32_t piece;
    IndexArray pushed; // the pieces to go back to
    LabelMap labels;
    IndexArray definitions; // for each label in the map, the item that defines it, or NO_INDEX
    Record record;          // the one that was taken last
    RecordParts parts;
    bool has_excerpt;
} Assembler;

// ---- Reading ----

// Returns the label's index in `definitions`, or NO_INDEX if the function cannot be the one to
// define it. A label with a name counts only where `may_have_name`: in a definition or a branch.
static uint32_t label_index(Assembler *assembler, Label label, bool may_have_name) {
    bool is_own = label.kind == LABEL_OF_FUNCTION ||
                  (may_have_name && label.kind == LABEL_NAMED && label.name[0] == '.');
    if (!is_own)
        return NO_INDEX;
    uint32_t *entry = label_map_entry(&assembler->labels, label);
    if (*entry == NO_INDEX) {
        *entry = assembler->definitions.count;
        array_push(assembler->arena, &assembler->definitions, NO_INDEX);
    }
    return *entry;
}

static Item *add_item(Assembler *assembler, RecordKind kind, uint8_t variant) {
    Item *item = array_add(assembler->arena, &assembler->items);
    *item = (Item){.position = (uint32_t)assembler->bytes.length,
                   .piece = assembler->piece,
                   .added = NO_INDEX,
                   .subtracted = NO_INDEX,
                   .kind = (uint8_t)kind,
                   .variant = variant};
    return item;
}

static char *add_room(Assembler *assembler, uint64_t size) {
    if (size > MOST_BYTES || assembler->bytes.length + size > MOST_BYTES)
        fail_at(assembler->arena->failure, NO_LOCATION,
                "a function of over 1 GiB is not supported by the built-in assembler");
    char *room = buffer_reserve(&assembler->bytes, size);
    assembler->bytes.length += size;
    return room;
}

static void read_data(Assembler *assembler, const Record *record) {
    bool is_marked = assembler->machine->has_mapping_symbols &&
                     assembler->pieces.items[assembler->piece].is_code;
    if (is_marked)
        add_item(assembler, RECORD_MAPPING, true);
    if (record->kind == RECORD_ZEROS)
        memset(add_room(assembler, (uint64_t)record->number), 0, (size_t)record->number);
    else
        memcpy(add_room(assembler, record->bytes.length), record->bytes.bytes,
               record->bytes.length);
    if (is_marked)
        add_item(assembler, RECORD_MAPPING, false);
}

// Returns the end of the instruction.
static const char *repeat_instruction(Assembler *assembler, const char *instruction,
                                      uint32_t count) {
    assert(at_instruction(instruction));
    size_t size = (uint8_t)*instruction++;
    for (char *room = add_room(assembler, (uint64_t)count * size); count--; room += size)
        memcpy(room, instruction, size);
    return instruction + size;
}

static void start_piece(Assembler *assembler, bool is_code) {
    assembler->piece = assembler->pieces.count;
    array_push(assembler->arena, &assembler->pieces,
               (Piece){assembler->items.count, .is_code = is_code});
}

static void change_piece(Assembler *assembler, const Record *record) {
    if (record->kind == RECORD_POP_SECTION) {
        assembler->piece = array_pop(&assembler->pushed);
    } else if (record->kind == RECORD_SUBSECTION) {
        start_piece(assembler, assembler->pieces.items[assembler->piece].is_code);
    } else {
        if (record->variant)
            array_push(assembler->arena, &assembler->pushed, assembler->piece);
        start_piece(assembler, section_holds_code(record->section));
    }
}

static void note_value(Assembler *assembler, Item *item, const ObjectValue *value) {
    item->added = label_index(assembler, value->added, false);
    item->subtracted = label_index(assembler, value->subtracted, false);
    item->addend = value->offset;
    item->is_settled = !value->unit && (item->kind == RECORD_DATUM || item->kind == RECORD_LEB128);
}

// Records the item's labels. `is_settled` is provisional here: bind_labels clears it unless those
// labels turn out to lie in one piece.
static void describe_item(Assembler *assembler, Item *item, const Record *record) {
    switch (record->kind) {
    case RECORD_ALIGN: {
        Piece *piece = &assembler->pieces.items[item->piece];
        piece->alignment_log2 = MAX(piece->alignment_log2, record->variant);
        item->is_settled = true;
        break;
    }
    case RECORD_LABEL:
        item->added = label_index(assembler, record->label, true);
        if (item->added != NO_INDEX)
            assembler->definitions.items[item->added] = assembler->items.count - 1;
        item->is_settled = record->label.tag && !tag_outlives_function(record->label.tag);
        break;
    case RECORD_BRANCH:
        item->added = label_index(assembler, record->label, true);
        item->detail = record->detail;
        item->is_settled = true;
        break;
    case RECORD_FIXUP: {
        FixupMeaning meaning = assembler->machine->fixups[record->variant].meaning;
        item->added = label_index(assembler, record->label, false);
        item->detail = record->detail;
        item->addend = record->number;
        item->is_settled = meaning == MEANS_DISTANCE || meaning == MEANS_CALL;
        break;
    }
    case RECORD_CFI: item->added = label_index(assembler, record->label, false); break;
    default:
        if (record_fields[record->kind] & HAS_VALUE)
            note_value(assembler, item, record->value);
    }
}

// Returns where the next record is.
static const char *read_record(Assembler *assembler, const char *start) {
    Record *record = &assembler->record;
    const char *end = take_record(start, record, &assembler->parts);
    switch (record->kind) {
    case RECORD_BYTES:
    case RECORD_ZEROS: read_data(assembler, record); return end;
    case RECORD_EXCERPT: assembler->has_excerpt = true; return end;
    case RECORD_REPEAT: return repeat_instruction(assembler, end, record->detail);
    case RECORD_SECTION:
    case RECORD_POP_SECTION:
    case RECORD_SUBSECTION: change_piece(assembler, record); break;
    default: break;
    }
    Item *item = add_item(assembler, record->kind, record->variant);
    item->record = start;
    item->record_size = (uint32_t)(end - start);
    describe_item(assembler, item, record);
    return end;
}

// Splits the records into plain bytes and items. For speed, each instruction is copied as if it had
// the greatest length, so both buffers need room to spare.
static void read_records(Assembler *assembler, Buffer *records) {
    enum { BLOCK = LONGEST_INSTRUCTION + 1 };
    buffer_reserve(records, BLOCK);
    for (const char *at = records->bytes, *end = at + records->length; at != end;) {
        char *start = buffer_reserve(&assembler->bytes, (size_t)(end - at) + BLOCK), *to = start;
        for (size_t size; at != end && at_instruction(at); at += 1 + size, to += size) {
            size = (uint8_t)*at;
            memcpy(to, at + 1, BLOCK);
        }
        assembler->bytes.length += (size_t)(to - start);
        if (at != end)
            at = read_record(assembler, at);
    }
    add_item(assembler, RECORD_LABEL, 0)->is_settled = true; // so that an item follows every byte
}

// ---- Deciding what can be settled ----

// NULL unless the function defines the label.
static Item *definition_of(const Assembler *assembler, uint32_t label) {
    uint32_t index = label == NO_INDEX ? NO_INDEX : assembler->definitions.items[label];
    return index == NO_INDEX ? NULL : &assembler->items.items[index];
}

// What the item's distance is measured from: itself, if it is in an instruction.
static const Item *origin_of(const Assembler *assembler, const Item *item) {
    return item->kind == RECORD_BRANCH || item->kind == RECORD_FIXUP
               ? item
               : definition_of(assembler, item->subtracted);
}

static unsigned long_branch_size(const Item *branch) {
    return long_opcode_size(&(Record){.detail = branch->detail}) + LONG_DISTANCE_SIZE;
}

// Decides which items are settled here, and gives branches and numbers their first sizes. An item
// that is handed on to the merge needs its labels handed on too. Returns whether there is anything
// to relax.
static bool bind_labels(Assembler *assembler) {
    bool needs_relaxing = false;
    array_for_each (item, &assembler->items) {
        if (item->kind == RECORD_LABEL || item->kind == RECORD_ALIGN)
            continue;
        Item *added = definition_of(assembler, item->added);
        Item *subtracted = definition_of(assembler, item->subtracted);
        const Item *origin = origin_of(assembler, item);
        item->is_settled &= added && origin && added->piece == origin->piece;
        if (!item->is_settled && added)
            added->is_settled = false;
        if (!item->is_settled && subtracted)
            subtracted->is_settled = false;
        if (item->kind == RECORD_BRANCH)
            item->size = item->is_settled ? SHORT_BRANCH_SIZE : long_branch_size(item);
        else if (item->kind == RECORD_LEB128)
            item->size = 1;
        assert(item->is_settled || item->kind != RECORD_LEB128);
        needs_relaxing |= item->size != 0;
    }
    return needs_relaxing;
}

// ---- Relaxation ----

typedef enum Estimate { EXACT_SIZES, GREATEST_SIZES } Estimate;

// Gives each item its offset in its piece, and each padding its size. GREATEST_SIZES takes every
// branch to be long and every padding to be the most that it can be.
static void find_offsets(Assembler *assembler, Estimate estimate) {
    array_for_each (piece, &assembler->pieces)
        piece->size = 0;
    Piece *piece = assembler->pieces.items;
    uint32_t position = 0;
    array_for_each (item, &assembler->items) {
        piece->size += item->position - position;
        position = item->position;
        piece = &assembler->pieces.items[item->piece];
        item->offset = piece->size;
        if (item->kind == RECORD_ALIGN)
            item->size = (estimate == GREATEST_SIZES ? UINT32_MAX : -item->offset) &
                         (uint32_t)low_mask(item->variant);
        piece->size += estimate == GREATEST_SIZES && item->kind == RECORD_BRANCH
                           ? long_branch_size(item)
                           : item->size;
    }
}

// The value of a settled item that has labels. A branch measures from its own end.
static int64_t distance_of(const Assembler *assembler, const Item *item) {
    int64_t origin = origin_of(assembler, item)->offset;
    if (item->kind == RECORD_BRANCH)
        origin += item->size;
    else if (item->kind == RECORD_FIXUP)
        origin += (int32_t)item->detail;
    return definition_of(assembler, item->added)->offset + item->addend - origin;
}

// Returns whether any item grew.
static bool enlarge_items(Assembler *assembler) {
    bool has_grown = false;
    array_for_each (item, &assembler->items) {
        uint32_t needed = 0;
        if (item->kind == RECORD_BRANCH && item->size == SHORT_BRANCH_SIZE)
            needed = fits_signed(distance_of(assembler, item), 8) ? 0 : long_branch_size(item);
        else if (item->kind == RECORD_LEB128)
            needed = unsigned_leb128_size((uint64_t)distance_of(assembler, item));
        if (needed > item->size) {
            item->size = needed;
            has_grown = true;
        }
    }
    return has_grown;
}

static void relax(Assembler *assembler) {
    for (unsigned round = 1; enlarge_items(assembler); round++) {
        if (round == HOPEFUL_ROUNDS) {
            find_offsets(assembler, GREATEST_SIZES);
            enlarge_items(assembler);
        }
        find_offsets(assembler, EXACT_SIZES);
    }
}

// ---- Writing ----

typedef struct Rewriter {
    Assembler *assembler;
    Object object;
    size_t run;      // where the RECORD_BYTES that is being added to has its bytes, or 0
    uint32_t copied; // how many of the plain bytes have been written
    FrameEncoder frames;
    LineProgram lines;
    const Item *first_line; // or NULL
    Label lines_start;
} Rewriter;

static Buffer *open_run(Rewriter *rewriter) {
    if (!rewriter->run)
        rewriter->run = begin_bytes(rewriter->object.out);
    return rewriter->object.out;
}

// Writes the plain bytes that come before the item and have not been written yet.
static void catch_up(Rewriter *rewriter, const Item *item) {
    if (item->position != rewriter->copied)
        buffer_bytes(open_run(rewriter), rewriter->assembler->bytes.bytes + rewriter->copied,
                     item->position - rewriter->copied);
    rewriter->copied = item->position;
}

// Gives the buffer, ready for a record that is to stand where the item does.
static Buffer *end_run_at(Rewriter *rewriter, const Item *item) {
    catch_up(rewriter, item);
    if (rewriter->run)
        end_bytes(rewriter->object.out, rewriter->run);
    rewriter->run = 0;
    return rewriter->object.out;
}

// The bytes of a branch, a number or padding.
static void write_sized_item(Rewriter *rewriter, const Item *item) {
    const Assembler *assembler = rewriter->assembler;
    catch_up(rewriter, item);
    Buffer *out = open_run(rewriter);
    char *at = buffer_reserve(out, item->size + sizeof(uint64_t));
    out->length += item->size;
    if (item->kind == RECORD_LEB128) {
        store_padded_leb128(at, (uint64_t)distance_of(assembler, item), item->size);
    } else if (item->kind == RECORD_BRANCH) {
        uint64_t distance = (uint64_t)distance_of(assembler, item);
        uint64_t word = item->size == SHORT_BRANCH_SIZE
                            ? item->variant | distance << 8
                            : item->detail | distance << 8 * (item->size - LONG_DISTANCE_SIZE);
        memcpy(at, &word, sizeof word);
    } else if (assembler->pieces.items[item->piece].is_code) {
        assembler->machine->fill_with_no_ops(at, item->size);
    } else {
        memset(at, 0, item->size);
    }
}

// Fills in a datum or a fixup, whose plain bytes have not been written yet.
static void fill_in(const Assembler *assembler, const Item *item) {
    const FixupKind whole = DATUM_FIXUP(0, MEANS_NOTHING, item->variant, RANGE_EITHER);
    bool is_datum = item->kind == RECORD_DATUM;
    if (!apply_fixup(is_datum ? &whole : &assembler->machine->fixups[item->variant],
                     assembler->bytes.bytes + item->position + (int32_t)item->detail,
                     distance_of(assembler, item)))
        fail_internally(assembler->arena->failure, NO_LOCATION, "a label is out of reach");
}

// Encodes a record of call frame information or a row of the line table, now that its offset in the
// code is known.
static void write_description(Rewriter *rewriter, const Item *item) {
    Record *record = &rewriter->assembler->record;
    take_record(item->record, record, &rewriter->assembler->parts);
    if (item->kind == RECORD_CFI) {
        if (encode_cfi(&rewriter->frames, record, item->offset))
            put_record(end_run_at(rewriter, item), rewriter->frames.frame);
        return;
    }
    if (!rewriter->first_line) {
        rewriter->first_line = item;
        end_run_at(rewriter, item);
        object_label(rewriter->object, rewriter->lines_start);
    }
    LineRecord row;
    memcpy(&row, record->bytes.bytes, sizeof row);
    line_program_row(&rewriter->lines, &row, item->offset - rewriter->first_line->offset);
}

// Passes an item that is not settled to the merge. The item that starts a piece is followed by the
// piece's alignment.
static void hand_on(Rewriter *rewriter, const Item *item) {
    const Assembler *assembler = rewriter->assembler;
    const Piece *piece = &assembler->pieces.items[item->piece];
    Buffer *out = end_run_at(rewriter, item);
    if (item->record)
        buffer_bytes(out, item->record, item->record_size);
    else
        put_record(out, (Record){RECORD_MAPPING, .variant = item->variant});
    if (item == &assembler->items.items[piece->first_item])
        object_align(rewriter->object, piece->alignment_log2);
}

// Writes the function's final stream: its bytes, the items that are not settled, and its sequence
// in the line table.
static void write_items(Assembler *assembler, Object object, uint32_t function) {
    Buffer program = {.arena = assembler->arena};
    Rewriter rewriter = {
        assembler, object,
        .frames = {assembler->machine, .instructions = {.arena = assembler->arena}},
        .lines = line_program_start(&program),
        .lines_start = function_label(function, TAG_LINE_SEQUENCE, 0)};
    array_for_each (item, &assembler->items) {
        if (item->kind == RECORD_CFI || item->kind == RECORD_LINE)
            write_description(&rewriter, item);
        else if (!item->is_settled)
            hand_on(&rewriter, item);
        else if (item->size)
            write_sized_item(&rewriter, item);
        else if (item->kind == RECORD_DATUM || item->kind == RECORD_FIXUP)
            fill_in(assembler, item);
    }
    end_run_at(&rewriter, &array_last(&assembler->items));
    const Item *first = rewriter.first_line;
    if (first) {
        line_program_end(&rewriter.lines,
                         assembler->pieces.items[first->piece].size - first->offset);
        write_line_sequence(object, rewriter.lines_start, buffer_contents(&program));
    }
}

void assemble_function(Object object, Buffer *records, uint32_t function) {
    enum { RECORD_BYTES_PER_ITEM = 24 }; // an estimate
    Arena *arena = records->arena;
    Assembler assembler = {arena, object.format->machine, .bytes = {.arena = arena},
                           .labels = {.names = {.arena = arena}}};
    array_reserve(arena, &assembler.items, records->length / RECORD_BYTES_PER_ITEM);
    read_records(&assembler, records);
    if (assembler.has_excerpt) {
        put_record(object.out, (Record){RECORD_UNRELAXED, .detail = function,
                                        .bytes = buffer_contents(records)});
        return;
    }
    bool needs_relaxing = bind_labels(&assembler);
    find_offsets(&assembler, EXACT_SIZES);
    if (needs_relaxing)
        relax(&assembler);
    write_items(&assembler, object, function);
}
