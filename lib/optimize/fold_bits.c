// Undoing bit fields. A front end passes a small struct as one integer, so SROA joins its fields by
// shifts in the caller and takes them apart in the callee. Once that is inlined, the two cancel.
#include "optimize/fold.h"

enum { DEEPEST_FIELD = 8 };

// The bits of a value that may be set, as far as its extensions and shifts show.
static uint64_t possible_bits(const Editor *editor, ValueId value, unsigned depth) {
    uint64_t all = low_mask(edit_type(editor, value)->bits), number;
    if (is_number(editor, value, &number))
        return number;
    if (value_is_constant(value) || depth == DEEPEST_FIELD)
        return all;
    switch (edit_at(editor, value)->opcode) {
    case IR_ZEXT: return low_mask(edit_type(editor, edit_operand(editor, value, 0))->bits);
    case IR_OR:
        return possible_bits(editor, edit_operand(editor, value, 0), depth + 1) |
               possible_bits(editor, edit_operand(editor, value, 1), depth + 1);
    case IR_SHL:
        return is_number(editor, edit_operand(editor, value, 1), &number) && number < 64
                   ? (possible_bits(editor, edit_operand(editor, value, 0), depth + 1) << number) &
                         all
                   : all;
    default: return all;
    }
}

// The value of the type that is `shift` bits up in another, or NO_VALUE.
static ValueId find_field(Editor *editor, ValueId whole, uint64_t shift, const Type *type) {
    for (unsigned depth = 0; depth < DEEPEST_FIELD; depth++) {
        uint64_t number, wanted = low_mask(type->bits) << shift;
        if (edit_type(editor, whole) == type && shift == 0)
            return whole;
        if (is_number(editor, whole, &number))
            return edit_scalar(editor, type, number >> shift);
        if (value_is_constant(whole) || shift + type->bits > edit_type(editor, whole)->bits)
            return NO_VALUE;
        if (!(possible_bits(editor, whole, 0) & wanted))
            return edit_zero(editor, type);
        IrOpcode opcode = edit_at(editor, whole)->opcode;
        if (opcode != IR_ZEXT && opcode != IR_OR && opcode != IR_SHL && opcode != IR_LSHR)
            return NO_VALUE;
        ValueId first = edit_operand(editor, whole, 0);
        ValueId second = opcode == IR_ZEXT ? NO_VALUE : edit_operand(editor, whole, 1);
        if (opcode == IR_OR) {
            bool is_in_first = possible_bits(editor, first, 0) & wanted;
            if (is_in_first && (possible_bits(editor, second, 0) & wanted))
                return NO_VALUE;
            first = is_in_first ? first : second;
        } else if (opcode != IR_ZEXT) {
            if (!is_number(editor, second, &number) ||
                number > (opcode == IR_SHL ? shift : 63 - shift))
                return NO_VALUE;
            shift = opcode == IR_SHL ? shift - number : shift + number;
        }
        whole = first;
    }
    return NO_VALUE;
}

// If the value is some bits of one source, each in its own place and all others zero, gives those
// bits. `source` is NO_VALUE until the first field names it. Gives 0 if the value is anything else.
static uint64_t bits_in_place(const Editor *editor, ValueId value, ValueId *source,
                              unsigned depth) {
    uint64_t up = 0, down = 0;
    if (edit_is(editor, value, IR_OR) && depth < DEEPEST_FIELD) {
        uint64_t first = bits_in_place(editor, edit_operand(editor, value, 0), source, depth + 1);
        uint64_t second =
            first ? bits_in_place(editor, edit_operand(editor, value, 1), source, depth + 1) : 0;
        return second ? first | second : 0;
    }
    const Type *type = edit_type(editor, value);
    if (edit_is(editor, value, IR_SHL) && is_number(editor, edit_operand(editor, value, 1), &up))
        value = edit_operand(editor, value, 0);
    if (!edit_is(editor, value, IR_ZEXT) ||
        !edit_is(editor, edit_operand(editor, value, 0), IR_TRUNC))
        return 0;
    ValueId field = edit_operand(editor, value, 0), whole = edit_operand(editor, field, 0);
    if (up && edit_is(editor, whole, IR_LSHR) &&
        is_number(editor, edit_operand(editor, whole, 1), &down))
        whole = edit_operand(editor, whole, 0);
    if (up != down || up >= type->bits || edit_type(editor, whole) != type ||
        (*source != NO_VALUE && *source != whole))
        return 0;
    *source = whole;
    return low_mask(edit_type(editor, field)->bits) << up;
}

ValueId fold_bit_fields(Editor *editor, ValueId id) {
    const Type *type = edit_type(editor, id),
               *whole = edit_type(editor, edit_operand(editor, id, 0));
    ValueId found = NO_VALUE;
    if (whole->kind != TYPE_INTEGER || whole->bits > 64)
        return id;
    if (edit_is(editor, id, IR_TRUNC))
        found = find_field(editor, edit_operand(editor, id, 0), 0, type);
    else if (~bits_in_place(editor, id, &found, 0) & low_mask(type->bits))
        return id;
    return found == NO_VALUE ? id : found;
}
