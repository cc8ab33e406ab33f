// Cutting assembly that a program supplies into statements, as LLVM's assembler does.
#ifndef ISELC_TARGET_ASM_SYNTAX_H
#define ISELC_TARGET_ASM_SYNTAX_H

#include "support/cursor.h"

// The parts follow one another in the text, and any may be empty.
typedef struct AsmClause {
    Text labels;    // with the blanks and block comments among them
    Text word;      // a mnemonic, a directive or a macro's name
    Text arguments; // likewise with their blanks and block comments
    Text comment;   // to the end of the line
    char end;       // '\n', ';' or, at the end of the text, 0
} AsmClause;

// Takes the next statement. `comment` is how the target starts one, beside `//`. The text may be a
// template, with operands such as ${0:w} in it.
AsmClause asm_take_clause(Cursor *text, const char *comment);

static inline bool asm_is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.' || letter == '$';
}

// Whether the text has nothing but blanks and comments.
bool asm_says_nothing(Text text, const char *comment);

// Whether the text surely has no directive, label or assignment.
bool asm_has_only_instructions(Text text, const char *comment);

// Whether the word, in either case, is among those that spaces separate.
bool asm_word_is(Text word, const char *words);

// The arguments without the blanks on either side.
Text asm_trimmed(Text arguments);

#endif
