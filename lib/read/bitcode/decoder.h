// Decoding bitcode into the IR: what the module's level and function bodies share.
//
// Bitcode names everything by its place in a list. The lists of values and of metadata start at the
// module's level, and each body continues them with its own. The numbers of blocks, records and
// operators in these files are the format's; it never changes their meaning.
#ifndef ISELC_READ_BITCODE_DECODER_H
#define ISELC_READ_BITCODE_DECODER_H

#include "ir/constants/fold.h"
#include "ir/debug_info.h"
#include "read/bitcode/bitstream.h"
#include "read/formats.h"

typedef enum BitcodeBlock {
    BITCODE_INFO = 0,
    BITCODE_MODULE = 8,
    BITCODE_ATTRIBUTE_LISTS = 9,
    BITCODE_ATTRIBUTE_GROUPS = 10,
    BITCODE_CONSTANTS = 11,
    BITCODE_FUNCTION = 12,
    BITCODE_IDENTIFICATION = 13,
    BITCODE_METADATA = 15,
    BITCODE_ATTACHMENTS = 16,
    BITCODE_TYPES = 17,
    BITCODE_BUNDLE_TAGS = 21,
    BITCODE_METADATA_KINDS = 22,
    BITCODE_STRINGS = 23,
} BitcodeBlock;

typedef struct TypeEntry {
    const Type *type;
    // With typed pointers: what a pointer points to, or what a function's third parameter does,
    // which is how a statepoint gave the type of its callee.
    const Type *pointee;
    bool is_foreign; // no target here has this type; it may be listed, but not used
} TypeEntry;

// The attributes of one parameter, of the result, or of the function.
typedef struct AttributeGroup {
    uint64_t place; // 0 for the result, then the parameters; UINT32_MAX for the function
    ParameterAttributes parameter;
    FunctionAttributes function;
} AttributeGroup;

typedef struct AttributeGroupList {
    const FunctionAttributes *function;
    ParameterAttributes result;
    ARRAY(const AttributeGroup *) parameters;
} AttributeGroupList;

typedef enum MetadataKind {
    METADATA_RECORD, // of any other node
    METADATA_STRING,
    METADATA_VALUE,
    METADATA_TUPLE,
} MetadataKind;

typedef struct Metadata {
    uint8_t kind;   // MetadataKind
    uint8_t code;   // of a record or a tuple
    uint32_t count; // of a string's bytes, a tuple's elements or a record's fields
    union {
        const char *bytes;
        uint64_t value;           // its number
        const uint32_t *elements; // their numbers
        const uint64_t *fields;
    };
} Metadata;

enum { ATTACHMENT_DEBUG = 0 }; // the number of !dbg in every module

// An attachment of a variable or of a declaration. Those of a function's definition are in its
// body.
typedef struct GlobalAttachment {
    uint64_t value, kind, node;
} GlobalAttachment;

typedef struct ListEntry {
    Text list;
    uint64_t node;
    Location location;
} ListEntry;

// The nodes that the module's level names.
typedef struct NamedMetadata {
    ARRAY(ListEntry) entries;
    ARRAY(GlobalAttachment) attachments;
} NamedMetadata;

typedef struct AttachmentKind {
    uint64_t number;
    InstructionFlag flag; // 0 for !prof, and for a kind that is refused
} AttachmentKind;

typedef struct DecodedGlobal {
    Global global; // first, so that a Global leads to this
    BlockExtent body;
    IndexArray taken_blocks; // those whose addresses the module's constants take
    // The numbers, plus 1, of constants that come later; 0 for none.
    uint64_t initializer, personality, prefix, prologue;
    DebugId first_debug_node; // of those in its own block
    uint32_t debug_node_count;
} DecodedGlobal;

// A value is a constant or else an instruction.
typedef struct Value {
    const Type *type;
    const Constant *constant;
    ValueId instruction;
} Value;

// The values and metadata that one level adds.
typedef struct Scope {
    const BitcodeModule *module;
    const DecodedGlobal *function; // NULL at the module's level
    TypeTable *types;
    AccessTagTable *access_tags; // NULL unless they are wanted
    uint32_t first_value, first_metadata;
    ARRAY(Value) values;
    ARRAY(Metadata) metadata;
    IndexArray taken_blocks;  // of the function, by its own constants
    IndexArray dropped_calls; // the calls that became debug records, by their original indices
} Scope;

struct BitcodeModule {
    Module module;
    TypeTable types;
    Bitstream stream; // from which bodies are entered
    BlockInfo info;
    bool lists_block_address_users; // as LLVM does from version 15
    ARRAY(TypeEntry) type_entries;
    ARRAY(const AttributeGroup *) groups;
    uint64_t first_group; // its number: 1 from LLVM, and 0 from Zig
    ARRAY(AttributeGroupList) attribute_lists;
    ARRAY(Text) bundle_tags;
    ARRAY(AttachmentKind) attachment_kinds; // those that bear on code
    ARRAY(Text) kind_names;                 // of all kinds of attachment, by number
    NamedMetadata named;
    Scope scope;
};

static inline Folder scope_folder(const Scope *scope, const Bitstream *record) {
    return (Folder){scope->types, record->arena, record->location};
}

static inline uint32_t scope_value_count(const Scope *scope) {
    return scope->first_value + scope->values.count;
}

// The number must be below scope_value_count.
static inline const Value *scope_value(const Scope *scope, uint64_t number) {
    return number < scope->first_value ? &scope->module->scope.values.items[number]
                                       : &scope->values.items[number - scope->first_value];
}

static inline const TypeEntry *take_type_entry(const BitcodeModule *module, Bitstream *record) {
    const TypeEntry *entry =
        &module->type_entries.items[take_field_below(record, module->type_entries.count)];
    if (UNLIKELY(entry->is_foreign))
        bitstream_fail(record, "types that belong to one processor's extensions or to a newer LLVM "
                               "are not supported");
    return entry;
}

static inline const Type *take_type(const Scope *scope, Bitstream *record) {
    return take_type_entry(scope->module, record)->type;
}

// Each decode_ function that is given `outer` enters the block which that has just read.

// types.c

void decode_types(BitcodeModule *module, const Bitstream *outer);

// attributes.c

void decode_attribute_groups(BitcodeModule *module, const Bitstream *outer);
void decode_attribute_lists(BitcodeModule *module, const Bitstream *outer);
// Never NULL.
const AttributeGroupList *take_attributes(const BitcodeModule *module, Bitstream *record);
ParameterAttributes *spread_attributes(const AttributeGroupList *list, uint64_t parameter_count,
                                       Arena *arena);
Convention decode_convention(const Bitstream *record, uint64_t number);
// Decodes a field that is the alignment's logarithm plus 1. A field of 0 means none, and gives 0.
uint32_t decode_storage_alignment(const Bitstream *record, uint64_t field);
// Passes a range of integers, whose width in bits has been read.
void skip_range(Bitstream *record, uint64_t width);

// constants.c

void decode_constants(Scope *scope, const Bitstream *outer);
// The constant with that value number. Fails if it is one that can only be called.
const Constant *scope_constant(const Scope *scope, const Bitstream *record, uint64_t number);
_Noreturn void fail_only_callee(const Bitstream *record) __attribute__((cold));
IrOpcode take_binary_opcode(Bitstream *record, const Type *type);
IrOpcode take_cast_opcode(Bitstream *record);
// Returns IR_ICMP or IR_FCMP.
IrOpcode take_predicate(Bitstream *record, uint8_t *predicate);

static inline void require_ordinary_constant(const Bitstream *record, const Constant *constant) {
    if (UNLIKELY(constant->kind == CONSTANT_INLINE_ASM ||
                 (constant->kind == CONSTANT_GLOBAL && constant->global->intrinsic)))
        fail_only_callee(record);
}

// metadata.c

void decode_metadata(Scope *scope, const Bitstream *outer, NamedMetadata *named);
// NULL unless the node exists and is of that kind.
const Metadata *find_metadata(const Scope *scope, uint64_t number, MetadataKind kind);
void decode_metadata_kinds(BitcodeModule *module, const Bitstream *outer);
// Once the module's level has been read.
void finish_module_metadata(BitcodeModule *module, Arena *arena);
// NULL unless the attachment is on a global.
Global *attachment_owner(const Scope *scope, const GlobalAttachment *attachment);
// After the function's instructions.
void decode_attachments(const Scope *scope, const Bitstream *outer, Function *function);
const Constant *metadata_argument(const Scope *scope, const Bitstream *record, uint64_t number);

// debug.c

// Once the module's flags and globals are known.
void decode_debug_info(BitcodeModule *module, Arena *arena);
SourcePosition take_position(const Scope *scope, Bitstream *record);
// 0 if there is no such node.
DebugId scope_debug_id(const Scope *scope, uint64_t number);

#endif
