// iselc: compiles LLVM IR to assembly, as llc does. The work is libiselc's; this handles the files.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "assembler.h"
#include "input.h"
#include "messages.h"
#include "output.h"
#include "signals.h"

typedef struct Command {
    Arguments arguments;
    Output output;
    Assembler assembler;
} Command;

static bool start(void *context, const iselc_target_info *target) {
    Command *command = context;
    FileType type = command->arguments.file_type;
    if (type != FILE_NONE && !output_open(&command->output))
        return false;
    return type != FILE_OBJECT || assembler_start(&command->assembler, command->arguments.assembler,
                                                  target, command->output.draft);
}

static bool write_assembly(void *context, const char *bytes, size_t size) {
    Command *command = context;
    switch (command->arguments.file_type) {
    case FILE_ASSEMBLY: return output_write(&command->output, bytes, size);
    case FILE_OBJECT: return assembler_write(&command->assembler, bytes, size);
    default: return true;
    }
}

static void report(void *context, const iselc_diagnostic *diagnostic) {
    const char *path = ((const Command *)context)->arguments.input;
    print_diagnostic(strcmp(path, "-") == 0 ? "<stdin>" : path, diagnostic);
}

static bool save(void *context, const char *name, const char *bytes, size_t size) {
    (void)context;
    FILE *file = fopen(name, "w");
    bool is_written = file && fwrite(bytes, 1, size, file) == size;
    if (!file || fclose(file) != 0 || !is_written)
        return complain("cannot write '%s': %m", name);
    fprintf(stderr, "Wrote %s\n", name);
    return true;
}

static bool finish(Command *command) {
    FileType type = command->arguments.file_type;
    if (type == FILE_OBJECT && !assembler_finish(&command->assembler))
        return false;
    return type == FILE_NONE || output_commit(&command->output);
}

int main(int count, char **words) {
    // Each diagnostic is one write, so those of a parallel build do not mix.
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    Command command = {.arguments = parse_arguments(count, words)};
    command.output = (Output){.path = command.arguments.output, .draft = -1};
    handle_fatal_signals();
    Input input = read_input(command.arguments.input);
    iselc_job job = {.input = input.bytes,
                     .input_size = input.size,
                     .input_is_padded = true,
                     .context = &command,
                     .start = start,
                     .write = write_assembly,
                     .report = report,
                     .save = save};
    if (iselc_compile(command.arguments.options, &job) && finish(&command))
        exit(EXIT_SUCCESS);
    assembler_abandon(&command.assembler);
    output_discard();
    exit(EXIT_FAILURE);
}
