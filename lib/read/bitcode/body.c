// A function's block of bitcode. Its constants and metadata come first, then its instructions, of
// which each terminator ends a block, and then their attachments.
#include "read/bitcode/body.h"
#include "read/upgrade.h"

// The records that are not instructions.
typedef enum BodyRecord {
    RECORD_BLOCK_COUNT = 1,
    RECORD_SAME_DEBUG_LOCATION = 33,
    RECORD_DEBUG_LOCATION = 35,
    RECORD_BUNDLE = 55,
    RECORD_BLOCK_ADDRESS_USERS = 60,
    RECORD_FIRST_DEBUG_VALUE = 61,
    RECORD_LAST_DEBUG_VALUE = 66,
} BodyRecord;

// An estimate of the input's density, by which the arrays are sized in advance. It is on the low
// side, since an array that turns out too small has to be copied.
enum { BYTES_FOR_EACH_INSTRUCTION = 5 };

Value later_value(const DecodedBody *body, uint32_t number, const Type *type) {
    if (number & LATER_VALUE)
        fail_damaged(&body->record, "an operand is not defined");
    return (Value){type, NULL, number | LATER_VALUE};
}

void add_later_operand(DecodedBody *body, Value value) {
    FunctionBuilder *builder = &body->builder;
    array_push(builder->arena, &body->later_operands,
               (LaterOperand){value.type, value.instruction & ~LATER_VALUE,
                              builder->function->operands.count, body->record.location});
    builder_add_operand(builder, UNRESOLVED);
}

static void resolve_later_operands(DecodedBody *body) {
    Function *function = body->builder.function;
    array_for_each (operand, &body->later_operands) {
        body->record.location = operand->location;
        Value value = value_of_type(body, operand->number, operand->type);
        if (value.constant || value.instruction & LATER_VALUE)
            fail_damaged(&body->record, "an operand is not defined");
        instruction_count_use(&function->instructions.items[value.instruction]);
        function->operands.items[operand->position] = value.instruction;
    }
}

static void mark_taken_blocks(DecodedBody *body, const IndexArray *indices) {
    array_for_each (index, indices) {
        if (*index == 0 || *index >= body->block_count)
            fail_damaged(&body->record, "a block whose address is taken does not exist");
        body->builder.function->blocks.items[*index].is_address_taken = true;
    }
}

// Other functions take the addresses of some of this one's blocks. Only their own bodies say which,
// so every block but the entry is assumed to be among them.
static void take_every_address(DecodedBody *body) {
    for (BlockId block = 1; block < body->builder.function->blocks.count; block++)
        array_push(body->builder.arena, &body->scope.taken_blocks, block);
}

static bool is_between_blocks(const Function *function) {
    return !function->blocks.count ||
           (array_last(&function->blocks).first_instruction < function->instructions.count &&
            ir_opcode_is_terminator(array_last(&function->instructions).opcode));
}

static void define_result(DecodedBody *body, ValueId value) {
    const Type *type = body->builder.function->instructions.items[value].type;
    if (type->kind != TYPE_VOID)
        *array_add(body->builder.arena, &body->scope.values) = (Value){type, NULL, value};
}

static void add_instruction(DecodedBody *body) {
    FunctionBuilder *builder = &body->builder;
    Function *function = builder->function;
    if (is_between_blocks(function)) {
        uint32_t number = function->blocks.count;
        builder_start_block(builder)->number = number;
    }
    Instruction *instruction =
        builder_start_instruction(builder, IR_UNREACHABLE, body->record.location);
    decode_instruction(body, instruction);
    builder_end_instruction(builder, instruction);
    body->has_dropped_call = UNLIKELY(function->debug) && instruction->opcode == IR_CALL &&
                             decode_debug_call(body, instruction);
    if (!body->has_dropped_call)
        define_result(body, function->instructions.count - 1);
}

static void decode_record(DecodedBody *body) {
    switch (body->record.code) {
    case RECORD_BLOCK_COUNT:
        if (body->block_count)
            fail_damaged(&body->record, "a function's blocks are counted twice");
        body->block_count = take_field_below(&body->record, NO_BLOCK);
        break;
    case RECORD_BUNDLE: decode_bundle(body); break;
    case RECORD_BLOCK_ADDRESS_USERS: take_every_address(body); break;
    case RECORD_SAME_DEBUG_LOCATION:
    case RECORD_DEBUG_LOCATION:
        if (body->builder.function->debug)
            decode_position(body, body->record.code == RECORD_SAME_DEBUG_LOCATION);
        break;
    case RECORD_FIRST_DEBUG_VALUE ... RECORD_LAST_DEBUG_VALUE:
        if (body->builder.function->debug)
            decode_debug_record(body);
        break;
    default: add_instruction(body);
    }
}

static void decode_block(DecodedBody *body) {
    const Bitstream *stream = &body->record;
    switch (stream->block.id) {
    case BITCODE_CONSTANTS: decode_constants(&body->scope, stream); break;
    case BITCODE_METADATA: decode_metadata(&body->scope, stream, &(NamedMetadata){0}); break;
    case BITCODE_ATTACHMENTS:
        if (!is_between_blocks(body->builder.function))
            fail_damaged(stream, "a block has no terminator");
        decode_attachments(&body->scope, stream, body->builder.function);
        break;
    default: break;
    }
}

static DecodedBody open_body(const BitcodeModule *module, const Global *global, TypeTable *types,
                             Arena *arena) {
    const DecodedGlobal *decoded = (const DecodedGlobal *)global;
    Bitstream outer = module->stream;
    outer.block = decoded->body;
    outer.arena = arena;
    return (DecodedBody){.record = bitstream_enter(&outer),
                         .scope = {.module = module,
                                   .function = decoded,
                                   .types = types,
                                   .first_value = module->scope.values.count,
                                   .first_metadata = module->scope.metadata.count},
                         .last_position = NO_POSITION};
}

// Scans the records for the debug location of the instruction at `location`. An instruction's
// location is in the record that follows it.
SourcePosition decode_position_at(const BitcodeModule *module, const Global *global,
                                  Location location, Arena *arena) {
    DecodedBody body = open_body(module, global, NULL, arena);
    SourcePosition latest = {0}, found = {0};
    while (bitstream_next_record(&body.record)) {
        if (body.record.code == RECORD_DEBUG_LOCATION)
            found = latest = take_position(&body.scope, &body.record);
        else if (body.record.code == RECORD_SAME_DEBUG_LOCATION)
            found = latest;
        else if (body.record.location <= location)
            found = (SourcePosition){0};
        else
            break;
    }
    return found;
}

// Decodes the records in one pass, and then resolves the operands that referred to later values.
Function *decode_function(const BitcodeModule *module, const Global *global, TypeTable *types,
                          AccessTagTable *access_tags, Arena *arena) {
    const DecodedGlobal *decoded = (const DecodedGlobal *)global;
    DecodedBody body = open_body(module, global, types, arena);
    body.scope.access_tags = access_tags;
    if (access_tags)
        access_tag_table_forget_nodes(access_tags, body.scope.first_metadata);
    uint32_t expected = (global->body_end - global->body_start) / BYTES_FOR_EACH_INSTRUCTION;
    builder_start(&body.builder, global, expected, types, arena);
    array_reserve(arena, &body.scope.values, expected);
    Function *function = body.builder.function;
    if (module->module.debug)
        function->debug = arena_zeroed(arena, FunctionDebug, 1);
    for (ValueId parameter = 0; parameter < function->instructions.count; parameter++)
        define_result(&body, parameter);

    for (EntryKind kind; (kind = bitstream_next(&body.record)) != ENTRY_END;) {
        if (kind == ENTRY_RECORD)
            decode_record(&body);
        else
            decode_block(&body);
    }
    if (!body.block_count || function->blocks.count != body.block_count ||
        !is_between_blocks(function))
        fail_damaged(&body.record, "a function does not have the blocks that it declares");
    mark_taken_blocks(&body, &decoded->taken_blocks);
    mark_taken_blocks(&body, &body.scope.taken_blocks);
    resolve_later_operands(&body);
    if (function->debug)
        resolve_record_operands(&body);
    upgrade_calls(&body.builder, &body.outdated_calls);
    return builder_link(&body.builder);
}
