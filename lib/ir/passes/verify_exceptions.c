// The rules for landing pads, the pads of funclets, and the edges that lead to them.
#include "ir/passes/verifier.h"

static const char *own_name(const Verifier *verifier) {
    return ir_opcode_name(verifier->instruction->opcode);
}

void require_personality(const Verifier *verifier) {
    const Global *global = verifier->function->global;
    if (!global->personality)
        reject(verifier,
               "'%s' needs %s to have a personality, such as "
               "'personality ptr @__gxx_personality_v0'",
               own_name(verifier), global_spelling(global, verifier->arena));
}

static void verify_place_of_pad(const Verifier *verifier) {
    const Function *function = verifier->function;
    const Instruction *instruction = verifier->instruction;
    if (verifier->block == function->blocks.items)
        reject(verifier, "the entry block cannot be a landing pad");
    if (instruction != &function->instructions.items[verifier->block->first_instruction] &&
        instruction[-1].opcode != IR_PHI)
        reject(verifier, "only phis may come before '%s' in its block", own_name(verifier));
}

static void verify_landing_pad(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    if (verifier->function->has_funclets)
        reject(verifier, "a function cannot have both 'landingpad' and funclets");
    if (instruction->type->kind != TYPE_TOKEN && !instruction->type->is_sized)
        reject(verifier, "'landingpad' cannot work on %s, which has no size",
               type_spelling(instruction->type, verifier->arena));
    if (!instruction->operand_count && !(instruction->flags & INSTRUCTION_CLEANUP))
        reject(verifier, "'landingpad' needs 'cleanup', or a 'catch' or 'filter' clause");
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Type *type = verifier_operand_type(verifier, i);
        if (!value_is_constant(verifier->operands[i]) ||
            (type->kind == TYPE_ARRAY ? type->element : type)->kind != TYPE_POINTER)
            reject(verifier,
                   "a clause of 'landingpad' must be a constant pointer or an array of them");
    }
}

// The opcode of the first operand's definition. IR_UNREACHABLE stands for `none`.
static IrOpcode named_pad(const Verifier *verifier) {
    ValueId pad = verifier->operands[0];
    return value_is_constant(pad) ? IR_UNREACHABLE
                                  : verifier->function->instructions.items[pad].opcode;
}

static void require_named_pad(const Verifier *verifier, IrOpcode wanted) {
    if (named_pad(verifier) != wanted)
        reject(verifier, "'%s' must name a '%s'", own_name(verifier), ir_opcode_name(wanted));
}

static void verify_enclosing_pad(const Verifier *verifier) {
    IrOpcode within = named_pad(verifier);
    if (within != IR_UNREACHABLE && within != IR_CATCHPAD && within != IR_CLEANUPPAD)
        reject(verifier, "'%s' must be within 'none', a 'catchpad' or a 'cleanuppad'",
               own_name(verifier));
}

void verify_exception_instruction(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    require_personality(verifier);
    if (ir_opcode_is_pad(instruction->opcode))
        verify_place_of_pad(verifier);
    switch (instruction->opcode) {
    case IR_LANDINGPAD: verify_landing_pad(verifier); break;
    case IR_CATCHPAD: require_named_pad(verifier, IR_CATCHSWITCH); break;
    case IR_CATCHRET: require_named_pad(verifier, IR_CATCHPAD); break;
    case IR_CLEANUPRET: require_named_pad(verifier, IR_CLEANUPPAD); break;
    default: verify_enclosing_pad(verifier);
    }
    if (instruction->opcode == IR_CATCHSWITCH &&
        verifier->block->successor_count == instruction->variant)
        reject(verifier, "'catchswitch' needs at least one handler");
}

void verify_unwind_edge(const Verifier *verifier, uint32_t index) {
    const Function *function = verifier->function;
    const Instruction *from = verifier->instruction;
    BlockId target = function->successors.items[verifier->block->first_successor + index].block;
    const Instruction *pad = block_first_non_phi(function, target);
    bool is_handler =
        from->opcode == IR_CATCHSWITCH && index + from->variant < verifier->block->successor_count;
    bool unwinds = from->opcode == IR_CATCHSWITCH || from->opcode == IR_CLEANUPRET ||
                   (from->opcode == IR_INVOKE && index == 1);
    bool is_sound = is_handler
                        ? pad->opcode == IR_CATCHPAD && *instruction_operands(function, pad) ==
                                                            instruction_origin(function, from).value
                        : ir_opcode_is_pad(pad->opcode) == unwinds && pad->opcode != IR_CATCHPAD;
    if (is_sound)
        return;
    const char *name = block_spelling(&function->blocks.items[target], verifier->arena);
    if (is_handler)
        reject(verifier, "the handler %s must start with a 'catchpad' within this 'catchswitch'",
               name);
    if (pad->opcode == IR_CATCHPAD)
        reject(verifier, "%s is a handler, so only its 'catchswitch' may lead to it", name);
    if (unwinds)
        reject(verifier, "'%s' unwinds to %s, which does not start with %s", own_name(verifier),
               name, function->has_funclets ? "'catchswitch' or 'cleanuppad'" : "'landingpad'");
    reject(verifier, "%s is a landing pad, so only the unwind edge of an 'invoke' may lead to it",
           name);
}
