// The command line.
#ifndef ISELC_COMMAND_ARGUMENTS_H
#define ISELC_COMMAND_ARGUMENTS_H

#include "assembler.h"
#include "response_files.h"

typedef enum FileType { FILE_ASSEMBLY, FILE_OBJECT, FILE_NONE } FileType;

typedef struct Arguments {
    iselc_options *options;
    const char *input, *output; // "-" for the standard streams
    Assembler assembler;
    FileType file_type;
    bool lists_features; // -mcpu=help or -mattr=help, which need no input
    Words words;         // which the strings are in
    bool writes_page;    // -explain
} Arguments;

// Exits after -help, -version or an error.
Arguments parse_arguments(int count, char **words);

#endif
