// Debug metadata in bitcode. A node that only one function needs lies in that function's block, so
// a module with debug information has the start of each body read beforehand. All nodes then share
// one table: the module's, then each function's in turn.
#include "read/bitcode/body.h"

enum {
    RECORD_ENUMERATOR = 14,
    RECORD_NAMESPACE = 24,
    RECORD_ARGUMENT_LIST = 46,
    RECORD_FIXED_POINT_TYPE = 49
};

// Flags that say how a field of a record is stored; they are added to its FieldName. A reference is
// a node's number plus 1, or 0 for null.
enum {
    REFERENCE = 1 << 8,
    SURE_REFERENCE = 1 << 9, // one that is never null, and has nothing added
    SIZE = 1 << 10,          // a reference if the record's first field says so, or else a number
    SKIPPED = 1 << 11,
};

typedef struct Layout {
    DebugKind kind;
    uint8_t refers_to_sizes; // the bit of the record's first field that makes each SIZE a reference
    uint16_t fields[26];     // after the first
} Layout;

#define N(name) FIELD_##name
#define R(name) (FIELD_##name | REFERENCE)
#define S(name) (FIELD_##name | SIZE)

// clang-format off
static const Layout layouts[] = {
    [7] = {DEBUG_LOCATION, 0, {N(LINE), N(COLUMN), N(SCOPE) | SURE_REFERENCE, R(INLINED_AT)}},
    [13] = {DEBUG_SUBRANGE, 0, {R(COUNT), R(LOWER_BOUND), R(UPPER_BOUND), R(STRIDE)}},
    [RECORD_ENUMERATOR] = {DEBUG_ENUMERATOR, 0, {SKIPPED, R(NAME)}},
    [15] = {DEBUG_BASIC_TYPE, 2, {N(TAG), R(NAME), S(SIZE), N(ALIGN), N(ENCODING), N(FLAGS),
            SKIPPED, N(DATA_SIZE)}},
    [16] = {DEBUG_FILE, 0, {R(FILENAME), R(DIRECTORY)}},
    [17] = {DEBUG_DERIVED_TYPE, 2, {N(TAG), R(NAME), R(FILE), N(LINE), R(SCOPE), R(BASE_TYPE),
            S(SIZE), N(ALIGN), S(OFFSET), N(FLAGS), R(EXTRA_DATA)}},
    [18] = {DEBUG_COMPOSITE_TYPE, 4, {N(TAG), R(NAME), R(FILE), N(LINE), R(SCOPE), R(BASE_TYPE),
            S(SIZE), N(ALIGN), S(OFFSET), N(FLAGS), R(ELEMENTS), SKIPPED, R(VTABLE_HOLDER),
            R(TEMPLATE_PARAMETERS), SKIPPED, R(DISCRIMINATOR), R(DATA_LOCATION),
            R(ASSOCIATED), R(ALLOCATED), R(RANK), SKIPPED, SKIPPED, SKIPPED, SKIPPED,
            R(BIT_STRIDE)}},
    [19] = {DEBUG_SUBROUTINE_TYPE, 0, {N(FLAGS), R(TYPES), N(CONVENTION)}},
    [20] = {DEBUG_UNIT, 0, {N(LANGUAGE), R(FILE), R(PRODUCER), SKIPPED, SKIPPED, SKIPPED, SKIPPED,
            N(EMISSION_KIND), R(ENUMS), R(RETAINED_TYPES), SKIPPED, R(GLOBALS), R(IMPORTS)}},
    [21] = {DEBUG_SUBPROGRAM, 0, {R(SCOPE), R(NAME), R(LINKAGE_NAME), R(FILE), N(LINE), R(TYPE),
            N(SCOPE_LINE), R(CONTAINING_TYPE), N(SUBPROGRAM_FLAGS), N(VIRTUAL_INDEX), N(FLAGS),
            R(UNIT), R(TEMPLATE_PARAMETERS), R(DECLARATION), R(RETAINED_NODES)}},
    [22] = {DEBUG_BLOCK, 0, {R(SCOPE), R(FILE), N(LINE)}},
    [23] = {DEBUG_BLOCK_FILE, 0, {R(SCOPE), R(FILE), N(DISCRIMINATOR)}},
    [RECORD_NAMESPACE] = {DEBUG_NAMESPACE, 0, {R(SCOPE), R(NAME)}},
    [25] = {DEBUG_TYPE_PARAMETER, 0, {R(NAME), R(TYPE), N(IS_DEFAULT)}},
    [26] = {DEBUG_VALUE_PARAMETER, 0, {N(TAG), R(NAME), R(TYPE), N(IS_DEFAULT), R(VALUE)}},
    [27] = {DEBUG_GLOBAL_VARIABLE, 0, {R(SCOPE), R(NAME), R(LINKAGE_NAME), R(FILE), N(LINE),
            R(TYPE), N(IS_LOCAL), N(IS_DEFINITION), R(DECLARATION), R(TEMPLATE_PARAMETERS),
            N(ALIGN)}},
    [28] = {DEBUG_LOCAL_VARIABLE, 0, {R(SCOPE), R(NAME), R(FILE), N(LINE), R(TYPE), N(ARGUMENT),
            N(FLAGS), N(ALIGN)}},
    [29] = {DEBUG_EXPRESSION, 0, {0}},
    [31] = {DEBUG_IMPORT, 0, {N(TAG), R(SCOPE), R(ENTITY), N(LINE), R(NAME), R(FILE)}},
    [32] = {DEBUG_MODULE, 0, {R(FILE), R(SCOPE), R(NAME)}},
    [37] = {DEBUG_GLOBAL_EXPRESSION, 0, {R(VARIABLE), R(EXPRESSION)}},
    [40] = {DEBUG_LABEL, 0, {R(SCOPE), R(NAME), R(FILE), N(LINE)}},
    [41] = {DEBUG_STRING_TYPE, 2, {N(TAG), R(NAME), R(STRING_LENGTH), R(STRING_LENGTH_EXPRESSION),
            R(STRING_LOCATION), S(SIZE), N(ALIGN), N(ENCODING)}},
    [44] = {DEBUG_COMMON_BLOCK, 0, {R(SCOPE), SKIPPED, R(NAME), R(FILE), N(LINE)}},
    [45] = {DEBUG_GENERIC_SUBRANGE, 0, {R(COUNT), R(LOWER_BOUND), R(UPPER_BOUND), R(STRIDE)}},
    [47] = {DEBUG_ASSIGNMENT, 0, {0}},
    [48] = {DEBUG_SUBRANGE_TYPE, 2, {R(NAME), R(FILE), N(LINE), R(SCOPE), S(SIZE), N(ALIGN),
            N(FLAGS), R(BASE_TYPE), R(LOWER_BOUND), R(UPPER_BOUND), R(STRIDE), R(BIAS)}},
    [RECORD_FIXED_POINT_TYPE] = {DEBUG_FIXED_POINT_TYPE, 2, {N(TAG), R(NAME), S(SIZE), N(ALIGN),
            N(ENCODING), N(FLAGS), N(KIND), N(FACTOR)}},
};
// clang-format on

// ---- Nodes ----

DebugId scope_debug_id(const Scope *scope, uint64_t number) {
    if (number < scope->first_metadata || !scope->function)
        return number < scope->module->scope.metadata.count ? (DebugId)number + 1 : 0;
    uint64_t index = number - scope->first_metadata;
    return index < scope->function->debug_node_count
               ? scope->function->first_debug_node + (DebugId)index
               : 0;
}

static DebugField reference_field(const Scope *scope, uint64_t number) {
    const Metadata *string = find_metadata(scope, number, METADATA_STRING);
    const Metadata *value = find_metadata(scope, number, METADATA_VALUE);
    if (string)
        return (DebugField){.kind = HOLDS_STRING, .length = string->count, .bytes = string->bytes};
    if (value && value->value < scope_value_count(scope))
        return (DebugField){.kind = HOLDS_CONSTANT,
                            .constant = scope_value(scope, value->value)->constant};
    DebugId id = scope_debug_id(scope, number);
    return (DebugField){.kind = id ? HOLDS_NODE : HOLDS_NOTHING, .node = id};
}

static Bitstream fields_from(const Metadata *record, uint32_t first) {
    return (Bitstream){.fields = {(uint64_t *)record->fields, record->count, 0},
                       .taken = MIN(first, record->count)};
}

// A term of a fixed-point type's fraction: a field whose top half counts its words, and then those.
// One of more than 128 bits reads as nothing.
static DebugField take_fraction_term(Bitstream *record, Arena *arena) {
    uint64_t count = fields_left(record) ? take_field(record) >> 32 : 0, words[2] = {0};
    for (uint64_t i = 0; i < count && fields_left(record); i++)
        words[MIN(i, 1)] = take_signed_field(record);
    return count > 2 ? (DebugField){.kind = HOLDS_NOTHING} : wide_field(words[0], words[1], arena);
}

// An enumerator's value. Its words follow the name, each with its sign in the lowest bit.
static DebugField enumerator_value(const Metadata *record, bool is_unsigned, Arena *arena) {
    Bitstream words = fields_from(record, 3);
    uint64_t width = record->count > 1 && record->fields[1] ? MIN(record->fields[1], 128) : 64;
    uint64_t low = fields_left(&words) ? take_signed_field(&words) : 0;
    uint64_t high = fields_left(&words) ? take_signed_field(&words) : 0;
    if (is_unsigned)
        return wide_field(low, high, arena);
    int64_t extended = sign_extend(low, (unsigned)width);
    high = (uint64_t)(width > 64 ? sign_extend(high, (unsigned)width - 64) : extended >> 63);
    return wide_field((uint64_t)extended, high, arena);
}

static DebugField named(FieldName name, DebugField field) {
    field.name = (uint8_t)name;
    return field;
}

// Turns a record into a node with named fields, by the layout for its code. A namespace and an
// enumerator also keep one field in a bit of their flags.
static DebugNode decode_node(const Scope *scope, const Metadata *record, Arena *arena) {
    const Layout *layout = &layouts[record->code];
    uint64_t flags = record->fields[0];
    if (layout->kind == DEBUG_EXPRESSION)
        return (DebugNode){DEBUG_EXPRESSION, NO_LOCATION, record->count - 1,
                           .words = record->fields + 1};
    DebugField fields[COUNT_OF(layout->fields) + 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < record->count && layout->fields[i]; i++) {
        unsigned how = layout->fields[i];
        uint64_t number = record->fields[i + 1];
        DebugField field = {.kind = HOLDS_NUMBER, .number = number};
        if ((how & (REFERENCE | SURE_REFERENCE)) ||
            ((how & SIZE) && (flags & layout->refers_to_sizes)))
            field = reference_field(scope, number - !(how & SURE_REFERENCE));
        if (how != SKIPPED && field.kind != HOLDS_NOTHING)
            fields[count++] = named(how & UINT8_MAX, field);
    }
    DebugField second_flag = {.kind = HOLDS_NUMBER, .number = flags >> 1 & 1};
    if (record->code == RECORD_NAMESPACE)
        fields[count++] = named(FIELD_EXPORTS_SYMBOLS, second_flag);
    if (record->code == RECORD_ENUMERATOR) {
        fields[count++] = named(FIELD_IS_UNSIGNED, second_flag);
        fields[count++] = named(FIELD_VALUE, enumerator_value(record, second_flag.number, arena));
    }
    if (record->code == RECORD_FIXED_POINT_TYPE) {
        Bitstream terms = fields_from(record, 9);
        fields[count++] = named(FIELD_NUMERATOR, take_fraction_term(&terms, arena));
        fields[count++] = named(FIELD_DENOMINATOR, take_fraction_term(&terms, arena));
    }
    return (DebugNode){(uint8_t)layout->kind, NO_LOCATION, count,
                       .fields = arena_copy(arena, DebugField, fields, count)};
}

static void add_nodes(DebugInfo *info, const Scope *scope, Arena *arena) {
    array_for_each (metadata, &scope->metadata) {
        DebugNode node = {.location = NO_LOCATION};
        if (metadata->kind == METADATA_RECORD && metadata->code < COUNT_OF(layouts) &&
            metadata->count) {
            node = decode_node(scope, metadata, arena);
        } else if (metadata->kind == METADATA_TUPLE) {
            DebugField *elements = arena_new(arena, DebugField, metadata->count);
            for (uint32_t i = 0; i < metadata->count; i++)
                elements[i] = reference_field(scope, metadata->elements[i]);
            node = (DebugNode){DEBUG_TUPLE, NO_LOCATION, metadata->count, .fields = elements};
        }
        array_push(arena, &info->nodes, node);
    }
}

// Adds the nodes in a function's own block of metadata. That block comes before the body's second
// record, so the scan stops there.
static void add_function_nodes(DebugInfo *info, const BitcodeModule *module,
                               DecodedGlobal *function, Arena *arena) {
    Bitstream outer = module->stream;
    outer.block = function->body;
    Bitstream body = bitstream_enter(&outer);
    Scope scope = {.module = module,
                   .function = function,
                   .first_value = module->scope.values.count,
                   .first_metadata = module->scope.metadata.count};
    int record_count = 0;
    for (EntryKind kind; record_count < 2 && (kind = bitstream_next(&body)) != ENTRY_END;) {
        record_count += kind == ENTRY_RECORD;
        if (kind == ENTRY_BLOCK && body.block.id == BITCODE_METADATA)
            decode_metadata(&scope, &body, &(NamedMetadata){0});
    }
    function->first_debug_node = info->nodes.count;
    function->debug_node_count = scope.metadata.count;
    add_nodes(info, &scope, arena);
}

void decode_debug_info(BitcodeModule *module, Arena *arena) {
    const Scope *scope = &module->scope;
    DebugInfo *info = arena_zeroed(arena, DebugInfo, 1);
    array_push(arena, &info->nodes, (DebugNode){.location = NO_LOCATION});
    add_nodes(info, scope, arena);
    array_for_each (global, &module->module.globals)
        if ((*global)->kind == GLOBAL_FUNCTION && (*global)->is_definition)
            add_function_nodes(info, module, (DecodedGlobal *)*global, arena);
    array_for_each (entry, &module->named.entries)
        if (text_is(entry->list, "llvm.dbg.cu"))
            array_push(arena, &info->units, scope_debug_id(scope, entry->node));
    array_for_each (attachment, &module->named.attachments) {
        const Global *global = attachment_owner(scope, attachment);
        if (global && attachment->kind == ATTACHMENT_DEBUG)
            array_push(arena, &info->attachments,
                       (DebugAttachment){global, scope_debug_id(scope, attachment->node)});
    }
    module->module.debug = info;
}

// ---- Bodies ----

static const DebugNode *node_at(const DecodedBody *body, uint64_t number) {
    return &body->scope.module->module.debug->nodes.items[scope_debug_id(&body->scope, number)];
}

SourcePosition take_position(const Scope *scope, Bitstream *record) {
    SourcePosition position = {0};
    position.line = (uint32_t)take_field(record);
    position.column = (uint32_t)take_field(record);
    position.scope = scope_debug_id(scope, take_field(record) - 1);
    position.inlined_at = scope_debug_id(scope, take_field(record) - 1);
    return position;
}

void decode_position(DecodedBody *body, bool is_repeated) {
    Bitstream *record = &body->record;
    Function *function = body->builder.function;
    if (!is_repeated)
        body->last_position =
            add_position(function, take_position(&body->scope, record), record->arena);
    if (body->has_dropped_call)
        array_last(&function->debug->records).position = body->last_position;
    else if (function->blocks.count)
        array_last(&function->instructions).debug_location = body->last_position;
}

// Appends the value behind a metadata node as a debug operand. For now that is its number in the
// bitcode; resolve_record_operands turns it into a ValueId.
static void add_record_operand(DecodedBody *body, uint64_t number) {
    const Metadata *value = find_metadata(&body->scope, number, METADATA_VALUE);
    array_push(body->builder.arena, &body->builder.function->debug->operands,
               value ? (uint32_t)value->value : NO_VALUE);
}

static void add_record_operands(DecodedBody *body, DebugRecord *record, uint64_t number) {
    const Metadata *list = find_metadata(&body->scope, number, METADATA_RECORD);
    bool is_list = list && list->code == RECORD_ARGUMENT_LIST;
    record->operand_count = is_list ? list->count : 1;
    for (uint32_t i = 0; i < record->operand_count; i++)
        add_record_operand(body, is_list ? list->fields[i] : number);
}

static void add_assignment(DecodedBody *body, DebugRecord *record, uint64_t assignment,
                           uint64_t address, uint64_t expression) {
    record->assignment = scope_debug_id(&body->scope, assignment);
    record->address = body->builder.function->debug->operands.count;
    add_record_operand(body, address);
    record->address_expression = node_expression(node_at(body, expression));
}

// In bitcode, a debug record is written after the instruction that it comes before in the program.
void decode_debug_record(DecodedBody *body) {
    enum { FIRST_CODE = 61, SIMPLE_VALUE = 64 };
    static const DebugRecordKind kinds[] = {DBG_VALUE, DBG_DECLARE, DBG_ASSIGN,
                                            DBG_VALUE, DBG_LABEL,   DBG_VALUE};
    Bitstream *fields = &body->record;
    Function *function = body->builder.function;
    if (!function->blocks.count || body->has_dropped_call)
        fail_damaged(fields, "a debug record belongs to no instruction");
    DebugRecord record = {.kind = kinds[fields->code - FIRST_CODE],
                          .before = function->instructions.count - 1,
                          .first_operand = function->debug->operands.count};
    record.position =
        add_position(function, node_position(node_at(body, take_field(fields))), fields->arena);
    record.variable = scope_debug_id(&body->scope, take_field(fields));
    if (record.kind != DBG_LABEL)
        record.expression = node_expression(node_at(body, take_field(fields)));
    if (fields->code == SIMPLE_VALUE) {
        array_push(fields->arena, &function->debug->operands,
                   number_at_distance(body, take_field(fields)));
        record.operand_count = 1;
    } else if (record.kind != DBG_LABEL) {
        add_record_operands(body, &record, take_field(fields));
    }
    if (record.kind == DBG_ASSIGN) {
        uint64_t assignment = take_field(fields), expression = take_field(fields);
        add_assignment(body, &record, assignment, take_field(fields), expression);
    }
    array_push(fields->arena, &function->debug->records, record);
}

// Whether the call is of an llvm.dbg intrinsic, with the arguments that this takes.
static bool is_debug_call(const Function *function, const Instruction *call,
                          DebugRecordKind *kind) {
    static const uint32_t counts[] = {
        [DBG_VALUE] = 3, [DBG_DECLARE] = 3, [DBG_ASSIGN] = 6, [DBG_LABEL] = 1};
    ValueId first = instruction_operands(function, call)[0];
    const Constant *callee = first == UNRESOLVED ? NULL : value_constant(function, first);
    if (!callee || callee->kind != CONSTANT_GLOBAL ||
        !intrinsic_record_kind(callee->global->intrinsic, kind))
        return false;
    const Type *type = call->call->function_type;
    for (uint64_t i = 0; i < type->count; i++)
        if (type->members[i]->kind != TYPE_METADATA)
            return false;
    return type->count == counts[*kind] && call->operand_count == type->count + 1 &&
           call->type->kind == TYPE_VOID;
}

bool decode_debug_call(DecodedBody *body, const Instruction *call) {
    Function *function = body->builder.function;
    DebugRecord record = {.before = function->instructions.count - 1,
                          .position = NO_POSITION,
                          .first_operand = function->debug->operands.count};
    if (!is_debug_call(function, call, &record.kind))
        return false;
    uint32_t arguments[6] = {0}, count = call->call->argument_count;
    for (uint32_t i = 0; i < count; i++)
        arguments[i] =
            number_at_distance(body, body->record.fields.items[body->record.taken - count + i]);
    record.variable = scope_debug_id(&body->scope, arguments[record.kind != DBG_LABEL]);
    if (record.kind != DBG_LABEL) {
        add_record_operands(body, &record, arguments[0]);
        record.expression = node_expression(node_at(body, arguments[2]));
    }
    if (record.kind == DBG_ASSIGN)
        add_assignment(body, &record, arguments[3], arguments[4], arguments[5]);
    array_push(body->builder.arena, &function->debug->records, record);
    IndexArray *dropped = &body->scope.dropped_calls;
    array_push(body->builder.arena, dropped, record.before + dropped->count);
    drop_debug_call(function);
    return true;
}

void resolve_record_operands(DecodedBody *body) {
    Function *function = body->builder.function;
    array_for_each (operand, &function->debug->operands) {
        const Value *value =
            *operand < scope_value_count(&body->scope) ? scope_value(&body->scope, *operand) : NULL;
        *operand = !value ? NO_VALUE
                   : value->constant
                       ? add_debug_constant(function, value->constant, body->builder.arena)
                       : value->instruction;
    }
}
