// Making constants, and folding constant expressions. Vector expressions are taken lane by lane. A
// comparison or selection that depends on an address is rewritten as integer arithmetic.
#include "ir/fold.h"

#include "ir/typing.h"

#define fail(folder, ...) fail_at((folder)->arena->failure, (folder)->location, __VA_ARGS__)

const Constant *constant_from_words(const Folder *folder, const Type *type, const uint64_t *words) {
    Constant *constant = constant_new(folder, CONSTANT_SCALAR, type);
    if (type->bits <= 64)
        constant->bits = words[0] & low_mask(type->bits);
    else
        constant->words = words;
    return constant;
}

const Constant *constant_scalar(const Folder *folder, const Type *type, uint64_t bits) {
    if (type->bits <= 64)
        return constant_from_words(folder, type, &bits);
    uint64_t *words = arena_zeroed(folder->arena, uint64_t, divide_rounding_up(type->bits, 64));
    words[0] = bits;
    return constant_from_words(folder, type, words);
}

const Constant *constant_zero(const Folder *folder, const Type *type) {
    return type->bits ? constant_scalar(folder, type, 0)
                      : constant_new(folder, CONSTANT_ZERO, type);
}

static bool all_equal(const Constant *const *elements, uint64_t count) {
    for (uint64_t i = 1; i < count; i++)
        if (!constant_equal(elements[i], elements[0]))
            return false;
    return true;
}

const Constant *constant_composite(const Folder *folder, ConstantKind kind, const Type *type,
                                   const Constant *const *elements) {
    if (kind == CONSTANT_AGGREGATE && type->kind == TYPE_VECTOR && all_equal(elements, type->count))
        kind = CONSTANT_SPLAT;
    uint64_t count = kind == CONSTANT_SPLAT ? 1 : type->count;
    Constant *constant = constant_new(folder, kind, type);
    constant->elements = arena_copy(folder->arena, const Constant *, elements, count);
    for (uint64_t i = 0; i < count; i++)
        constant->operator_count = MAX(constant->operator_count, elements[i]->operator_count);
    return constant;
}

const Constant *constant_member(const Folder *folder, const Constant *constant, uint64_t index) {
    const Type *type = type_member(constant->type, index);
    switch (constant->kind) {
    case CONSTANT_ZERO: return constant_zero(folder, type);
    case CONSTANT_UNDEFINED: return constant_new(folder, CONSTANT_UNDEFINED, type);
    case CONSTANT_BYTES: return constant_scalar(folder, type, (uint8_t)constant->bytes[index]);
    case CONSTANT_AGGREGATE: return constant->elements[index];
    case CONSTANT_SPLAT: return constant->elements[0];
    default: fail(folder, "taking a constant 'bitcast' apart into lanes is not supported");
    }
}

// Scalars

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

static const Type *integer_type(const Folder *folder, uint64_t bits) {
    return type_integer(folder->types, bits, folder->location);
}

// `right` is NULL for a cast.
static const Constant *expression(const Folder *folder, IrOpcode opcode, const Type *type,
                                  const Constant *left, const Constant *right) {
    const Constant *operands[] = {left, right};
    unsigned count = 1U + left->operator_count + (right ? right->operator_count : 0);
    if (count > MAX_NESTING_DEPTH)
        fail(folder, "constant expressions of more than %d operators are not supported",
             MAX_NESTING_DEPTH);
    Constant *constant = constant_new(folder, CONSTANT_EXPRESSION, type);
    constant->opcode = (uint8_t)opcode;
    constant->operator_count = (uint16_t)count;
    constant->elements = arena_copy(folder->arena, const Constant *, operands, 2);
    return constant;
}

// The pointer that a ptrtoint converts, or NULL.
static const Constant *converted_pointer(const Constant *constant) {
    bool converts = constant->kind == CONSTANT_EXPRESSION && constant->opcode == IR_PTRTOINT;
    return converts ? constant->elements[0] : NULL;
}

// Returns NULL if the host cannot do the conversion.
static const Constant *cast_number(const Folder *folder, IrOpcode opcode, const Constant *operand,
                                   const Type *type) {
    uint64_t bits = operand->bits;
    int64_t value = sign_extend(bits, operand->type->bits);
    bool is_single = type->kind == TYPE_FLOAT; // which must be rounded only once
    if (opcode < IR_FPTRUNC || opcode > IR_SITOFP) {
        if (opcode == IR_SEXT && type->bits > 64)
            return NULL;
        return constant_scalar(folder, type, opcode == IR_SEXT ? (uint64_t)value : bits);
    }
    if ((!is_host_float(type) && (type->kind != TYPE_INTEGER || type->bits > 64)) ||
        (!is_host_float(operand->type) && operand->type->kind != TYPE_INTEGER))
        return NULL;
    if (opcode == IR_UITOFP)
        return float_constant(folder, type, is_single ? (float)bits : (double)bits);
    if (opcode == IR_SITOFP)
        return float_constant(folder, type, is_single ? (float)value : (double)value);
    double real = float_value(operand);
    if (is_host_float(type))
        return float_constant(folder, type, real);
    if (!(real >= -0x1p63 && real < 0x1p64))
        return constant_new(folder, CONSTANT_UNDEFINED, type);
    return constant_scalar(folder, type, real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real);
}

static const Constant *fold_cast(const Folder *folder, IrOpcode opcode, const Constant *operand,
                                 const Type *type) {
    if (operand->type == type)
        return operand;
    if (opcode == IR_BITCAST && constant_is_zero(operand))
        return constant_zero(folder, type);
    if (operand->kind == CONSTANT_SCALAR && type->bits == operand->type->bits &&
        opcode == IR_BITCAST)
        return constant_from_words(folder, type, constant_words(operand));
    if (opcode == IR_ADDRSPACECAST && operand->kind == CONSTANT_GLOBAL) {
        Constant *moved = arena_copy(folder->arena, Constant, operand, 1);
        moved->type = type;
        return moved;
    }
    const Constant *pointer = converted_pointer(operand);
    if (opcode == IR_INTTOPTR && pointer && pointer->type == type &&
        operand->type->bits >= type->bits)
        return pointer;
    const Constant *number =
        is_number(operand) && type->bits ? cast_number(folder, opcode, operand, type) : NULL;
    return number ? number : expression(folder, opcode, type, operand, NULL);
}

// Returns false if the result is poison.
static bool calculate(IrOpcode opcode, unsigned width, uint64_t a, uint64_t b, uint64_t *result) {
    int64_t signed_a = sign_extend(a, width);
    int64_t signed_b = sign_extend(b, width);
    if ((opcode >= IR_UDIV && opcode <= IR_SREM && !b) ||
        (opcode >= IR_SHL && opcode <= IR_ASHR && b >= width))
        return false;
    switch (opcode) {
    case IR_ADD: *result = a + b; break;
    case IR_SUB: *result = a - b; break;
    case IR_MUL: *result = a * b; break;
    case IR_UDIV: *result = a / b; break;
    case IR_UREM: *result = a % b; break;
    case IR_SDIV: *result = signed_b == -1 ? -a : (uint64_t)(signed_a / signed_b); break;
    case IR_SREM: *result = signed_b == -1 ? 0 : (uint64_t)(signed_a % signed_b); break;
    case IR_SHL: *result = a << b; break;
    case IR_LSHR: *result = a >> b; break;
    case IR_ASHR: *result = (uint64_t)(signed_a >> b); break;
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    default: *result = a ^ b;
    }
    return true;
}

// A double has enough digits that rounding a float's result twice does no harm.
static double calculate_float(IrOpcode opcode, double a, double b) {
    switch (opcode) {
    case IR_FADD: return a + b;
    case IR_FSUB: return a - b;
    case IR_FMUL: return a * b;
    default: return a / b;
    }
}

static bool in_same_global(const Constant *a, const Constant *b) {
    return a && b && a->kind == CONSTANT_GLOBAL && b->kind == CONSTANT_GLOBAL &&
           a->global == b->global;
}

static const Constant *fold_binary(const Folder *folder, IrOpcode opcode, const Constant *left,
                                   const Constant *right) {
    const Type *type = left->type;
    if (is_number(left) && is_number(right)) {
        uint64_t result = 0;
        if (opcode <= IR_XOR)
            return calculate(opcode, type->bits, left->bits, right->bits, &result)
                       ? constant_scalar(folder, type, result)
                       : constant_new(folder, CONSTANT_UNDEFINED, type);
        if (is_host_float(type) && opcode != IR_FREM)
            return float_constant(folder, type,
                                  calculate_float(opcode, float_value(left), float_value(right)));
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

static const Constant *as_integer(const Folder *folder, const Constant *scalar) {
    return fold_cast(folder, scalar->type->kind == TYPE_POINTER ? IR_PTRTOINT : IR_BITCAST, scalar,
                     integer_type(folder, scalar->type->bits));
}

static const Constant *fold_not(const Folder *folder, const Constant *truth) {
    return fold_binary(folder, IR_XOR, truth, constant_scalar(folder, truth->type, 1));
}

// The borrow of a subtraction in twice the width.
static const Constant *fold_less(const Folder *folder, IrOpcode extension, const Constant *left,
                                 const Constant *right) {
    const Type *truth = integer_type(folder, 1);
    uint32_t width = left->type->bits;
    if (is_number(left) && is_number(right))
        return constant_scalar(folder, truth,
                               extension == IR_ZEXT ? left->bits < right->bits
                                                    : sign_extend(left->bits, width) <
                                                          sign_extend(right->bits, width));
    const Type *wide = integer_type(folder, 2 * (uint64_t)width);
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

static const Constant *fold_equal(const Folder *folder, const Constant *left,
                                  const Constant *right) {
    if (in_same_global(left, right))
        return constant_scalar(folder, integer_type(folder, 1), left->offset == right->offset);
    if ((is_never_null(left) && constant_is_zero(right)) ||
        (is_never_null(right) && constant_is_zero(left)))
        return constant_scalar(folder, integer_type(folder, 1), 0);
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

static const Constant *fold_float_compare(const Folder *folder, FloatPredicate predicate,
                                          const Constant *left, const Constant *right) {
    if (!is_number(left) || !is_number(right) || !is_host_float(left->type))
        fail(folder, "this constant 'fcmp' is not supported; make it an instruction");
    double a = float_value(left);
    double b = float_value(right);
    unsigned outcome = (a == b) * FLOAT_OEQ | (a > b) * FLOAT_OGT | (a < b) * FLOAT_OLT;
    return constant_scalar(folder, integer_type(folder, 1),
                           (predicate & (outcome ? outcome : FLOAT_UNO)) != 0);
}

static const Constant *masked(const Folder *folder, const Constant *value, const Constant *truth) {
    const Constant *bits = as_integer(folder, value);
    return fold_binary(folder, IR_AND, bits, fold_cast(folder, IR_SEXT, truth, bits->type));
}

static const Constant *fold_select(const Folder *folder, const Constant *condition,
                                   const Constant *if_true, const Constant *if_false) {
    const Type *type = if_true->type;
    if (is_number(condition))
        return condition->bits ? if_true : if_false;
    if (!type->bits)
        fail(folder, "a constant 'select' of aggregates is not supported; make it an instruction");
    const Constant *bits = fold_binary(folder, IR_OR, masked(folder, if_true, condition),
                                       masked(folder, if_false, fold_not(folder, condition)));
    return fold_cast(folder, type->kind == TYPE_POINTER ? IR_INTTOPTR : IR_BITCAST, bits, type);
}

static const Constant *fold_negate(const Folder *folder, const Constant *operand) {
    const Type *type = operand->type;
    if (!is_number(operand))
        fail(folder, "this constant 'fneg' is not supported; make it an instruction");
    return constant_scalar(folder, type, operand->bits ^ (UINT64_C(1) << (type->bits - 1)));
}

static const Constant *fold_address(const Folder *folder, const ConstantOperation *operation) {
    const Constant *address = operation->operands[0];
    const Type *offset_type = integer_type(folder, address->type->bits);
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

static const Constant *fold_scalar(const Folder *folder, const ConstantOperation *operation,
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

// Vectors

// An undefined operand may be any value, so it is zero.
static const Constant *defined(const Folder *folder, const Constant *constant) {
    return constant->kind == CONSTANT_UNDEFINED ? constant_zero(folder, constant->type) : constant;
}

static const Constant *fold_lanes(const Folder *folder, const ConstantOperation *operation,
                                  const Type *type) {
    bool is_by_lane =
        type->kind == TYPE_VECTOR &&
        (operation->opcode != IR_BITCAST || type_same_shape(type, operation->operands[0]->type));
    bool is_uniform = true;
    for (uint32_t i = 0; is_by_lane && i < operation->operand_count; i++)
        is_uniform &= operation->operands[i]->kind != CONSTANT_AGGREGATE;

    uint64_t lane_count = is_uniform ? 1 : type->count;
    const Constant **lanes = arena_new(folder->arena, const Constant *, lane_count);
    const Constant **operands =
        arena_new(folder->arena, const Constant *, operation->operand_count);
    ConstantOperation scalar = *operation;
    scalar.operands = operands;
    for (uint64_t lane = 0; lane < lane_count; lane++) {
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            const Constant *operand = operation->operands[i];
            if (is_by_lane && operand->type->kind == TYPE_VECTOR)
                operand = constant_member(folder, operand, lane);
            operands[i] = defined(folder, operand);
        }
        lanes[lane] = fold_scalar(folder, &scalar, is_by_lane ? type->element : type);
    }
    if (!is_by_lane)
        return lanes[0];
    return constant_composite(folder, is_uniform ? CONSTANT_SPLAT : CONSTANT_AGGREGATE, type,
                              lanes);
}

// The lane that an index names, or UINT64_MAX if it is undefined.
static uint64_t lane_index(const Folder *folder, const Constant *vector, const Constant *index) {
    if (vector->type->kind != TYPE_VECTOR || index->type->kind != TYPE_INTEGER)
        fail(folder, "this constant expression needs a vector and an integer index");
    if (index->kind != CONSTANT_UNDEFINED && !is_number(index))
        fail(folder, "a lane chosen by a constant expression is not supported");
    return is_number(index) ? index->bits : UINT64_MAX;
}

static const Constant *fold_extract(const Folder *folder, const Constant *vector, uint64_t lane) {
    return lane < vector->type->count
               ? constant_member(folder, vector, lane)
               : constant_new(folder, CONSTANT_UNDEFINED, vector->type->element);
}

static const Constant *fold_insert(const Folder *folder, const Constant *const *operands) {
    const Type *type = operands[0]->type;
    uint64_t chosen = lane_index(folder, operands[0], operands[2]);
    if (operands[1]->type != type->element)
        fail(folder, "the new lane of 'insertelement' must have the vector's element type");
    const Constant **lanes = arena_new(folder->arena, const Constant *, type->count);
    for (uint64_t lane = 0; lane < type->count; lane++)
        lanes[lane] = lane == chosen ? operands[1] : constant_member(folder, operands[0], lane);
    return constant_composite(folder, CONSTANT_AGGREGATE, type, lanes);
}

static const Constant *fold_shuffle(const Folder *folder, const Constant *const *operands) {
    const Type *source = operands[0]->type;
    const Constant *mask = operands[2];
    if (source->kind != TYPE_VECTOR || source != operands[1]->type ||
        mask->type->kind != TYPE_VECTOR)
        fail(folder, "'shufflevector' takes two vectors of one type and a vector of indices");
    bool is_uniform = mask->kind != CONSTANT_AGGREGATE;
    uint64_t lane_count = is_uniform ? 1 : mask->type->count;
    const Constant **lanes = arena_new(folder->arena, const Constant *, lane_count);
    for (uint64_t i = 0; i < lane_count; i++) {
        uint64_t lane = lane_index(folder, operands[0], constant_member(folder, mask, i));
        lanes[i] = lane < source->count ? fold_extract(folder, operands[0], lane)
                                        : fold_extract(folder, operands[1], lane - source->count);
    }
    return constant_composite(folder, is_uniform ? CONSTANT_SPLAT : CONSTANT_AGGREGATE,
                              type_shaped_like(folder->types, mask->type, source->element), lanes);
}

static const Type *address_type(const Folder *folder, const ConstantOperation *operation) {
    const Type *base = operation->operands[0]->type;
    type_settle(folder->types, operation->type, folder->location);
    AddressWalk walk = address_walk_start(operation->type, base, folder->location, folder->arena);
    for (uint32_t i = 1; i < operation->operand_count; i++)
        address_walk_step(&walk, operation->operands[i]->type, operation->operands[i]);
    return type_shaped_like(folder->types, walk.shape, type_scalar(base));
}

// Checks the operands of an operation that works lane by lane.
static const Type *result_type(const Folder *folder, const ConstantOperation *operation) {
    IrOpcode opcode = operation->opcode;
    const Type *first = operation->operands[0]->type;
    const Type *last = operation->operands[operation->operand_count - 1]->type;
    if (opcode == IR_GETELEMENTPTR)
        return address_type(folder, operation);
    if (opcode == IR_SELECT) {
        check_select_types(first, operation->operands[1]->type, last, folder->location,
                           folder->arena);
        return last;
    }
    if (ir_opcode_is_cast(opcode)) {
        check_cast_types(opcode, first, operation->type, folder->location, folder->arena);
        return operation->type;
    }
    check_operand_types(opcode, first, last, folder->location, folder->arena);
    bool compares = opcode == IR_ICMP || opcode == IR_FCMP;
    return compares ? type_shaped_like(folder->types, first, integer_type(folder, 1)) : first;
}

// 0 for an opcode that makes no constant.
static uint32_t operands_wanted(const ConstantOperation *operation) {
    switch (operation->opcode) {
    case IR_GETELEMENTPTR: return MAX(operation->operand_count, 1);
    case IR_SELECT:
    case IR_INSERTELEMENT:
    case IR_SHUFFLEVECTOR: return 3;
    case IR_ICMP:
    case IR_FCMP:
    case IR_EXTRACTELEMENT: return 2;
    case IR_FNEG: return 1;
    default: return operation->opcode <= IR_FREM ? 2 : ir_opcode_is_cast(operation->opcode);
    }
}

const Constant *constant_fold(const Folder *folder, const ConstantOperation *operation) {
    const Constant *const *operands = operation->operands;
    uint32_t wanted = operands_wanted(operation);
    if (!wanted)
        fail(folder, "'%s' is not supported in a constant; make it an instruction",
             ir_opcode_name(operation->opcode));
    if (operation->operand_count != wanted)
        fail(folder, "'%s' takes %u operands, not %u", ir_opcode_name(operation->opcode), wanted,
             operation->operand_count);
    switch (operation->opcode) {
    case IR_EXTRACTELEMENT:
        return fold_extract(folder, operands[0], lane_index(folder, operands[0], operands[1]));
    case IR_INSERTELEMENT: return fold_insert(folder, operands);
    case IR_SHUFFLEVECTOR: return fold_shuffle(folder, operands);
    default: return fold_lanes(folder, operation, result_type(folder, operation));
    }
}
