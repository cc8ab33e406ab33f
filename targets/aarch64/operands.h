// What the immediate operands of AArch64's instructions mean, and how they are printed.
#ifndef ISELC_AARCH64_OPERANDS_H
#define ISELC_AARCH64_OPERANDS_H

#include "aarch64/immediate.h"
#include "aarch64/tables.h"
#include "arm_common/condition.h"
#include "dag/dag.h"
#include "emit/printer.h"

// What is done to a register operand before it is used. The extensions shift left afterwards.
typedef enum Shift {
    SHIFT_LSL,
    SHIFT_LSR,
    SHIFT_ASR,
    SHIFT_ROR,
    SHIFT_UXTB,
    SHIFT_UXTH,
    SHIFT_UXTW,
    SHIFT_SXTB,
    SHIFT_SXTH,
    SHIFT_SXTW,
} Shift;

static inline int64_t shift_by(Shift shift, int64_t count) {
    return (int64_t)shift << 8 | count;
}

// The modifier of the offset of an access that writes its base back.
typedef enum Update { UPDATE_BEFORE, UPDATE_AFTER } Update;

// Whether an offset can be part of an access to one register, or to a pair, of `size` bytes.
static inline bool is_access_offset(int64_t offset, unsigned size) {
    return fits_signed(offset, 9) ||
           (offset > 0 && !(offset & (size - 1)) && offset < 4096L * size);
}

static inline bool is_pair_offset(int64_t offset, unsigned size) {
    return !(offset & (size - 1)) && offset >= -64L * size && offset < 64L * size;
}

OperandPrinter aarch64_print_address, aarch64_print_update, aarch64_print_thread_register,
    aarch64_print_prefetch, aarch64_print_system_register;

// The names of the system registers that lead to the thread's data and to the stack's guard.
Text aarch64_thread_register(const Printer *printer);
Text aarch64_guard_base(const Printer *printer);

static inline void print_zero_test(Printer *printer, const MachineOperand *condition) {
    buffer_string(printer->out, condition->value == CONDITION_EQ ? "z" : "nz");
}

static inline void print_shift(Printer *printer, const MachineOperand *shift) {
    static const char *const names[] = {"lsl",  "lsr",  "asr",  "ror",  "uxtb",
                                        "uxth", "uxtw", "sxtb", "sxth", "sxtw"};
    buffer_string(printer->out, names[shift->value >> 8]);
    if ((shift->value & 0xff) || shift->value >> 8 < SHIFT_UXTB) {
        buffer_string(printer->out, " #");
        buffer_unsigned(printer->out, shift->value & 0xff);
    }
}

static inline void print_signed_byte(Printer *printer, const MachineOperand *byte) {
    buffer_char(printer->out, '#');
    buffer_signed(printer->out, (int8_t)byte->value);
}

// In degrees.
static inline void print_angle(Printer *printer, const MachineOperand *angle) {
    buffer_char(printer->out, '#');
    buffer_signed(printer->out, angle->value);
}

static inline void print_mask(Printer *printer, const MachineOperand *mask) {
    buffer_char(printer->out, '#');
    buffer_hex(printer->out, (uint64_t)mask->value);
}

static inline void print_optional_shift(Printer *printer, const MachineOperand *shift) {
    if (shift->value) {
        buffer_string(printer->out, ", lsl #");
        buffer_signed(printer->out, shift->value);
    }
}

// An arithmetic immediate without its sign, and the operations that make up for that.
static inline void print_magnitude(Printer *printer, const MachineOperand *immediate) {
    uint64_t value = magnitude(immediate->value);
    buffer_char(printer->out, '#');
    buffer_unsigned(printer->out, value < 4096 ? value : value >> 12);
    if (value >= 4096)
        buffer_string(printer->out, ", lsl #12");
}

static inline void print_add(Printer *printer, const MachineOperand *immediate) {
    buffer_bytes(printer->out, immediate->value < 0 ? "sub" : "add", 3);
}

static inline void print_subtract(Printer *printer, const MachineOperand *immediate) {
    buffer_bytes(printer->out, immediate->value < 0 ? "add" : "sub", 3);
}

static inline void print_compare(Printer *printer, const MachineOperand *immediate) {
    buffer_bytes(printer->out, immediate->value < 0 ? "cmn" : "cmp", 3);
}

// The letters that an atomic's ordering and size add to its mnemonics.
static inline void print_acquire(Printer *printer, const MachineOperand *flags) {
    if (ordering_acquires(node_ordering(&(Node){.flags = (uint16_t)flags->value})))
        buffer_char(printer->out, 'a');
}

static inline void print_release(Printer *printer, const MachineOperand *flags) {
    if (ordering_releases(node_ordering(&(Node){.flags = (uint16_t)flags->value})))
        buffer_char(printer->out, 'l');
}

static inline void print_size(Printer *printer, const MachineOperand *flags) {
    unsigned bytes = node_access_bytes(&(Node){.flags = (uint16_t)flags->value});
    if (bytes < 4)
        buffer_char(printer->out, bytes == 1 ? 'b' : 'h');
}

#endif
