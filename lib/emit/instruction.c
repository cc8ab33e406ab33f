// Printing one instruction from its table's text.
#include "emit/inline_asm.h"

void print_offset(Buffer *out, int64_t offset) {
    if (offset > 0)
        buffer_char(out, '+');
    if (offset)
        buffer_signed(out, offset);
}

void print_local_label(Printer *printer, char tag, uint32_t number) {
    machine_spell_label(printer->out, printer->machine, tag, number);
}

void print_block_label(Printer *printer, BlockId block) {
    print_local_label(printer, 'B', block);
}

void print_operand(Printer *printer, const MachineOperand *operand) {
    switch (operand->kind) {
    case OPERAND_REGISTER: print_register(printer, (Register)operand->index, 0); break;
    case OPERAND_IMMEDIATE: buffer_signed(printer->out, operand->value); break;
    case OPERAND_EDGE:
        print_block_label(printer, printer->block->edges[operand->index].target);
        break;
    default:
        assert(operand->kind == OPERAND_SYMBOL);
        buffer_text(printer->out, operand->symbol->name);
        print_offset(printer->out, operand->offset);
    }
}

static void print_text(Printer *printer, const MachineInstruction *instruction) {
    const TargetTables *tables = printer->machine->tables;
    const InstructionInfo *info = &tables->instructions[instruction->opcode];
    const unsigned char *text = (const unsigned char *)info->text, *end = text + info->text_length;
    Buffer *out = printer->out;
    while (text != end) {
        char *next = buffer_reserve(out, (size_t)(end - text));
        while (text != end && *text > TEXT_PRINTER)
            *next++ = (char)*text++;
        out->length = (size_t)(next - out->bytes);
        if (text == end)
            break;
        const MachineOperand *operand = &instruction->operands[text[1]];
        if (text[0] == TEXT_PRINTER)
            tables->printers[text[2]](printer, operand);
        else if (operand->kind == OPERAND_REGISTER)
            print_register(printer, (Register)operand->index, text[2]);
        else
            print_operand(printer, operand);
        text += 3;
    }
}

void print_instruction(Printer *printer, const MachineInstruction *instruction) {
    printer->instruction = instruction;
    if (LIKELY(instruction->opcode >= FIRST_TARGET_OPCODE)) {
        print_text(printer, instruction);
    } else if (instruction->opcode == MACHINE_INLINE_ASM) {
        print_inline_asm(printer, instruction);
    } else if (instruction->opcode == MACHINE_LABEL) {
        print_operand(printer, &instruction->operands[0]);
        buffer_string(printer->out, ":\n");
    }
}
