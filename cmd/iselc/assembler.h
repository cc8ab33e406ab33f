// GNU as, fed through a pipe. A process runs one.
#ifndef ISELC_COMMAND_ASSEMBLER_H
#define ISELC_COMMAND_ASSEMBLER_H

#include "iselc/iselc.h"
#include "support/text.h"

typedef struct Assembler {
    const char *program; // NULL, until it starts, for the target's usual one
    bool is_built_in;    // then GNU as runs only for a module that has assembly of its own
    const char **flags;
    size_t flag_count;
    char usual_name[64];
    int pipe;
} Assembler;

// Each complains when it fails.
bool assembler_start(Assembler *assembler, const iselc_target_info *target,
                     const char *object_path);
bool assembler_write(Assembler *assembler, const char *bytes, size_t size);
bool assembler_finish(Assembler *assembler);

// Gives the object that the target's usual assembler makes of the text. If that fails or warns, it
// gives nothing, and nothing is printed.
Text assembler_try(Assembler *assembler, const iselc_target_info *target, Text assembly);

// Stops it, if it is running, before it can object to an input that was cut short, or make an
// object of it. A signal handler may call this.
void assembler_abandon(void);

#endif
