// Instructions in the terms of DWARF expressions.
#include "ir/debug_arithmetic.h"

unsigned dwarf_operation_for(IrOpcode opcode) {
    static const uint8_t operations[] = {
        [IR_ADD] = DW_OP_plus, [IR_SUB] = DW_OP_minus, [IR_MUL] = DW_OP_mul,
        [IR_SHL] = DW_OP_shl,  [IR_LSHR] = DW_OP_shr,  [IR_ASHR] = DW_OP_shra,
        [IR_AND] = DW_OP_and,  [IR_OR] = DW_OP_or,     [IR_XOR] = DW_OP_xor};
    return opcode < COUNT_OF(operations) ? operations[opcode] : 0;
}

uint64_t expression_take_offset(DebugExpression *expression) {
    const uint64_t *words = expression->words;
    if (expression->count < 2 || words[0] != DW_OP_plus_uconst)
        return 0;
    *expression = (DebugExpression){words + 2, expression->count - 2};
    return words[1];
}

bool find_element_offset(const Function *function, const Instruction *instruction,
                         ElementOffset *offset) {
    const ValueId *operands = instruction_operands(function, instruction);
    const Type *indexed = instruction->element_type;
    offset->constant = offset->index_count = 0;
    if (instruction->operand_count > 1 + MOST_INDICES)
        return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Constant *literal = value_constant(function, operands[i]);
        bool is_small = literal && literal->kind == CONSTANT_SCALAR && literal->type->bits <= 64;
        if (i > 1 && indexed->kind == TYPE_STRUCT) {
            if (!is_small)
                return false;
            offset->constant += indexed->offsets[literal->bits];
            indexed = indexed->members[literal->bits];
            continue;
        }
        indexed = i > 1 ? indexed->element : indexed;
        if (is_small) {
            offset->constant +=
                (uint64_t)sign_extend(literal->bits, literal->type->bits) * indexed->size;
        } else {
            offset->scales[offset->index_count] = indexed->size;
            offset->indices[offset->index_count++] = operands[i];
        }
    }
    return true;
}
