// Writing DWARF expressions that compute a value or an address.
//
// DWARF's stack machine computes in whole words. The IR computes in the width of each value, and a
// register may hold anything in the bits above that. So each number on the stack is given a width,
// which is how many of its low bits are right. It is extended before any operation whose result
// depends on the other bits.
#include "debug/locator.h"

enum { DEEPEST_STACK = 16 };
enum { SHORT_FORM_COUNT = 32 }; // registers 0 to 31 have one-byte operations of their own

void push_number(Locator *locator, uint64_t number) {
    data_push_number(locator->out, (int64_t)number, locator->code->module->address_size);
}

Locator start_locator(DebugCode *code, Data *out) {
    uint32_t count = code->function->instructions.count, index = 0;
    uint32_t *first_part = arena_new(code->arena, uint32_t, count + 1);
    for (ValueId value = 0; value <= count; value++) {
        while (index < code->tracker->parts.count &&
               code->tracker->parts.items[index].value < value)
            index++;
        first_part[value] = index;
    }
    return (Locator){code, first_part, .out = out};
}

// ---- Places ----

Place locator_place(Locator *locator, MachineValue value) {
    return find_place(locator->code, value, locator->point, &locator->until);
}

static void write_register(Locator *locator, Register reg, unsigned short_form,
                           unsigned long_form) {
    unsigned number = locator->code->machine->tables->registers[reg].dwarf_number;
    data_byte(locator->out, number < SHORT_FORM_COUNT ? short_form + number : long_form);
    if (number >= SHORT_FORM_COUNT)
        data_unsigned(locator->out, number);
}

void locate_register(Locator *locator, Register reg) {
    write_register(locator, reg, DW_OP_reg0, DW_OP_regx);
}

// Takes vscale times that many bytes from the top of the stack.
static void subtract_scaled(Locator *locator, uint64_t bytes) {
    const ScalableAbi *scalable = locator->code->machine->abi->scalable;
    data_byte(locator->out, DW_OP_bregx);
    data_unsigned(locator->out, scalable->size_register);
    data_signed(locator->out, 0);
    data_byte(locator->out, DW_OP_constu);
    data_unsigned(locator->out, bytes / scalable->size_divisor);
    data_byte(locator->out, DW_OP_mul);
    data_byte(locator->out, DW_OP_minus);
}

// Slots are addressed from DW_AT_frame_base. That is the caller's stack pointer, so an offset from
// it is right even while this function's stack pointer moves.
bool push_slot_address(Locator *locator, SlotId slot, int64_t offset) {
    const Frame *frame = &locator->code->machine->frame;
    if (!locator_place(locator, FRAME_VALUE))
        return false;
    const Slot *own = &frame->slots.items[slot];
    bool is_in_area = slot_is_in_scalable_area(own);
    int64_t placed = frame->slots.items[is_in_area ? SLOT_ABOVE_OUTGOING : slot].offset;
    uint64_t start = slot == SLOT_INCOMING ? 0 : (uint64_t)placed - frame->size - frame->tail_room;
    data_byte(locator->out, DW_OP_fbreg);
    data_signed(locator->out, (int64_t)(start + (uint64_t)offset));
    if (own->is_scalable)
        subtract_scaled(locator,
                        is_in_area ? frame->scalable_size - (uint64_t)own->offset : own->size);
    return true;
}

// Pushes the value that a register had on entry to the function, if `value` is one. A debugger
// recovers it from the caller's description of the call. This is not done within an inlined call,
// where gdb 13 would use the registers of the wrong frame.
static bool push_entry_value(Locator *locator, MachineValue value) {
    const DebugCode *code = locator->code;
    if (value >= FRAME_VALUE || !code->tracker->has_call_sites || locator->scope->inlined_at ||
        code->machine->tables->registers[value].dwarf_number >= SHORT_FORM_COUNT)
        return false;
    data_byte(locator->out, code->module->version >= 5 ? DW_OP_entry_value : DW_OP_GNU_entry_value);
    data_unsigned(locator->out, 1);
    locate_register(locator, (Register)value);
    return true;
}

// Pushes the value plus `offset`: from its register, or from its slot, or else as an entry value.
static bool push_machine_value(Locator *locator, MachineValue value, int64_t offset) {
    Place place = locator_place(locator, value);
    if (place && !is_slot(place)) {
        write_register(locator, (Register)place, DW_OP_breg0, DW_OP_bregx);
        data_signed(locator->out, offset);
        return true;
    }
    if (place && push_slot_address(locator, place - FIRST_SLOT_PLACE, 0))
        data_byte(locator->out, DW_OP_deref);
    else if (!push_entry_value(locator, value))
        return false;
    data_add_offset(locator->out, offset);
    return true;
}

bool push_argument_address(Locator *locator, int64_t offset) {
    return !locator->code->tracker->overwrites_arguments &&
           push_slot_address(locator, SLOT_INCOMING, offset);
}

bool push_source(Locator *locator, const Source *source) {
    switch (source->kind) {
    case SOURCE_MACHINE_VALUE: return push_machine_value(locator, source->index, source->offset);
    case SOURCE_SLOT: return push_slot_address(locator, source->index, source->offset);
    case SOURCE_CONSTANT: push_number(locator, (uint64_t)source->offset); return true;
    case SOURCE_SYMBOL:
        data_push_symbol(locator->out, source->symbol, source->offset,
                         locator->code->module->address_size);
        return true;
    case SOURCE_STACK:
        if (!push_argument_address(locator, source->offset))
            return false;
        data_byte(locator->out, DW_OP_deref);
        return true;
    default: return false;
    }
}

// ---- IR values. A function that returns a width returns 0 if it has failed. ----

void extend_top(Locator *locator, unsigned width, bool by_sign) {
    if (width >= word_bits(locator))
        return;
    if (by_sign) {
        push_number(locator, word_bits(locator) - width);
        data_byte(locator->out, DW_OP_shl);
    }
    push_number(locator, by_sign ? word_bits(locator) - width : low_mask(width));
    data_byte(locator->out, by_sign ? DW_OP_shra : DW_OP_and);
}

// Applies an operation to the two numbers on top, whose widths are `left` and `right`, and returns
// the width of the result. Shifts, divisions and comparisons have their operands extended first.
static unsigned apply(Locator *locator, uint64_t operation, unsigned left, unsigned right) {
    bool is_shift = operation >= DW_OP_shl && operation <= DW_OP_shra;
    bool is_equality = operation == DW_OP_eq || operation == DW_OP_ne;
    bool by_sign = operation == DW_OP_shra || operation == DW_OP_div;
    unsigned width = is_shift ? left : MIN(left, right);
    if (!left || !right)
        return 0;
    if (is_shift)
        extend_top(locator, right, false);
    else if (is_equality || by_sign)
        extend_top(locator, width, by_sign);
    if ((is_equality || by_sign || operation == DW_OP_shr) && width < word_bits(locator)) {
        data_byte(locator->out, DW_OP_swap);
        extend_top(locator, width, by_sign);
        data_byte(locator->out, DW_OP_swap);
    }
    data_byte(locator->out, (unsigned)operation);
    return is_equality ? word_bits(locator) : width;
}

unsigned stack_width(const Locator *locator, const Type *type) {
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
    return is_number && type->bits <= word_bits(locator) ? type->bits : 0;
}

static bool push_constant(Locator *locator, const Constant *constant) {
    if (constant->kind == CONSTANT_SCALAR) {
        push_number(locator, (uint64_t)sign_extend(constant->bits, constant->type->bits));
        return true;
    }
    return constant->kind == CONSTANT_GLOBAL && !constant->global->is_emulated &&
           symbol_has_fixed_address(&constant->global->symbol) &&
           push_source(locator,
                       &(Source){SOURCE_SYMBOL, 0, constant->offset, &constant->global->symbol});
}

static unsigned push_value(Locator *locator, ValueId value, unsigned depth);

static bool push_element_pointer(Locator *locator, const Instruction *instruction, unsigned depth) {
    const Function *function = locator->code->function;
    ElementOffset offset;
    if (!find_element_offset(function, instruction, &offset) ||
        !push_value(locator, instruction_operands(function, instruction)[0], depth))
        return false;
    for (unsigned i = 0; i < offset.index_count; i++) {
        unsigned width = push_value(locator, offset.indices[i], depth);
        if (!width)
            return false;
        extend_top(locator, width, true);
        if (offset.scales[i] != 1) {
            push_number(locator, offset.scales[i]);
            data_byte(locator->out, DW_OP_mul);
        }
        data_byte(locator->out, DW_OP_plus);
    }
    data_add_offset(locator->out, (int64_t)offset.constant);
    return true;
}

// Salvages a value that is in no place, as when it was folded into an address, by computing it
// again from its operands.
static bool push_from_operands(Locator *locator, const Instruction *instruction, unsigned depth) {
    const ValueId *operands = instruction_operands(locator->code->function, instruction);
    unsigned width;
    switch (instruction->opcode) {
    case IR_GETELEMENTPTR: return push_element_pointer(locator, instruction, depth);
    case IR_FREEZE:
    case IR_BITCAST:
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ZEXT:
    case IR_SEXT:
        width = push_value(locator, operands[0], depth);
        if (width && width < instruction->type->bits)
            extend_top(locator, width, instruction->opcode == IR_SEXT);
        return width;
    default:
        if (!dwarf_operation_for(instruction->opcode))
            return false;
        width = push_value(locator, operands[0], depth);
        return width && apply(locator, dwarf_operation_for(instruction->opcode), width,
                              push_value(locator, operands[1], depth));
    }
}

// Pushes an IR value and returns its width. If the value is nowhere, it is salvaged from operands
// that are at most `depth` operations away.
static unsigned push_value(Locator *locator, ValueId value, unsigned depth) {
    const Function *function = locator->code->function;
    unsigned width = stack_width(locator, value_type(function, value));
    if (!width || value_is_constant(value))
        return width && push_constant(locator, value_constant(function, value)) ? width : 0;
    uint32_t first = locator->first_part[value];
    if (first < locator->first_part[value + 1] &&
        locator->code->tracker->parts.items[first].bits == width &&
        push_source(locator, &locator->code->tracker->parts.items[first].source))
        return width;
    return depth && push_from_operands(locator, &function->instructions.items[value], depth - 1)
               ? width
               : 0;
}

// ---- Translating a DIExpression ----

typedef struct Evaluator {
    Locator *locator;
    const Definition *definition;
    unsigned widths[DEEPEST_STACK], depth; // of the numbers on DWARF's stack
    const uint64_t *previous;              // the operation before this one, or NULL
} Evaluator;

// Records the width of a number that has just been pushed. False if that is 0 or the stack is full.
static bool push_width(Evaluator *evaluator, unsigned width) {
    if (evaluator->depth == DEEPEST_STACK)
        return false;
    evaluator->widths[evaluator->depth++] = width;
    return width != 0;
}

// Translates DW_OP_LLVM_convert to `bits` bits. LLVM writes an extension as a pair of conversions,
// of which the first gives the type to extend from, and so whether it is signed.
static unsigned convert(Evaluator *evaluator, uint64_t bits, unsigned width) {
    const uint64_t *previous = evaluator->previous;
    if (bits <= width)
        return (unsigned)bits;
    if (!previous || previous[0] != DW_OP_LLVM_convert || bits > word_bits(evaluator->locator))
        return 0;
    extend_top(evaluator->locator, width, previous[2] == DW_ATE_signed);
    return (unsigned)bits;
}

static unsigned extract_bits(Locator *locator, const uint64_t *words, unsigned width) {
    if (!words[2] || words[1] > width || words[2] > width - words[1])
        return 0;
    push_number(locator, words[1]);
    data_byte(locator->out, DW_OP_shr);
    extend_top(locator, (unsigned)words[2], words[0] == DW_OP_LLVM_extract_bits_sext);
    return word_bits(locator);
}

// Translates an operation on the top number, whose width is `width`. Returns the result's width.
static unsigned evaluate_unary(Evaluator *evaluator, const uint64_t *words, unsigned width) {
    Locator *locator = evaluator->locator;
    DebugExpression own = {words, operation_length(words[0])};
    switch (words[0]) {
    case DW_OP_LLVM_tag_offset: return width;
    case DW_OP_LLVM_convert: return convert(evaluator, words[1], width);
    case DW_OP_LLVM_extract_bits_sext:
    case DW_OP_LLVM_extract_bits_zext: return extract_bits(locator, words, width);
    case DW_OP_deref:
    case DW_OP_deref_size:
        return width == word_bits(locator) && data_copy_operations(locator->out, own) ? width : 0;
    case DW_OP_plus_uconst:
    case DW_OP_neg:
    case DW_OP_not: return data_copy_operations(locator->out, own) ? width : 0;
    default: return 0;
    }
}

// Translates one operation, or returns false. Remainders and comparisons for order are refused,
// because LLVM writes the same operation for the signed and the unsigned one.
static bool evaluate_operation(Evaluator *evaluator, const uint64_t *words) {
    Locator *locator = evaluator->locator;
    const Definition *definition = evaluator->definition;
    unsigned *widths = evaluator->widths;
    switch (words[0]) {
    case DW_OP_LLVM_arg:
        return words[1] < definition->operand_count &&
               push_width(evaluator,
                          push_value(locator, definition->operands[words[1]], SALVAGE_DEPTH));
    case DW_OP_constu:
    case DW_OP_consts:
    case DW_OP_lit0:
    case DW_OP_lit1:
        push_number(locator, words[0] >= DW_OP_lit0 ? words[0] - DW_OP_lit0 : words[1]);
        return push_width(evaluator, word_bits(locator));
    case DW_OP_and:
    case DW_OP_div:
    case DW_OP_minus:
    case DW_OP_mul:
    case DW_OP_or:
    case DW_OP_plus:
    case DW_OP_shl ... DW_OP_xor:
    case DW_OP_eq:
    case DW_OP_ne:
        if (evaluator->depth < 2)
            return false;
        evaluator->depth -= 2;
        return push_width(evaluator, apply(locator, words[0], widths[evaluator->depth],
                                           widths[evaluator->depth + 1]));
    default:
        return evaluator->depth &&
               push_width(evaluator, evaluate_unary(evaluator, words, widths[--evaluator->depth]));
    }
}

// An expression pushes its operands with DW_OP_LLVM_arg. If it has no such operation, it starts
// with its one operand already on the stack.
unsigned evaluate_definition(Locator *locator, const Definition *definition) {
    Evaluator evaluator = {.locator = locator, .definition = definition};
    const uint64_t *words = definition->expression.words,
                   *end = words + definition->expression.count;
    bool names_operands = false;
    for (const uint64_t *next = words; next < end; next += operation_length(*next))
        names_operands |= *next == DW_OP_LLVM_arg;
    if (!names_operands &&
        !push_width(&evaluator, push_value(locator, definition->operands[0], SALVAGE_DEPTH)))
        return 0;
    for (; words != end; evaluator.previous = words, words += operation_length(*words))
        if (end - words < operation_length(*words) || !evaluate_operation(&evaluator, words))
            return 0;
    return evaluator.depth ? evaluator.widths[evaluator.depth - 1] : 0;
}
