// Printing one instruction from its table's text.
#include "emit/inline_asm.h"
#include "emit/stack_maps.h"
#include "support/chunk.h"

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

// Literal text is copied a word at a time, and a register's name as one more.
static void print_text(Printer *printer, const MachineInstruction *instruction) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    const TargetTables *tables = printer->machine->tables;
    const MachineOperand *operands = instruction->operands;
    Buffer *out = printer->out;
    for (const char *text = tables->instructions[instruction->opcode].text;;) {
        uint64_t word = word_load(text);
        uint64_t codes = (word - ones * (TEXT_PRINTER + 1)) & ~word & ones * 0x80;
        size_t count = codes ? trailing_zeros(codes) / 8 : sizeof word;
        char *at = buffer_reserve(out, sizeof word + sizeof(RegisterName));
        out->length += count;
        memcpy(at, &word, sizeof word);
        text += count;
        if (!codes)
            continue;
        if (!text[0])
            return;
        const MachineOperand *operand = &operands[(uint8_t)text[1]];
        if (text[0] == TEXT_PRINTER) {
            tables->printers[(uint8_t)text[2]](printer, operand);
        } else if (operand->kind == OPERAND_REGISTER) {
            const RegisterName *name = &tables->registers[operand->index].views[(uint8_t)text[2]];
            out->length += name->length;
            memcpy(at + count, name, sizeof *name);
        } else {
            print_operand(printer, operand);
        }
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
    if (UNLIKELY(instruction->flags & MACHINE_HAS_STACK_MAP))
        print_stack_map_site(printer, instruction);
}
