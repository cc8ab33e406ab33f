// What the shared passes ask of x86-64: calls, inverted branches, and operands in memory.
#include "select/upper_half.h"
#include "x86_64/abi.h"

static bool is_x87_result(const MachineOperand *operand) {
    return (operand->role & ROLE_FIXED) &&
           (operand->constraint == REG_ST0 || operand->constraint == REG_ST1);
}

// A variadic call gets the number of vector arguments in rax. Results on the x87 stack are not
// operands of the call, but of the pops that follow it.
static void emit_call(MachineFunction *machine, const CallDescription *call, MachineOperand callee,
                      const MachineOperand *extras, uint32_t extra_count) {
    if (UNLIKELY(call->arguments.convention == CONVENTION_INTERRUPT))
        machine_unsupported(machine, "calling an x86_intrcc function");
    MachineOperand *operands = arena_new(machine->arena, MachineOperand, extra_count + 1);
    uint32_t count = 0;
    if (x86_64_counts_vectors(&call->arguments)) {
        MachineOperand vectors = machine_emit_value(
            machine, I_MOV32i, operand_immediate(call->arguments.float_registers_used));
        operands[count++] = operand_fixed(vectors, ROLE_USE, REG_RAX);
    }
    for (uint32_t i = 0; i < extra_count; i++)
        if (!is_x87_result(&extras[i]))
            operands[count++] = extras[i];

    bool is_direct = callee.kind == OPERAND_SYMBOL;
    MachineOpcode opcode = call->is_tail_call ? (is_direct ? I_TAIL_CALL : I_TAIL_REGISTER)
                                              : (is_direct ? I_CALL : I_CALL_REGISTER);
    if ((!is_direct || callee.symbol->binds_eagerly || callee.symbol->pointer) &&
        x86_64_hardens_call(machine, call, &callee))
        x86_64_emit_hardened_call(machine, call, callee, operands, count);
    else if (is_direct && UNLIKELY(callee.symbol->pointer))
        machine_emit_with(
            machine, call->is_tail_call ? I_TAIL_POINTER : I_CALL_POINTER,
            (MachineOperand[]){AT_SYMBOL(machine_address_pointer(machine, callee.symbol))},
            operands, count);
    else
        machine_emit_with(machine, opcode, &callee, operands, count);
    // Results on the x87 stack are popped whether they are used or not.
    for (uint32_t i = 0; i < extra_count; i++)
        if (is_x87_result(&extras[i]))
            machine_emit(machine, I_X87_POP, operand_virtual(extras[i].index));
}

static void invert_branch(MachineInstruction *branch) {
    if (branch->opcode == I_JCC)
        branch->operands[0].value ^= 1;
    else
        branch->opcode = branch->opcode == I_JUMP_EQUAL ? I_JUMP_UNEQUAL : I_JUMP_EQUAL;
}

static bool invert_choice(MachineInstruction *instruction) {
    MachineOpcode opcode = instruction->opcode;
    if (opcode != I_CMOV32 && opcode != I_CMOV64 && opcode != I_XMM_SELECT &&
        opcode != I_VXMM_SELECT && opcode != I_YXMM_SELECT && opcode != I_BRANCHING_SELECT)
        return false;
    instruction->operands[3].value ^= 1;
    return true;
}

static unsigned address_slot(MachineOperand slot, MachineOperand *operands) {
    const MachineOperand address[ADDRESS_OPERANDS] = {BASE_PLUS(slot, 0)};
    memcpy(operands, address, sizeof address);
    return ADDRESS_OPERANDS;
}

#define IS_SCALAR(opcode, name)                                                           \
    ((opcode) == I_##name##SS || (opcode) == I_##name##SD || (opcode) == I_V##name##SS || \
     (opcode) == I_V##name##SD)

// Whether the user can read a constant straight from the pool. A vector there is as large and as
// aligned as a spill slot would be. A scalar is not, so it suits only an instruction that reads one
// lane.
static bool folds_constant(const MachineInstruction *user, const MachineInstruction *load) {
    MachineOpcode opcode = load->opcode;
    if (opcode == I_MOVUPS_POOL || opcode == I_VMOVUPS_POOL || opcode == I_YMOVUPS_POOL)
        return true;
    if (opcode != I_MOVSS_POOL && opcode != I_VMOVSS_POOL && opcode != I_MOVSD_POOL &&
        opcode != I_VMOVSD_POOL)
        return false;
    opcode = user->opcode;
    return IS_SCALAR(opcode, ADD) || IS_SCALAR(opcode, SUB) || IS_SCALAR(opcode, MUL) ||
           IS_SCALAR(opcode, DIV) || IS_SCALAR(opcode, MIN) || IS_SCALAR(opcode, MAX) ||
           IS_SCALAR(opcode, UCOMI);
}

static unsigned address_constant(const MachineInstruction *load, MachineOperand *operands) {
    const MachineOperand address[ADDRESS_OPERANDS] = {AT_SYMBOL(load->operands[1])};
    memcpy(operands, address, sizeof address);
    return ADDRESS_OPERANDS;
}

static unsigned upper_half(UpperSearch *search, const MachineInstruction *instruction) {
    if (x86_64_keeps_upper(instruction->opcode))
        return upper_half_of(search, &instruction->operands[1]) & UPPER_ZEROS;
    if (instruction->opcode == I_SEXT32_64m)
        return UPPER_SIGNS;
    return x86_64_clears_upper(instruction->opcode) ? UPPER_ZEROS : UPPER_UNKNOWN;
}

static void improve_before_allocation(MachineFunction *machine) {
    array_for_each (block, &machine->blocks)
        x86_64_remove_repeated_work(machine, block);
    x86_64_branch_in_searches(machine);
    if (LIKELY(!(machine->features & FEATURE_AVX512F)) ||
        !(x86_64_has_class(machine, CLASS_XMM) || x86_64_has_class(machine, CLASS_YMM) ||
          x86_64_has_class(machine, CLASS_ZMM)))
        return;
    x86_64_fold_into_evex(machine);
    if (machine->features & FEATURE_AVX512VL)
        x86_64_offer_high_registers(machine);
}

static void finish_function(MachineFunction *machine) {
    if ((machine->features & FEATURE_AVX) && !x86_64_preserves_upper_halves(machine))
        x86_64_zero_upper_halves(machine);
    x86_64_finish_frame(machine);
    x86_64_harden(machine);
    if (machine->abi->frame == &x86_64_seh_frame)
        x86_64_finish_for_seh(machine);
}

const CodeHooks x86_64_code = {
    .emit_call = emit_call,
    .return_opcode = I_RET,
    .jump_opcode = I_JMP,
    .entry_sled = I_ENTRY_SLED,
    .exit_sled = I_EXIT_SLED,
    .tail_call_sled = I_ENTRY_SLED,
    .invert_branch = invert_branch,
    .invert_choice = invert_choice,
    .emit_move = x86_64_emit_move,
    .address_slot = address_slot,
    .folds_constant = folds_constant,
    .address_constant = address_constant,
    .upper_half = upper_half,
    .improve_before_allocation = improve_before_allocation,
    .improve_after_allocation = x86_64_improve_after_allocation,
    .finish_function = finish_function,
};
