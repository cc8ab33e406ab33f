// What the command says on standard error.
#ifndef ISELC_COMMAND_MESSAGES_H
#define ISELC_COMMAND_MESSAGES_H

#include "iselc/iselc.h"

// Call first. Keeps any file that is opened later from taking the place of a standard stream that
// is closed, and buffers standard error.
void prepare_standard_streams(void);

// Prints `file:line:column: error: message`, the line and a caret, in colour on a terminal.
void print_diagnostic(const char *file_name, const iselc_diagnostic *diagnostic);

// Prints an error that is about no place in the input, and returns false. "%m" is errno's meaning.
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

// The same, but exits. Only for use before there is any output to take back.
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Gives up if an allocation failed.
void *allocated(void *memory);

#endif
