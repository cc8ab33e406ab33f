// Debug metadata, as either reader leaves it.
//
// The module has one table of nodes. A node is a kind and a list of named fields, as in the text,
// and nothing checks its shape: a field that is missing, or is not what its user expects, reads as
// nothing. A function has a position for each instruction, and records that say what its variables
// hold. These lie beside its instructions and are not uses, so they cannot change its code.
#ifndef ISELC_IR_DEBUG_INFO_H
#define ISELC_IR_DEBUG_INFO_H

#include "ir/function.h"

enum {
#define WORD(name, number) name = (number),
#include "ir/debug_words.def"
#undef WORD
};

// ---- Nodes ----

// clang-format off
#define DEBUG_KINDS(X)                                                                          \
    X(LOCATION, DILocation) X(EXPRESSION, DIExpression) X(ASSIGNMENT, DIAssignID) X(FILE, DIFile) \
    X(UNIT, DICompileUnit) X(NAMESPACE, DINamespace) X(MODULE, DIModule)                        \
    X(SUBPROGRAM, DISubprogram) X(BLOCK, DILexicalBlock) X(BLOCK_FILE, DILexicalBlockFile)      \
    X(BASIC_TYPE, DIBasicType) X(DERIVED_TYPE, DIDerivedType) X(STRING_TYPE, DIStringType)      \
    X(COMPOSITE_TYPE, DICompositeType) X(SUBROUTINE_TYPE, DISubroutineType)                     \
    X(SUBRANGE, DISubrange) X(ENUMERATOR, DIEnumerator) X(LABEL, DILabel)                       \
    X(TYPE_PARAMETER, DITemplateTypeParameter) X(VALUE_PARAMETER, DITemplateValueParameter)     \
    X(LOCAL_VARIABLE, DILocalVariable) X(GLOBAL_VARIABLE, DIGlobalVariable)                     \
    X(GLOBAL_EXPRESSION, DIGlobalVariableExpression) X(IMPORT, DIImportedEntity)                \
    X(COMMON_BLOCK, DICommonBlock) X(GENERIC_SUBRANGE, DIGenericSubrange)                       \
    X(SUBRANGE_TYPE, DISubrangeType) X(FIXED_POINT_TYPE, DIFixedPointType)

#define DEBUG_FIELDS(X)                                                                         \
    X(ALIGN, align) X(ARGUMENT, arg) X(BASE_TYPE, baseType) X(COLUMN, column)                   \
    X(CONTAINING_TYPE, containingType) X(COUNT, count) X(DATA_LOCATION, dataLocation)           \
    X(DECLARATION, declaration) X(DIRECTORY, directory) X(DISCRIMINATOR, discriminator)         \
    X(ELEMENTS, elements) X(EMISSION_KIND, emissionKind) X(ENCODING, encoding)                  \
    X(ENTITY, entity) X(ENUMS, enums) X(EXPORTS_SYMBOLS, exportSymbols) X(EXPRESSION, expr)     \
    X(EXTRA_DATA, extraData) X(FILE, file) X(FILENAME, filename) X(FLAGS, flags)                \
    X(GLOBALS, globals) X(IMPORTS, imports) X(INLINED_AT, inlinedAt)                            \
    X(IS_DEFAULT, defaulted) X(IS_DEFINITION, isDefinition) X(IS_LOCAL, isLocal)                \
    X(IS_UNSIGNED, isUnsigned) X(LANGUAGE, language) X(LINE, line) X(LINKAGE_NAME, linkageName) \
    X(LOWER_BOUND, lowerBound) X(NAME, name) X(OFFSET, offset) X(PRODUCER, producer)            \
    X(RETAINED_NODES, retainedNodes) X(RETAINED_TYPES, retainedTypes) X(SCOPE, scope)           \
    X(SCOPE_LINE, scopeLine) X(SIZE, size) X(STRIDE, stride) X(SUBPROGRAM_FLAGS, spFlags)       \
    X(TAG, tag) X(TEMPLATE_PARAMETERS, templateParams) X(TYPE, type) X(TYPES, types)            \
    X(UNIT, unit) X(UPPER_BOUND, upperBound) X(VALUE, value) X(VARIABLE, var)                   \
    X(VIRTUAL_INDEX, virtualIndex) X(VTABLE_HOLDER, vtableHolder)                               \
    X(ALLOCATED, allocated) X(ASSOCIATED, associated) X(RANK, rank)                             \
    X(STRING_LENGTH, stringLength) X(STRING_LENGTH_EXPRESSION, stringLengthExpression)          \
    X(STRING_LOCATION, stringLocationExpression) X(CONVENTION, cc) X(BIAS, bias)                \
    X(BIT_STRIDE, bitStride) X(DATA_SIZE, dataSize) X(KIND, kind) X(FACTOR, factor)             \
    X(NUMERATOR, numerator) X(DENOMINATOR, denominator)
// clang-format on

typedef enum DebugKind {
    DEBUG_OTHER,
    DEBUG_TUPLE, // its fields have no names
#define X(name, spelling) DEBUG_##name,
    DEBUG_KINDS(X)
#undef X
} DebugKind;

typedef enum FieldName {
    FIELD_OTHER,
#define X(name, spelling) FIELD_##name,
    DEBUG_FIELDS(X)
#undef X
} FieldName;

typedef enum FieldKind {
    HOLDS_NOTHING,
    HOLDS_NUMBER,
    HOLDS_WIDE_NUMBER, // two `words`
    HOLDS_NODE,
    HOLDS_STRING,
    HOLDS_CONSTANT,
} FieldKind;

typedef struct DebugField {
    uint8_t name; // FieldName
    uint8_t kind; // FieldKind
    bool is_negative;
    uint32_t length; // of a string
    union {
        uint64_t number;
        const uint64_t *words;
        DebugId node;
        const char *bytes;
        const Constant *constant;
    };
} DebugField;

typedef struct DebugNode {
    uint8_t kind; // DebugKind
    Location location;
    uint32_t count;
    union {
        const DebugField *fields;
        const uint64_t *words; // of an expression
    };
} DebugNode;

typedef struct DebugAttachment {
    const Global *global;
    DebugId node;
} DebugAttachment;

struct DebugInfo {
    ARRAY(DebugNode) nodes; // the first stands for null
    IndexArray units;
    ARRAY(DebugAttachment) attachments;
};

// Whether the module's flags say that its debug metadata is of the version that LLVM 4 and later
// write. Any other is ignored, as LLVM does.
static inline bool module_has_debug_version(const Module *module) {
    return module_flag(module, "Debug Info Version") == 3;
}

static inline DebugKind debug_kind(const DebugInfo *info, DebugId id) {
    return info->nodes.items[id].kind;
}

// The node's field of that name. A missing field is returned as one that HOLDS_NOTHING, never as
// NULL.
const DebugField *debug_field(const DebugInfo *info, DebugId id, FieldName name);

static inline DebugId field_node(const DebugField *field) {
    return field->kind == HOLDS_NODE ? field->node : 0;
}

static inline DebugId debug_node(const DebugInfo *info, DebugId id, FieldName name) {
    return field_node(debug_field(info, id, name));
}

// A number or a scalar constant, sign-extended to 128 bits. False if the field is neither.
bool field_integer(const DebugField *field, uint64_t words[2]);
// The field for a number of 128 bits.
DebugField wide_field(uint64_t low, uint64_t high, Arena *arena);
uint64_t debug_number(const DebugInfo *info, DebugId id, FieldName name);
// A string field, cut at its first zero byte, since a string in DWARF cannot hold one.
Text debug_string(const DebugInfo *info, DebugId id, FieldName name);

// The elements of the tuple that a field names.
typedef struct DebugList {
    const DebugField *items;
    uint32_t count;
} DebugList;

DebugList debug_list(const DebugInfo *info, DebugId id, FieldName name);

// The type beneath any typedefs and qualifiers.
DebugId debug_plain_type(const DebugInfo *info, DebugId type);

// The DWARF tag of the node's entry, or 0 if the node has no entry of its own.
unsigned tag_of_node(const DebugInfo *info, DebugId id);

// For a loop that walks up the scopes and has reached `id` after `steps` steps. Fails if that is so
// many that the scopes must form a cycle.
void require_acyclic(const DebugInfo *info, DebugId id, uint32_t steps, Arena *arena);

// Whether the module's list of units holds only units. Debug information is left out if not.
bool debug_units_are_sound(const DebugInfo *info);

// ---- Expressions ----

// Operations, each followed by its arguments.
typedef struct DebugExpression {
    const uint64_t *words;
    uint32_t count;
} DebugExpression;

static inline DebugExpression node_expression(const DebugNode *node) {
    return node->kind == DEBUG_EXPRESSION ? (DebugExpression){node->words, node->count}
                                          : (DebugExpression){0};
}

// The words that an operation takes up, itself included.
unsigned operation_length(uint64_t operation);

// Some of a variable's bits.
typedef struct Fragment {
    uint64_t start, end;
} Fragment;

// Removes the operation that says which fragment the expression describes. False if it has none.
bool expression_take_fragment(DebugExpression *expression, Fragment *fragment);

// ---- Functions ----

#define NO_VALUE UINT32_MAX
#define NO_POSITION UINT32_MAX

typedef struct SourcePosition {
    uint32_t line, column;
    DebugId scope, inlined_at;
} SourcePosition;

SourcePosition node_position(const DebugNode *location);

typedef enum DebugRecordKind { DBG_VALUE, DBG_DECLARE, DBG_ASSIGN, DBG_LABEL } DebugRecordKind;

// A #dbg_ record, or a call of the llvm.dbg intrinsic that it replaced.
typedef struct DebugRecord {
    DebugRecordKind kind;
    ValueId before;   // the instruction that it precedes
    DebugId variable; // or label
    uint32_t position;
    uint32_t first_operand, operand_count;
    DebugExpression expression;

    // Of an assignment: what ties it to the stores that carry it out, and where they store.
    DebugId assignment;
    uint32_t address; // an operand
    DebugExpression address_expression;
} DebugRecord;

typedef struct AssigningStore {
    ValueId instruction;
    DebugId assignment;
} AssigningStore;

// The debug information of one function. A pass that copies or changes the function must keep all
// this true:
//
//   - `records` is sorted by `before`, and records with the same `before` stay in their order. When
//     that instruction goes, its records move to the next one that remains in the same block.
//   - An operand whose value is gone becomes NO_VALUE. The record itself must stay, or else an
//     older record of the variable would still seem to hold. Operands never count as uses.
//   - `stores` names only instructions that remain.
//   - Each instruction's `debug_location` and each record's `position` is an index into this
//     function's own `positions`, or NO_POSITION. A record without a position is ignored.
//   - A position's `inlined_at` is a DILocation in the module's table of nodes. It is what tells
//     the inlined copies of a scope or a variable apart, so each inlined call needs its own.
struct FunctionDebug {
    DebugId subprogram;
    ARRAY(SourcePosition) positions;
    ARRAY(DebugRecord) records; // in order
    IndexArray operands;        // each a ValueId, or NO_VALUE
    ARRAY(AssigningStore) stores;
};

static inline uint32_t add_position(Function *function, SourcePosition position, Arena *arena) {
    array_push(arena, &function->debug->positions, position);
    return function->debug->positions.count - 1;
}

// The constant as an operand of a record.
ValueId add_debug_constant(Function *function, const Constant *constant, Arena *arena);

// Whether calls of the intrinsic are records, and of which kind.
bool intrinsic_record_kind(Intrinsic intrinsic, DebugRecordKind *kind);
// Removes the last instruction, a call of such an intrinsic, once it has been turned into a record.
void drop_debug_call(Function *function);

#endif
