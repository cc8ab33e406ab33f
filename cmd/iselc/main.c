// iselc: compiles LLVM IR to assembly or an object, as llc does. The work is libiselc's; this
// handles the files.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "arguments.h"
#include "input.h"
#include "messages.h"
#include "output.h"
#include "pipeline/compile.h"
#include "signals.h"

typedef struct Command {
    Arguments arguments;
    Output output;
    Input input;
    iselc_target_info target;
    bool runs_assembler, has_succeeded;
} Command;

static bool start(void *context, const iselc_target_info *target) {
    Command *command = context;
    FileType type = command->arguments.file_type;
    command->target = *target;
    return type == FILE_NONE ||
           output_open(&command->output, type == FILE_OBJECT ? WRITER_OTHER_PROGRAM : WRITER_ISELC);
}

static bool write_to_output(void *context, const char *bytes, size_t size) {
    Command *command = context;
    return command->arguments.file_type == FILE_NONE || output_write(&command->output, bytes, size);
}

static bool write_to_assembler(void *context, const char *bytes, size_t size) {
    Command *command = context;
    Assembler *assembler = &command->arguments.assembler;
    if (!command->runs_assembler &&
        !assembler_start(assembler, &command->target, command->output.draft_name))
        return false;
    command->runs_assembler = true;
    return assembler_write(assembler, bytes, size);
}

static Text assemble_excerpts(void *context, Text assembly) {
    Command *command = context;
    return assembler_try(&command->arguments.assembler, &command->target, assembly);
}

static const char *input_name(const Command *command) {
    return strcmp(command->arguments.input, "-") == 0 ? "<stdin>" : command->arguments.input;
}

static void report(void *context, const iselc_diagnostic *diagnostic) {
    print_diagnostic(input_name(context), diagnostic);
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
    if (command->runs_assembler && !assembler_finish(&command->arguments.assembler))
        return false;
    return command->arguments.file_type == FILE_NONE || output_commit(&command->output);
}

static void *compile(void *context) {
    Command *command = context;
    const Arguments *arguments = &command->arguments;
    bool makes_object = arguments->file_type == FILE_OBJECT;
    bool is_built_in = makes_object && arguments->assembler.is_built_in;
    iselc_job job = {.input = command->input.bytes,
                     .input_size = command->input.size,
                     .input_is_padded = true,
                     .context = command,
                     .start = start,
                     .write = makes_object && !is_built_in ? write_to_assembler : write_to_output,
                     .report = report,
                     .save = save};
    if (makes_object) { // the user never sees the assembly
        const char *error =
            iselc_options_set(arguments->options, "line-markers", input_name(command));
        if (error)
            give_up("%s", error);
    }
    bool is_compiled = is_built_in ? compile_with_excerpts(arguments->options, &job,
                                                           write_to_assembler, assemble_excerpts)
                                   : iselc_compile(arguments->options, &job);
    command->has_succeeded = is_compiled && finish(command);
    return NULL;
}

// The process's stack limit may be less than the library needs. Then it compiles on a new thread,
// whose stack can have any size.
static void compile_with_enough_stack(Command *command) {
    const size_t enough = 2 * (size_t)ISELC_STACK_BYTES; // the arguments and callbacks need some
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur >= enough) {
        compile(command);
        return;
    }
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, enough);
    if (pthread_create(&thread, &attributes, compile, command) != 0)
        give_up("cannot get a stack of %zu bytes", enough);
    pthread_join(thread, NULL);
}

int main(int count, char **words) {
    prepare_standard_streams();
    Command command = {.arguments = parse_arguments(count, words)};
    command.output.path = command.arguments.output;
    command.input = read_input(command.arguments.input);
    handle_fatal_signals(command.input);
    compile_with_enough_stack(&command);
    if (command.has_succeeded)
        exit(EXIT_SUCCESS);
    assembler_abandon();
    output_discard();
    exit(EXIT_FAILURE);
}
