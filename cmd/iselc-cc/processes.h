// Running other programs, with no shell between, and the folder for the files that they pass on.
#ifndef ISELC_WRAPPER_PROCESSES_H
#define ISELC_WRAPPER_PROCESSES_H

#include "words.h"

// Makes the folder. It goes, with all that is in it, however this process ends.
const char *make_temporary_folder(void);

// Each waits for the command and returns its exit status. If it cannot be run, or a signal kills
// it, this process ends with an error.
int run(const Words *command);
// Its standard output is dropped, and what it writes on standard error is left in `messages`.
int run_quietly(const Words *command, const char **messages);

// Replaces this process.
_Noreturn void become(const Words *command);

#endif
