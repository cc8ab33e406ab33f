// Running the assembler, with no shell between.
#include "assembler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "messages.h"
#include "output.h"

// Room for the compiler to run ahead of the assembler.
enum { PIPE_BYTES = 1 << 20 };

// Returns an error number, or 0.
static int spawn(Assembler *assembler, int source, int object) {
    char object_path[32];
    snprintf(object_path, sizeof object_path, "/proc/self/fd/%d", object);
    char *arguments[] = {(char *)assembler->program, "-o", object_path, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int error = posix_spawn_file_actions_adddup2(&actions, source, STDIN_FILENO);
    if (!error)
        error = posix_spawnp(&assembler->process, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool assembler_start(Assembler *assembler, const char *program, const iselc_target_info *target,
                     int object) {
    snprintf(assembler->usual_name, sizeof assembler->usual_name, "%s-as", target->tool_prefix);
    assembler->program = program ? program : assembler->usual_name;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return complain("cannot make a pipe to the assembler: %m");
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    int error = spawn(assembler, ends[0], object);
    close(ends[0]);
    assembler->pipe = ends[1];
    // An assembler that dies is reported by its status, which says more than a broken pipe.
    signal(SIGPIPE, SIG_IGN);
    if (!error)
        return true;
    assembler->process = 0;
    if (error == ENOENT && !program)
        return complain("-filetype=obj needs %s: install the package %s, or name another "
                        "assembler with -assembler=PROGRAM",
                        assembler->program, target->binutils_package);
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
    pid_t waited = waitpid(assembler->process, &status, 0);
    assembler->process = 0;
    if (waited < 0)
        return complain("cannot wait for the assembler '%s': %m", assembler->program);
    if (WIFSIGNALED(status))
        return complain("the assembler '%s' was killed: %s", assembler->program,
                        strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status) == 0 || complain("the assembler '%s' failed with status %d",
                                                assembler->program, WEXITSTATUS(status));
}

void assembler_abandon(Assembler *assembler) {
    if (!assembler->process)
        return;
    kill(assembler->process, SIGKILL);
    waitpid(assembler->process, NULL, 0);
}
