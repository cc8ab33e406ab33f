// Printing inline assembly with its operands filled in.
#include "emit/inline_asm.h"

#include "emit/encode.h"
#include "emit/expand.h"
#include "emit/foreign_text.h"
#include "machine/inline_asm.h"
#include "support/cursor.h"

typedef struct Template {
    Printer *printer;
    const MachineInstruction *instruction;
    Cursor cursor;
    int wanted_dialect, dialect; // the second counts the choices in $(first$|second$)
    bool is_intel_syntax;
    uint64_t unique_number;
} Template;

static _Noreturn void refuse(const Template *template, const char *start, const char *reason) {
    machine_fail_at(template->printer->machine, template->instruction->origin,
                    "'%.*s' in inline assembly %s", (int)(template->cursor.at - start), start,
                    reason);
}

// The modifiers that mean the same on every target.
static bool print_constant(Printer *printer, const MachineOperand *constant, char modifier) {
    bool is_number = constant->kind == OPERAND_IMMEDIATE;
    if (constant->kind == OPERAND_EDGE || modifier == 'c' || modifier == 'l')
        print_operand(printer, constant);
    else if (is_number && modifier == 'n')
        buffer_signed(printer->out, (int64_t)(0 - (uint64_t)constant->value));
    else if (is_number && modifier == 's') // the other count of a 32-bit rotation
        buffer_unsigned(printer->out, (0 - (uint64_t)constant->value) % 32);
    else
        return false;
    return true;
}

static bool print_with_modifier(Printer *printer, const AsmOperand *operand,
                                const MachineOperand *first_part, char modifier) {
    const AsmConstraint *constraint = &operand->constraint;
    if (constraint->kind == ASM_IMMEDIATE && print_constant(printer, first_part, modifier))
        return true;
    MachineOperand address = *first_part;
    if (constraint->kind == ASM_MEMORY) {
        if (address.kind == OPERAND_SYMBOL)
            address.offset += operand->offset;
        else
            address.value += operand->offset;
        first_part = &address;
    }
    return printer->machine->isa->inline_asm->print_operand(printer, constraint, first_part,
                                                            modifier);
}

// $1, ${1} or ${1:w}. The cursor is after the dollar sign, which is at `start`.
static void print_reference(Template *template, const char *start) {
    Cursor *cursor = &template->cursor;
    bool has_braces = cursor_accept(cursor, "{");
    bool has_number = cursor_at_digit(cursor);
    uint32_t number = cursor_decimal(cursor);
    char modifier = 0;
    if (has_braces && cursor_accept(cursor, ":") && cursor->at != cursor->end)
        modifier = *cursor->at++;
    if (!has_number || (has_braces && !cursor_accept(cursor, "}")))
        refuse(template, start, "does not begin an operand; a dollar sign is written '$$'");
    const AsmStatement *statement = asm_statement_of(template->instruction);
    if (number >= statement->operands.count)
        refuse(template, start, "is not one of its operands");
    const AsmOperand *operand = &statement->operands.items[number];
    if (operand->constraint.kind == ASM_SPECIAL && !operand->constraint.put)
        refuse(template, start, "is a flag, which has no name");
    // Beside registers in brackets, a variable is only a displacement.
    if (template->is_intel_syntax && operand->constraint.kind == ASM_MEMORY && !modifier &&
        cursor->at != cursor->end && *cursor->at == '[')
        modifier = 'P';
    if (!print_with_modifier(template->printer, operand,
                             &template->instruction->operands[operand->first_part], modifier))
        refuse(template, start, "has a modifier that is not supported for the operand");
}

// Prints what the next character, or the next sequence that starts with a dollar sign, stands for.
static void print_piece(Template *template) {
    Cursor *cursor = &template->cursor;
    Buffer *out = template->printer->out;
    const char *start = cursor->at;
    if (*cursor->at++ != '$')
        buffer_char(out, *start);
    else if (cursor_accept(cursor, "$")) // it marks a number, which Intel's syntax leaves bare
        buffer_string(out, template->is_intel_syntax ? "" : "$");
    else if (cursor_accept(cursor, "|") || cursor_accept(cursor, ")"))
        buffer_char(out, start[1] == '|' ? '|' : '}'); // as GCC does outside a choice
    else if (cursor_accept(cursor, "{:uid}"))
        buffer_unsigned(out, template->unique_number);
    else if (cursor_accept(cursor, "{:comment}"))
        buffer_string(out, template->printer->machine->target->platform->assembly->comment);
    else if (cursor_accept(cursor, "{:private}"))
        buffer_string(out, ".L");
    else
        print_reference(template, start);
}

static void print_template(Template *template) {
    Cursor *cursor = &template->cursor;
    const char *choice = NULL;
    while (cursor->at != cursor->end) {
        const char *start = cursor->at;
        if (cursor_accept(cursor, "$(")) {
            if (choice)
                refuse(template, start, "is inside another choice of dialect");
            choice = start;
            template->dialect = 0;
        } else if (choice && cursor_accept(cursor, "$|")) {
            template->dialect++;
        } else if (choice && cursor_accept(cursor, "$)")) {
            choice = NULL;
        } else if (!choice || template->dialect == template->wanted_dialect) {
            print_piece(template);
        } else if (!cursor_accept(cursor, "$$")) {
            cursor->at++;
        }
    }
    if (choice)
        refuse(template, choice, "lacks its '$)'");
}

// Gives whole lines: the text, with its operands filled in.
static Text expand_template(const Printer *printer, const MachineInstruction *instruction) {
    const InlineAsm *source = asm_statement_of(instruction)->source;
    MachineFunction *machine = printer->machine;
    uint64_t global_count = machine->compilation->module->globals.count;
    Buffer text = {.arena = machine->arena};
    Printer aside = *printer;
    aside.out = &text;
    Template template = {
        .printer = &aside,
        .instruction = instruction,
        .cursor = {source->text.bytes, source->text.bytes + source->text.length},
        .wanted_dialect = source->is_intel_syntax ? 1 : machine->isa->inline_asm->dialect,
        .is_intel_syntax = source->is_intel_syntax,
        .unique_number = machine->label_count++ * global_count + machine->global->number};
    buffer_char(&text, '\t');
    print_template(&template);
    buffer_char(&text, '\n');
    return buffer_contents(&text);
}

static void expand_sequence(Printer *printer, const MachineInstruction *instruction) {
    const AsmStatement *statement = asm_statement_of(instruction);
    MachineOperand *operands =
        arena_new(printer->machine->arena, MachineOperand, statement->operands.count + 1);
    MachineOperand *next = operands;
    array_for_each (operand, &statement->operands) {
        *next = instruction->operands[operand->first_part];
        next++->value += operand->offset;
    }
    *next = operand_symbol(statement->symbol, 0);
    expand_to_with(printer, statement->sequence, operands);
}

void print_inline_asm(Printer *printer, const MachineInstruction *instruction) {
    const AsmStatement *statement = asm_statement_of(instruction);
    if (statement->sequence)
        expand_sequence(printer, instruction);
    else if (statement->source->text.length == 0)
        return;
    else if (statement->is_of_program)
        print_function_assembly(printer, instruction, expand_template(printer, instruction));
    else if (!printer->encoder)
        buffer_text(printer->out, expand_template(printer, instruction));
    else if (statement->symbol)
        write_fixup(printer->out, FIXUP_NOTHING, 0, symbol_label(statement->symbol), 0);
    else
        require_assembler(printer);
}
