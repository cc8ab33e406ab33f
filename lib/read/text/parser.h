// The parts of the grammar that the top level and function bodies share, and the state of both.
//
// The top level is read in one pass. Whatever is used before its definition gets its object at
// once, to be filled in later, and what was never defined is reported at the end.
#ifndef ISELC_READ_TEXT_PARSER_H
#define ISELC_READ_TEXT_PARSER_H

#include "ir/constants/fold.h"
#include "ir/debug_info.h"
#include "read/formats.h"
#include "read/text/lexer.h"

typedef struct AttributeSet {
    FunctionAttributes attributes;
    uint32_t alignment; // of the function, or 0
    bool is_merged; // a copy, made of several parts, which lacks any group that is defined later
} AttributeSet;

typedef struct GlobalEntry {
    Global global;               // first, so that a Global leads to its entry
    const NameUse *parameters;   // of a definition; an unnamed one has the location NO_LOCATION
    ARRAY(NameUse) taken_blocks; // those that a blockaddress names
    const AttributeSet *attributes;
    Location attributes_start;
    DebugId subprogram;
} GlobalEntry;

// A type, comdat or global that has a name, and whether it has been defined yet.
typedef struct Entity {
    union {
        const Type *type;
        Comdat *comdat;
        GlobalEntry *entry;
    };
    Location first_use; // NO_LOCATION once it is defined
} Entity;

typedef struct Namespace {
    NameTable names;        // with no dense part; each means its own index, plus 1
    ARRAY(Entity) entities; // in step with the entries of `names`
} Namespace;

enum { COMMON_TYPE_BITS = 6 };

// An entry of a small hash table that recognises the commonest types by their first four bytes,
// such as "i32,". It is the fast path of parse_type.
typedef struct CommonType {
    uint32_t head;
    uint32_t length; // with the space after it, if there is one
    const Type *type;
} CommonType;

// A reference to a node from the top level, where the node may still be to come: an attachment of
// a global or, with no global, an entry of a named list.
typedef struct NodeUse {
    Global *global;
    Text name; // the attachment's kind, or the list's name
    Location location;
} NodeUse;

struct TextModule {
    Module module;
    Lexer lexer;
    TypeTable types;
    Namespace named_types, comdats, globals;
    uint32_t next_global_number; // the number that a global named @"" would get
    NameTable group_names;       // each means an index into `groups`, plus 1
    ARRAY(AttributeSet *) groups;
    NameTable nodes; // maps each numbered metadata node to its index in node_contents, plus 1
    ARRAY(Location) node_contents;
    ARRAY(NodeUse) node_uses;
    NameTable debug_words;
    CommonType common_types[1 << COMMON_TYPE_BITS];
    KeywordTable keywords;
};

typedef struct Parser {
    Lexer lexer;
    const TextModule *module;
    TextModule *top_level;         // `module`, but writable, at the top level; NULL in a body
    DebugInfo *growing_debug_info; // while that is being read
    Function *function;            // in a body
    TypeTable *types;
    AccessTagTable *access_tags; // NULL unless they are wanted
    unsigned depth;              // of nested types and constants
    const Type *pointee;         // of the last type that was spelled with a '*'
    // Stacks for the lists being read.
    ARRAY(const Type *) type_stack;
    ARRAY(const Constant *) constant_stack;
    ARRAY(ParameterAttributes) attribute_stack;
    ARRAY(NameUse) name_stack;
    ARRAY(DebugField) field_stack;
} Parser;

static inline Folder parser_folder(const Parser *parser, Location location) {
    return (Folder){parser->types, parser->lexer.arena, location};
}

static inline const char *parser_spell(const Parser *parser, const Type *type) {
    return type_spelling(type, parser->lexer.arena);
}

// Goes one level deeper. The caller decrements `depth` on its way out.
static inline void parser_descend(Parser *parser) {
    if (UNLIKELY(++parser->depth > MAX_NESTING_DEPTH))
        lexer_fail(&parser->lexer, "types and constants nested more than %d deep are not supported",
                   MAX_NESTING_DEPTH);
}

// NULL if the name has not been seen.
static inline const Entity *namespace_find(const Namespace *space, Name name) {
    uint32_t meaning = name_table_find(&space->names, name);
    return meaning ? &space->entities.items[meaning - 1] : NULL;
}

// module.c

// The entity of that name, which is new and has no object if the name has not been seen. It stays
// where it is until the next one is added.
Entity *namespace_use(Namespace *space, NameUse use);
// The same, for its one definition.
Entity *namespace_define(Namespace *space, char sigil, NameUse use);

// types.c

void note_common_types(TextModule *reader);
const Type *parse_type_fully(Parser *parser);
// After `%name =`.
void parse_type_definition(Parser *parser, NameUse name);
// The pointer type of an optional `addrspace(N)`.
const Type *parse_address_space(Parser *parser);
// The function type whose parameters are on the type stack from `base` up. They are popped.
const Type *pop_function_type(Parser *parser, Type description, uint32_t base, Location location);

static inline bool accept_ellipsis(Lexer *lexer) {
    return accept_word(lexer, "...");
}

static inline unsigned common_type_slot(uint32_t head) {
    return head * 0xc2b2ae35U >> (32 - COMMON_TYPE_BITS);
}

static ALWAYS_INLINE const Type *parse_type(Parser *parser) {
    const char *at = parser->lexer.at;
    uint32_t head = (uint32_t)word_load(at);
    const CommonType *common = &parser->module->common_types[common_type_slot(head)];
    if (UNLIKELY(common->head != head || byte_is(at[common->length], BYTE_AFTER_TYPE)))
        return parse_type_fully(parser);
    parser->lexer.at = at + common->length;
    return common->type;
}

// literals.c

// An integer or floating-point literal.
const Constant *parse_number(Parser *parser, const Type *type);

// constants.c

const Constant *parse_constant(Parser *parser, const Type *type);
const Constant *parse_typed_constant(Parser *parser);
const Constant *parse_constant_expression(Parser *parser);
// The cursor is on the word "blockaddress".
const BlockAddress *parse_block_address(Parser *parser);
const Constant *global_address(Parser *parser, const Global *global, const Type *type,
                               Location location);
// Returns the InstructionFlags. Those that are not of these FlagFamilies are refused.
uint16_t parse_flags_fully(Lexer *lexer, uint32_t families);
// The FlagFamilies that an opcode takes.
uint32_t flag_families(IrOpcode opcode);
// The predicate of a comparison, or 0 for another opcode.
uint8_t parse_predicate(Lexer *lexer, IrOpcode opcode);

static inline uint16_t parse_flags(Lexer *lexer, IrOpcode opcode) {
    return keyword_may_start(lexer->keywords, KEYWORDS_FLAG, lexer->at)
               ? parse_flags_fully(lexer, flag_families(opcode))
               : 0;
}

// attributes.c

Convention parse_convention(Lexer *lexer);
// These read what follows the word "align". An alignment that is only claimed of an address is
// capped at LARGEST_ALIGNMENT. One that storage must have is an error above that.
uint32_t parse_claimed_alignment(Lexer *lexer);
uint32_t parse_storage_alignment(Lexer *lexer);
void add_parameter_attributes(Parser *parser, ParameterAttributes *attributes);
// Never NULL. A group that is not defined counts as empty.
const AttributeSet *parse_function_attributes(Parser *parser);
// After the word "attributes".
void parse_attribute_group(Parser *parser);

static inline void parse_parameter_attributes(Parser *parser, ParameterAttributes *attributes) {
    Lexer *lexer = &parser->lexer;
    *attributes = (ParameterAttributes){0};
    accept_word(lexer, "noundef"); // the commonest by far, and of no bearing on code
    if (keyword_may_start(lexer->keywords, KEYWORDS_PARAMETER, lexer->at) || peek(lexer) == '"')
        add_parameter_attributes(parser, attributes);
}

// metadata.c

// The cursor is on the '!' of a definition at the top level.
void parse_metadata_definition(Parser *parser);
// Once the top level has been read.
void finish_metadata(TextModule *reader);
// One `!kind !node` of a global.
void parse_global_attachment(Parser *parser, Global *global);
// Reads `!N` and returns the node's DebugId, which is its place among the definitions, from 1.
DebugId take_node_number(Parser *parser);
// One `!kind !node` of an instruction. `block` is its block if it is a terminator, or NULL.
void parse_attachment(Parser *parser, Instruction *instruction, Block *block);
// After the word "metadata" in a call.
const Constant *parse_metadata_argument(Parser *parser);

static inline bool starts_numbered_node(const Lexer *lexer) {
    return peek(lexer) == '!' && is_digit(lexer->at[1]);
}

// debug.c

// Once the module's flags are known.
void parse_debug_info(TextModule *reader);
// The node after an instruction's `!dbg`.
uint32_t parse_position(Parser *parser);

// globals.c

// The global of that name. At the top level it may be still to come, and then has no value type.
const Global *use_global(Parser *parser, NameUse use);
// After `@name =`.
void parse_global_definition(Parser *parser, NameUse name);
// The cursor is on "define" or "declare".
void parse_function_header(Parser *parser);
// After `$name =`.
void parse_comdat_definition(Parser *parser, NameUse name);
// Once the attribute groups are known.
void finish_attributes(Parser *parser, GlobalEntry *entry);

#endif
