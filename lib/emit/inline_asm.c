// Printing inline assembly with its operands filled in, and bounding its size.
#include "emit/inline_asm.h"

#include <ctype.h>

#include "machine/inline_asm.h"

static const AsmStatement *statement_of(const MachineInstruction *instruction) {
    return instruction->operands[0].detail;
}

// What is left of a text.
typedef struct Cursor {
    const char *at, *end;
} Cursor;

static bool accept(Cursor *cursor, const char *expected) {
    if (!text_starts_with((Text){cursor->at, (uint32_t)(cursor->end - cursor->at)}, expected))
        return false;
    cursor->at += strlen(expected);
    return true;
}

static bool at_digit(const Cursor *cursor) {
    return cursor->at != cursor->end && isdigit((unsigned char)*cursor->at);
}

// Saturates.
static uint32_t read_decimal(Cursor *cursor) {
    uint64_t number = 0;
    for (; at_digit(cursor); cursor->at++)
        number = MIN(number * 10 + (uint64_t)(*cursor->at - '0'), UINT32_MAX);
    return (uint32_t)number;
}

// ---- Printing ----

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
    bool has_braces = accept(cursor, "{");
    bool has_number = at_digit(cursor);
    uint32_t number = read_decimal(cursor);
    char modifier = 0;
    if (has_braces && accept(cursor, ":") && cursor->at != cursor->end)
        modifier = *cursor->at++;
    if (!has_number || (has_braces && !accept(cursor, "}")))
        refuse(template, start, "does not begin an operand; a dollar sign is written '$$'");
    const AsmStatement *statement = statement_of(template->instruction);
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
    if (*cursor->at++ != '$' || accept(cursor, "$"))
        buffer_char(out, *start);
    else if (accept(cursor, "|") || accept(cursor, ")"))
        buffer_char(out, start[1] == '|' ? '|' : '}'); // as GCC does outside a choice
    else if (accept(cursor, "{:uid}"))
        buffer_unsigned(out, template->unique_number);
    else if (accept(cursor, "{:comment}"))
        buffer_string(out, template->printer->machine->target->assembly->comment);
    else if (accept(cursor, "{:private}"))
        buffer_string(out, ".L");
    else
        print_reference(template, start);
}

static void print_template(Template *template) {
    Cursor *cursor = &template->cursor;
    const char *choice = NULL;
    while (cursor->at != cursor->end) {
        const char *start = cursor->at;
        if (accept(cursor, "$(")) {
            if (choice)
                refuse(template, start, "is inside another choice of dialect");
            choice = start;
            template->dialect = 0;
        } else if (choice && accept(cursor, "$|")) {
            template->dialect++;
        } else if (choice && accept(cursor, "$)")) {
            choice = NULL;
        } else if (!choice || template->dialect == template->wanted_dialect) {
            print_piece(template);
        } else if (!accept(cursor, "$$")) {
            cursor->at++;
        }
    }
    if (choice)
        refuse(template, choice, "lacks its '$)'");
}

void print_inline_asm(Printer *printer, const MachineInstruction *instruction) {
    const InlineAsm *source = statement_of(instruction)->source;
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

// ---- Size ----

enum {
    INSTRUCTION_SIZE = 8,  // a pseudo-instruction may stand for two real ones
    DATUM_SIZE = 16,       // the widest item of a list of data
    UNKNOWN_SIZE = 1 << 20 // beyond the reach of any conditional branch
};

static void skip_blanks(Cursor *cursor) {
    while (cursor->at != cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
}

// A directive's first argument, if that is a plain decimal number.
static uint64_t read_count(Cursor *line) {
    skip_blanks(line);
    uint32_t count = read_decimal(line);
    skip_blanks(line);
    return line->at == line->end || *line->at == ',' ? MIN(count, UNKNOWN_SIZE) : UNKNOWN_SIZE;
}

static void skip_labels(Cursor *line) {
    skip_blanks(line);
    for (Cursor word = *line; word.at != word.end && !isspace((unsigned char)*word.at);) {
        // The colon of ${:uid} or ${0:c} ends no label.
        if (*word.at++ == ':' && (word.at == word.end || !isalpha((unsigned char)*word.at))) {
            skip_blanks(&word);
            *line = word;
        }
    }
}

static uint64_t directive_size(Cursor line) {
    if (accept(&line, ".space") || accept(&line, ".skip") || accept(&line, ".zero") ||
        accept(&line, ".balign") || accept(&line, ".nops"))
        return read_count(&line);
    if (accept(&line, ".fill"))
        return read_count(&line) * sizeof(uint64_t);
    if (accept(&line, ".p2align") || accept(&line, ".align")) {
        uint64_t exponent = read_count(&line);
        return UINT64_C(1) << MIN(exponent, floor_log2(UNKNOWN_SIZE));
    }
    if (accept(&line, ".inc") || accept(&line, ".irp") || accept(&line, ".macro") ||
        accept(&line, ".org"))
        return UNKNOWN_SIZE;
    uint64_t size = DATUM_SIZE + (uint64_t)(line.end - line.at); // enough for any string
    for (; line.at != line.end; line.at++)
        size += *line.at == ',' ? DATUM_SIZE : 0;
    return size;
}

uint32_t inline_asm_size(const MachineInstruction *instruction) {
    Text text = statement_of(instruction)->source->text;
    uint64_t size = 0;
    uint64_t repeats = 1; // of all the .rept blocks since the outermost began
    int depth = 0;
    for (uint32_t start = 0, end = 0; start < text.length && size < UNKNOWN_SIZE; start = ++end) {
        while (end < text.length && text.bytes[end] != '\n' && text.bytes[end] != ';')
            end++;
        Cursor line = {text.bytes + start, text.bytes + end};
        skip_labels(&line);
        if (accept(&line, ".rept")) {
            uint64_t count = read_count(&line);
            repeats = MIN(repeats * MAX(count, 1), UNKNOWN_SIZE);
            depth++;
        } else if (accept(&line, ".endr")) {
            repeats = --depth > 0 ? repeats : 1;
        } else if (line.at != line.end) {
            size += repeats * (*line.at == '.' ? directive_size(line) : INSTRUCTION_SIZE);
        }
    }
    return (uint32_t)align_up(MIN(size, UNKNOWN_SIZE), 4);
}
