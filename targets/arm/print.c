// How ARM's operands are spelt, and the directives around its functions.
#include "arm/hooks.h"
#include "emit/expand.h"
#include "target/subtarget.h"

void arm_print_word(Printer *printer, const MachineOperand *operand) {
    buffer_signed(printer->out, (int32_t)operand->value);
}

static void print_shift(Printer *printer, const MachineOperand *amount) {
    static const char names[][7] = {", lsl ", ", lsr ", ", asr ", ", ror "};
    buffer_bytes(printer->out, names[amount->modifier & SHIFT_MASK], 6);
}

static void print_number(Printer *printer, const MachineOperand *operand) {
    buffer_char(printer->out, '#');
    arm_print_word(printer, operand);
}

static void print_shifted(Printer *printer, const MachineOperand *value,
                          const MachineOperand *amount) {
    print_register(printer, (Register)value->index, 0);
    if (amount->value) {
        print_shift(printer, amount);
        print_number(printer, amount);
    }
}

void arm_print_flexible(Printer *printer, const MachineOperand *operand) {
    if (flexible_is_number(operand)) {
        print_number(printer, &operand[FLEXIBLE_AMOUNT]);
        return;
    }
    print_shifted(printer, &operand[FLEXIBLE_VALUE], &operand[FLEXIBLE_AMOUNT]);
    if (operand[FLEXIBLE_COUNT].kind != OPERAND_NONE) {
        print_shift(printer, &operand[FLEXIBLE_AMOUNT]);
        print_register(printer, (Register)operand[FLEXIBLE_COUNT].index, 0);
    }
}

void arm_print_address(Printer *printer, const MachineOperand *operand) {
    Buffer *out = printer->out;
    const MachineOperand *offset = &operand[ADDRESS_OFFSET];
    buffer_char(out, '[');
    print_register(printer, (Register)operand[ADDRESS_BASE].index, 0);
    if (offset->modifier & ADDRESS_POST_INDEXED)
        buffer_char(out, ']');
    if (operand[ADDRESS_INDEX].kind != OPERAND_NONE) {
        buffer_string(out, offset->modifier & ADDRESS_SUBTRACTS ? ", -" : ", ");
        print_shifted(printer, &operand[ADDRESS_INDEX], offset);
    } else if (offset->value) {
        buffer_string(out, ", ");
        print_number(printer, offset);
    }
    if (!(offset->modifier & ADDRESS_POST_INDEXED))
        buffer_string(out, offset->modifier & ADDRESS_PRE_INDEXED ? "]!" : "]");
}

// The instruction's extra operands, which follow those that its table lists. A pop that returns
// loads the saved lr into pc.
void arm_print_list(Printer *printer, const MachineOperand *operand) {
    (void)operand;
    const MachineInstruction *instruction = printer->instruction;
    const MachineOperand *first =
        instruction->operands + machine_info(printer->machine, instruction)->operand_count;
    const MachineOperand *end = instruction->operands + instruction->operand_count;
    for (const MachineOperand *item = first; item != end; item++) {
        buffer_string(printer->out, item == first ? "{" : ", ");
        if (instruction->opcode == I_POP_PC && item->index == REG_LR) {
            buffer_string(printer->out, "pc");
            break; // the function's results follow
        }
        print_register(printer, (Register)item->index, 0);
    }
    buffer_char(printer->out, '}');
}

void arm_print_order(Printer *printer, const MachineOperand *operand) {
    static const char *const suffixes[] = {"", "ib", "da", "db"};
    buffer_string(printer->out, suffixes[operand->value]);
}

void arm_print_literal(Printer *printer, const MachineOperand *operand) {
    static const char *const suffixes[] = {"", "(GOT_PREL)", "(TLSGD)", "(GOTTPOFF)", "(TPOFF)"};
    print_operand(printer, operand);
    buffer_string(printer->out, suffixes[operand->modifier]);
}

// Prints a literal that is relative to its own place. A relocation with a suffix is that already,
// and a plain address needs " - .".
void arm_print_relative_literal(Printer *printer, const MachineOperand *operand) {
    arm_print_literal(printer, operand);
    if (operand->modifier == RELOCATE_ADDRESS)
        buffer_string(printer->out, " - .");
}

// ---- NEON ----

void arm_print_half(Printer *printer, const MachineOperand *operand) {
    print_register(printer, (Register)operand->index, operand[1].value >> 4 ? VIEW_H : VIEW_L);
}

void arm_print_lane(Printer *printer, const MachineOperand *operand) {
    arm_print_half(printer, operand);
    buffer_char(printer->out, '[');
    buffer_signed(printer->out, operand[1].value & 15);
    buffer_char(printer->out, ']');
}

void arm_print_bits(Printer *printer, const MachineOperand *operand) {
    buffer_hex(printer->out, (uint64_t)operand->value);
}

void arm_print_direction(Printer *printer, const MachineOperand *operand) {
    buffer_char(printer->out, operand->value < 0 ? 'r' : 'l');
}

void arm_print_magnitude(Printer *printer, const MachineOperand *operand) {
    buffer_signed(printer->out, operand->value < 0 ? -operand->value : operand->value);
}

// ---- Directives ----

static void print_attribute(Buffer *out, const char *tag, int64_t value) {
    buffer_string(out, "\t.eabi_attribute Tag_");
    buffer_string(out, tag);
    buffer_string(out, ", ");
    buffer_signed(out, value);
    buffer_char(out, '\n');
}

// The linker checks these build attributes against those of the other objects.
static void print_file_start(Buffer *out, const Compilation *compilation) {
    buffer_string(out, "\t.syntax unified\n\t.arch armv7-a\n\t.arm\n");
    FeatureSet features = compilation->usual_subtarget->features;
    print_attribute(out, "CPU_unaligned_access", !(features & FEATURE_STRICT_ALIGN));
    print_attribute(out, "ABI_PCS_GOT_use", compilation->is_position_independent ? 2 : 1);
    print_attribute(out, "ABI_FP_denormal", 1);
    print_attribute(out, "ABI_FP_exceptions", 1);
    print_attribute(out, "ABI_FP_number_model", 3); // all of IEEE 754
    print_attribute(out, "ABI_FP_16bit_format", 1);
    print_attribute(out, "ABI_align_needed", 1); // 8 bytes
    print_attribute(out, "ABI_align_preserved", 1);
    print_attribute(out, "ABI_VFP_args", !(features & FEATURE_SOFT_FLOAT_ABI));
    int64_t wide_character = module_flag(compilation->module, "wchar_size");
    int64_t enumeration = module_flag(compilation->module, "min_enum_size");
    if (wide_character)
        print_attribute(out, "ABI_PCS_wchar_t", wide_character);
    if (enumeration)
        print_attribute(out, "ABI_enum_size", enumeration == 1 ? 1 : 2);
}

// Module-level assembly, or an earlier function's, may have switched to Thumb.
static void print_before_function(Printer *printer) {
    buffer_string(printer->out, "\t.arm\n");
}

static void print_jump_stub(Printer *printer, const Symbol *function) {
    print_before_function(printer);
    expand_to(printer, I_TAIL_B, operand_symbol(function, 0));
}

const AssemblyHooks arm_assembly = {
    .comment = "@",
    .format = {&gnu_elf_writer, .type_prefix = '%', .thread_offset_suffix = "(tlsldo)"},
    .print_file_start = print_file_start,
    .print_before_function = print_before_function,
    .print_jump_stub = print_jump_stub,
};
