// Running the assembler, with no shell between.
#include "assembler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

// 0 unless it is running. A signal handler can reach nothing but a global.
static pid_t process;

// Returns an error number, or 0.
static int spawn(const Assembler *assembler, int source, const char *object_path) {
    const char **words = allocated(calloc(assembler->flag_count + 4, sizeof *words));
    words[0] = assembler->program;
    words[1] = "-o";
    words[2] = object_path;
    for (size_t i = 0; i < assembler->flag_count; i++)
        words[3 + i] = assembler->flags[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, source, STDIN_FILENO);
    if (!error)
        error = posix_spawnp(&process, words[0], &actions, NULL, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(words);
    return error;
}

// Starts the assembler with a pipe as its input, so that it works while the module is compiled.
// Unless one was named, it is the target's GNU as.
bool assembler_start(Assembler *assembler, const iselc_target_info *target,
                     const char *object_path) {
    bool is_usual = !assembler->program;
    bool is_for_host = strcmp(target->tool_prefix, HOST_TOOL_PREFIX) == 0;
    snprintf(assembler->usual_name, sizeof assembler->usual_name, "%s-as", target->tool_prefix);
    if (is_usual)
        assembler->program = is_for_host ? "as" : assembler->usual_name;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return complain("cannot make a pipe to the assembler: %m");
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    signal(SIGCHLD, SIG_DFL); // were it ignored, the assembler's status would be thrown away
    int error = spawn(assembler, ends[0], object_path);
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
                        assembler->program, is_for_host ? "binutils" : target->binutils_package);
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
    pid_t waited = waitpid(process, &status, 0);
    process = 0;
    if (waited < 0)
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
