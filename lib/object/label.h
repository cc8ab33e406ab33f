// Labels, which name places in an object, and values, which the assembler or the linker works out
// from them.
#ifndef ISELC_OBJECT_LABEL_H
#define ISELC_OBJECT_LABEL_H

#include "ir/signing.h"
#include "support/text.h"

typedef enum LabelKind {
    LABEL_NONE,
    LABEL_NAMED,       // a symbol whose name is plain: see is_plain_name
    LABEL_ODDLY_NAMED, // any other symbol. It can be defined and described, but code cannot name it
    LABEL_OF_MODULE,   // the compiler's own: a tag and a number
    LABEL_OF_FUNCTION, // the same, with the function's number, so that workers need not agree
    LABEL_HERE,        // the place of the value that mentions it
} LabelKind;

// What one of the compiler's own labels marks. In assembly, the tag follows ".L".
typedef enum LabelTag {
    // Of a function.
    TAG_FUNCTION = 'F', // its entry, whichever definition the linker gives its name to
    TAG_BLOCK = 'B',
    TAG_LOCAL = 'L', // whatever a pass asks for with machine_new_label
    TAG_PATCHABLE_ENTRY = 'N',
    TAG_CALL_RANGE = 'E', // the bounds of a run of calls that share a landing pad
    TAG_EXCEPTION_TABLE = 'X',
    TAG_RECORD = 'S',           // of a stack map
    TAG_RECORD_CONSTANTS = 'M', // those that the function adds to the stack map table
    TAG_STACK_MAP_TABLE = 'T',  // the module has these too

    // Of a global, by its number.
    TAG_PRIVATE = 'P',     // its only name
    TAG_PLAIN_ALIAS = 'Q', // stands for an odd name in code
    TAG_POINTER = 'R',     // a pointer to it, for exception tables and where there is no GOT
    TAG_FIRST_VALUE = 'V', // of an emulated thread-local variable
    TAG_JUMP_STUB = 'J',   // see emit/jump_stubs.h
    TAG_BLOCK_ADDRESS = 'A',
    TAG_ESCAPED_LOCALS = 'K',

    // Of a constructor.
    TAG_ONCE_STUB = 'O',

    // Of a function's debug information.
    TAG_ADDRESS = 'p',
    TAG_CODE_END = 'z',
    TAG_RETURN = 'r',
    TAG_LIST = 'l',
    TAG_LINE_SEQUENCE = 'q', // of the built-in assembler; the module has these too

    // Of the module's debug information.
    TAG_ENTRY = 'e',
    TAG_STRING = 's',
    TAG_UNIT = 'u',
    TAG_LINES = 'n',
    TAG_UNIT_RANGES = 'g',
    TAG_ABBREVIATIONS = 'a',
    TAG_MEASURED = 'm', // the bounds of something whose length is written before it
} LabelTag;

// Whether what comes after a function may still mention its labels of this tag.
static inline bool tag_outlives_function(LabelTag tag) {
    return tag == TAG_ADDRESS || tag == TAG_CODE_END || tag == TAG_RETURN || tag == TAG_LIST;
}

// A Label of all zeros is no label. The struct is small enough to be passed in two registers.
typedef struct Label {
    union {
        const char *name;
        uint32_t function;
    };
    uint32_t number; // or the length of the name
    uint8_t kind;    // LabelKind
    char tag;        // LabelTag
} Label;

static inline Label named_label(Text name) {
    return (Label){.name = name.bytes, .number = name.length, .kind = LABEL_NAMED};
}

static inline Label oddly_named_label(Text name) {
    return (Label){.name = name.bytes, .number = name.length, .kind = LABEL_ODDLY_NAMED};
}

static inline Label module_label(LabelTag tag, uint32_t number) {
    return (Label){.number = number, .kind = LABEL_OF_MODULE, .tag = (char)tag};
}

static inline Label function_label(uint32_t function, LabelTag tag, uint32_t number) {
    return (Label){
        .function = function, .number = number, .kind = LABEL_OF_FUNCTION, .tag = (char)tag};
}

// Of a label that has a name.
static inline Text label_name(Label label) {
    return (Text){label.name, label.number};
}

typedef enum ValueForm {
    FORM_PLAIN,
    FORM_BITS,          // a number that a reader would rather see in hexadecimal
    FORM_THREAD_OFFSET, // of a thread-local symbol, within its module's block
    FORM_CAUGHT_TYPE,   // EHABI's reference to a type, which the linker gives its meaning
    FORM_SIGNED, // an address that the loader signs. The discriminator's address is its place
    // COFF has these two, each for one label and in four bytes.
    FORM_IMAGE_OFFSET,   // from the start of the program or library
    FORM_SECTION_OFFSET, // from the start of the label's section, once it is linked
} ValueForm;

// (added - subtracted) / unit + offset. Either label may be missing. A value with a label is a
// fixup: the assembler fills it in if it can, and otherwise leaves a relocation for the linker.
typedef struct ObjectValue {
    Label added, subtracted;
    int64_t offset;
    uint8_t form;         // ValueForm
    uint8_t unit;         // in bytes, or 0. With one, both labels are in the same section
    SigningSchema schema; // for FORM_SIGNED
} ObjectValue;

static inline ObjectValue number_value(int64_t number) {
    return (ObjectValue){.offset = number};
}

static inline ObjectValue bits_value(uint64_t bits) {
    return (ObjectValue){.offset = (int64_t)bits, .form = FORM_BITS};
}

static inline ObjectValue address_value(Label label) {
    return (ObjectValue){.added = label};
}

static inline ObjectValue image_offset_value(Label label, int64_t offset) {
    return (ObjectValue){.added = label, .offset = offset, .form = FORM_IMAGE_OFFSET};
}

static inline ObjectValue distance_value(Label from, Label to) {
    return (ObjectValue){.added = to, .subtracted = from};
}

// The distance from the value's own place to the label.
static inline ObjectValue relative_value(Label label) {
    return distance_value((Label){.kind = LABEL_HERE}, label);
}

#endif
