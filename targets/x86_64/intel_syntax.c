// Operands in Intel's syntax. intel_syntax.table pairs each printer here with its counterpart for
// AT&T's.
#include <ctype.h>

#include "x86_64/hooks.h"
#include "x86_64/rules.h"

// ---- Symbols ----

// Words that the assembler would not take for the name of a symbol, besides the registers.
static const char reserved_words[] = "and,or,xor,not,mod,shl,shr,eq,ne,lt,le,gt,ge,offset,short,"
                                     "near,far,flat,ptr,byte,word,dword,fword,"
                                     "qword,tbyte,oword,mmword,xmmword,ymmword,zmmword,bcst";

// Registers have no mark in Intel's syntax, so the assembler may read a symbol as one, or as an
// operator. Any name with the shape of a register counts: up to three letters, alone or before a
// digit. Nor does the assembler read quotes and dollar signs as it does in AT&T's syntax.
static bool may_be_misread(const Symbol *symbol) {
    enum { MOST_REGISTER_LETTERS = 3 };
    char word[sizeof "xmmword"];
    uint32_t length = 0, leading_letters = 0;
    for (; symbol && length < symbol->name.length; length++) {
        unsigned char character = (unsigned char)symbol->name.bytes[length];
        if (!isalnum(character) || length == sizeof word)
            return character == '$' || character == '"';
        word[length] = (char)tolower(character);
        leading_letters += leading_letters == length && isalpha(character);
    }
    return leading_letters && (leading_letters <= MOST_REGISTER_LETTERS ||
                               text_index_in((Text){word, length}, reserved_words, ',') >= 0);
}

bool x86_64_suits_intel_syntax(const MachineFunction *machine,
                               const MachineInstruction *instruction) {
    (void)machine;
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_SYMBOL && may_be_misread(operand->symbol))
            return false;
    return true;
}

// ---- Operands ----

// A symbol alone would stand for what is in memory at its address.
void x86_64_print_intel_immediate(Printer *printer, const MachineOperand *operand) {
    if (operand->kind != OPERAND_IMMEDIATE)
        buffer_string(printer->out, "offset ");
    print_operand(printer, operand);
}

void x86_64_print_intel_segment(Printer *printer, const MachineOperand *operand) {
    buffer_string(printer->out, segment_prefix((Segment)operand->value));
}

// segment:[base + index*scale + offset]
void x86_64_print_intel_address(Printer *printer, const MachineOperand *operand) {
    Buffer *out = printer->out;
    const MachineOperand *base = &operand[ADDRESS_BASE], *index = &operand[ADDRESS_INDEX];
    const MachineOperand *scale = &operand[ADDRESS_SCALE], *offset = &operand[ADDRESS_OFFSET];
    bool has_base = base->kind != OPERAND_NONE, has_index = index->kind != OPERAND_NONE;
    if (scale->modifier) {
        MachineOperand segment = operand_immediate(scale->modifier - MODIFIER_SEGMENT);
        x86_64_print_intel_segment(printer, &segment);
    }
    buffer_char(out, '[');
    if (has_base)
        print_register(printer, (Register)base->index, VIEW_DEFAULT);
    if (has_index) {
        buffer_string(out, has_base ? " + " : "");
        print_register(printer, (Register)index->index, VIEW_DEFAULT);
        if (scale->value != 1 || !has_base) // without a scale it would be the base
            buffer_format(out, "*%d", (int)scale->value);
    }
    if (offset->kind == OPERAND_SYMBOL) {
        buffer_string(out, has_base || has_index ? " + " : "rip + ");
        print_operand(printer, offset);
        buffer_string(out, offset->modifier == MODIFIER_IN_SECTION ? "@SECREL32" : "");
    } else if (!has_base && !has_index) {
        buffer_signed(out, offset->value);
    } else if (offset->value) {
        buffer_string(out, offset->value < 0 ? " - " : " + ");
        buffer_signed(out, offset->value < 0 ? -offset->value : offset->value);
    }
    buffer_char(out, ']');
}

void x86_64_print_intel_slot(Printer *printer, const MachineOperand *operand) {
    const MachineOperand address[] = {
        BASE_PLUS(operand_register((Register)operand->index), operand->value)};
    x86_64_print_intel_address(printer, address);
}

void x86_64_print_intel_callee(Printer *printer, const MachineOperand *operand) {
    const Symbol *callee = operand->symbol;
    bool uses_got = x86_64_calls_through_got(callee);
    if (uses_got)
        buffer_string(printer->out, "qword ptr [rip + ");
    print_operand(printer, operand);
    if (!callee->is_local && !printer->object.format->is_coff)
        buffer_string(printer->out, uses_got ? "@GOTPCREL]" : "@PLT");
}
