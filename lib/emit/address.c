// Evaluating constant expressions as far as is possible before linking.
#include "emit/address.h"

#include "emit/jump_stubs.h"
#include "ir/constants/evaluate.h"

static _Noreturn void refuse(const Constant *constant, Failure *failure) {
    fail_at(failure, constant->location,
            "this constant expression is not supported in data, where only a number, an address "
            "or the difference of two addresses can be written");
}

static bool is_number(const LinkedValue *value) {
    return !value->added && !value->subtracted;
}

static LinkedValue number(uint64_t value, uint32_t bits) {
    return (LinkedValue){.offset = value & low_mask(bits), .bits = bits};
}

static bool is_same_place(const Constant *a, const Constant *b) {
    if (!a || !b || a->kind != b->kind)
        return false;
    if (a->kind == CONSTANT_GLOBAL)
        return a->global == b->global;
    return a->block_address->function == b->block_address->function &&
           text_equal(a->block_address->block_name, b->block_address->block_name);
}

// Whether the number reaches bits above those of an address that has been extended. A relocation
// leaves those zero.
static bool exceeds_address(const LinkedValue *number, const LinkedValue *address) {
    return is_number(number) && !is_number(address) && address->bits < number->bits &&
           !fits_signed(sign_extend(number->offset, number->bits), address->bits);
}

static LinkedValue add_values(const Constant *sum, LinkedValue a, LinkedValue b, Failure *failure) {
    if (exceeds_address(&a, &b) || exceeds_address(&b, &a))
        refuse(sum, failure);
    if (is_same_place(a.added, b.subtracted))
        a.added = b.subtracted = NULL;
    if (is_same_place(a.subtracted, b.added))
        a.subtracted = b.added = NULL;
    if ((a.added && b.added) || (a.subtracted && b.subtracted))
        refuse(sum, failure);
    LinkedValue result = {a.added ? a.added : b.added, a.subtracted ? a.subtracted : b.subtracted,
                          a.offset + b.offset, MIN(a.bits, b.bits)};
    return is_number(&result) ? number(result.offset, type_scalar(sum->type)->bits) : result;
}

static LinkedValue linked_binary(const Constant *constant, uint64_t lane, Failure *failure) {
    uint32_t bits = type_scalar(constant->type)->bits;
    if (bits > 64)
        refuse(constant, failure);
    LinkedValue a = evaluate_constant(constant->elements[0], lane, failure);
    LinkedValue b = evaluate_constant(constant->elements[1], lane, failure);
    if (constant->opcode == IR_SUB)
        b = (LinkedValue){b.subtracted, b.added, -b.offset, b.bits};
    if (constant->opcode == IR_ADD || constant->opcode == IR_SUB)
        return add_values(constant, a, b, failure);
    if (!is_number(&a) || !is_number(&b))
        refuse(constant, failure);
    return number(evaluate_binary(constant->opcode, bits, a.offset, b.offset).bits, bits);
}

static LinkedValue linked_cast(const Constant *constant, uint64_t lane, Failure *failure) {
    const Constant *operand = constant->elements[0];
    uint32_t bits = type_scalar(constant->type)->bits;
    uint32_t operand_bits = type_scalar(operand->type)->bits;
    LinkedValue value = evaluate_constant(operand, lane, failure);
    if (constant->opcode == IR_BITCAST && bits != operand_bits)
        refuse(constant, failure);
    if (constant->opcode == IR_SEXT) {
        if (!is_number(&value) || bits > 64)
            refuse(constant, failure);
        return number(evaluate_cast(IR_SEXT, operand_bits, bits, value.offset), bits);
    }
    if (is_number(&value))
        return number(value.offset, bits);
    value.bits = MIN(value.bits, bits);
    return value;
}

static LinkedValue linked_expression(const Constant *constant, uint64_t lane, Failure *failure) {
    switch (constant->opcode) {
    case IR_TRUNC:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_BITCAST:
    case IR_ADDRSPACECAST: return linked_cast(constant, lane, failure);
    default:
        if (constant->opcode < IR_ADD || constant->opcode > IR_XOR)
            refuse(constant, failure);
        return linked_binary(constant, lane, failure);
    }
}

LinkedValue evaluate_constant(const Constant *constant, uint64_t lane, Failure *failure) {
    uint32_t bits = type_scalar(constant->type)->bits;
    switch (constant->kind) {
    case CONSTANT_SCALAR:
        for (uint32_t word = 1; word * 64 < bits; word++)
            if (constant->words[word])
                refuse(constant, failure);
        return number(constant_words(constant)[0], bits);
    case CONSTANT_ZERO:
    case CONSTANT_UNDEFINED: return number(0, bits);
    case CONSTANT_AGGREGATE: return evaluate_constant(constant->elements[lane], 0, failure);
    case CONSTANT_SPLAT: return evaluate_constant(constant->elements[0], 0, failure);
    case CONSTANT_GLOBAL:
        if (constant->global->is_number)
            return number(constant->global->number_value + (uint64_t)constant->offset, bits);
        return (LinkedValue){constant, NULL, (uint64_t)constant->offset, bits};
    case CONSTANT_BLOCK_ADDRESS: return (LinkedValue){constant, NULL, 0, bits};
    case CONSTANT_EXPRESSION: return linked_expression(constant, lane, failure);
    default: refuse(constant, failure);
    }
}

// A distance must be known when the program is linked, so it is measured to a local alias, or to a
// jump stub.
static Label label_of_place(const Constant *place, bool is_distance, Arena *arena) {
    if (!place)
        return (Label){0};
    if (place->kind == CONSTANT_BLOCK_ADDRESS)
        return named_label(block_address_label(arena, place->block_address));
    if (is_distance && place->is_local_equivalent && place->global->has_jump_stub)
        return jump_stub_label(place->global);
    return is_distance ? symbol_label(&place->global->symbol) : global_label_in_data(place->global);
}

ObjectValue value_in_object(const LinkedValue *value, Arena *arena) {
    return (ObjectValue){label_of_place(value->added, value->subtracted, arena),
                         label_of_place(value->subtracted, true, arena),
                         .offset = sign_extend(value->offset, value->bits)};
}
