// The code that hardens a function on x86-64: the stack protector's guard, retpolines, kcfi, CET's
// branch targets, traps against straight-line speculation, and the clearing of registers.
#include "layout/hardening.h"
#include "emit/expand.h"
#include "emit/module.h"
#include "emit/side_tables.h"
#include "emit/styles.h"
#include "machine/stack_map.h"
#include "target/subtarget.h"
#include "x86_64/hooks.h"
#include "x86_64/rules.h"

// ---- The stack ----

MachineOperand x86_64_probe_routine(Printer *printer) {
    return operand_symbol(machine_hardening(printer->machine)->probe_routine, 0);
}

// glibc keeps the stack protector's guard at offset 40 of a thread's block, in fs. The Linux kernel
// keeps it at the same offset of a processor's block, in gs.
OperandGroup x86_64_guard_address(Printer *printer) {
    enum { USUAL_OFFSET = 40 };
    const MachineFunction *machine = printer->machine;
    const StackGuard *guard = &machine_hardening(machine)->guard;
    bool is_in_gs = guard->base.length ? text_is(guard->base, "gs")
                                       : machine->compilation->code_model == CODE_MODEL_KERNEL;
    OperandGroup address = {
        {BASE_PLUS(operand_none(), guard->has_offset ? guard->offset : USUAL_OFFSET)}};
    address.operands[ADDRESS_SCALE].modifier =
        MODIFIER_SEGMENT + (is_in_gs ? SEGMENT_GS : SEGMENT_FS);
    if (guard->symbol)
        address.operands[ADDRESS_OFFSET] = operand_symbol(guard->symbol, 0);
    return address;
}

// ---- Retpolines: indirect branches that are made by a return, through a thunk ----

static const FeatureSet RETPOLINES =
    FEATURE_RETPOLINE_INDIRECT_CALLS | FEATURE_RETPOLINE_INDIRECT_BRANCHES;

// The thunk belongs to no function of the module, so it has an empty one for its printer, and
// labels with names of their own.
static void expand_own_thunk(Object object, const Compilation *compilation) {
    static const Symbol capture = {.name = TEXT(".Lretpoline_capture"), .is_local = true};
    static const Symbol leave = {.name = TEXT(".Lretpoline_leave"), .is_local = true};
    MachineFunction empty = {.compilation = compilation, .tables = &x86_64_tables};
    Printer printer = start_printer(object, &empty);
    expand_to(&printer, I_RETPOLINE, operand_symbol(&capture, 0), operand_symbol(&leave, 0));
}

static void write_own_thunk(Object object, const Compilation *compilation) {
    Comdat comdat = {TEXT("__llvm_retpoline_r11"), .deduplicates = true};
    Label thunk = named_label(comdat.name);
    object_section(object, &(Section){SECTION_TEXT, .suffix = comdat.name, .comdat = &comdat});
    object_mark(object, thunk, MARK_HIDDEN);
    object_mark(object, thunk, object.format->is_coff ? MARK_GLOBAL : MARK_WEAK);
    object_align(object, 4);
    object_mark(object, thunk, MARK_FUNCTION);
    object_label(object, thunk);
    expand_own_thunk(object, compilation);
    object_size(object, thunk, distance_value(thunk, (Label){.kind = LABEL_HERE}));
}

static bool needs_own_thunk(const Module *module) {
    array_for_each (global, &module->globals)
        if ((*global)->kind == GLOBAL_FUNCTION && global_is_emitted(*global) &&
            ((*global)->subtarget->features & RETPOLINES) &&
            !((*global)->subtarget->features & FEATURE_RETPOLINE_EXTERNAL_THUNK))
            return true;
    return false;
}

void x86_64_write_retpoline(Object object, const Compilation *compilation) {
    if (needs_own_thunk(compilation->module))
        write_own_thunk(object, compilation);
}

// `branch` is a direct call or jump. A thunk is never reached through the PLT.
static void expand_branch_to_thunk(Printer *printer, MachineOpcode branch, const char *name) {
    Symbol thunk = {.name = text_from(name), .is_local = true};
    if (machine_hardening(printer->machine)->pads_thunk_calls)
        expand_to_bare(printer, I_CS_PREFIX);
    expand_to(printer, branch, operand_symbol(&thunk, 0));
}

static const char *retpoline_name(const MachineFunction *machine) {
    return machine->features & FEATURE_RETPOLINE_EXTERNAL_THUNK ? "__x86_indirect_thunk_r11"
                                                                : "__llvm_retpoline_r11";
}

void x86_64_expand_thunk_jump(Printer *printer) {
    expand_branch_to_thunk(printer, I_TAIL_CALL, retpoline_name(printer->machine));
}

void x86_64_expand_thunk_return(Printer *printer) {
    expand_branch_to_thunk(printer, I_TAIL_CALL, "__x86_return_thunk");
}

// ---- kcfi ----

// The type and its negation both appear as immediates in the code. The type is changed if either
// would have the bytes of endbr64 or endbr32.
static uint32_t masked_type(uint32_t type) {
    const uint32_t marker = ENDBR64_BYTES, narrow_marker = ENDBR64_BYTES + (1 << 24);
    return type +
           (type == marker || type == narrow_marker || -type == marker || -type == narrow_marker);
}

// Tools that check a kernel know the type's instruction by this symbol.
static void print_type_label(Printer *printer, uint32_t size) {
    const MachineFunction *machine = printer->machine;
    Global label = *machine->global;
    if (label.linkage == LINKAGE_PRIVATE || !is_plain_name(global_object_name(&label)))
        return;
    Buffer name = {.arena = machine->arena};
    buffer_format(&name, "__cfi_%.*s", TEXT_ARGUMENTS(global_object_name(&label)));
    label.name = label.symbol.name = buffer_contents(&name);
    write_binding(printer->object, &label);
    object_mark(printer->object, global_label(&label), MARK_FUNCTION);
    object_size(printer->object, global_label(&label), number_value(size));
    object_label(printer->object, global_label(&label));
}

// The type is the operand of a move, so that all of the section reads as code. Padding keeps the
// entry aligned, whether or not the function has a type.
void x86_64_print_callee_type(Printer *printer, uint32_t nops, uint32_t alignment) {
    enum { MOVE_SIZE = 5 };
    const MachineFunction *machine = printer->machine;
    uint32_t size = machine->metadata.has_kcfi_type ? MOVE_SIZE : 0;
    uint32_t padding = -(size + nops) & (alignment - 1);
    if (size)
        print_type_label(printer, padding + size);
    expand_repeatedly(printer, I_NOP1, padding);
    if (size)
        expand_to(printer, I_MOV32i, operand_register(REG_RAX),
                  operand_immediate(masked_type(machine->metadata.kcfi_type)));
}

// A kernel finds the trap in .kcfi_traps, and decodes the instructions before it.
static void expand_type_check(Printer *printer, uint32_t type) {
    const MachineFunction *machine = printer->machine;
    MachineOperand sum = operand_register(REG_R10);
    MachineOperand trap = expand_new_label(printer), passed = expand_new_label(printer);
    int64_t offset = -4 - (int64_t)machine_hardening(machine)->type_offset;
    expand_to(printer, I_MOV32i, sum, operand_immediate(-masked_type(type)));
    expand_to(printer, I_ADD32m, sum, sum, BASE_PLUS(operand_register(REG_R11), offset));
    expand_to(printer, I_JCC, operand_condition(CONDITION_E), passed);
    expand_label(printer, trap);
    expand_to_bare(printer, I_UD2);
    list_type_trap(printer, trap);
    expand_label(printer, passed);
}

// ---- Indirect calls ----

static bool is_untracked(const MachineFunction *machine, const CallDescription *call) {
    return call->is_untracked && machine_hardening(machine)->marks_branch_targets;
}

bool x86_64_hardens_call(const MachineFunction *machine, const CallDescription *call,
                         const MachineOperand *callee) {
    bool is_by_thunk = machine->features & FEATURE_RETPOLINE_INDIRECT_CALLS;
    bool stops_speculation = machine->features & FEATURE_HARDEN_SLS_IJMP;
    if (callee->kind != OPERAND_SYMBOL)
        return is_by_thunk || stops_speculation || call->checks_type || is_untracked(machine, call);
    return (is_by_thunk || stops_speculation) &&
           (x86_64_calls_through_got(callee->symbol) || callee->symbol->pointer);
}

// Emits the call as one pseudo-instruction with its callee in r11, so that nothing can come between
// a check and the branch. x86_64_expand_hardened_call chooses the real instructions.
void x86_64_emit_hardened_call(MachineFunction *machine, const CallDescription *call,
                               MachineOperand callee, const MachineOperand *extras,
                               uint32_t extra_count) {
    CallDescription *how = arena_copy(machine->arena, CallDescription, call, 1);
    if (callee.kind == OPERAND_SYMBOL) {
        callee = callee.symbol->pointer
                     ? machine_emit_value(machine, I_LOAD_POINTER,
                                          machine_address_pointer(machine, callee.symbol))
                     : machine_emit_value(machine, I_LOAD_GOT, callee);
        how->checks_type = false;
    }
    if (!call_leaves_free(machine, call, REG_R11) ||
        (how->checks_type && !call_leaves_free(machine, call, REG_R10)))
        machine_unsupported(machine, "hardening an indirect call without the use of r10 and r11");
    // Even where the callee preserves r10, the check does not.
    MachineOperand *all = arena_copy(machine->arena, MachineOperand, extras, extra_count);
    for (uint32_t i = 0; how->checks_type && i < extra_count; i++) {
        if (all[i].kind != OPERAND_CLOBBERS)
            continue;
        UnitSet more = units_union(*all[i].clobbers, machine_units(machine, REG_R10));
        all[i].clobbers = arena_copy(machine->arena, UnitSet, &more, 1);
    }
    machine_emit_with(machine, call->is_tail_call ? I_HARDENED_TAIL : I_HARDENED_CALL,
                      (MachineOperand[]){callee, operand_detail(how)}, all, extra_count);
}

void x86_64_expand_hardened_call(Printer *printer, MachineOperand how) {
    const MachineFunction *machine = printer->machine;
    const CallDescription *call = how.detail;
    bool is_jump = call->is_tail_call;
    MachineOperand callee = operand_register(REG_R11);
    if (call->checks_type)
        expand_type_check(printer, call->callee_type);
    if (machine->features & FEATURE_RETPOLINE_INDIRECT_CALLS)
        expand_branch_to_thunk(printer, is_jump ? I_TAIL_CALL : I_CALL, retpoline_name(machine));
    else if (is_untracked(machine, call))
        expand_to(printer, is_jump ? I_UNTRACKED_JUMP : I_UNTRACKED_CALL, callee);
    else
        expand_to(printer, is_jump ? I_TAIL_REGISTER : I_CALL_REGISTER, callee);
    if (is_jump && (machine->features & FEATURE_HARDEN_SLS_IJMP))
        expand_to_bare(printer, I_INT3);
}

// ---- Clearing registers ----

// The registers that only AVX-512 has: zmm16 to zmm31, and k0 to k7.
static void clear_avx512(MachineFunction *machine, UnitSet units) {
    for (unsigned n = LOW_VECTORS; n < ALL_VECTORS; n++)
        if (units_overlap(units, machine_units(machine, REG_ZMM0 + n)))
            machine_emit(machine, I_CLEAR_ZMM, operand_register(REG_ZMM0 + n));
    for (unsigned reg = REG_K0; reg <= REG_K7; reg++)
        if (units_overlap(units, machine_units(machine, reg)))
            machine_emit(machine, I_CLEAR_MASK, operand_register(reg));
}

// No operand names the x87's registers, except those that hold results.
static void clear_x87(MachineFunction *machine, const MachineInstruction *exit) {
    UnitSet read = machine_units_read(machine, exit);
    machine_emit(machine, I_CLEAR_X87,
                 operand_immediate(8 - units_overlap(read, machine_units(machine, REG_ST0)) -
                                   units_overlap(read, machine_units(machine, REG_ST1))));
}

static void emit_zeros(MachineFunction *machine, UnitSet units, const MachineInstruction *exit) {
    unsigned zeroing = machine_hardening(machine)->zeroing;
    for (unsigned reg = REG_RAX; reg <= REG_XMM15; reg++)
        if (units_overlap(units, machine_units(machine, reg)))
            machine_emit(machine, reg < REG_XMM0 ? I_CLEAR : I_CLEAR_XMM, operand_register(reg));
    if (zeroing & (ZERO_ONLY_GENERAL | ZERO_ONLY_ARGUMENTS) ||
        machine->signature.clobbers == &x86_64_interrupt_clobbers)
        return;
    bool is_all = !(zeroing & ZERO_ONLY_USED);
    if (is_all ? machine->features & FEATURE_X87 : x86_64_has_class(machine, CLASS_X87))
        clear_x87(machine, exit);
    clear_avx512(machine, units);
}

// ---- The finished code ----

// A constant with the bytes of endbr64 would be a target for indirect branches. The rules put any
// such constant in a register, and this makes it from its complement.
static bool hide_branch_marker(MachineFunction *machine, const MachineInstruction *move) {
    if ((move->opcode != I_MOV32i && move->opcode != I_MOV64i && move->opcode != I_MOVABS) ||
        move->operands[1].kind != OPERAND_IMMEDIATE)
        return false;
    const uint32_t marker = ENDBR64_BYTES;
    int64_t value = move->operands[1].value;
    if (!memmem(&value, sizeof value, &marker, sizeof marker))
        return false;
    MachineOperand result = move->operands[0];
    MachineInstruction *complement = machine_emit_copy_of(machine, move);
    complement->operands[1].value = move->opcode == I_MOV32i ? ~(int32_t)value : ~value;
    machine_emit(machine, move->opcode == I_MOV32i ? I_NOT32 : I_NOT64, result, result);
    return true;
}

static void harden_instruction(MachineFunction *machine, MachineInstruction *instruction) {
    const Hardening *hardening = machine_hardening(machine);
    if (instruction->opcode == I_RET) {
        if (hardening->returns_by_thunk)
            machine_replace_with(machine, instruction, I_THUNK_RETURN, NULL);
        else if (machine->features & FEATURE_HARDEN_SLS_RET)
            machine_replace_with(machine, instruction, I_RET_INT3, NULL);
    } else if (instruction->opcode == I_JMP_REGISTER) {
        if (machine->features & FEATURE_HARDEN_SLS_IJMP)
            machine_replace(machine, instruction, I_JMP_INT3, instruction->operands[0]);
    } else if (hardening->marks_branch_targets && hide_branch_marker(machine, instruction)) {
        return;
    }
    machine_keep(machine, instruction);
}

// Refuses hardening together with a feature whose branches cannot be changed, because another
// program knows their bytes or because they have no hardened form.
static void refuse_fixed_branches(const MachineFunction *machine) {
    bool changes_returns =
        machine_hardening(machine)->returns_by_thunk || machine_hardening(machine)->zeroing;
    if (changes_returns && machine->sleds.count)
        machine_unsupported(machine, "tracing a function whose returns are hardened");
    if ((machine->features & RETPOLINES) && machine->frame.returns_to_handler)
        machine_unsupported(machine, "llvm.eh.return beside retpolines");
    array_for_each (id, &machine->layout)
        for_each_instruction (instruction, &machine->blocks.items[*id])
            if ((machine->features & RETPOLINES) && (instruction->flags & MACHINE_HAS_STACK_MAP) &&
                stack_map_of(instruction)->target.kind != OPERAND_NONE)
                machine_unsupported(machine, "a patchpoint's call beside retpolines");
}

void x86_64_harden(MachineFunction *machine) {
    const Hardening *hardening = machine_hardening(machine);
    if (!hardening->zeroing && !hardening->marks_branch_targets &&
        !(machine->features & (RETPOLINES | FEATURE_HARDEN_SLS_RET | FEATURE_HARDEN_SLS_IJMP)) &&
        !hardening->returns_by_thunk)
        return;
    refuse_fixed_branches(machine);
    if (hardening->zeroing) {
        const RegisterClass *classes = machine->tables->classes;
        UnitSet general = classes[CLASS_GPR].units;
        UnitSet vectors = units_union(classes[CLASS_XMM].units, x86_64_avx512_registers);
        zero_call_used_registers(machine, &(ZeroingRules){units_union(general, vectors), general,
                                                          x86_64_argument_registers, emit_zeros});
    }
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        for_each_instruction (instruction, block)
            harden_instruction(machine, instruction);
        machine_take_emitted(machine, block);
    }
    if (hardening->marks_branch_targets)
        mark_jump_targets(machine, I_ENDBR);
}
