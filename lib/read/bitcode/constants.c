// Constants in bitcode, and the operators that they share with instructions. A constant may refer
// to one further on in its block, so those with operands are set aside and made on demand.
#include "read/bitcode/decoder.h"
#include "read/text/names.h"

typedef enum ConstantRecord {
    RECORD_SET_TYPE = 1,
    RECORD_ZERO = 2,
    RECORD_UNDEF = 3,
    RECORD_INTEGER = 4,
    RECORD_WIDE_INTEGER = 5,
    RECORD_FLOAT = 6,
    RECORD_AGGREGATE = 7,
    RECORD_STRING = 8,
    RECORD_TERMINATED_STRING = 9,
    RECORD_BINARY = 10,
    RECORD_CAST = 11,
    RECORD_OLD_ADDRESS = 12,
    RECORD_SELECT = 13,
    RECORD_EXTRACT_ELEMENT = 14,
    RECORD_INSERT_ELEMENT = 15,
    RECORD_SHUFFLE = 16,
    RECORD_COMPARE = 17,
    RECORD_RESIZING_SHUFFLE = 19,
    RECORD_OLD_ADDRESS_IN_BOUNDS = 20,
    RECORD_BLOCK_ADDRESS = 21,
    RECORD_DATA = 22,
    RECORD_OLD_ADDRESS_IN_RANGE = 24,
    RECORD_UNARY = 25,
    RECORD_POISON = 26,
    RECORD_LOCAL_EQUIVALENT = 27,
    RECORD_NO_CFI = 29,
    RECORD_INLINE_ASM = 30,
    RECORD_ADDRESS_IN_RANGE = 31,
    RECORD_ADDRESS = 32,
    RECORD_SIGNED_POINTER = 33,
    RECORD_DEACTIVATED_SIGNED_POINTER = 34,
} ConstantRecord;

// ---- Operators ----

IrOpcode take_binary_opcode(Bitstream *record, const Type *type) {
    static const uint8_t opcodes[][2] = {{IR_ADD, IR_FADD},  {IR_SUB, IR_FSUB},  {IR_MUL, IR_FMUL},
                                         {IR_UDIV, IR_UDIV}, {IR_SDIV, IR_FDIV}, {IR_UREM, IR_UREM},
                                         {IR_SREM, IR_FREM}, {IR_SHL, IR_SHL},   {IR_LSHR, IR_LSHR},
                                         {IR_ASHR, IR_ASHR}, {IR_AND, IR_AND},   {IR_OR, IR_OR},
                                         {IR_XOR, IR_XOR}};
    return opcodes[take_field_below(record, COUNT_OF(opcodes))]
                  [type_is_floating(type_scalar(type))];
}

IrOpcode take_cast_opcode(Bitstream *record) {
    static const uint8_t opcodes[] = {
        IR_TRUNC,   IR_ZEXT,  IR_SEXT,     IR_FPTOUI,   IR_FPTOSI,  IR_UITOFP,        IR_SITOFP,
        IR_FPTRUNC, IR_FPEXT, IR_PTRTOINT, IR_INTTOPTR, IR_BITCAST, IR_ADDRSPACECAST, IR_PTRTOINT};
    return opcodes[take_field_below(record, COUNT_OF(opcodes))];
}

IrOpcode take_predicate(Bitstream *record, uint8_t *predicate) {
    enum { FIRST_FOR_INTEGERS = 32 };
    static const uint8_t for_integers[] = {INT_EQ,  INT_NE,  INT_UGT, INT_UGE, INT_ULT,
                                           INT_ULE, INT_SGT, INT_SGE, INT_SLT, INT_SLE};
    uint64_t number = take_field(record);
    if (number <= FLOAT_TRUE) {
        *predicate = (uint8_t)number;
        return IR_FCMP;
    }
    if (number - FIRST_FOR_INTEGERS >= COUNT_OF(for_integers))
        fail_damaged(record, "a comparison has an unknown predicate");
    *predicate = for_integers[number - FIRST_FOR_INTEGERS];
    return IR_ICMP;
}

// ---- Constants without operands ----

static void require_fit(const Bitstream *record, bool fits) {
    if (!fits)
        fail_damaged(record, "a constant does not suit its type");
}

// Words that are left out are zero. Only Zig writes a wide integer as an ordinary one, when it has
// no bits beyond the first word; that word may then look negative.
static const Constant *take_wide_integer(const Folder *folder, Bitstream *record,
                                         const Type *type) {
    size_t count = divide_rounding_up(type->bits, 64);
    uint64_t *words = arena_zeroed(folder->arena, uint64_t, count);
    for (size_t i = 0; i < count && fields_left(record); i++)
        words[i] = take_signed_field(record);
    words[count - 1] &= low_mask(type->bits - 64 * (unsigned)(count - 1));
    return constant_from_words(folder, type, words);
}

static const Constant *take_float(const Folder *folder, Bitstream *record, const Type *type) {
    uint64_t first = take_field(record);
    if (type->bits <= 64)
        return constant_scalar(folder, type, first);
    uint64_t words[] = {first, take_field(record)};
    if (type->kind == TYPE_FP80) { // the top 64 bits come first
        words[0] = first << 16 | (uint16_t)words[1];
        words[1] = first >> 48;
    }
    return constant_from_words(folder, type, arena_copy(folder->arena, uint64_t, words, 2));
}

// Reads an integer or a float. If the type is a vector, the result has that number in every lane.
static const Constant *take_number(const Folder *folder, Bitstream *record, const Type *type) {
    const Type *scalar = type_scalar(type);
    const Constant *number = NULL;
    bool is_float = record->code == RECORD_FLOAT;
    require_fit(record, is_float ? type_is_floating(scalar) : scalar->kind == TYPE_INTEGER);
    if (is_float)
        number = take_float(folder, record, scalar);
    else if (scalar->bits <= 64)
        number = constant_scalar(folder, scalar, take_signed_field(record));
    else
        number = take_wide_integer(folder, record, scalar);
    return scalar == type ? number : constant_composite(folder, CONSTANT_SPLAT, type, &number);
}

static const Constant *take_string(const Folder *folder, Bitstream *record, const Type *type) {
    uint64_t length = fields_left(record) + (record->code == RECORD_TERMINATED_STRING);
    require_fit(record, type->kind == TYPE_ARRAY && type_is_integer(type->element, 8) &&
                            type->count == length);
    Constant *constant = constant_new(folder, CONSTANT_BYTES, type);
    constant->bytes = take_remaining_text(record).bytes;
    return constant;
}

static const Constant *take_data(const Folder *folder, Bitstream *record, const Type *type) {
    require_fit(record, (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) && type->count &&
                            type->count == fields_left(record) && type->element->bits);
    const Constant **elements = arena_new(folder->arena, const Constant *, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        elements[i] = constant_scalar(folder, type->element, take_field(record));
    return constant_composite(folder, CONSTANT_AGGREGATE, type, elements);
}

static const Constant *take_inline_assembly(const Folder *folder, Bitstream *record,
                                            const Type *type) {
    InlineAsm *assembly = arena_new(folder->arena, InlineAsm, 1);
    require_fit(record, type->kind == TYPE_POINTER);
    take_field(record); // its function type, which each call repeats
    uint64_t flags = take_field(record);
    *assembly = (InlineAsm){.has_side_effects = flags & 1,
                            .aligns_stack = flags & 2,
                            .is_intel_syntax = flags & 4,
                            .may_unwind = flags & 8};
    assembly->text = take_text(record, take_field(record));
    assembly->constraints = take_text(record, take_field(record));
    Constant *constant = constant_new(folder, CONSTANT_INLINE_ASM, type);
    constant->inline_asm = assembly;
    return constant;
}

// Decodes a constant that has no operands. Returns NULL for any other kind.
static const Constant *take_leaf(const Scope *scope, Bitstream *record, const Type *type) {
    Folder folder = scope_folder(scope, record);
    require_fit(record, type->is_sized || type->kind == TYPE_TOKEN || type_is_aggregate(type));
    switch (record->code) {
    case RECORD_ZERO: return constant_zero(&folder, type);
    case RECORD_UNDEF:
    case RECORD_POISON: return constant_new(&folder, CONSTANT_UNDEFINED, type);
    case RECORD_INTEGER:
    case RECORD_WIDE_INTEGER:
    case RECORD_FLOAT: return take_number(&folder, record, type);
    case RECORD_STRING:
    case RECORD_TERMINATED_STRING: return take_string(&folder, record, type);
    case RECORD_DATA: return take_data(&folder, record, type);
    case RECORD_INLINE_ASM: return take_inline_assembly(&folder, record, type);
    default: return NULL;
    }
}

// ---- Constants with operands ----

void fail_only_callee(const Bitstream *record) {
    bitstream_fail(record, "an intrinsic or inline assembly can be called, but has no address");
}

const Constant *scope_constant(const Scope *scope, const Bitstream *record, uint64_t number) {
    if (number >= scope_value_count(scope) || !scope_value(scope, number)->constant)
        fail_damaged(record, "a constant is not defined");
    require_ordinary_constant(record, scope_value(scope, number)->constant);
    return scope_value(scope, number)->constant;
}

typedef struct WaitingRecord {
    uint64_t code;
    uint64_t *fields;
    uint32_t field_count;
    Location location;
} WaitingRecord;

typedef struct ConstantBlock {
    Scope *scope;
    Arena *arena;
    uint32_t first;               // the number of its first constant
    ARRAY(WaitingRecord) waiting; // a waiting value's `instruction` is its index here
    unsigned depth;
} ConstantBlock;

static void make_waiting_constant(ConstantBlock *block, uint64_t number);

static const Constant *take_operand(ConstantBlock *block, Bitstream *record) {
    uint64_t number = take_field(record);
    if (number >= block->first && number < scope_value_count(block->scope))
        make_waiting_constant(block, number);
    return scope_constant(block->scope, record, number);
}

// Reads an operand, skipping the type that is written before it.
static const Constant *take_typed_operand(ConstantBlock *block, Bitstream *record) {
    take_field(record);
    return take_operand(block, record);
}

static const Constant *take_local_equivalent(ConstantBlock *block, Bitstream *record) {
    Folder folder = scope_folder(block->scope, record);
    const Constant *address = take_typed_operand(block, record);
    require_fit(record, address->kind == CONSTANT_GLOBAL);
    return constant_local_equivalent(&folder, address);
}

static const Constant *take_aggregate(ConstantBlock *block, Bitstream *record, const Type *type) {
    Folder folder = scope_folder(block->scope, record);
    require_fit(record, (type_is_aggregate(type) || type->kind == TYPE_VECTOR) && type->count &&
                            type->count == fields_left(record));
    const Constant **elements = arena_new(block->arena, const Constant *, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        elements[i] = take_operand(block, record);
        require_fit(record, elements[i]->type == type_member(type, i));
    }
    return constant_composite(&folder, CONSTANT_AGGREGATE, type, elements);
}

static void note_taken_block(Scope *scope, const Bitstream *record, const Global *function,
                             uint32_t index) {
    if (!scope->function)
        array_push(record->arena, &((DecodedGlobal *)function)->taken_blocks, index);
    else if (function == &scope->function->global)
        array_push(record->arena, &scope->taken_blocks, index);
    else if (!scope->module->lists_block_address_users)
        bitstream_fail(record, "the address of a block of another function is not supported in "
                               "bitcode from before LLVM 15; turn it into text with llvm-dis");
}

// Blocks have no names in bitcode, so a block's index serves as its name.
static const Constant *take_block_address(ConstantBlock *block, Bitstream *record,
                                          const Type *type) {
    Folder folder = scope_folder(block->scope, record);
    const Constant *function = take_typed_operand(block, record);
    uint32_t index = take_field_below(record, UINT32_MAX);
    require_fit(record, type->kind == TYPE_POINTER && function->kind == CONSTANT_GLOBAL &&
                            function->global->kind == GLOBAL_FUNCTION &&
                            function->global->is_definition);
    note_taken_block(block->scope, record, function->global, index);
    BlockAddress address = {function->global, name_text(name_from_number(index), block->arena)};
    Constant *constant = constant_new(&folder, CONSTANT_BLOCK_ADDRESS, type);
    constant->block_address = arena_copy(block->arena, BlockAddress, &address, 1);
    return constant;
}

static const Constant *take_address(ConstantBlock *block, Bitstream *record) {
    Folder folder = scope_folder(block->scope, record);
    ConstantOperation operation = {IR_GETELEMENTPTR, .type = take_type(block->scope, record)};
    if (record->code != RECORD_OLD_ADDRESS && record->code != RECORD_OLD_ADDRESS_IN_BOUNDS)
        take_field(record); // flags
    if (record->code == RECORD_ADDRESS_IN_RANGE)
        skip_range(record, take_field(record));
    const Constant **operands = arena_new(block->arena, const Constant *, fields_left(record));
    do
        operands[operation.operand_count++] = take_typed_operand(block, record);
    while (fields_left(record));
    operation.operands = operands;
    return constant_fold(&folder, &operation);
}

static const Constant *take_signed_pointer(ConstantBlock *block, Bitstream *record,
                                           const Type *type) {
    Folder folder = scope_folder(block->scope, record);
    const Constant *operands[SIGNED_OPERAND_COUNT + 1];
    uint32_t count = SIGNED_OPERAND_COUNT + (record->code == RECORD_DEACTIVATED_SIGNED_POINTER);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = take_operand(block, record);
    return constant_signed_pointer(&folder, type, operands, count);
}

// An expression other than an address. In `shape`, 'v' is an operand and '_' a field to pass.
typedef struct ExpressionForm {
    uint8_t code, opcode;
    char shape[5];
} ExpressionForm;

static const ExpressionForm expression_forms[] = {
    {RECORD_BINARY, IR_ADD, "vv"},
    {RECORD_CAST, IR_BITCAST, "_v"},
    {RECORD_UNARY, IR_FNEG, "_v"},
    {RECORD_COMPARE, IR_ICMP, "_vv"},
    {RECORD_SELECT, IR_SELECT, "vvv"},
    {RECORD_EXTRACT_ELEMENT, IR_EXTRACTELEMENT, "_v_v"},
    {RECORD_INSERT_ELEMENT, IR_INSERTELEMENT, "vv_v"},
    {RECORD_SHUFFLE, IR_SHUFFLEVECTOR, "vvv"},
    {RECORD_RESIZING_SHUFFLE, IR_SHUFFLEVECTOR, "_vvv"},
};

static const Constant *take_expression(ConstantBlock *block, Bitstream *record, const Type *type) {
    const ExpressionForm *form = expression_forms;
    while (form->code != record->code)
        if (++form == expression_forms + COUNT_OF(expression_forms))
            bitstream_fail(record, "this kind of constant is not supported: only the bitcode of "
                                   "LLVM 14 to 22 is");
    Folder folder = scope_folder(block->scope, record);
    const Constant *operands[3];
    ConstantOperation operation = {form->opcode, .type = type, .operands = operands};
    if (form->code == RECORD_BINARY)
        operation.opcode = take_binary_opcode(record, type);
    else if (form->code == RECORD_CAST)
        operation.opcode = take_cast_opcode(record);
    for (const char *field = form->shape; *field; field++) {
        if (*field == 'v')
            operands[operation.operand_count++] = take_operand(block, record);
        else
            take_field(record);
    }
    if (form->code == RECORD_COMPARE)
        operation.opcode = take_predicate(record, &operation.predicate);
    return constant_fold(&folder, &operation);
}

static const Constant *take_compound(ConstantBlock *block, Bitstream *record, const Type *type) {
    switch (record->code) {
    case RECORD_AGGREGATE: return take_aggregate(block, record, type);
    case RECORD_BLOCK_ADDRESS: return take_block_address(block, record, type);
    case RECORD_SIGNED_POINTER:
    case RECORD_DEACTIVATED_SIGNED_POINTER: return take_signed_pointer(block, record, type);
    case RECORD_LOCAL_EQUIVALENT: return take_local_equivalent(block, record);
    case RECORD_NO_CFI: return take_typed_operand(block, record);
    case RECORD_OLD_ADDRESS:
    case RECORD_OLD_ADDRESS_IN_BOUNDS:
    case RECORD_OLD_ADDRESS_IN_RANGE:
    case RECORD_ADDRESS_IN_RANGE:
    case RECORD_ADDRESS: return take_address(block, record);
    default: return take_expression(block, record, type);
    }
}

// Decodes a constant that was set aside, unless that is done already, and first any of its operands
// that still wait. A cycle among constants ends at the limit on depth.
static void make_waiting_constant(ConstantBlock *block, uint64_t number) {
    Value *value = &block->scope->values.items[number - block->scope->first_value];
    if (value->constant)
        return;
    const WaitingRecord *waiting = &block->waiting.items[value->instruction];
    Bitstream record = {.arena = block->arena,
                        .location = waiting->location,
                        .code = waiting->code,
                        .fields = {waiting->fields, waiting->field_count, 0}};
    if (++block->depth > MAX_NESTING_DEPTH)
        bitstream_fail(&record, "constants nested more than %d deep are not supported",
                       MAX_NESTING_DEPTH);
    value->constant = take_compound(block, &record, value->type);
    require_fit(&record, value->constant->type == value->type);
    block->depth--;
}

void decode_constants(Scope *scope, const Bitstream *outer) {
    Arena *arena = outer->arena;
    ConstantBlock block = {.scope = scope, .arena = arena, .first = scope_value_count(scope)};
    const Type *type = type_integer(scope->types, 32, outer->location);
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        if (record.code == RECORD_SET_TYPE) {
            type = take_type(scope, &record);
            continue;
        }
        Value value = {type, take_leaf(scope, &record, type), block.waiting.count};
        array_push(arena, &scope->values, value);
        if (value.constant)
            continue;
        uint32_t count = record.fields.count;
        uint64_t *fields = arena_copy(arena, uint64_t, record.fields.items, count);
        array_push(arena, &block.waiting,
                   (WaitingRecord){record.code, fields, count, record.location});
    }
    for (uint32_t number = block.first; number < scope_value_count(scope); number++)
        make_waiting_constant(&block, number);
}
