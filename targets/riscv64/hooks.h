// The parts of the RISC-V target, and what they share.
#ifndef ISELC_RISCV64_HOOKS_H
#define ISELC_RISCV64_HOOKS_H

#include "emit/printer.h"
#include "riscv64/tables.h"
#include "target/snippets.h"

extern const Abi riscv64_abi;
extern const Platform riscv64_linux, riscv64_android, riscv64_freebsd;
extern const LoweringHooks riscv64_lowering;
extern const Snippets riscv64_snippets;
extern const CodeHooks riscv64_code;
extern const FrameHooks riscv64_frame;
extern const AssemblyHooks riscv64_assembly;
extern const InlineAsmHooks riscv64_inline_asm;
extern const PatchHooks riscv64_patch;

enum { REG_SCRATCH = REG_T1, ARGUMENT_REGISTERS = 8, WORD_SIZE = 8 };

// Whether the value fits the 12 bits that `addi`, a load or a store has for a constant.
static inline bool is_immediate(int64_t value) {
    return fits_signed(value, 12);
}

// Whether `lui` alone can make the value.
static inline bool is_upper_immediate(int64_t value) {
    return fits_signed(value, 32) && !(value & 0xfff);
}

// The low 12 bits, sign-extended, as the assembler's %lo. The rest is a multiple of 4096.
static inline int64_t low_part(int64_t value) {
    return sign_extend((uint64_t)value, 12);
}

static inline bool is_float_register(unsigned reg) {
    return reg >= REG_FT0;
}

// The bytes just below the caller's stack pointer in which a variadic function saves registers.
int64_t riscv64_variadic_area(const MachineFunction *machine);

unsigned riscv64_upper_half(UpperSearch *search, const MachineInstruction *instruction);

#endif
