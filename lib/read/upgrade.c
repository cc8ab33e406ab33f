// Upgrades calls that an older LLVM wrote. The older form of an intrinsic has one argument more
// than the current one, or lacks some flags at its end. An older callbr passes its labels as
// arguments too.
#include "read/upgrade.h"

#include "read/text/names.h"

enum { MOST_STEPS = 16 };

typedef struct OldForm {
    uint8_t argument_count; // 0 if there is no older form
    uint8_t dropped;        // the argument that is gone
    uint8_t aligned;        // if it was an alignment, a bit for each argument that it applied to
} OldForm;

static OldForm old_form(Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END: return (OldForm){2, 0, 0};
    case INTRINSIC_MASKED_LOAD:
    case INTRINSIC_MASKED_GATHER: return (OldForm){4, 1, 1 << 0};
    case INTRINSIC_MASKED_STORE:
    case INTRINSIC_MASKED_SCATTER: return (OldForm){4, 2, 1 << 1};
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMMOVE: return (OldForm){5, 3, 1 << 0 | 1 << 1};
    case INTRINSIC_MEMSET: return (OldForm){5, 3, 1 << 0};
    case INTRINSIC_DBG_VALUE: return (OldForm){4, 1, 0};
    default: return (OldForm){0};
    }
}

// How many flags have been added since the form with this many arguments. Each means false.
static uint32_t missing_flags(Intrinsic intrinsic, uint32_t count) {
    if (intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
        return count == 1;
    return intrinsic == INTRINSIC_OBJECTSIZE && (count == 2 || count == 3) ? 4 - count : 0;
}

bool call_is_outdated(Intrinsic intrinsic, const CallSite *call) {
    uint32_t count = call->argument_count;
    return count && call->function_type->count == count &&
           (count == old_form(intrinsic).argument_count || missing_flags(intrinsic, count));
}

// ---- Changing a call's arguments ----

static ValueId add_constant(FunctionBuilder *builder, const Constant *constant) {
    Function *function = builder->function;
    array_push(builder->arena, &function->constants, constant);
    return (function->constants.count - 1) | CONSTANT_VALUE;
}

// Replaces `removed` arguments from `first` on with `added` ones that are false. The operands move
// to the end of the function's. Returns the attributes of the new arguments, which the caller may
// change.
static ParameterAttributes *splice_arguments(FunctionBuilder *builder, Instruction *instruction,
                                             uint32_t first, uint32_t removed, uint32_t added) {
    Function *function = builder->function;
    Arena *arena = builder->arena;
    Folder folder = {builder->types, arena, instruction->location};
    const Instruction old = *instruction;
    const Type *flag = type_integer(builder->types, 1, old.location);
    CallSite *call = arena_copy(arena, CallSite, old.call, 1);
    call->argument_count += added - removed;
    ParameterAttributes *attributes =
        arena_zeroed(arena, ParameterAttributes, call->argument_count);
    const Type **parameters = arena_new(arena, const Type *, call->argument_count);

    instruction->first_operand = function->operands.count;
    instruction->operand_count += added - removed;
    for (uint32_t i = 0; i < removed; i++)
        function_forget_use(function, instruction_operands(function, &old)[1 + first + i]);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        bool is_new = i > first && i <= first + added;
        uint32_t source = i <= first ? i : i - added + removed;
        ValueId value = is_new ? add_constant(builder, constant_zero(&folder, flag))
                               : instruction_operands(function, &old)[source];
        builder_add_operand(builder, value);
        if (i == 0 || i > call->argument_count)
            continue;
        parameters[i - 1] = is_new ? flag : old.call->function_type->members[source - 1];
        if (!is_new)
            attributes[i - 1] = old.call->argument_attributes[source - 1];
    }

    OperandBundle *bundles = arena_copy(arena, OperandBundle, call->bundles, call->bundle_count);
    for (uint32_t i = 0; i < call->bundle_count; i++)
        bundles[i].first_operand += added - removed;
    Type description = {.kind = TYPE_FUNCTION,
                        .element = old.type,
                        .members = parameters,
                        .count = call->argument_count};
    call->function_type = type_intern(builder->types, &description, old.location);
    call->argument_attributes = attributes;
    call->bundles = bundles;
    instruction->call = call;
    return attributes;
}

// ---- Intrinsics ----

// 0 if the argument gives none.
static uint32_t given_alignment(const Constant *argument) {
    bool is_valid = argument && argument->kind == CONSTANT_SCALAR && argument->type->bits == 32 &&
                    is_power_of_two(argument->bits);
    return is_valid ? (uint32_t)argument->bits : 0;
}

static bool keeps_address(const Function *function, const Instruction *instruction) {
    if (instruction->opcode != IR_GETELEMENTPTR)
        return instruction->opcode == IR_BITCAST;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Constant *index =
            value_constant(function, instruction_operands(function, instruction)[i]);
        if (i > MOST_STEPS || !index || !constant_is_zero(index))
            return false;
    }
    return true;
}

// A lifetime marker must name its alloca directly. In IR with typed pointers it names a cast of the
// alloca, so this looks through the casts.
static void point_at_alloca(Function *function, ValueId *operand) {
    ValueId value = *operand;
    for (unsigned step = 0; step < MOST_STEPS && !value_is_constant(value); step++) {
        Instruction *definition = &function->instructions.items[value];
        if (definition->opcode == IR_ALLOCA && definition->type == value_type(function, *operand)) {
            instruction_count_use(definition);
            function_forget_use(function, *operand);
            *operand = value;
        }
        if (!keeps_address(function, definition))
            return;
        value = instruction_operands(function, definition)[0];
    }
}

static void upgrade_intrinsic(FunctionBuilder *builder, Instruction *instruction,
                              Intrinsic intrinsic) {
    Function *function = builder->function;
    uint32_t count = instruction->call->argument_count;
    OldForm form = old_form(intrinsic);
    if (!form.argument_count) {
        splice_arguments(builder, instruction, count, 0, missing_flags(intrinsic, count));
        return;
    }
    ValueId dropped = instruction_operands(function, instruction)[1 + form.dropped];
    ParameterAttributes *attributes = splice_arguments(builder, instruction, form.dropped, 1, 0);
    for (uint32_t i = 0; i < form.dropped; i++)
        if (form.aligned >> i & 1)
            attributes[i].alignment = given_alignment(value_constant(function, dropped));
    if (intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END)
        point_at_alloca(function, &function->operands.items[instruction->first_operand + 1]);
}

// ---- Labels of inline assembly ----

static bool is_address_of(const FunctionBuilder *builder, ValueId value, BlockId id) {
    const Function *function = builder->function;
    const Constant *address = value_constant(function, value);
    if (!address || address->kind != CONSTANT_BLOCK_ADDRESS ||
        address->block_address->function != function->global)
        return false;
    const Block *block = &function->blocks.items[id];
    return text_equal(address->block_address->block_name,
                      block->name.length
                          ? block->name
                          : name_text(name_from_number(block->number), builder->arena));
}

// Marks the constraints of the arguments from `first` on as those of labels.
static Text mark_label_constraints(Text constraints, uint32_t first, Arena *arena) {
    Buffer marked = {.arena = arena};
    for (uint32_t argument = 0; constraints.length;) {
        Text constraint = text_take_until(&constraints, ',');
        bool has_argument =
            !text_starts_with(constraint, "~") &&
            (!text_starts_with(constraint, "=") || text_starts_with(constraint, "=*"));
        buffer_text(&marked, has_argument && argument++ >= first ? TEXT("!i") : constraint);
        if (constraints.length)
            buffer_char(&marked, ',');
    }
    return buffer_contents(&marked);
}

// Up to LLVM 14, the last arguments are the addresses of the labels, in their order.
static void upgrade_labels(FunctionBuilder *builder, Instruction *instruction, const Block *block,
                           const Constant *callee) {
    Function *function = builder->function;
    Arena *arena = builder->arena;
    Text constraints = callee->inline_asm->constraints;
    uint32_t count = instruction->call->argument_count, labels = block->successor_count - 1;
    if (!labels || labels > count || count != instruction->call->function_type->count ||
        memchr(constraints.bytes, '!', constraints.length))
        return;
    for (uint32_t i = 1; i <= labels; i++)
        if (!is_address_of(builder, instruction_operands(function, instruction)[count - labels + i],
                           function->successors.items[block->first_successor + i].block))
            return;
    splice_arguments(builder, instruction, count - labels, labels, 0);
    InlineAsm *assembly = arena_copy(arena, InlineAsm, callee->inline_asm, 1);
    assembly->constraints = mark_label_constraints(constraints, count - labels, arena);
    Constant *upgraded = arena_copy(arena, Constant, callee, 1);
    upgraded->inline_asm = assembly;
    function->operands.items[instruction->first_operand] = add_constant(builder, upgraded);
}

void upgrade_calls(FunctionBuilder *builder, const IndexArray *calls) {
    Function *function = builder->function;
    const Block *block = function->blocks.items;
    array_for_each (value, calls) {
        Instruction *instruction = &function->instructions.items[*value];
        const Constant *callee =
            value_constant(function, *instruction_operands(function, instruction));
        while (block != &array_last(&function->blocks) && block[1].first_instruction <= *value)
            block++;
        if (instruction->opcode != IR_CALLBR)
            upgrade_intrinsic(builder, instruction, callee->global->intrinsic);
        else if (callee && callee->kind == CONSTANT_INLINE_ASM)
            upgrade_labels(builder, instruction, block, callee);
    }
}
