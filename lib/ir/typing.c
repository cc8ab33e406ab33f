// The rules on operand types that instructions and constant expressions have in common.
#include "ir/typing.h"

#include <inttypes.h>

void check_operand_types(IrOpcode opcode, const Type *left, const Type *right, Location location,
                         Arena *arena) {
    const Type *scalar = type_scalar(left);
    const char *wanted = NULL;
    if (opcode <= IR_XOR)
        wanted = scalar->kind == TYPE_INTEGER ? NULL : "integers";
    else if (opcode != IR_ICMP)
        wanted = type_is_floating(scalar) ? NULL : "floating-point values";
    else if (scalar->kind != TYPE_INTEGER && scalar->kind != TYPE_POINTER)
        wanted = "integers or pointers";
    if (wanted)
        fail_at(arena->failure, location, "'%s' works on %s, not on %s", ir_opcode_name(opcode),
                wanted, type_spelling(left, arena));
    if (left != right)
        fail_at(arena->failure, location, "the operands of '%s' must have one type, not %s and %s",
                ir_opcode_name(opcode), type_spelling(left, arena), type_spelling(right, arena));
}

static bool can_bitcast(const Type *from, const Type *to) {
    const Type *source = type_scalar(from);
    const Type *result = type_scalar(to);
    if ((source->kind == TYPE_POINTER || result->kind == TYPE_POINTER) && source != result)
        return false;
    return source->bits && type_bit_size(from) == type_bit_size(to) &&
           from->is_scalable == to->is_scalable;
}

// NULL if a cast other than bitcast can convert these scalars. Otherwise, a phrase for the message
// that says what the cast is for.
static const char *cast_fault(IrOpcode opcode, const Type *from, const Type *to) {
    bool integers = from->kind == TYPE_INTEGER && to->kind == TYPE_INTEGER;
    bool floats = type_is_floating(from) && type_is_floating(to);
    switch (opcode) {
    case IR_TRUNC: return integers && from->bits > to->bits ? NULL : "makes an integer narrower";
    case IR_ZEXT:
    case IR_SEXT: return integers && from->bits < to->bits ? NULL : "makes an integer wider";
    case IR_FPTRUNC: return floats && from->bits > to->bits ? NULL : "makes a float narrower";
    case IR_FPEXT: return floats && from->bits < to->bits ? NULL : "makes a float wider";
    case IR_FPTOUI:
    case IR_FPTOSI:
        return type_is_floating(from) && to->kind == TYPE_INTEGER ? NULL
                                                                  : "turns a float into an integer";
    case IR_UITOFP:
    case IR_SITOFP:
        return from->kind == TYPE_INTEGER && type_is_floating(to) ? NULL
                                                                  : "turns an integer into a float";
    case IR_PTRTOINT:
        return from->kind == TYPE_POINTER && to->kind == TYPE_INTEGER
                   ? NULL
                   : "turns a pointer into an integer";
    case IR_INTTOPTR:
        return from->kind == TYPE_INTEGER && to->kind == TYPE_POINTER
                   ? NULL
                   : "turns an integer into a pointer";
    default:
        return from->kind == TYPE_POINTER && to->kind == TYPE_POINTER && from != to
                   ? NULL
                   : "moves a pointer to another address space";
    }
}

void check_cast_types(IrOpcode opcode, const Type *from, const Type *to, Location location,
                      Arena *arena) {
    const char *fault = NULL;
    if (opcode == IR_BITCAST)
        fault = can_bitcast(from, to) ? NULL
                                      : "keeps the number of bits, and takes no aggregates, and "
                                        "a pointer stays a pointer in its address space";
    else if (!type_same_shape(from, to))
        fault = "keeps the number of lanes";
    else
        fault = cast_fault(opcode, type_scalar(from), type_scalar(to));
    if (fault)
        fail_at(arena->failure, location, "'%s' cannot convert %s to %s: it %s",
                ir_opcode_name(opcode), type_spelling(from, arena), type_spelling(to, arena),
                fault);
}

void check_select_types(const Type *condition, const Type *if_true, const Type *if_false,
                        Location location, Arena *arena) {
    if (if_true != if_false)
        fail_at(arena->failure, location,
                "the two choices of 'select' must have one type, not %s and %s",
                type_spelling(if_true, arena), type_spelling(if_false, arena));
    if (!type_is_integer(type_scalar(condition), 1) ||
        (condition->kind == TYPE_VECTOR && !type_same_shape(condition, if_true)))
        fail_at(arena->failure, location,
                "the condition of 'select' must be i1, or one i1 for each lane, not %s",
                type_spelling(condition, arena));
}

AddressWalk address_walk_start(const Type *element_type, const Type *base, Location location,
                               Arena *arena) {
    if (type_scalar(base)->kind != TYPE_POINTER)
        fail_at(arena->failure, location, "'getelementptr' starts from a pointer, not from %s",
                type_spelling(base, arena));
    return (AddressWalk){element_type, base, 0, location, arena};
}

const Type *check_member_index(const Type *aggregate, uint64_t index, Location location,
                               Arena *arena) {
    if (!type_is_aggregate(aggregate))
        fail_at(arena->failure, location, "%s is not a struct or an array, so it has no members",
                type_spelling(aggregate, arena));
    if (index >= aggregate->count)
        fail_at(arena->failure, location,
                "%s has no member %" PRIu64 ": it has %" PRIu64 ", counted from 0",
                type_spelling(aggregate, arena), index, aggregate->count);
    return type_member(aggregate, index);
}

static const Type *step_into_struct(const AddressWalk *walk, const Type *index,
                                    const Constant *constant) {
    const Constant *field = constant ? constant_uniform_scalar(constant) : NULL;
    if (!field || type_scalar(index)->bits != 32)
        fail_at(walk->arena->failure, walk->location,
                "a field of the struct %s must be chosen by an i32 constant",
                type_spelling(walk->current, walk->arena));
    return check_member_index(walk->current, field->bits, walk->location, walk->arena);
}

// The first index steps over whole objects and keeps the type. Each later one selects a member.
void address_walk_step(AddressWalk *walk, const Type *index, const Constant *constant) {
    Arena *arena = walk->arena;
    const Type *current = walk->current;
    if (type_scalar(index)->kind != TYPE_INTEGER)
        fail_at(arena->failure, walk->location, "an index must be an integer, not %s",
                type_spelling(index, arena));
    if (index->kind == TYPE_VECTOR) {
        if (walk->shape->kind == TYPE_VECTOR && !type_same_shape(walk->shape, index))
            fail_at(arena->failure, walk->location,
                    "the vectors in a 'getelementptr' must have the same number of lanes");
        walk->shape = index;
    }
    if (walk->index_count++ == 0) {
        if (!current->is_sized)
            fail_at(arena->failure, walk->location,
                    "'getelementptr' cannot step over %s, which has no size",
                    type_spelling(current, arena));
    } else if (current->kind == TYPE_STRUCT) {
        walk->current = step_into_struct(walk, index, constant);
    } else if (current->kind == TYPE_ARRAY || current->kind == TYPE_VECTOR) {
        walk->current = current->element;
    } else {
        fail_at(arena->failure, walk->location,
                "'getelementptr' has too many indices: %s has no members to choose from",
                type_spelling(current, arena));
    }
}
