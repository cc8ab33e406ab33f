// Numbers are worked out here. What depends on an address stays an expression, made only of casts
// and binary operators: a comparison or a selection is rewritten as integer arithmetic.
#include "ir/constants/fold_scalar.h"

#include "ir/constants/evaluate.h"
#include "ir/constants/wide_integer.h"
#include "ir/float_format.h"

// ---- Casts and arithmetic ----

static bool is_number(const Constant *constant) {
    return constant->kind == CONSTANT_SCALAR && constant->type->bits <= 64;
}

static bool is_host_float(const Type *type) {
    return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE;
}

typedef union FloatBits {
    float single;
    uint32_t single_bits;
    double value;
    uint64_t bits;
} FloatBits;

static double float_value(const Constant *constant) {
    FloatBits number = {.bits = constant->bits};
    return constant->type->kind == TYPE_FLOAT ? number.single : number.value;
}

static const Constant *float_constant(const Folder *folder, const Type *type, double value) {
    return constant_scalar(folder, type,
                           type->kind == TYPE_FLOAT
                               ? (FloatBits){.single = (float)value}.single_bits
                               : (FloatBits){.value = value}.bits);
}

// Makes an expression that cannot be folded, unless that would be too large or too deep. `right` is
// NULL for a cast.
static const Constant *expression(const Folder *folder, IrOpcode opcode, const Type *type,
                                  const Constant *left, const Constant *right) {
    const Constant *operands[] = {left, right};
    unsigned count = 1U + left->operator_count + (right ? right->operator_count : 0);
    unsigned depth =
        1 + MAX(constant_operator_depth(left), right ? constant_operator_depth(right) : 0);
    if (count > MAX_CONSTANT_OPERATORS)
        fold_fail(folder, "constant expressions of more than %d operators are not supported",
                  MAX_CONSTANT_OPERATORS);
    if (depth > MAX_NESTING_DEPTH)
        fold_fail(folder, "constant expressions nested more than %d deep are not supported",
                  MAX_NESTING_DEPTH);
    Constant *constant = constant_new(folder, CONSTANT_EXPRESSION, type);
    constant->opcode = (uint8_t)opcode;
    constant->operator_count = (uint16_t)count;
    constant->operator_depth = (uint16_t)depth;
    constant->elements = arena_copy(folder->arena, const Constant *, operands, 2);
    return constant;
}

static bool is_literal(const Constant *constant, uint32_t bits) {
    return constant->kind == CONSTANT_SCALAR && type_is_integer(constant->type, bits);
}

const Constant *constant_signed_pointer(const Folder *folder, const Type *type,
                                        const Constant *const *operands, uint32_t count) {
    if (count <= SIGNED_KEY || count > SIGNED_OPERAND_COUNT + 1)
        fold_fail(folder, "'ptrauth' takes from 2 to 5 operands");
    if (count > SIGNED_OPERAND_COUNT && !constant_is_zero(operands[SIGNED_OPERAND_COUNT]))
        fold_fail(folder, "a 'ptrauth' constant with a deactivation symbol is not supported");
    const Constant *pointer = operands[SIGNED_POINTER], *key = operands[SIGNED_KEY];
    const Constant *number = count > SIGNED_NUMBER
                                 ? operands[SIGNED_NUMBER]
                                 : constant_zero(folder, folder_integer(folder, 64));
    const Constant *address =
        count > SIGNED_ADDRESS ? operands[SIGNED_ADDRESS] : constant_zero(folder, pointer->type);
    if (type->kind != TYPE_POINTER || pointer->type != type || !is_literal(key, 32) ||
        !is_literal(number, 64) || address->type->kind != TYPE_POINTER)
        fold_fail(folder,
                  "'ptrauth' takes a pointer of its own type, an i32, an i64 and a pointer");
    if (key->bits > KEY_DATA_B || number->bits > UINT16_MAX)
        fold_fail(folder, "a 'ptrauth' constant is not supported with a key above 3, or with a "
                          "discriminator above 65535");
    // It counts as an operator, so the same limits bound a walk over it.
    Constant *constant = (Constant *)expression(folder, IR_PARAMETER, type, pointer, address);
    const Constant *elements[] = {pointer, key, number, address};
    constant->kind = CONSTANT_SIGNED_POINTER;
    constant->elements = arena_copy(folder->arena, const Constant *, elements, COUNT_OF(elements));
    return constant;
}

// The pointer that a ptrtoint converts, or NULL.
static const Constant *converted_pointer(const Constant *constant) {
    bool converts = constant->kind == CONSTANT_EXPRESSION && constant->opcode == IR_PTRTOINT;
    return converts ? constant->elements[0] : NULL;
}

// A float of a type that the host lacks, or NULL if the value would have to be rounded.
static const Constant *exact_float(const Folder *folder, const Type *type, double value) {
    uint64_t *words = arena_zeroed(folder->arena, uint64_t, 2);
    return convert_double((FloatBits){.value = value}.bits, float_encoding(type), words)
               ? constant_from_words(folder, type, words)
               : NULL;
}

// The conversions return NULL if the host cannot do them. The program then does.

static const Constant *integer_to_float(const Folder *folder, const Constant *operand,
                                        bool is_signed, const Type *type) {
    enum { DOUBLE_DIGITS = 53 };
    if (!is_number(operand))
        return NULL;
    uint64_t bits = operand->bits;
    int64_t value = sign_extend(bits, operand->type->bits);
    if (type->kind == TYPE_FLOAT) // which must be rounded only once
        return float_constant(folder, type, is_signed ? (float)value : (float)bits);
    double real = is_signed ? (double)value : (double)bits;
    if (type->kind == TYPE_DOUBLE)
        return float_constant(folder, type, real);
    bool is_exact =
        is_signed ? fits_signed(value, DOUBLE_DIGITS) : fits_unsigned((int64_t)bits, DOUBLE_DIGITS);
    return is_exact ? exact_float(folder, type, real) : NULL;
}

static const Constant *convert_float(const Folder *folder, const Constant *operand,
                                     const Type *type) {
    if (!is_host_float(operand->type))
        return NULL;
    double real = float_value(operand);
    if (type->kind != TYPE_INTEGER)
        return (is_host_float(type) ? float_constant : exact_float)(folder, type, real);
    if (!(real >= -0x1p63 && real < 0x1p64))
        return type->bits > 64 ? NULL : constant_new(folder, CONSTANT_UNDEFINED, type);
    uint64_t bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
    return constant_from_words(folder, type,
                               wide_resize(&bits, 64, type->bits, real < 0, folder->arena));
}

static const Constant *cast_number(const Folder *folder, IrOpcode opcode, const Constant *operand,
                                   const Type *type) {
    switch (opcode) {
    case IR_UITOFP:
    case IR_SITOFP: return integer_to_float(folder, operand, opcode == IR_SITOFP, type);
    case IR_FPTRUNC ... IR_FPTOSI: return convert_float(folder, operand, type);
    default: break;
    }
    uint32_t width = operand->type->bits;
    if (width <= 64 && type->bits <= 64)
        return constant_scalar(folder, type,
                               evaluate_cast(opcode, width, type->bits, operand->bits));
    return constant_from_words(
        folder, type,
        wide_resize(constant_words(operand), width, type->bits, opcode == IR_SEXT, folder->arena));
}

const Constant *fold_cast(const Folder *folder, IrOpcode opcode, const Constant *operand,
                          const Type *type) {
    if (operand->type == type)
        return operand;
    if (opcode == IR_BITCAST && constant_is_zero(operand))
        return constant_zero(folder, type);
    if (opcode == IR_ADDRSPACECAST && operand->kind == CONSTANT_GLOBAL) {
        Constant *moved = arena_copy(folder->arena, Constant, operand, 1);
        moved->type = type;
        return moved;
    }
    const Constant *pointer = converted_pointer(operand);
    if (opcode == IR_INTTOPTR && pointer && pointer->type == type &&
        operand->type->bits >= type->bits)
        return pointer;
    const Constant *number = operand->kind == CONSTANT_SCALAR && type->bits
                                 ? cast_number(folder, opcode, operand, type)
                                 : NULL;
    return number ? number : expression(folder, opcode, type, operand, NULL);
}

// Each subtraction is exact, since the multiple is more than half of what is left.
static double float_remainder(double a, double b) {
    double rest = __builtin_fabs(a), divisor = __builtin_fabs(b), multiple = divisor;
    if (!__builtin_isfinite(rest) || !(divisor > 0))
        return __builtin_nan("");
    while (multiple * 2 <= rest)
        multiple *= 2;
    while (rest >= divisor) {
        rest -= multiple <= rest ? multiple : 0;
        multiple /= 2;
    }
    return __builtin_copysign(rest, a);
}

// A double has enough digits that rounding a float's result twice does no harm.
static double calculate_float(IrOpcode opcode, double a, double b) {
    switch (opcode) {
    case IR_FADD: return a + b;
    case IR_FSUB: return a - b;
    case IR_FMUL: return a * b;
    case IR_FDIV: return a / b;
    default: return float_remainder(a, b);
    }
}

static bool in_same_global(const Constant *a, const Constant *b) {
    return a && b && a->kind == CONSTANT_GLOBAL && b->kind == CONSTANT_GLOBAL &&
           a->global == b->global;
}

// Two numbers give a number. A global plus a number is that global at another offset, and the
// distance between two places in one global is a number. Anything else stays an expression.
const Constant *fold_binary(const Folder *folder, IrOpcode opcode, const Constant *left,
                            const Constant *right) {
    const Type *type = left->type;
    if (is_number(left) && is_number(right)) {
        if (opcode <= IR_XOR) {
            Evaluated result = evaluate_binary(opcode, type->bits, left->bits, right->bits);
            return result.is_undefined ? constant_new(folder, CONSTANT_UNDEFINED, type)
                                       : constant_scalar(folder, type, result.bits);
        }
        if (is_host_float(type))
            return float_constant(folder, type,
                                  calculate_float(opcode, float_value(left), float_value(right)));
    }
    if (opcode <= IR_XOR && left->kind == CONSTANT_SCALAR && right->kind == CONSTANT_SCALAR &&
        (opcode < IR_MUL || opcode > IR_SREM || type->bits <= WIDEST_CALCULATED_PRODUCT)) {
        const uint64_t *words =
            wide_calculate(opcode, type->bits, left->words, right->words, folder->arena);
        return words ? constant_from_words(folder, type, words)
                     : constant_new(folder, CONSTANT_UNDEFINED, type);
    }
    if (opcode == IR_ADD && constant_is_zero(right))
        return left;
    if (opcode == IR_ADD && left->kind == CONSTANT_GLOBAL && is_number(right)) {
        Constant *sum = arena_copy(folder->arena, Constant, left, 1);
        sum->offset = sign_extend((uint64_t)left->offset + right->bits, type->bits);
        return sum;
    }
    const Constant *a = converted_pointer(left);
    const Constant *b = converted_pointer(right);
    if (opcode == IR_SUB && in_same_global(a, b) && type->bits <= a->type->bits)
        return constant_scalar(folder, type, (uint64_t)a->offset - (uint64_t)b->offset);
    return expression(folder, opcode, type, left, right);
}

// ---- Comparisons and selections ----

static const Constant *as_integer(const Folder *folder, const Constant *scalar) {
    return fold_cast(folder, scalar->type->kind == TYPE_POINTER ? IR_PTRTOINT : IR_BITCAST, scalar,
                     folder_integer(folder, scalar->type->bits));
}

static const Constant *fold_not(const Folder *folder, const Constant *truth) {
    return fold_binary(folder, IR_XOR, truth, constant_scalar(folder, truth->type, 1));
}

// Whether `left` is less than `right`, as signed numbers if `extension` is IR_SEXT. If that is not
// known yet, the expression is the borrow of a subtraction in twice the width.
static const Constant *fold_less(const Folder *folder, IrOpcode extension, const Constant *left,
                                 const Constant *right) {
    const Type *truth = folder_integer(folder, 1);
    uint32_t width = left->type->bits;
    if (is_number(left) && is_number(right))
        return constant_scalar(folder, truth,
                               evaluate_compare(extension == IR_ZEXT ? INT_ULT : INT_SLT, width,
                                                left->bits, right->bits));
    const Type *wide = folder_integer(folder, 2 * (uint64_t)width);
    const Constant *difference =
        fold_binary(folder, IR_SUB, fold_cast(folder, extension, left, wide),
                    fold_cast(folder, extension, right, wide));
    const Constant *high =
        fold_binary(folder, IR_LSHR, difference, constant_scalar(folder, wide, width));
    return fold_cast(folder, IR_TRUNC, high, truth);
}

// A global whose definition is still to come has no value type yet, and may turn out to be weak.
// An alias may stand for a number.
static bool is_never_null(const Constant *pointer) {
    return pointer->kind == CONSTANT_GLOBAL && !pointer->offset && pointer->global->value_type &&
           pointer->global->linkage != LINKAGE_EXTERN_WEAK &&
           pointer->global->kind != GLOBAL_ALIAS && !pointer->global->metadata.is_absolute;
}

const Constant *fold_equal(const Folder *folder, const Constant *left, const Constant *right) {
    if (in_same_global(left, right))
        return constant_scalar(folder, folder_integer(folder, 1), left->offset == right->offset);
    if ((is_never_null(left) && constant_is_zero(right)) ||
        (is_never_null(right) && constant_is_zero(left)))
        return constant_scalar(folder, folder_integer(folder, 1), 0);
    const Constant *difference =
        fold_binary(folder, IR_XOR, as_integer(folder, left), as_integer(folder, right));
    return fold_less(folder, IR_ZEXT, difference, constant_scalar(folder, difference->type, 1));
}

static const Constant *fold_compare(const Folder *folder, IntPredicate predicate,
                                    const Constant *left, const Constant *right) {
    IrOpcode extension = int_predicate_is_signed(predicate) ? IR_SEXT : IR_ZEXT;
    switch (int_predicate_unsigned(predicate)) {
    case INT_EQ: return fold_equal(folder, left, right);
    case INT_ULT:
        return fold_less(folder, extension, as_integer(folder, left), as_integer(folder, right));
    case INT_UGT: return fold_compare(folder, int_predicate_swapped(predicate), right, left);
    default:
        return fold_not(folder,
                        fold_compare(folder, int_predicate_inverse(predicate), left, right));
    }
}

// The integer of the type whose bits from `start` to `end` are set.
static const Constant *bit_range(const Folder *folder, const Type *type, uint32_t start,
                                 uint32_t end) {
    const Constant *one = constant_scalar(folder, type, 1);
    const Constant *power =
        fold_binary(folder, IR_SHL, one, constant_scalar(folder, type, end - start));
    return fold_binary(folder, IR_SHL, fold_binary(folder, IR_SUB, power, one),
                       constant_scalar(folder, type, start));
}

// A float as an integer with the same order, and whether it is a NaN.
typedef struct FloatRank {
    const Constant *rank, *is_nan;
} FloatRank;

static FloatRank rank_float(const Folder *folder, const Constant *bits, FloatEncoding format) {
    const Type *type = bits->type;
    uint32_t top = type->bits - 1;
    const Constant *magnitude = fold_binary(folder, IR_AND, bits, bit_range(folder, type, 0, top));
    const Constant *sign = fold_binary(folder, IR_ASHR, bits, constant_scalar(folder, type, top));
    const Constant *infinity = bit_range(folder, type, format.fraction_bits, top);
    return (FloatRank){
        fold_binary(folder, IR_SUB, fold_binary(folder, IR_XOR, magnitude, sign), sign),
        fold_less(folder, IR_ZEXT, infinity, magnitude)};
}

// Two doubles are ordered by the first, and then by the second.
static FloatRank rank_operand(const Folder *folder, const Constant *operand) {
    FloatEncoding format = float_encoding(operand->type);
    const Constant *bits = as_integer(folder, operand);
    if (operand->type->kind != TYPE_DOUBLE_DOUBLE)
        return rank_float(folder, bits, format);
    const Type *word = folder_integer(folder, 64), *pair = bits->type;
    const Constant *distance = constant_scalar(folder, pair, 64);
    const Constant *rest = fold_binary(folder, IR_LSHR, bits, distance);
    FloatRank first = rank_float(folder, fold_cast(folder, IR_TRUNC, bits, word), format);
    FloatRank second = rank_float(folder, fold_cast(folder, IR_TRUNC, rest, word), format);
    const Constant *high =
        fold_binary(folder, IR_SHL, fold_cast(folder, IR_SEXT, first.rank, pair), distance);
    return (FloatRank){
        fold_binary(folder, IR_ADD, high, fold_cast(folder, IR_SEXT, second.rank, pair)),
        first.is_nan};
}

// Compares floats of any format with integer operations alone, so that it works on expressions too.
static const Constant *fold_float_compare(const Folder *folder, FloatPredicate predicate,
                                          const Constant *left, const Constant *right) {
    static const IntPredicate of_ranks[] = {
        [FLOAT_OEQ] = INT_EQ,  [FLOAT_OGT] = INT_SGT, [FLOAT_OGE] = INT_SGE,
        [FLOAT_OLT] = INT_SLT, [FLOAT_OLE] = INT_SLE, [FLOAT_ONE] = INT_NE};
    FloatRank a = rank_operand(folder, left), b = rank_operand(folder, right);
    unsigned ordered = predicate & FLOAT_ORD;
    const Constant *holds = ordered && ordered != FLOAT_ORD
                                ? fold_compare(folder, of_ranks[ordered], a.rank, b.rank)
                                : constant_scalar(folder, folder_integer(folder, 1), ordered != 0);
    const Constant *is_unordered = fold_binary(folder, IR_OR, a.is_nan, b.is_nan);
    return predicate & FLOAT_UNO
               ? fold_binary(folder, IR_OR, holds, is_unordered)
               : fold_binary(folder, IR_AND, holds, fold_not(folder, is_unordered));
}

static const Constant *masked(const Folder *folder, const Constant *value, const Constant *truth) {
    const Constant *bits = as_integer(folder, value);
    return fold_binary(folder, IR_AND, bits, fold_cast(folder, IR_SEXT, truth, bits->type));
}

const Constant *fold_select(const Folder *folder, const Constant *condition,
                            const Constant *if_true, const Constant *if_false) {
    const Type *type = if_true->type;
    if (is_number(condition))
        return condition->bits ? if_true : if_false;
    const Constant *bits = fold_binary(folder, IR_OR, masked(folder, if_true, condition),
                                       masked(folder, if_false, fold_not(folder, condition)));
    return fold_cast(folder, type->kind == TYPE_POINTER ? IR_INTTOPTR : IR_BITCAST, bits, type);
}

// ---- Other operations ----

static const Constant *fold_negate(const Folder *folder, const Constant *operand) {
    const Type *type = operand->type;
    const Constant *bits = as_integer(folder, operand);
    bits = fold_binary(folder, IR_XOR, bits,
                       bit_range(folder, bits->type, type->bits - 1, type->bits));
    if (type->kind == TYPE_DOUBLE_DOUBLE)
        bits = fold_binary(folder, IR_XOR, bits, bit_range(folder, bits->type, 63, 64));
    return fold_cast(folder, IR_BITCAST, bits, type);
}

// A getelementptr: the base plus an offset for each index.
static const Constant *fold_address(const Folder *folder, const ConstantOperation *operation) {
    const Constant *address = operation->operands[0];
    const Type *offset_type = folder_integer(folder, address->type->bits);
    const Type *current = operation->type;
    for (uint32_t i = 1; i < operation->operand_count; i++) {
        const Constant *index = operation->operands[i];
        const Constant *offset = NULL;
        if (i > 1 && current->kind == TYPE_STRUCT) {
            offset = constant_scalar(folder, offset_type, current->offsets[index->bits]);
            current = current->members[index->bits];
        } else {
            current = i > 1 ? current->element : current;
            IrOpcode resize = index->type->bits < offset_type->bits ? IR_SEXT : IR_TRUNC;
            offset = fold_cast(folder, resize, index, offset_type);
            if (current->size != 1)
                offset = fold_binary(folder, IR_MUL, offset,
                                     constant_scalar(folder, offset_type, current->size));
        }
        address = fold_binary(folder, IR_ADD, address, offset);
    }
    return address;
}

const Constant *fold_scalar(const Folder *folder, const ConstantOperation *operation,
                            const Type *type) {
    const Constant *const *operands = operation->operands;
    switch (operation->opcode) {
    case IR_GETELEMENTPTR: return fold_address(folder, operation);
    case IR_ICMP: return fold_compare(folder, operation->predicate, operands[0], operands[1]);
    case IR_FCMP: return fold_float_compare(folder, operation->predicate, operands[0], operands[1]);
    case IR_SELECT: return fold_select(folder, operands[0], operands[1], operands[2]);
    case IR_FNEG: return fold_negate(folder, operands[0]);
    default:
        return ir_opcode_is_cast(operation->opcode)
                   ? fold_cast(folder, operation->opcode, operands[0], type)
                   : fold_binary(folder, operation->opcode, operands[0], operands[1]);
    }
}
