// Finds an upper bound on the size of inline assembly, so that branch relaxation and constant
// islands can tell what reaches across it. Anything that is not understood counts as too large to
// reach across.
#include "machine/inline_asm.h"
#include "machine/stack_map.h"
#include "target/asm_syntax.h"

enum {
    INSTRUCTION_SIZE = 8,  // a pseudo-instruction may stand for two real ones
    LONG_SIZE = 32,        // of one of InlineAsmHooks.long_mnemonics
    DATUM_SIZE = 16,       // the widest item of a list of data
    CHARACTER_SIZE = 8,    // of the widest kind of string
    UNKNOWN_SIZE = 1 << 20 // beyond the reach of any conditional branch
};

static const char *const macro_directives = ".macro .include";
static const char *const repeating_directives = ".rept .rep .irp .irep .irpc .irepc";

// A directive's first argument if that is a plain number, and otherwise UNKNOWN_SIZE.
static uint64_t read_count(const AsmClause *clause) {
    Text rest = clause->arguments, first = asm_trimmed(text_take_until(&rest, ','));
    Cursor digits = {first.bytes, first.bytes + first.length};
    uint32_t count = cursor_decimal(&digits); // if it is octal, this only overestimates
    return first.length && digits.at == digits.end ? MIN(count, UNKNOWN_SIZE) : UNKNOWN_SIZE;
}

static uint64_t count_arguments(const AsmClause *clause) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < clause->arguments.length; i++)
        count += clause->arguments.bytes[i] == ',';
    return count;
}

static uint64_t directive_size(const AsmClause *clause) {
    Text word = clause->word;
    if (asm_word_is(word, ".space .skip .zero .nops .nop .balign .balignw .balignl"))
        return read_count(clause);
    if (asm_word_is(word, ".fill"))
        return read_count(clause) * sizeof(uint64_t);
    if (asm_word_is(word, ".align .p2align .p2alignw .p2alignl"))
        return UINT64_C(1) << MIN(read_count(clause), floor_log2(UNKNOWN_SIZE));
    if (asm_word_is(word, ".ascii .asciz .string .string8 .string16 .string32 .string64"))
        return (uint64_t)clause->arguments.length * CHARACTER_SIZE;
    Text stem = {word.bytes, MIN(word.length, 3)}; // of .ds.l, .dcb.w and their like
    if (asm_word_is(word, ". .org .incbin .include .ltorg .pool") || asm_word_is(stem, ".ds .dc"))
        return UNKNOWN_SIZE;
    return count_arguments(clause) * DATUM_SIZE;
}

// A statement that starts with an operand, or with a choice of dialects, could be anything.
static uint64_t clause_size(const AsmClause *clause, const char *long_mnemonics) {
    Text word = clause->word;
    if (text_starts_with(word, "$") || text_starts_with(word, "\\"))
        return UNKNOWN_SIZE;
    if (long_mnemonics && asm_word_is(word, long_mnemonics))
        return LONG_SIZE;
    return text_starts_with(word, ".") ? directive_size(clause)
           : word.length               ? INSTRUCTION_SIZE
                                       : 0;
}

// Sums the sizes of a template's statements, each multiplied by the counts of the .rept and .irp
// blocks around it.
static uint32_t template_size(Text template, const Target *target) {
    uint64_t size = 0;
    uint64_t repeats = 1; // of all the repeated blocks since the outermost began
    int depth = 0;
    Cursor text = {template.bytes, template.bytes + template.length};
    while (text.at != text.end && size < UNKNOWN_SIZE) {
        AsmClause clause = asm_take_clause(&text, target->platform->assembly->comment);
        if (asm_word_is(clause.word, repeating_directives)) {
            uint64_t count = asm_word_is(clause.word, ".rept .rep") ? read_count(&clause)
                                                                    : clause.arguments.length;
            repeats = MIN(repeats * MAX(count, 1), UNKNOWN_SIZE);
            depth++;
        } else if (asm_word_is(clause.word, ".endr")) {
            repeats = --depth > 0 ? repeats : 1;
        } else {
            size += repeats * clause_size(&clause, target->isa->inline_asm->long_mnemonics);
        }
    }
    return (uint32_t)align_up(MIN(size, UNKNOWN_SIZE), 4);
}

bool assembly_defines_macros(const Target *target, Text assembly) {
    for (Cursor text = {assembly.bytes, assembly.bytes + assembly.length}; text.at != text.end;)
        if (asm_word_is(asm_take_clause(&text, target->platform->assembly->comment).word,
                        macro_directives))
            return true;
    return false;
}

// If any assembly defines a macro, any word of the program's own assembly may expand to anything.
void measure_inline_asm(MachineFunction *machine) {
    bool has_macros = machine->compilation->has_assembler_macros;
    array_for_each (statement, &machine->asm_statements)
        has_macros |= assembly_defines_macros(machine->target, (*statement)->source->text);
    array_for_each (statement, &machine->asm_statements) {
        if ((*statement)->sequence) {
            (*statement)->size = machine->tables->instructions[(*statement)->sequence].size;
            continue;
        }
        uint32_t size = template_size((*statement)->source->text, machine->target);
        (*statement)->size =
            size && has_macros && (*statement)->is_of_program ? UNKNOWN_SIZE : size;
    }
}

uint32_t greatest_size(const MachineFunction *machine, const MachineInstruction *instruction) {
    return instruction->opcode == MACHINE_INLINE_ASM ? asm_statement_of(instruction)->size
                                                     : size_with_patch(machine, instruction);
}
