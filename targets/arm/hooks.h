// What the files of the ARM target share: its hooks, and what its operands mean.
#ifndef ISELC_ARM_HOOKS_H
#define ISELC_ARM_HOOKS_H

#include "arm/tables.h"
#include "arm_common/condition.h"
#include "arm_common/immediate.h"
#include "machine/machine.h"
#include "target/snippets.h"

extern const Abi arm_abi;
extern const Platform arm_linux, arm_android, arm_freebsd;
extern const LoweringHooks arm_lowering;
extern const Snippets arm_snippets;
extern const CodeHooks arm_code;
extern const FrameHooks arm_frame;
extern const AssemblyHooks arm_assembly;
extern const InlineAsmHooks arm_inline_asm;
extern const PatchHooks arm_patch;

bool arm_spell_system_access(Buffer *out, const SystemAccess *access);

// The modifier of a symbol in a literal.
typedef enum Relocation {
    RELOCATE_ADDRESS,
    RELOCATE_GOT,
    RELOCATE_TLS_DYNAMIC,
    RELOCATE_TLS_GOT,
    RELOCATE_TLS_OFFSET,
} Relocation;

// ---- Flexible operands ----

// ARM's flexible second operand, a constant or a shifted register, is three machine operands. If it
// has no value, the amount is the constant. Otherwise the value is shifted by the count register,
// if there is one, or by the amount. The amount's modifier is the Shift.
enum { FLEXIBLE_VALUE, FLEXIBLE_COUNT, FLEXIBLE_AMOUNT, FLEXIBLE_SIZE };
typedef enum Shift { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR, SHIFT_MASK = 3 } Shift;

#define FLEXIBLE_NUMBER(number) operand_none(), operand_none(), operand_immediate(number)
#define FLEXIBLE_REGISTER(operand) (operand), operand_none(), operand_immediate(0)

static inline bool flexible_is_number(const MachineOperand *flexible) {
    return flexible[FLEXIBLE_VALUE].kind == OPERAND_NONE;
}

// Whether the low 32 bits are a byte rotated by an even count, as an immediate must be.
bool arm_is_immediate(int64_t value);
// The lowest set bits of a non-zero value, as many as one immediate can hold. Any word is the sum
// of at most four such pieces.
int64_t arm_first_piece(int64_t value);

// ---- Addresses ----

// An address is three machine operands. If it has an index, the offset is how far that is shifted.
// The offset's modifier is the Shift, with any of the flags. An instruction that writes its base
// back has that as an extra definition.
enum { ADDRESS_BASE, ADDRESS_INDEX, ADDRESS_OFFSET, ADDRESS_SIZE };
typedef enum AddressFlag {
    ADDRESS_SUBTRACTS = 1 << 2,    // the index
    ADDRESS_ALIGNED = 1 << 3,      // to a word, so that accesses may be merged
    ADDRESS_PRE_INDEXED = 1 << 4,  // the address is written back to the base
    ADDRESS_POST_INDEXED = 1 << 5, // the same, but the access is at the old base
} AddressFlag;

typedef enum AddressMode {
    MODE_WORD,  // words and unsigned bytes: 12 bits of offset, or a shifted index
    MODE_HALF,  // halfwords, signed bytes and doublewords: 8 bits, or a plain index
    MODE_FLOAT, // 8 bits that count words
} AddressMode;

// The bits that may be set in the absolute value of an offset.
static inline int64_t mode_offset_mask(AddressMode mode) {
    return mode == MODE_WORD ? 0xfff : mode == MODE_HALF ? 0xff : 0x3fc;
}

static inline bool mode_reaches(AddressMode mode, int64_t offset) {
    return ((offset < 0 ? -offset : offset) & ~mode_offset_mask(mode)) == 0;
}

// The address mode of a load or store.
AddressMode arm_address_mode(MachineOpcode opcode);

// Where the registers of an ldm or stm lie: incrementing or decrementing, after or before each.
typedef enum ListOrder { ORDER_IA, ORDER_IB, ORDER_DA, ORDER_DB } ListOrder;

// ---- Vectors ----

// A lane of a q register, as the half that it is in and its place there.
#define ARM_LANE(lane, width) ((lane) / (64 / (width)) << 4 | (lane) % (64 / (width)))

// ---- Code after allocation ----

// Emits an instruction with the registers of a list as extras, in the role given.
void arm_emit_list(MachineFunction *machine, MachineOpcode opcode, const MachineOperand *operands,
                   UnitSet list, ClassId class_id, OperandRole role);

void arm_improve_block(MachineFunction *machine, MachineBlock *block);

OperandPrinter arm_print_word, arm_print_flexible, arm_print_address;
OperandPrinter arm_print_list, arm_print_order, arm_print_literal;
OperandPrinter arm_print_relative_literal;
OperandPrinter arm_print_half, arm_print_lane, arm_print_bits, arm_print_direction,
    arm_print_magnitude;

#endif
