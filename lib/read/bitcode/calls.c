// Calls, invokes and branching calls in bitcode, and their operand bundles.
#include "read/bitcode/body.h"
#include "read/upgrade.h"

// The convention of a call shares its field with these.
enum {
    CALL_IS_TAIL = 1 << 0,
    CALL_MUST_BE_TAIL = 1 << 14,
    CALL_IS_NEVER_TAIL = 1 << 16,
    CALL_HAS_FAST_MATH = 1 << 17,
    CALL_CONVENTION_SHIFT = 1,
    CONVENTION_MASK = 0x3ff,
};

// In a bundle, this field stands before metadata.
#define METADATA_MARK 0x80000000U

static Value take_metadata(DecodedBody *body) {
    uint32_t number = number_at_distance(body, take_field(&body->record));
    const Constant *constant = metadata_argument(&body->scope, &body->record, number);
    return (Value){constant->type, constant, 0};
}

void decode_bundle(DecodedBody *body) {
    Bitstream *record = &body->record;
    const BitcodeModule *module = body->scope.module;
    OperandBundle bundle = {
        module->bundle_tags.items[take_field_below(record, module->bundle_tags.count)],
        .first_operand = body->bundle_operands.count};
    for (; fields_left(record); bundle.operand_count++) {
        bool is_metadata = record->fields.items[record->taken] == METADATA_MARK;
        skip_fields(record, is_metadata);
        array_push(record->arena, &body->bundle_operands,
                   is_metadata ? take_metadata(body) : take_value(body));
    }
    array_push(record->arena, &body->bundles, bundle);
}

static void add_bundles(DecodedBody *body, CallSite *call) {
    array_for_each (bundle, &body->bundles)
        bundle->first_operand += 1 + call->argument_count;
    array_for_each (value, &body->bundle_operands)
        add_operand(body, *value);
    call->bundle_count = body->bundles.count;
    call->bundles =
        arena_copy(body->builder.arena, OperandBundle, body->bundles.items, call->bundle_count);
    body->bundles.count = body->bundle_operands.count = 0;
}

static Intrinsic take_callee(DecodedBody *body) {
    Value callee = take_value(body);
    if (callee.type->kind != TYPE_POINTER)
        fail_damaged(&body->record, "a callee is not a pointer");
    if (!callee.constant) {
        add_operand(body, callee);
        return INTRINSIC_NONE;
    }
    builder_add_constant(&body->builder, callee.constant);
    return callee.constant->kind == CONSTANT_GLOBAL ? callee.constant->global->intrinsic
                                                    : INTRINSIC_NONE;
}

static uint32_t take_arguments(DecodedBody *body, const Type *function_type) {
    uint32_t count = 0;
    for (; count < function_type->count; count++) {
        const Type *type = function_type->members[count];
        add_operand(body, UNLIKELY(type->kind == TYPE_METADATA) ? take_metadata(body)
                                                                : take_value_of_type(body, type));
    }
    for (; fields_left(&body->record); count++)
        add_operand(body, take_value(body));
    return count;
}

// Decodes what a call, an invoke and a callbr have in common: the function type, the callee and the
// arguments, which end the record.
static void finish_call(DecodedBody *body, Instruction *instruction,
                        const AttributeGroupList *attributes, uint64_t convention, TailKind tail) {
    Arena *arena = body->builder.arena;
    const TypeEntry *type = take_type_entry(body->scope.module, &body->record);
    if (type->type->kind != TYPE_FUNCTION)
        fail_damaged(&body->record, "a call does not have a function's type");
    Intrinsic intrinsic = take_callee(body);
    uint32_t count = take_arguments(body, type->type);
    ParameterAttributes *arguments = spread_attributes(attributes, count, arena);
    if (intrinsic == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT && count > 2 && !arguments[2].type)
        arguments[2].type = type->pointee;

    CallSite *call = arena_new(arena, CallSite, 1);
    *call = (CallSite){.function_type = type->type,
                       .attributes = attributes->function,
                       .result_attributes = attributes->result,
                       .argument_attributes = arguments,
                       .argument_count = count,
                       .convention = decode_convention(&body->record, convention & CONVENTION_MASK),
                       .tail = tail};
    if (body->bundles.count)
        add_bundles(body, call);
    instruction->call = call;
    instruction->type = type->type->element;
    if (instruction->opcode == IR_CALLBR ||
        (intrinsic != INTRINSIC_NONE && call_is_outdated(intrinsic, call)))
        array_push(arena, &body->outdated_calls, body->builder.function->instructions.count - 1);
}

void decode_call(DecodedBody *body, Instruction *instruction) {
    const AttributeGroupList *attributes = take_attributes(body->scope.module, &body->record);
    uint64_t flags = take_field(&body->record);
    TailKind tail = flags & CALL_IS_TAIL ? TAIL_ALLOWED : TAIL_NEVER;
    instruction->opcode = IR_CALL;
    if (flags & CALL_HAS_FAST_MATH)
        instruction->flags = decode_fast_math(take_field(&body->record));
    finish_call(body, instruction, attributes, flags >> CALL_CONVENTION_SHIFT,
                flags & CALL_MUST_BE_TAIL ? TAIL_REQUIRED : tail);
    if (UNLIKELY(flags & CALL_IS_NEVER_TAIL))
        ((CallSite *)instruction->call)->forbids_tail_call = true;
}

void decode_invoke(DecodedBody *body, Instruction *instruction) {
    const AttributeGroupList *attributes = take_attributes(body->scope.module, &body->record);
    uint64_t convention = take_field(&body->record);
    instruction->opcode = IR_INVOKE;
    take_successor(body);
    take_successor(body);
    finish_call(body, instruction, attributes, convention, TAIL_NEVER);
}

void decode_branching_call(DecodedBody *body, Instruction *instruction) {
    const AttributeGroupList *attributes = take_attributes(body->scope.module, &body->record);
    uint64_t flags = take_field(&body->record);
    instruction->opcode = IR_CALLBR;
    take_successor(body);
    for (uint64_t labels = take_field(&body->record); labels; labels--)
        take_successor(body);
    finish_call(body, instruction, attributes, flags >> CALL_CONVENTION_SHIFT, TAIL_NEVER);
}
