// The parts of the AArch64 target, and what they share.
#ifndef ISELC_AARCH64_HOOKS_H
#define ISELC_AARCH64_HOOKS_H

#include "aarch64/operands.h"
#include "target/snippets.h"

extern const Abi aarch64_abi;
extern const Platform aarch64_linux, aarch64_android, aarch64_freebsd;
extern const LoweringHooks aarch64_lowering;
extern const Snippets aarch64_snippets;
extern const CodeHooks aarch64_code;
extern const FrameHooks aarch64_frame;
extern const AssemblyHooks aarch64_assembly;
extern const InlineAsmHooks aarch64_inline_asm;
extern const PatchHooks aarch64_patch;

MachineOpcode aarch64_choose_system_access(const SystemAccess *access, int64_t *number);
bool aarch64_spell_system_access(Buffer *out, const SystemAccess *access);

enum { REG_SCRATCH = REG_X16 };

// The forms of a load or store. Its last three operands are an address.
typedef struct AccessForms {
    uint8_t size; // in bytes, for each register; 0 if the instruction has no such address
    bool is_pair;
    MachineOpcode updating, paired; // the forms with writeback and for two registers; or 0
} AccessForms;

AccessForms aarch64_access_forms(MachineOpcode opcode);

// Whether an address is built from all of its 64 bits: see large_model.table.
static inline bool aarch64_is_far(const MachineFunction *machine) {
    return machine->compilation->code_model == CODE_MODEL_LARGE &&
           !machine->compilation->is_position_independent;
}

// Whether a symbol's address must be made directly. For a local symbol, the assembler may name its
// section and an offset instead, and the linker drops that offset from an entry in the GOT.
static inline bool aarch64_avoids_got(const Symbol *symbol) {
    return symbol->is_local && !symbol->may_be_null;
}

// Loads the 16 bytes from the constant pool, and gives the register that holds them.
MachineOperand aarch64_load_vector(MachineFunction *machine, const void *bytes);

// Puts a 64-bit constant in a register, which is a new one if `to` is operand_none().
MachineOperand aarch64_emit_constant(MachineFunction *machine, MachineOperand to, int64_t value);

// hardening.c
void aarch64_emit_checked_call(MachineFunction *machine, const CallDescription *call,
                               MachineOperand callee, const MachineOperand *extras,
                               uint32_t extra_count);
void aarch64_harden(MachineFunction *machine);

// pointer_authentication.c
void aarch64_emit_signed_call(MachineFunction *machine, const CallDescription *call,
                              MachineOperand callee, const MachineOperand *extras,
                              uint32_t extra_count);
void aarch64_check_before_tail_calls(MachineFunction *machine);

void aarch64_improve_before_allocation(MachineFunction *machine);
void aarch64_improve_after_allocation(MachineFunction *machine, MachineBlock *block);

#endif
