// GNU as, fed through a pipe.
#ifndef ISELC_COMMAND_ASSEMBLER_H
#define ISELC_COMMAND_ASSEMBLER_H

#include <sys/types.h>

#include "iselc/iselc.h"

typedef struct Assembler {
    char usual_name[64];
    const char *program;
    pid_t process; // 0 unless it is running
    int pipe;
} Assembler;

// Each complains when it fails. `program` is NULL for the target's usual assembler. The object
// goes to the open, seekable file `object`.
bool assembler_start(Assembler *assembler, const char *program, const iselc_target_info *target,
                     int object);
bool assembler_write(Assembler *assembler, const char *bytes, size_t size);
bool assembler_finish(Assembler *assembler);

// Stops it, if it is running, before it can object to an input that was cut short.
void assembler_abandon(Assembler *assembler);

#endif
