// Each older form of an intrinsic has one argument more than the present one.
#include "read/upgrade.h"

enum { MOST_STEPS = 16 };

typedef struct OldForm {
    uint8_t argument_count; // 0 if there is no older form
    uint8_t dropped;        // the argument that is gone
    uint8_t aligned;        // if that was an alignment, a bit for each argument that it was of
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

bool call_is_outdated(Intrinsic intrinsic, const CallSite *call) {
    uint32_t count = old_form(intrinsic).argument_count;
    return count && call->argument_count == count && call->function_type->count == count;
}

static void remove_item(void *items, size_t count, size_t index, size_t size) {
    char *item = (char *)items + index * size;
    memmove(item, item + size, (count - index - 1) * size);
}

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

// A lifetime marker now names its alloca itself. With typed pointers it named a cast of it.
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

void upgrade_call(FunctionBuilder *builder, ValueId value) {
    Function *function = builder->function;
    Arena *arena = builder->arena;
    Instruction *instruction = &function->instructions.items[value];
    ValueId *operands = function->operands.items + instruction->first_operand;
    Intrinsic intrinsic = value_constant(function, operands[0])->global->intrinsic;
    OldForm form = old_form(intrinsic);
    CallSite *call = arena_copy(arena, CallSite, instruction->call, 1);
    uint32_t count = call->argument_count--;
    ValueId dropped = operands[1 + form.dropped];

    ParameterAttributes *attributes =
        arena_copy(arena, ParameterAttributes, call->argument_attributes, count);
    for (uint32_t i = 0; i < count; i++)
        if (form.aligned >> i & 1)
            attributes[i].alignment = given_alignment(value_constant(function, dropped));
    remove_item(attributes, count, form.dropped, sizeof *attributes);
    call->argument_attributes = attributes;

    const Type **parameters = arena_copy(arena, const Type *, call->function_type->members, count);
    remove_item((void *)parameters, count, form.dropped, sizeof(const Type *));
    Type description = {.kind = TYPE_FUNCTION,
                        .element = instruction->type,
                        .members = parameters,
                        .count = count - 1};
    call->function_type = type_intern(builder->types, &description, instruction->location);

    OperandBundle *bundles = arena_copy(arena, OperandBundle, call->bundles, call->bundle_count);
    for (uint32_t i = 0; i < call->bundle_count; i++)
        bundles[i].first_operand--;
    call->bundles = bundles;

    function_forget_use(function, dropped);
    remove_item(operands, instruction->operand_count--, 1 + form.dropped, sizeof *operands);
    instruction->call = call;
    if (intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END)
        point_at_alloca(function, &operands[1]);
}
