// The entries of .eh_frame. Each function has a frame description entry (FDE), which points back to
// a common information entry (CIE) that many share. The Linux Standard Base gives their layout.
#include "assemble/call_frames.h"
#include "assemble/elf_object.h"
#include "support/leb128.h"

enum { ENTRY_ALIGNMENT_LOG2 = 3, FIELD_SIZE = 4, FRAME_VERSION = 1 };

static Buffer *frames_of(const ElfObject *object) {
    return &object->subsections.items[object->frames].bytes;
}

// An entry starts with its length, which is filled in at its end.
static size_t begin_entry(Buffer *out) {
    buffer_little_endian(out, 0, FIELD_SIZE);
    return out->length;
}

static void end_entry(Buffer *out, size_t start) {
    buffer_little_endian(out, 0, -out->length & low_mask(ENTRY_ALIGNMENT_LOG2)); // DW_CFA_nop
    uint32_t length = (uint32_t)(out->length - start);
    memcpy(out->bytes + start - FIELD_SIZE, &length, FIELD_SIZE);
}

static void add_relative_pointer(ElfObject *object, uint32_t symbol) {
    Buffer *out = frames_of(object);
    array_push(object->arena, &object->fixups,
               (Fixup){out->length, 0, object->frames, symbol, NO_INDEX,
                       .kind = FIXUP_DISTANCE + floor_log2(FIELD_SIZE)});
    buffer_little_endian(out, 0, FIELD_SIZE);
}

// Appends a CIE. Each letter of its augmentation string announces a field: z the length of those
// fields, P the personality, L the encoding of the pointer to an exception table, and R that of the
// pointer to code. B has no field, and says that return addresses are signed with the second key.
static void add_common_entry(ElfObject *object, CommonFrame common) {
    const ElfMachine *machine = object->machine;
    Buffer *out = frames_of(object);
    bool has_personality = common.personality != NO_INDEX;
    size_t start = begin_entry(out);
    buffer_little_endian(out, 0, FIELD_SIZE); // which tells it from an FDE
    buffer_char(out, FRAME_VERSION);
    buffer_string(out, has_personality ? "zPLR" : "zR");
    buffer_string(out, common.has_second_key ? "B" : "");
    buffer_char(out, 0);
    buffer_unsigned_leb128(out, machine->code_unit);
    buffer_signed_leb128(out, FRAME_DATA_UNIT);
    buffer_char(out, (char)machine->return_register);
    buffer_unsigned_leb128(out, has_personality ? 3 + FIELD_SIZE : 1);
    if (has_personality) {
        buffer_char(out, (char)ENCODING_RELATIVE_INDIRECT);
        add_relative_pointer(object, common.personality);
        buffer_char(out, ENCODING_RELATIVE);
    }
    buffer_char(out, ENCODING_RELATIVE);
    buffer_text(out, machine->state_at_entry);
    end_entry(out, start);
}

// Returns the offset in .eh_frame of the CIE with these contents, which is added if it is new.
static uint32_t find_common_entry(ElfObject *object, CommonFrame common) {
    uint32_t number = table_add(&object->common_frames, KEY_OF(common));
    if (number == object->common_frame_offsets.count) {
        array_push(object->arena, &object->common_frame_offsets,
                   (uint32_t)frames_of(object)->length);
        add_common_entry(object, common);
    }
    return object->common_frame_offsets.items[number];
}

void add_frame_description(ElfObject *object, const Record *frame) {
    if (object->frames == NO_INDEX) {
        object->frames =
            find_section(object, &(Section){SECTION_READ_ONLY, .name = TEXT(".eh_frame")});
        object->subsections.items[object->frames].alignment_log2 = ENTRY_ALIGNMENT_LOG2;
    }
    uint64_t code_end = object->subsections.items[object->current].bytes.length;
    uint32_t code =
        add_symbol(object, (ElfSymbol){code_end - (uint64_t)frame->number, .home = object->current,
                                       .name = NO_INDEX, .state = SYMBOL_PLACED});
    uint32_t table = symbol_of(object, frame->value->added);
    uint32_t common =
        find_common_entry(object, (CommonFrame){symbol_of(object, frame->label), frame->variant});
    Buffer *out = frames_of(object);
    size_t start = begin_entry(out);
    buffer_little_endian(out, start - common, FIELD_SIZE);
    add_relative_pointer(object, code);
    buffer_little_endian(out, (uint64_t)frame->number, FIELD_SIZE);
    buffer_unsigned_leb128(out, table == NO_INDEX ? 0 : FIELD_SIZE);
    if (table != NO_INDEX)
        add_relative_pointer(object, table);
    buffer_text(out, frame->bytes);
    end_entry(out, start);
}
