// Printing one instruction from its table's text.
#include "emit/inline_asm.h"
#include "emit/stack_maps.h"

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
    Buffer *out = printer->out;
    for (const TextPiece *piece = tables->instructions[instruction->opcode].text;; piece++) {
        char *at = buffer_reserve(out, sizeof *piece + sizeof(RegisterName));
        size_t length = piece->length;
        Sequel sequel = piece->sequel;
        out->length += length;
        memcpy(at, piece, sizeof *piece);
        if (sequel == SEQUEL_NOTHING)
            return;
        const MachineOperand *operand = &instruction->operands[piece->operand];
        if (sequel == SEQUEL_PRINTER) {
            tables->printers[piece->how](printer, operand);
        } else if (sequel == SEQUEL_OPERAND && operand->kind == OPERAND_REGISTER) {
            const RegisterName *name = &printer->registers[operand->index].views[piece->how];
            out->length += name->length;
            memcpy(at + length, name, sizeof *name);
        } else if (sequel == SEQUEL_OPERAND) {
            print_operand(printer, operand);
        }
    }
}

void print_instruction(Printer *printer, const MachineInstruction *instruction) {
    printer->instruction = instruction;
    if (LIKELY(instruction->opcode >= FIRST_TARGET_OPCODE)) {
        const InstructionInfo *info = machine_info(printer->machine, instruction);
        if (UNLIKELY(info->is_pseudo))
            info->expand(printer, instruction->operands);
        else if (printer->encoder)
            printer->encoder->encode(printer, instruction);
        else
            print_text(printer, instruction);
    } else if (instruction->opcode == MACHINE_INLINE_ASM) {
        print_inline_asm(printer, instruction);
    } else if (instruction->opcode == MACHINE_LABEL) {
        object_label(printer->object, symbol_label(instruction->operands[0].symbol));
    }
    if (UNLIKELY(instruction->flags & MACHINE_HAS_STACK_MAP))
        print_stack_map_site(printer, instruction);
}
