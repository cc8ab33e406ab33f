// Questions about constants.
#include "ir/constant.h"

#include "ir/function.h"

static size_t word_count(const Constant *scalar) {
    return divide_rounding_up(scalar->type->bits, 64);
}

uint64_t constant_operand_count(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_AGGREGATE: return constant->type->count;
    case CONSTANT_SPLAT: return 1;
    case CONSTANT_EXPRESSION: return constant->opcode <= IR_FREM ? 2 : 1;
    case CONSTANT_SIGNED_POINTER: return SIGNED_OPERAND_COUNT;
    default: return 0;
    }
}

bool constant_is_zero(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_ZERO: return true;
    case CONSTANT_SCALAR:
        for (size_t i = 0; i < word_count(constant); i++)
            if (constant_words(constant)[i])
                return false;
        return true;
    case CONSTANT_BYTES:
        for (uint64_t i = 0; i < constant->type->count; i++)
            if (constant->bytes[i])
                return false;
        return true;
    case CONSTANT_AGGREGATE:
    case CONSTANT_SPLAT:
        for (uint64_t i = 0; i < constant_operand_count(constant); i++)
            if (!constant_is_zero(constant->elements[i]))
                return false;
        return true;
    default: return false;
    }
}

bool constant_equal(const Constant *a, const Constant *b) {
    if (a->type != b->type)
        return false;
    if (a->kind != b->kind)
        return constant_is_zero(a) && constant_is_zero(b);
    switch (a->kind) {
    case CONSTANT_SCALAR:
        return memcmp(constant_words(a), constant_words(b), word_count(a) * sizeof(uint64_t)) == 0;
    case CONSTANT_BYTES: return memcmp(a->bytes, b->bytes, a->type->count) == 0;
    case CONSTANT_GLOBAL:
        return a->global == b->global && a->offset == b->offset &&
               a->is_local_equivalent == b->is_local_equivalent;
    case CONSTANT_BLOCK_ADDRESS:
        return a->block_address->function == b->block_address->function &&
               text_equal(a->block_address->block_name, b->block_address->block_name);
    case CONSTANT_INLINE_ASM: return a->inline_asm == b->inline_asm;
    case CONSTANT_METADATA: return text_equal(a->string, b->string);
    default:
        if (a->opcode != b->opcode)
            return false;
        for (uint64_t i = 0; i < constant_operand_count(a); i++)
            if (!constant_equal(a->elements[i], b->elements[i]))
                return false;
        return true;
    }
}

SigningSchema constant_schema(const Constant *constant) {
    const Constant *const *operands = constant->elements;
    return (SigningSchema){(uint16_t)operands[SIGNED_NUMBER]->bits,
                           (uint8_t)operands[SIGNED_KEY]->bits,
                           !constant_is_zero(operands[SIGNED_ADDRESS])};
}

const Constant *constant_uniform_scalar(const Constant *constant) {
    if (constant->kind == CONSTANT_ZERO)
        return constant->type->kind == TYPE_VECTOR ? constant : NULL;
    if (constant->kind == CONSTANT_SPLAT)
        constant = constant->elements[0];
    return constant->kind == CONSTANT_SCALAR ? constant : NULL;
}
