// An output that appears only once it is whole. A process has one.
#ifndef ISELC_COMMAND_OUTPUT_H
#define ISELC_COMMAND_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct Output {
    const char *path;       // "-" is standard output
    const char *draft_name; // for another program to write to; NULL if the draft is in memory
    int draft;
    bool is_renamed; // into place, and not copied
    mode_t mode;     // that it is then given
} Output;

typedef enum Writer { WRITER_ISELC, WRITER_OTHER_PROGRAM } Writer;

// These three complain when they fail.
bool output_open(Output *output, Writer writer);
bool output_write(const Output *output, const char *bytes, size_t size);
bool output_commit(Output *output);

// Removes the draft. A signal handler may call it.
void output_discard(void);

// Writes all the bytes, or fails with errno set.
bool write_fully(int file, const char *bytes, size_t size);

#endif
