// An output that appears whole or not at all.
#ifndef ISELC_COMMAND_OUTPUT_H
#define ISELC_COMMAND_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Output {
    const char *path; // "-" is standard output
    int draft;        // the seekable file to write to, or -1 before it is opened
} Output;

// These three complain when they fail. A process has one output at a time.
bool output_open(Output *output);
bool output_write(const Output *output, const char *bytes, size_t size);
bool output_commit(Output *output);
void output_discard(void);

// Writes all the bytes, or fails with errno set.
bool write_fully(int file, const char *bytes, size_t size);

#endif
