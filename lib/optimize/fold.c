// Folds of IR instructions, by kind. Each gives `id` itself if it has nothing better.
#include "optimize/fold.h"

#include "ir/constants/evaluate.h"
#include "ir/constants/fold_scalar.h"

enum {
    FLAGS_THAT_MAKE_POISON = INSTRUCTION_NO_UNSIGNED_WRAP | INSTRUCTION_NO_SIGNED_WRAP |
                             INSTRUCTION_EXACT | INSTRUCTION_DISJOINT | INSTRUCTION_NON_NEGATIVE,
    LONGEST_INSERTION_CHAIN = 32,
};

static bool is_word(const Type *type) {
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) && type->bits <= 64;
}

static ValueId truth(Editor *editor, bool is_true) {
    return edit_scalar(editor, edit_integer_type(editor, 1), is_true);
}

static void swap_operands(const Editor *editor, ValueId id, uint32_t first) {
    ValueId *operands = edit_operands(editor, id);
    SWAP(operands[first], operands[first + 1]);
}

// ---- Constants ----

bool evaluate_instruction(const Function *function, const Instruction *instruction,
                          const uint64_t *operands, uint64_t *result) {
    if (instruction->operand_count == 0 || !is_word(instruction->type))
        return false;
    const Type *type = value_type(function, instruction_operands(function, instruction)[0]);
    IrOpcode opcode = instruction->opcode;
    if (!is_word(type))
        return false;
    if (opcode >= IR_ADD && opcode <= IR_XOR) {
        Evaluated value = evaluate_binary(opcode, type->bits, operands[0], operands[1]);
        *result = value.bits;
        return !value.is_undefined;
    }
    if (opcode == IR_ICMP)
        *result = evaluate_compare(instruction->variant, type->bits, operands[0], operands[1]);
    else if (opcode == IR_SELECT)
        *result = operands[operands[0] ? 1 : 2];
    else if (opcode == IR_FREEZE || (ir_opcode_is_cast(opcode) && opcode != IR_ADDRSPACECAST))
        *result = evaluate_cast(opcode, type->bits, instruction->type->bits, operands[0]);
    else
        return false;
    return true;
}

// A float is left alone if the function may flush subnormals, or if the result is one that
// processors differ on: a NaN, or an integer out of range.
static ValueId fold_float_constants(Editor *editor, ValueId id) {
    const Instruction *instruction = edit_at(editor, id);
    const Constant *operands[2];
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = value_constant(editor->function, edit_operand(editor, id, i));
    if (instruction->opcode == IR_FREM ||
        attributes_find(editor->function->global->attributes, "denormal-fp-math"))
        return id;
    Folder folder = edit_folder(editor);
    const Constant *result =
        fold_scalar(&folder,
                    &(ConstantOperation){instruction->opcode, instruction->variant,
                                         instruction->type, operands, instruction->operand_count},
                    instruction->type);
    uint64_t infinity = result->type->kind == TYPE_FLOAT ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    bool is_nan = type_is_floating(result->type) &&
                  (result->bits & low_mask(result->type->bits - 1)) > infinity;
    return result->kind == CONSTANT_SCALAR && !is_nan ? edit_constant(editor, result) : id;
}

static bool is_host_number(const Type *type) {
    return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE ||
           (type->kind == TYPE_INTEGER && type->bits <= 64);
}

// An undefined operand is taken to be zero, so that the result is one that the operation can give.
static ValueId fold_constants(Editor *editor, ValueId id) {
    uint64_t numbers[2] = {0}, result;
    bool are_all_numbers = true;
    for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++) {
        ValueId operand = edit_operand(editor, id, i);
        if (is_undefined(editor, operand) && is_word(edit_type(editor, operand)))
            edit_set_operand(editor, id, i, edit_zero(editor, edit_type(editor, operand)));
        are_all_numbers &= is_number(editor, edit_operand(editor, id, i), &numbers[i]);
    }
    const Instruction *instruction = edit_at(editor, id);
    const Type *operand_type = edit_type(editor, edit_operand(editor, id, 0));
    if (!are_all_numbers)
        return id;
    if (evaluate_instruction(editor->function, instruction, numbers, &result))
        return edit_scalar(editor, instruction->type, result);
    bool has_float = type_is_floating(operand_type) || type_is_floating(instruction->type);
    return has_float && instruction->opcode != IR_FREEZE && is_host_number(operand_type) &&
                   is_host_number(instruction->type)
               ? fold_float_constants(editor, id)
               : id;
}

static const Constant *integer_at(const Folder *folder, const Constant *constant, uint64_t offset,
                                  const Type *type) {
    uint64_t bits = 0;
    if (constant->kind == CONSTANT_BYTES)
        memcpy(&bits, constant->bytes + offset, stored_size(type));
    else if (constant->kind == CONSTANT_SCALAR && constant->type->bits <= 64 &&
             is_plain_bytes(constant->type))
        bits = constant->bits >> 8 * offset;
    else
        return NULL;
    return constant_scalar(folder, type, bits);
}

const Constant *constant_at(const Folder *folder, const Constant *constant, uint64_t offset,
                            const Type *type) {
    for (uint64_t size = stored_size(type);;) {
        const Type *whole = constant->type;
        if (size == 0 || size > stored_size(whole) || offset > stored_size(whole) - size)
            return NULL;
        // An expression is cheaper to load, and a signed pointer may depend on where it lies.
        if (whole == type)
            return constant->operator_count || type_is_aggregate(type) ? NULL : constant;
        if (constant->kind == CONSTANT_ZERO)
            return constant_zero(folder, type);
        if (constant->kind != CONSTANT_AGGREGATE || !type_is_aggregate(whole))
            return type->kind != TYPE_VECTOR && size <= 8 && is_plain_bytes(type)
                       ? integer_at(folder, constant, offset, type)
                       : NULL;
        uint64_t first = whole->kind == TYPE_ARRAY ? offset / whole->element->size : 0;
        for (uint64_t end = whole->kind == TYPE_STRUCT ? whole->count : 0; end > first + 1;) {
            uint64_t middle = first + (end - first) / 2;
            *(whole->offsets[middle] <= offset ? &first : &end) = middle;
        }
        offset -= type_member_offset(whole, first);
        constant = constant->elements[first];
    }
}

// ---- Integers ----

static bool commutes(IrOpcode opcode) {
    return opcode == IR_ADD || opcode == IR_MUL || (opcode >= IR_AND && opcode <= IR_XOR);
}

static ValueId emit_compare(Editor *editor, ValueId before, IntPredicate predicate, ValueId a,
                            ValueId b) {
    ValueId compare = edit_emit(editor, before, IR_ICMP, edit_integer_type(editor, 1), a, b);
    edit_at(editor, compare)->variant = (uint8_t)predicate;
    return compare;
}

// References may have been relocated since they were compared, so they are not compared again.
static bool is_invertible(const Editor *editor, ValueId condition) {
    return edit_is(editor, condition, IR_ICMP) &&
           !is_special_pointer(edit_type(editor, edit_operand(editor, condition, 0)));
}

static ValueId emit_not(Editor *editor, ValueId before, ValueId condition) {
    if (!is_invertible(editor, condition))
        return edit_emit(editor, before, IR_XOR, edit_type(editor, condition), condition,
                         truth(editor, true));
    return emit_compare(editor, before, int_predicate_inverse(edit_at(editor, condition)->variant),
                        edit_operand(editor, condition, 0), edit_operand(editor, condition, 1));
}

// Strips constant offsets from a pointer, adding them up.
static ValueId base_of(const Editor *editor, ValueId pointer, int64_t *offset) {
    *offset = 0;
    return !value_is_constant(pointer) && adds_constant_offset(editor, pointer, offset)
               ? edit_operand(editor, pointer, 0)
               : pointer;
}

// The difference of two pointers with one base, as a container's length is.
static ValueId fold_pointer_difference(Editor *editor, ValueId id, ValueId a, ValueId b) {
    if (!edit_is(editor, a, IR_PTRTOINT) || !edit_is(editor, b, IR_PTRTOINT))
        return id;
    const Type *pointer = edit_type(editor, edit_operand(editor, a, 0)),
               *type = edit_type(editor, id);
    int64_t to, from;
    if (is_special_pointer(pointer) || pointer->bits != type->bits ||
        base_of(editor, edit_operand(editor, a, 0), &to) !=
            base_of(editor, edit_operand(editor, b, 0), &from))
        return id;
    return edit_scalar(editor, type, (uint64_t)to - (uint64_t)from);
}

// (x op c) op d is x op (c op d). Signed sums that did not wrap still do not, unless c + d does.
static void reassociate(Editor *editor, ValueId id, ValueId inner, uint64_t outer_number) {
    Instruction *instruction = edit_at(editor, id);
    unsigned width = instruction->type->bits;
    uint64_t number;
    if (!commutes(instruction->opcode) || !edit_is(editor, inner, instruction->opcode) ||
        !is_number(editor, edit_operand(editor, inner, 1), &number))
        return;
    uint64_t joined = evaluate_binary(instruction->opcode, width, number, outer_number).bits;
    bool wraps = ((joined ^ number) & (joined ^ outer_number)) >> (width - 1);
    instruction->flags &= instruction->opcode == IR_ADD && !wraps
                              ? edit_at(editor, inner)->flags & INSTRUCTION_NO_SIGNED_WRAP
                              : 0;
    edit_set_operand(editor, id, 0, edit_operand(editor, inner, 0));
    edit_set_operand(editor, id, 1, edit_scalar(editor, instruction->type, joined));
}

static ValueId fold_with_number(Editor *editor, ValueId id, uint64_t number) {
    Instruction *instruction = edit_at(editor, id);
    uint64_t ones = low_mask(instruction->type->bits);
    if (instruction->opcode == IR_SUB) {
        instruction->opcode = IR_ADD;
        instruction->flags &= number == ones / 2 + 1 ? 0 : INSTRUCTION_NO_SIGNED_WRAP;
        edit_set_operand(editor, id, 1,
                         edit_scalar(editor, instruction->type, number = -number & ones));
    }
    reassociate(editor, id, edit_operand(editor, id, 0), number);
    ValueId a = edit_operand(editor, id, 0), b = edit_operand(editor, id, 1);
    is_number(editor, b, &number);
    switch (instruction->opcode) {
    case IR_MUL: return number == 0 ? b : number == 1 ? a : id;
    case IR_AND: return number == 0 ? b : number == ones ? a : id;
    case IR_OR: return number == ones ? b : number == 0 ? a : id;
    case IR_XOR:
        return number == 0                             ? a
               : ones == 1 && is_invertible(editor, a) ? emit_not(editor, id, a)
                                                       : id;
    case IR_UDIV:
    case IR_SDIV: return number == 1 ? a : id;
    case IR_UREM:
    case IR_SREM: return id;
    default: return number == 0 ? a : id;
    }
}

static ValueId fold_integer_operation(Editor *editor, ValueId id) {
    IrOpcode opcode = edit_at(editor, id)->opcode;
    if (commutes(opcode) && value_is_constant(edit_operand(editor, id, 0)) &&
        !value_is_constant(edit_operand(editor, id, 1)))
        swap_operands(editor, id, 0);
    ValueId a = edit_operand(editor, id, 0), b = edit_operand(editor, id, 1);
    uint64_t number;
    if (is_number(editor, b, &number))
        return fold_with_number(editor, id, number);
    if (a == b && (opcode == IR_SUB || opcode == IR_XOR))
        return edit_zero(editor, edit_type(editor, id));
    if (a == b && (opcode == IR_AND || opcode == IR_OR))
        return a;
    if (opcode == IR_SUB)
        return fold_pointer_difference(editor, id, a, b);
    return opcode == IR_OR ? fold_bit_fields(editor, id) : id;
}

// ---- Casts ----

static bool extends(const Editor *editor, ValueId value) {
    return edit_is(editor, value, IR_ZEXT) || edit_is(editor, value, IR_SEXT);
}

// Makes the cast one of `source` instead.
static ValueId recast(Editor *editor, ValueId id, IrOpcode opcode, ValueId source) {
    Instruction *cast = edit_at(editor, id);
    cast->opcode = (uint8_t)opcode;
    cast->flags &= ~FLAGS_THAT_MAKE_POISON;
    edit_set_operand(editor, id, 0, source);
    return edit_type(editor, source) == cast->type ? source : id;
}

static ValueId fold_cast_of_cast(Editor *editor, ValueId id) {
    IrOpcode opcode = edit_at(editor, id)->opcode;
    const Type *type = edit_type(editor, id);
    ValueId operand = edit_operand(editor, id, 0);
    if (edit_type(editor, operand) == type)
        return operand;
    if (value_is_constant(operand) || !ir_opcode_is_cast(edit_at(editor, operand)->opcode))
        return opcode == IR_TRUNC ? fold_bit_fields(editor, id) : id;
    IrOpcode inner = edit_at(editor, operand)->opcode;
    ValueId source = edit_operand(editor, operand, 0);
    const Type *source_type = edit_type(editor, source),
               *middle = type_scalar(edit_type(editor, operand));
    switch (opcode) {
    case IR_TRUNC:
        if (inner != IR_TRUNC && !extends(editor, operand))
            return id;
        return recast(editor, id,
                      type_scalar(source_type)->bits < type_scalar(type)->bits ? inner : IR_TRUNC,
                      source);
    case IR_ZEXT:
    case IR_SEXT:
        return inner == IR_ZEXT || inner == opcode ? recast(editor, id, inner, source) : id;
    case IR_BITCAST: return inner == IR_BITCAST ? recast(editor, id, inner, source) : id;
    case IR_PTRTOINT:
    case IR_INTTOPTR:
        return inner == (opcode == IR_PTRTOINT ? IR_INTTOPTR : IR_PTRTOINT) &&
                       source_type == type && middle->bits >= type_scalar(type)->bits &&
                       !is_special_pointer(type) && !is_special_pointer(middle)
                   ? source
                   : id;
    default: return id;
    }
}

// ---- Compares and selects ----

// A weak symbol may be missing, and a kernel may have memory at address 0.
static bool is_never_null(const Editor *editor, ValueId pointer) {
    const Constant *constant = value_constant(editor->function, pointer);
    if (is_special_pointer(edit_type(editor, pointer)) ||
        (editor->function->global->attributes->hints & HINT_NULL_IS_VALID))
        return false;
    if (!constant)
        return edit_is(editor, pointer, IR_ALLOCA);
    return constant->kind == CONSTANT_GLOBAL && !constant->offset &&
           constant->global->is_definition && constant->global->kind <= GLOBAL_FUNCTION &&
           !constant->global->metadata.is_absolute;
}

// For a value that is one of two numbers, by a condition.
static ValueId compare_either(Editor *editor, ValueId id, ValueId condition, uint64_t if_true,
                              uint64_t if_false, uint64_t number) {
    IntPredicate predicate = edit_at(editor, id)->variant;
    unsigned width = edit_type(editor, edit_operand(editor, id, 0))->bits;
    bool when_true = evaluate_compare(predicate, width, if_true, number);
    if (when_true == evaluate_compare(predicate, width, if_false, number))
        return truth(editor, when_true);
    return when_true ? condition : emit_not(editor, id, condition);
}

static ValueId fold_compare_with_number(Editor *editor, ValueId id, ValueId a, uint64_t number) {
    IntPredicate predicate = edit_at(editor, id)->variant;
    const Type *type = edit_type(editor, a);
    uint64_t if_true, if_false;
    if (type->bits == 1)
        return compare_either(editor, id, a, 1, 0, number);
    if (extends(editor, a) && edit_type(editor, edit_operand(editor, a, 0))->bits == 1)
        return compare_either(editor, id, edit_operand(editor, a, 0),
                              edit_is(editor, a, IR_ZEXT) ? 1 : low_mask(type->bits), 0, number);
    if (edit_is(editor, a, IR_SELECT) && is_number(editor, edit_operand(editor, a, 1), &if_true) &&
        is_number(editor, edit_operand(editor, a, 2), &if_false))
        return compare_either(editor, id, edit_operand(editor, a, 0), if_true, if_false, number);
    if (number == 0 && (predicate == INT_ULT || predicate == INT_UGE))
        return truth(editor, predicate == INT_UGE);
    if (number == 0 && int_predicate_is_equality(predicate) && type->kind == TYPE_POINTER &&
        is_never_null(editor, a))
        return truth(editor, predicate == INT_NE);
    return id;
}

static ValueId fold_comparison(Editor *editor, ValueId id) {
    Instruction *compare = edit_at(editor, id);
    if (value_is_constant(edit_operand(editor, id, 0)) &&
        !value_is_constant(edit_operand(editor, id, 1))) {
        swap_operands(editor, id, 0);
        compare->variant = (uint8_t)int_predicate_swapped(compare->variant);
    }
    ValueId a = edit_operand(editor, id, 0), b = edit_operand(editor, id, 1);
    uint64_t number;
    int64_t offset_a, offset_b;
    if (is_number(editor, b, &number))
        return fold_compare_with_number(editor, id, a, number);
    if (base_of(editor, a, &offset_a) == base_of(editor, b, &offset_b) &&
        (offset_a == offset_b || int_predicate_is_equality(compare->variant)))
        return truth(
            editor, evaluate_compare(compare->variant, 64, (uint64_t)offset_a, (uint64_t)offset_b));
    return id;
}

static ValueId fold_selection(Editor *editor, ValueId id) {
    ValueId condition = edit_operand(editor, id, 0);
    if (edit_is(editor, condition, IR_XOR) &&
        is_number_equal_to(editor, edit_operand(editor, condition, 1), 1)) {
        edit_set_operand(editor, id, 0, condition = edit_operand(editor, condition, 0));
        swap_operands(editor, id, 1);
    }
    ValueId if_true = edit_operand(editor, id, 1), if_false = edit_operand(editor, id, 2);
    const Type *type = edit_type(editor, id);
    uint64_t number;
    if (is_number(editor, condition, &number))
        return number ? if_true : if_false;
    if (if_true == if_false)
        return if_true;
    if (type->kind != TYPE_INTEGER)
        return id;
    bool is_inverted =
        is_number_equal_to(editor, if_true, 0) && is_number_equal_to(editor, if_false, 1);
    if (!is_inverted &&
        !(is_number_equal_to(editor, if_true, 1) && is_number_equal_to(editor, if_false, 0)))
        return id;
    condition = is_inverted ? emit_not(editor, id, condition) : condition;
    return type->bits == 1 ? condition : edit_emit(editor, id, IR_ZEXT, type, condition);
}

// ---- Addresses and aggregates ----

// An address with constant indices becomes its base plus bytes.
static ValueId fold_offset(Editor *editor, ValueId id) {
    int64_t offset, more;
    if (!adds_constant_offset(editor, id, &offset))
        return id;
    if (offset == 0) // then it may have no index, and so no room for one
        return edit_operand(editor, id, 0);
    ValueId base = base_of(editor, edit_operand(editor, id, 0), &more);
    const Type *type = edit_type(editor, id);
    const Constant *constant = value_constant(editor->function, base);
    offset = sign_extend((uint64_t)offset + (uint64_t)more, type->bits);
    if (offset == 0)
        return base;
    if (constant && constant->kind == CONSTANT_GLOBAL) {
        Constant *moved = arena_copy(editor->lasting, Constant, constant, 1);
        moved->offset = sign_extend((uint64_t)moved->offset + (uint64_t)offset, type->bits);
        return edit_constant(editor, moved);
    }
    edit_set_operand(editor, id, 0, base);
    edit_set_operand(editor, id, 1,
                     edit_scalar(editor, edit_integer_type(editor, type->bits), (uint64_t)offset));
    edit_at(editor, id)->element_type = edit_integer_type(editor, 8);
    edit_at(editor, id)->operand_count = 2;
    return id;
}

// Follows the indices of a path from `done` on, within a member that holds the wanted one.
static ValueId emit_rest_of_path(Editor *editor, ValueId id, ValueId member, uint32_t done) {
    const MemberPath *path = edit_at(editor, id)->path;
    Folder folder = edit_folder(editor);
    for (; done < path->index_count; done++) {
        const Constant *constant = value_constant(editor->function, member);
        member = constant ? edit_constant(editor,
                                          constant_member(&folder, constant, path->indices[done]))
                          : emit_member(editor, id, member, path->indices[done], NO_VALUE);
    }
    return member;
}

// Looks past the insertions of other members.
static ValueId fold_extraction(Editor *editor, ValueId id) {
    const MemberPath *wanted = edit_at(editor, id)->path;
    ValueId aggregate = edit_operand(editor, id, 0);
    for (unsigned steps = 0;
         steps < LONGEST_INSERTION_CHAIN && edit_is(editor, aggregate, IR_INSERTVALUE); steps++) {
        const MemberPath *inserted = edit_at(editor, aggregate)->path;
        uint32_t common = MIN(wanted->index_count, inserted->index_count);
        if (memcmp(wanted->indices, inserted->indices, common * sizeof(uint32_t)) == 0)
            return common == inserted->index_count
                       ? emit_rest_of_path(editor, id, edit_operand(editor, aggregate, 1), common)
                       : id;
        edit_set_operand(editor, id, 0, aggregate = edit_operand(editor, aggregate, 0));
    }
    return value_is_constant(aggregate) ? emit_rest_of_path(editor, id, aggregate, 0) : id;
}

static ValueId fold_lane_extraction(Editor *editor, ValueId id) {
    uint64_t wanted, inserted;
    ValueId vector = edit_operand(editor, id, 0);
    if (!is_number(editor, edit_operand(editor, id, 1), &wanted))
        return id;
    for (unsigned steps = 0;
         steps < LONGEST_INSERTION_CHAIN && edit_is(editor, vector, IR_INSERTELEMENT) &&
         is_number(editor, edit_operand(editor, vector, 2), &inserted);
         steps++) {
        if (inserted == wanted)
            return edit_operand(editor, vector, 1);
        vector = edit_operand(editor, vector, 0);
    }
    return id;
}

// ---- Branches ----

// Equal constants are one value. A branch on an undefined one may go either way.
uint32_t edge_taken(const Editor *editor, ValueId terminator, ValueId condition) {
    const Instruction *instruction = edit_at(editor, terminator);
    const Constant *constant =
        condition == NO_VALUE ? NULL : value_constant(editor->function, condition);
    if ((instruction->opcode != IR_BR && instruction->opcode != IR_SWITCH) || !constant ||
        (constant->kind != CONSTANT_SCALAR && constant->kind != CONSTANT_UNDEFINED))
        return NO_EDGE;
    if (instruction->opcode == IR_BR)
        return constant->kind == CONSTANT_UNDEFINED || constant->bits == 0;
    for (uint32_t edge = 1; edge < instruction->operand_count; edge++)
        if (edit_operand(editor, terminator, edge) == condition)
            return edge;
    return 0;
}

// ---- Any instruction ----

// llvm.is.constant stays until the end if it is not true yet, and is then lowered as false.
static ValueId fold_call(Editor *editor, ValueId id) {
    uint64_t number;
    bool is_true = intrinsic_of(editor, id) == INTRINSIC_IS_CONSTANT &&
                   is_number(editor, edit_operand(editor, id, 1), &number);
    return is_true ? truth(editor, true) : id;
}

ValueId fold_instruction(const Optimizer *optimizer, ValueId id) {
    Editor *editor = optimizer->editor;
    IrOpcode opcode = edit_at(editor, id)->opcode;
    const Type *type = edit_type(editor, id);
    if (opcode <= IR_FCMP && type->kind != TYPE_VECTOR) {
        ValueId constant = fold_constants(editor, id);
        if (constant != id)
            return constant;
    }
    if (ir_opcode_is_cast(opcode))
        return fold_cast_of_cast(editor, id);
    switch (opcode) {
    case IR_ICMP: return type->kind == TYPE_INTEGER ? fold_comparison(editor, id) : id;
    case IR_SELECT: return fold_selection(editor, id);
    case IR_GETELEMENTPTR: return fold_offset(editor, id);
    case IR_EXTRACTVALUE: return fold_extraction(editor, id);
    case IR_EXTRACTELEMENT: return fold_lane_extraction(editor, id);
    case IR_CALL: return fold_call(editor, id);
    default:
        return opcode <= IR_XOR && type->kind == TYPE_INTEGER ? fold_integer_operation(editor, id)
                                                              : id;
    }
}
