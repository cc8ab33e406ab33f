// Reading a whole file.
#ifndef ISELC_COMMAND_INPUT_H
#define ISELC_COMMAND_INPUT_H

#include <stddef.h>

// ISELC_INPUT_PADDING zeros follow the bytes, which last as long as the process.
typedef struct Input {
    const char *bytes;
    size_t size;
} Input;

// "-" is standard input. Gives up if the file cannot be read.
Input read_input(const char *path);

#endif
