// Printing inline assembly with its operands filled in.
#include "emit/inline_asm.h"

#include <ctype.h>

#include "machine/inline_asm.h"
#include "support/cursor.h"

typedef struct Template {
    Printer *printer;
    const MachineInstruction *instruction;
    Cursor cursor;
    int wanted_dialect, dialect; // the second counts the choices in $(first$|second$)
    uint64_t unique_number;
} Template;

static _Noreturn void refuse(const Template *template, const char *start, const char *reason) {
    fail_at(template->printer->machine->arena->failure, template->instruction->location,
            "'%.*s' in inline assembly %s", (int)(template->cursor.at - start), start, reason);
}

static bool print_with_modifier(Printer *printer, const AsmOperand *operand,
                                const MachineOperand *first_part, char modifier) {
    bool is_constant = operand->constraint.kind == ASM_IMMEDIATE;
    if (first_part->kind == OPERAND_EDGE || (is_constant && (modifier == 'c' || modifier == 'l'))) {
        print_operand(printer, first_part);
        return true;
    }
    if (first_part->kind == OPERAND_IMMEDIATE && modifier == 'n') {
        buffer_signed(printer->out, (int64_t)(0 - (uint64_t)first_part->value));
        return true;
    }
    return printer->machine->target->inline_asm->print_operand(printer, &operand->constraint,
                                                               first_part, modifier);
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
    if (operand->constraint.kind == ASM_FLAGS)
        refuse(template, start, "is a flag, which has no name");
    if (!print_with_modifier(template->printer, operand,
                             &template->instruction->operands[operand->first_part], modifier))
        refuse(template, start, "has a modifier that is not supported for the operand");
}

// Prints what the next character, or the next sequence that starts with a dollar sign, stands for.
static void print_piece(Template *template) {
    Cursor *cursor = &template->cursor;
    Buffer *out = template->printer->out;
    const char *start = cursor->at;
    if (*cursor->at++ != '$' || cursor_accept(cursor, "$"))
        buffer_char(out, *start);
    else if (cursor_accept(cursor, "|") || cursor_accept(cursor, ")"))
        buffer_char(out, start[1] == '|' ? '|' : '}'); // as GCC does outside a choice
    else if (cursor_accept(cursor, "{:uid}"))
        buffer_unsigned(out, template->unique_number);
    else if (cursor_accept(cursor, "{:comment}"))
        buffer_string(out, template->printer->machine->target->assembly->comment);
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

void print_inline_asm(Printer *printer, const MachineInstruction *instruction) {
    const InlineAsm *source = asm_statement_of(instruction)->source;
    if (source->text.length == 0)
        return;
    MachineFunction *machine = printer->machine;
    const InlineAsmHooks *hooks = machine->target->inline_asm;
    uint64_t global_count = machine->compilation->module->globals.count;
    Template template = {.printer = printer,
                         .instruction = instruction,
                         .cursor = {source->text.bytes, source->text.bytes + source->text.length},
                         .wanted_dialect = source->is_intel_syntax ? 1 : hooks->dialect,
                         .unique_number =
                             machine->label_count++ * global_count + machine->global->number};
    if (source->is_intel_syntax)
        buffer_string(printer->out, hooks->enter_intel_syntax);
    buffer_char(printer->out, '\t');
    print_template(&template);
    buffer_char(printer->out, '\n');
    if (source->is_intel_syntax)
        buffer_string(printer->out, hooks->leave_intel_syntax);
}
