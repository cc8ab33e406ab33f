// The state of decoding one function's body, and its operands.
//
// An operand is written as the distance back from the next value's number to its own. For a forward
// reference that distance wraps round, and is followed by the value's type unless the instruction
// implies it.
#ifndef ISELC_READ_BITCODE_BODY_H
#define ISELC_READ_BITCODE_BODY_H

#include "ir/builder.h"
#include "read/bitcode/decoder.h"

typedef struct LaterOperand {
    const Type *type;
    uint32_t number;   // of the value
    uint32_t position; // in the function's operands
    Location location;
} LaterOperand;

typedef struct DecodedBody {
    Bitstream record;
    Scope scope;
    FunctionBuilder builder;
    uint32_t block_count; // as declared
    ARRAY(LaterOperand) later_operands;
    IndexArray outdated_calls; // those that may be in an older form
    // The bundles of the next call. Their records come before the call's own.
    ARRAY(OperandBundle) bundles;
    ARRAY(Value) bundle_operands;
    uint32_t last_position;
    bool has_dropped_call; // the last instruction became a debug record
} DecodedBody;

// The `instruction` of a value that lies ahead is its number, with this bit set.
#define LATER_VALUE 0x80000000U

// body.c

Value later_value(const DecodedBody *body, uint32_t number, const Type *type);
void add_later_operand(DecodedBody *body, Value value);

static inline uint32_t number_at_distance(const DecodedBody *body, uint64_t distance) {
    return scope_value_count(&body->scope) - (uint32_t)distance;
}

static inline Value take_value(DecodedBody *body) {
    uint32_t number = number_at_distance(body, take_field(&body->record));
    return LIKELY(number < scope_value_count(&body->scope))
               ? *scope_value(&body->scope, number)
               : later_value(body, number, take_type(&body->scope, &body->record));
}

static inline Value value_of_type(const DecodedBody *body, uint32_t number, const Type *type) {
    if (number >= scope_value_count(&body->scope))
        return later_value(body, number, type);
    const Value *value = scope_value(&body->scope, number);
    if (UNLIKELY(value->type != type))
        fail_damaged(&body->record, "an operand has the wrong type");
    return *value;
}

static inline Value take_value_of_type(DecodedBody *body, const Type *type) {
    return value_of_type(body, number_at_distance(body, take_field(&body->record)), type);
}

// Appends an operand to the instruction that is being decoded, and returns its type.
static inline const Type *add_operand(DecodedBody *body, Value value) {
    FunctionBuilder *builder = &body->builder;
    if (value.constant) {
        require_ordinary_constant(&body->record, value.constant);
        builder_add_constant(builder, value.constant);
    } else if (UNLIKELY(value.instruction & LATER_VALUE)) {
        add_later_operand(body, value);
    } else {
        instruction_count_use(&builder->function->instructions.items[value.instruction]);
        builder_add_operand(builder, value.instruction);
    }
    return value.type;
}

static inline void take_successor(DecodedBody *body) {
    builder_add_successor(&body->builder, take_field_below(&body->record, body->block_count));
}

// instructions.c

// Fills in an instruction, including its opcode, from the current record.
void decode_instruction(DecodedBody *body, Instruction *instruction);
uint16_t decode_fast_math(uint64_t field);

// calls.c

void decode_bundle(DecodedBody *body);
void decode_call(DecodedBody *body, Instruction *instruction);
void decode_invoke(DecodedBody *body, Instruction *instruction);
void decode_branching_call(DecodedBody *body, Instruction *instruction);

// debug.c. These are for a function that has debug information.

void decode_position(DecodedBody *body, bool is_repeated);
void decode_debug_record(DecodedBody *body);
// If the call that has just been read stands for a debug record, replaces it by that.
bool decode_debug_call(DecodedBody *body, const Instruction *call);
// After the last instruction.
void resolve_record_operands(DecodedBody *body);

#endif
