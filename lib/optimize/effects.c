// The effects of calls, and the sizes of instructions.
#include "optimize/effects.h"

#include "optimize/program.h"

// A front end need not give an intrinsic's declaration any attributes. These are the runs of
// ir/intrinsics.def that only compute.
static bool only_computes(Intrinsic intrinsic) {
    return (intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_PDEP) ||
           (intrinsic >= INTRINSIC_SQRT && intrinsic <= INTRINSIC_CONVERT_TO_FP16) ||
           intrinsic == INTRINSIC_EXPECT || intrinsic == INTRINSIC_IS_CONSTANT;
}

static unsigned effects_allowed_by(const FunctionAttributes *attributes) {
    unsigned effects = ALL_EFFECTS;
    if (attributes->flags & FUNCTION_WRITES_NO_MEMORY)
        effects &= ~EFFECT_STORES;
    if (attributes->flags & FUNCTION_NO_UNWIND)
        effects &= ~EFFECT_UNWINDS;
    if (attributes->hints & HINT_READS_NO_MEMORY)
        effects &= ~EFFECT_LOADS;
    if ((attributes->hints & HINT_ONLY_ARGUMENT_MEMORY) ||
        !(effects & (EFFECT_LOADS | EFFECT_STORES)))
        effects &= ~EFFECT_BEYOND_ARGUMENTS;
    if (attributes->hints & HINT_WILL_RETURN)
        effects &= ~EFFECT_MAY_STOP;
    return effects;
}

bool copies_an_argument(const CallSite *site) {
    for (uint32_t i = 0; i < site->argument_count; i++)
        if (site->argument_attributes[i].flags & PARAMETER_BY_VALUE)
            return true;
    return false;
}

unsigned effects_of_call(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    const CallSite *site = edit_at(editor, id)->call;
    const Constant *target = value_constant(editor->function, edit_operand(editor, id, 0));
    const Global *callee = direct_callee(editor->function, edit_operand(editor, id, 0));
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    if (intrinsic == INTRINSIC_ASSUME || intrinsic == INTRINSIC_EXPERIMENTAL_NOALIAS_SCOPE_DECL)
        return 0;
    if (target && target->kind == CONSTANT_INLINE_ASM)
        return target->inline_asm->may_unwind ? ALL_EFFECTS : ALL_EFFECTS & ~EFFECT_UNWINDS;
    if (site->bundle_count || site->tail == TAIL_REQUIRED || (!intrinsic && !optimizer->program))
        return ALL_EFFECTS;
    if (only_computes(intrinsic))
        return 0;
    if (is_block_operation(editor, id) || marks_lifetime(intrinsic))
        return copies_memory(intrinsic) ? EFFECT_LOADS | EFFECT_STORES : EFFECT_STORES;
    unsigned effects = effects_allowed_by(site->attributes);
    // A call of another type may pass as an integer what the callee takes for a pointer.
    bool agrees = callee && (intrinsic || callee->value_type == site->function_type);
    if (agrees)
        effects &= effects_allowed_by(callee->attributes);
    if (agrees && !intrinsic)
        effects &= summary_of(optimizer->program, callee)->effects;
    // Such an intrinsic may be volatile, or ordered in a way that no attribute states.
    if (intrinsic && (effects & (EFFECT_LOADS | EFFECT_STORES)))
        effects |= ALL_EFFECTS & ~EFFECT_UNWINDS;
    return copies_an_argument(site) ? effects | EFFECT_LOADS : effects;
}

// The callee may make a number or a plain pointer of it.
static bool passes_reference(const Editor *editor, ValueId call) {
    for (uint32_t i = 1; i < edit_at(editor, call)->operand_count; i++) {
        const Type *type = edit_type(editor, edit_operand(editor, call, i));
        if (is_special_pointer(type) || type_holds_references(type))
            return true;
    }
    return false;
}

// A collector may move a reference, which changes its number. A token ties its users to one place.
bool is_pure(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    const Instruction *instruction = edit_at(editor, id);
    switch (instruction->opcode) {
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ADDRSPACECAST:
        return !is_special_pointer(instruction->type) &&
               !is_special_pointer(edit_type(editor, edit_operand(editor, id, 0)));
    case IR_CALL:
        return instruction->type->kind != TYPE_TOKEN && instruction->type->kind != TYPE_VOID &&
               !is_special_pointer(instruction->type) && effects_of_call(optimizer, id) == 0 &&
               !passes_reference(editor, id);
    case IR_PHI: return false;
    case IR_GETELEMENTPTR: return true;
    default: return instruction->opcode > IR_PARAMETER && instruction->opcode < IR_ALLOCA;
    }
}

bool can_speculate(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    uint64_t divisor;
    switch (edit_at(editor, id)->opcode) {
    case IR_UDIV:
    case IR_SDIV:
    case IR_UREM:
    case IR_SREM:
        return is_number(editor, edit_operand(editor, id, 1), &divisor) && divisor != 0 &&
               !is_number_equal_to(editor, edit_operand(editor, id, 1), UINT64_MAX);
    case IR_CALL: {
        Intrinsic intrinsic = intrinsic_of(editor, id);
        bool divides = intrinsic >= INTRINSIC_SMUL_FIX && intrinsic <= INTRINSIC_UDIV_FIX_SAT;
        return only_computes(intrinsic) && !divides && is_pure(optimizer, id);
    }
    case IR_EXTRACTELEMENT: // a lane past the end gives junk, which a collector would follow
    case IR_INSERTELEMENT: return !is_special_pointer(edit_type(editor, id));
    case IR_FREM: return false; // it calls fmod, which may set errno
    default: return is_pure(optimizer, id);
    }
}

// ---- Sizes ----

static unsigned size_of_call(const Function *function, const Instruction *call) {
    enum { CALL_SIZE = 5 }; // with what it costs the caller in saved registers
    const Global *callee = direct_callee(function, instruction_operands(function, call)[0]);
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    if (marks_lifetime(intrinsic) || intrinsic >= INTRINSIC_ASSUME)
        return 0;
    if (!intrinsic)
        return CALL_SIZE + call->call->argument_count;
    return copies_memory(intrinsic) || fills_memory(intrinsic) ? CALL_SIZE : 1;
}

// An address with constant indices becomes part of the access that uses it.
unsigned size_of_instruction(const Function *function, const Instruction *instruction) {
    switch (instruction->opcode) {
    case IR_PARAMETER:
    case IR_FREEZE:
    case IR_TRUNC:
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_BITCAST:
    case IR_PHI:
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE:
    case IR_ALLOCA:
    case IR_LANDINGPAD:
    case IR_RET:
    case IR_UNREACHABLE: return 0;
    case IR_BR:
    case IR_SWITCH: return instruction->operand_count;
    case IR_GETELEMENTPTR:
        for (uint32_t i = 1; i < instruction->operand_count; i++)
            if (!value_is_constant(instruction_operands(function, instruction)[i]))
                return 1;
        return 0;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALLBR: return size_of_call(function, instruction);
    default: return 1;
    }
}

// Many instructions that are free still take time to copy.
unsigned size_of_block(const Editor *editor, BlockId block, unsigned limit) {
    enum { FREE_ONES_FOR_EACH = 8 };
    unsigned size = 0, count = 0;
    for (ValueId id = edit_block(editor, block)->first; id != NO_VALUE && size <= limit;
         id = edit_link(editor, id)->next)
        size += (edit_is(editor, id, IR_PHI) ? 0 : size_of_value(editor, id)) +
                (++count % FREE_ONES_FOR_EACH == 0);
    return size;
}
