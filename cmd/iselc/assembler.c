// Running the assembler, with no shell between.
#include "assembler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "messages.h"
#include "output.h"

// Room for the compiler to run ahead of the assembler.
enum { PIPE_BYTES = 1 << 20 };

// The target whose assembler is plain `as`.
#if defined(__x86_64__)
#define HOST_TOOL_PREFIX "x86_64-linux-gnu"
#elif defined(__aarch64__)
#define HOST_TOOL_PREFIX "aarch64-linux-gnu"
#elif defined(__arm__)
#define HOST_TOOL_PREFIX "arm-linux-gnueabihf"
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define HOST_TOOL_PREFIX "powerpc64le-linux-gnu"
#elif defined(__riscv) && __riscv_xlen == 64
#define HOST_TOOL_PREFIX "riscv64-linux-gnu"
#else
#define HOST_TOOL_PREFIX ""
#endif

// The assembler's process, or 0 if none is running. It is a global for the sake of signal handlers.
static pid_t process;

// `source` and `messages` become its standard input and error. Returns an error number, or 0.
static int spawn(const Assembler *assembler, int source, int messages, const char *object_path) {
    const char **words = allocated(calloc(assembler->flag_count + 4, sizeof *words));
    words[0] = assembler->program;
    words[1] = "-o";
    words[2] = object_path;
    for (size_t i = 0; i < assembler->flag_count; i++)
        words[3 + i] = assembler->flags[i];
    signal(SIGCHLD, SIG_DFL); // were it ignored, the assembler's status would be thrown away
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, source, STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    if (!error)
        error = posix_spawnp(&process, words[0], &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    return error;
}

static bool wait_for_end(int *status) {
    pid_t waited = waitpid(process, status, 0);
    process = 0;
    return waited >= 0;
}

static bool is_host(const iselc_target_info *target) {
    return strcmp(target->tool_prefix, HOST_TOOL_PREFIX) == 0;
}

// The target's GNU as.
static const char *usual_program(Assembler *assembler, const iselc_target_info *target) {
    snprintf(assembler->usual_name, sizeof assembler->usual_name, "%s-as", target->tool_prefix);
    return is_host(target) ? "as" : assembler->usual_name;
}

// The input, the object and the messages are files in memory. The object stays mapped until the
// process ends.
Text assembler_try(Assembler *assembler, const iselc_target_info *target, Text assembly) {
    int source = memfd_create("assembly", MFD_CLOEXEC), object = memfd_create("object", 0);
    int messages = memfd_create("messages", MFD_CLOEXEC), status;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", object);
    Assembler plain = {.program = usual_program(assembler, target)};
    bool has_succeeded = write_fully(source, assembly.bytes, assembly.length) &&
                         lseek(source, 0, SEEK_SET) == 0 &&
                         spawn(&plain, source, messages, path) == 0 && wait_for_end(&status) &&
                         status == 0 && lseek(messages, 0, SEEK_END) == 0;
    off_t size = has_succeeded ? lseek(object, 0, SEEK_END) : 0;
    const char *bytes = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, object, 0);
    close(source);
    close(messages);
    close(object);
    return bytes == MAP_FAILED ? (Text){0} : (Text){bytes, (uint32_t)size};
}

// Starts the assembler with a pipe as its input, so that it works while the module is compiled.
bool assembler_start(Assembler *assembler, const iselc_target_info *target,
                     const char *object_path) {
    bool is_usual = !assembler->program;
    if (is_usual)
        assembler->program = usual_program(assembler, target);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return complain("cannot make a pipe to the assembler: %m");
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    int error = spawn(assembler, ends[0], STDERR_FILENO, object_path);
    close(ends[0]);
    assembler->pipe = ends[1];
    // An assembler that dies is reported by its status, which says more than a broken pipe.
    signal(SIGPIPE, SIG_IGN);
    if (!error)
        return true;
    process = 0;
    if (error == ENOENT && is_usual)
        return complain("-filetype=obj needs %s: install the package %s, or name another "
                        "assembler with -assembler=PROGRAM",
                        assembler->program,
                        is_host(target) ? "binutils" : target->binutils_package);
    return complain("cannot run the assembler '%s': %s", assembler->program, strerror(error));
}

bool assembler_write(Assembler *assembler, const char *bytes, size_t size) {
    if (write_fully(assembler->pipe, bytes, size))
        return true;
    return assembler_finish(assembler) &&
           complain("the assembler '%s' did not read all its input", assembler->program);
}

bool assembler_finish(Assembler *assembler) {
    close(assembler->pipe);
    int status;
    if (!wait_for_end(&status))
        return complain("cannot wait for the assembler '%s': %m", assembler->program);
    if (WIFSIGNALED(status))
        return complain("the assembler '%s' was killed: %s", assembler->program,
                        strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 || complain("the assembler '%s' failed with status %d",
                                                assembler->program, WEXITSTATUS(status));
}

void assembler_abandon(void) {
    if (!process)
        return;
    kill(process, SIGKILL);
    waitpid(process, NULL, 0);
}
