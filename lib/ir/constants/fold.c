// Making constants, and folding constant expressions. Those on vectors and aggregates are taken
// apart here, and fold_scalar.c does each lane.
#include "ir/constants/fold.h"

#include "ir/constants/fold_scalar.h"
#include "ir/constants/wide_integer.h"
#include "ir/typing.h"

// An expression spells out each member of an aggregate that it changes, even of zeroinitializer.
enum { MOST_FOLDED_MEMBERS = 1 << 20 };

// ---- Making constants ----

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

const Constant *constant_local_equivalent(const Folder *folder, const Constant *address) {
    Constant *equivalent = arena_copy(folder->arena, Constant, address, 1);
    equivalent->is_local_equivalent = true;
    return equivalent;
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
    unsigned depth = 0;
    for (uint64_t i = 0; i < count; i++) {
        constant->operator_count = MAX(constant->operator_count, elements[i]->operator_count);
        depth = MAX(depth, constant_operator_depth(elements[i]));
    }
    constant->operator_depth = (uint16_t)depth;
    return constant;
}

// An undefined operand may be any value, so it is zero.
static const Constant *defined(const Folder *folder, const Constant *constant) {
    return constant->kind == CONSTANT_UNDEFINED ? constant_zero(folder, constant->type) : constant;
}

// A lane of a bitcast that involves an address. The first lane has the lowest bits.
static const Constant *lane_of_bitcast(const Folder *folder, const Constant *cast, uint64_t lane) {
    const Type *type = cast->type->element;
    const Type *whole = folder_integer(folder, type_bit_size(cast->type));
    const Constant *bits = fold_cast(folder, IR_BITCAST, cast->elements[0], whole);
    bits = fold_binary(folder, IR_LSHR, bits, constant_scalar(folder, whole, lane * type->bits));
    bits = fold_cast(folder, IR_TRUNC, bits, folder_integer(folder, type->bits));
    return fold_cast(folder, IR_BITCAST, bits, type);
}

const Constant *constant_member(const Folder *folder, const Constant *constant, uint64_t index) {
    const Type *type = type_member(constant->type, index);
    switch (constant->kind) {
    case CONSTANT_ZERO: return constant_zero(folder, type);
    case CONSTANT_UNDEFINED: return constant_new(folder, CONSTANT_UNDEFINED, type);
    case CONSTANT_BYTES: return constant_scalar(folder, type, (uint8_t)constant->bytes[index]);
    case CONSTANT_AGGREGATE: return constant->elements[index];
    case CONSTANT_SPLAT: return constant->elements[0];
    default: return lane_of_bitcast(folder, constant, index);
    }
}

// ---- Aggregates ----

static const Constant **new_members(const Folder *folder, const Type *type) {
    if (type->count > MOST_FOLDED_MEMBERS)
        fold_fail(folder, "a constant expression on more than %d elements is not supported",
                  MOST_FOLDED_MEMBERS);
    return arena_new(folder->arena, const Constant *, type->count);
}

const Constant *constant_with_member(const Folder *folder, const Constant *aggregate,
                                     uint64_t index, const Constant *member) {
    const Type *type = aggregate->type;
    const Constant **members = new_members(folder, type);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = i == index ? member : constant_member(folder, aggregate, i);
    return constant_composite(folder, CONSTANT_AGGREGATE, type, members);
}

// A select of values of any type. If the condition depends on an address, each member is selected
// apart.
static const Constant *select_members(const Folder *folder, const Constant *condition,
                                      const Constant *if_true, const Constant *if_false) {
    const Type *type = if_true->type;
    if (condition->kind == CONSTANT_SCALAR || type->bits)
        return fold_select(folder, condition, defined(folder, if_true), defined(folder, if_false));
    if (!type->count)
        return if_true;
    if (type->leaf_count > MOST_FOLDED_MEMBERS)
        fold_fail(folder, "a constant 'select' of more than %d elements is not supported",
                  MOST_FOLDED_MEMBERS);
    const Constant **members = new_members(folder, type);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = !type_member(type, i)->leaf_count
                         ? constant_member(folder, if_true, i)
                         : select_members(folder, condition, constant_member(folder, if_true, i),
                                          constant_member(folder, if_false, i));
    return constant_composite(folder, CONSTANT_AGGREGATE, type, members);
}

// ---- Vectors ----

// Lays the lanes of a number or a vector end to end. False if one of them is not a number.
static bool gather_bits(const Folder *folder, const Constant *source, uint64_t *words) {
    bool is_vector = source->type->kind == TYPE_VECTOR;
    uint32_t width = type_scalar(source->type)->bits;
    for (uint64_t lane = 0; lane < (is_vector ? source->type->count : 1); lane++) {
        if (source->kind == CONSTANT_EXPRESSION)
            return false;
        const Constant *number =
            defined(folder, is_vector ? constant_member(folder, source, lane) : source);
        if (number->kind != CONSTANT_SCALAR)
            return false;
        words_copy(words, lane * width, constant_words(number), 0, width);
    }
    return true;
}

static const Constant *number_at(const Folder *folder, const Type *type, const uint64_t *words,
                                 uint64_t start) {
    uint64_t *own = arena_zeroed(folder->arena, uint64_t, divide_rounding_up(type->bits, 64));
    words_copy(own, 0, words, start, type->bits);
    return constant_from_words(folder, type, own);
}

// A bitcast between types of different shapes.
static const Constant *fold_reshape(const Folder *folder, const Constant *source,
                                    const Type *type) {
    uint64_t *words =
        arena_zeroed(folder->arena, uint64_t, divide_rounding_up(type_bit_size(type), 64));
    if (!gather_bits(folder, source, words))
        return fold_cast(folder, IR_BITCAST, source, type);
    if (type->kind != TYPE_VECTOR)
        return number_at(folder, type, words, 0);
    const Constant **lanes = new_members(folder, type);
    for (uint64_t lane = 0; lane < type->count; lane++)
        lanes[lane] = number_at(folder, type->element, words, lane * type->element->bits);
    return constant_composite(folder, CONSTANT_AGGREGATE, type, lanes);
}

static bool has_equal_lanes(const Constant *constant) {
    return constant->type->kind != TYPE_VECTOR ||
           (constant->kind != CONSTANT_AGGREGATE && constant->kind != CONSTANT_EXPRESSION);
}

// Folds an operation that works on each lane apart, or on scalars. If every operand is the same in
// all its lanes, one lane is folded and the result is a splat.
static const Constant *fold_lanes(const Folder *folder, const ConstantOperation *operation,
                                  const Type *type) {
    const Constant *const *given = operation->operands;
    if (operation->opcode == IR_BITCAST && !type_same_shape(type, given[0]->type))
        return fold_reshape(folder, given[0], type);
    if (operation->opcode == IR_SELECT && type_is_aggregate(type))
        return select_members(folder, defined(folder, given[0]), given[1], given[2]);
    bool is_by_lane = type->kind == TYPE_VECTOR;
    bool is_uniform = true;
    for (uint32_t i = 0; is_by_lane && i < operation->operand_count; i++)
        is_uniform &= has_equal_lanes(given[i]);

    uint64_t lane_count = is_uniform ? 1 : type->count;
    const Constant **lanes = arena_new(folder->arena, const Constant *, lane_count);
    const Constant **operands =
        arena_new(folder->arena, const Constant *, operation->operand_count);
    ConstantOperation scalar = *operation;
    scalar.operands = operands;
    for (uint64_t lane = 0; lane < lane_count; lane++) {
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            const Constant *operand = given[i];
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

// The index as an i64. One that needs more bits makes the result poison, so they do not matter.
static const Constant *lane_index(const Folder *folder, const Constant *vector,
                                  const Constant *index) {
    if (vector->type->kind != TYPE_VECTOR || index->type->kind != TYPE_INTEGER)
        fold_fail(folder, "this constant expression needs a vector and an integer index");
    return fold_cast(folder, index->type->bits < 64 ? IR_ZEXT : IR_TRUNC, defined(folder, index),
                     folder_integer(folder, 64));
}

// A scalable vector has more lanes than its type says, and a constant one repeats those.
static const Constant *lane_or_poison(const Folder *folder, const Constant *vector, uint64_t lane) {
    if (vector->type->is_scalable)
        lane %= vector->type->count;
    return lane < vector->type->count
               ? constant_member(folder, vector, lane)
               : constant_new(folder, CONSTANT_UNDEFINED, vector->type->element);
}

// `chosen` if the index, which depends on an address, names the lane.
static const Constant *select_by_index(const Folder *folder, const Constant *index, uint64_t lane,
                                       const Constant *chosen, const Constant *otherwise) {
    return select_members(folder,
                          fold_equal(folder, index, constant_scalar(folder, index->type, lane)),
                          chosen, otherwise);
}

static const Constant *fold_extract(const Folder *folder, const Constant *vector,
                                    const Constant *index) {
    index = lane_index(folder, vector, index);
    if (index->kind == CONSTANT_SCALAR)
        return lane_or_poison(folder, vector, index->bits);
    const Constant *result = constant_member(folder, vector, 0);
    for (uint64_t lane = 1; lane < vector->type->count; lane++)
        result =
            select_by_index(folder, index, lane, constant_member(folder, vector, lane), result);
    return result;
}

static const Constant *fold_insert(const Folder *folder, const Constant *const *operands) {
    const Constant *vector = operands[0], *index = lane_index(folder, vector, operands[2]);
    if (operands[1]->type != vector->type->element)
        fold_fail(folder, "the new lane of 'insertelement' must have the vector's element type");
    // Such a result would look like a splat, which it is only if vscale is 1.
    if (vector->type->is_scalable && vector->kind != CONSTANT_UNDEFINED &&
        (vector->type->count == 1 || index->kind != CONSTANT_SCALAR ||
         index->bits >= vector->type->count))
        fold_fail(folder, "this constant 'insertelement' into a scalable vector is not supported");
    if (index->kind == CONSTANT_SCALAR)
        return constant_with_member(folder, vector, index->bits, operands[1]);
    const Constant **lanes = new_members(folder, vector->type);
    for (uint64_t lane = 0; lane < vector->type->count; lane++)
        lanes[lane] = select_by_index(folder, index, lane, operands[1],
                                      constant_member(folder, vector, lane));
    return constant_composite(folder, CONSTANT_AGGREGATE, vector->type, lanes);
}

static const Constant *fold_shuffle(const Folder *folder, const Constant *const *operands) {
    const Type *source = operands[0]->type;
    const Constant *mask = operands[2];
    if (source->kind != TYPE_VECTOR || source != operands[1]->type ||
        mask->type->kind != TYPE_VECTOR || !type_is_integer(mask->type->element, 32))
        fold_fail(folder, "'shufflevector' takes two vectors of one type and a vector of indices");
    bool is_uniform = has_equal_lanes(mask);
    uint64_t lane_count = is_uniform ? 1 : mask->type->count;
    const Constant **lanes = arena_new(folder->arena, const Constant *, lane_count);
    for (uint64_t i = 0; i < lane_count; i++) {
        const Constant *index = constant_member(folder, mask, i);
        if (index->kind != CONSTANT_SCALAR && index->kind != CONSTANT_UNDEFINED)
            fold_fail(folder, "the mask of 'shufflevector' may hold only numbers and 'poison'");
        uint64_t lane = index->kind == CONSTANT_SCALAR ? index->bits : UINT64_MAX;
        lanes[i] = lane < source->count ? lane_or_poison(folder, operands[0], lane)
                                        : lane_or_poison(folder, operands[1], lane - source->count);
    }
    return constant_composite(folder, is_uniform ? CONSTANT_SPLAT : CONSTANT_AGGREGATE,
                              type_shaped_like(folder->types, mask->type, source->element), lanes);
}

// ---- Checking ----

static const Type *address_type(const Folder *folder, const ConstantOperation *operation) {
    const Type *base = operation->operands[0]->type;
    type_settle(folder->types, operation->type, folder->location);
    // A constant is folded without regard to its function, which is what decides vscale.
    if (operation->type->has_scalable_size)
        fail_at(folder->arena->failure, folder->location,
                "a constant 'getelementptr' over a scalable vector is not supported; use the "
                "instruction, or llvm.vscale");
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
    return compares ? type_shaped_like(folder->types, first, folder_integer(folder, 1)) : first;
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
        fold_fail(folder, "'%s' is not supported in a constant; make it an instruction",
                  ir_opcode_name(operation->opcode));
    if (operation->operand_count != wanted)
        fold_fail(folder, "'%s' takes %u operands, not %u", ir_opcode_name(operation->opcode),
                  wanted, operation->operand_count);
    switch (operation->opcode) {
    case IR_EXTRACTELEMENT: return fold_extract(folder, operands[0], operands[1]);
    case IR_INSERTELEMENT: return fold_insert(folder, operands);
    case IR_SHUFFLEVECTOR: return fold_shuffle(folder, operands);
    default: return fold_lanes(folder, operation, result_type(folder, operation));
    }
}
