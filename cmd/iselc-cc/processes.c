// A signal that asks this process to stop is passed on to the command that it is waiting for. Once
// that has ended, nothing can write to the temporary folder, so it is removed and the signal
// obeyed.
#include "processes.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 8 };

static char *temporary_folder;
static pid_t child; // 0 unless one is running
static volatile sig_atomic_t stop_signal;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_temporary_folder(void) {
    if (temporary_folder)
        nftw(temporary_folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void pass_signal_on(int signal_number) {
    stop_signal = signal_number;
    if (child)
        kill(child, signal_number);
}

static void stop_if_asked(void) {
    if (!stop_signal)
        return;
    remove_temporary_folder();
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

const char *make_temporary_folder(void) {
    static const int requests[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (signal(requests[i], pass_signal_on) == SIG_IGN) // as under nohup
            signal(requests[i], SIG_IGN);
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] ? parent : P_tmpdir;
    temporary_folder = mkdtemp((char *)joined(parent, "/iselc-cc-XXXXXX"));
    if (!temporary_folder)
        err(EXIT_FAILURE, "error: cannot make a temporary folder in '%s'", parent);
    atexit(remove_temporary_folder);
    return temporary_folder;
}

static _Noreturn void cannot_run(const Words *command) {
    err(EXIT_FAILURE, "error: cannot run '%s'", command->items[0]);
}

static int spawn_and_wait(const Words *command, const posix_spawn_file_actions_t *actions) {
    stop_if_asked();
    signal(SIGCHLD, SIG_DFL); // were it ignored, the status would be thrown away
    errno =
        posix_spawnp(&child, command->items[0], actions, NULL, (char **)command->items, environ);
    int status;
    if (errno || waitpid(child, &status, 0) < 0)
        cannot_run(command);
    child = 0;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE) // as in `iselc-cc -S -o - | head`
        stop_signal = SIGPIPE;
    stop_if_asked();
    if (WIFSIGNALED(status))
        errx(EXIT_FAILURE, "error: '%s' was killed: %s", command->items[0],
             strsignal(WTERMSIG(status)));
    return WEXITSTATUS(status);
}

int run(const Words *command) {
    return spawn_and_wait(command, NULL);
}

int run_quietly(const Words *command, const char **messages) {
    int file = memfd_create("messages", MFD_CLOEXEC);
    if (file < 0)
        cannot_run(command);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    int status = spawn_and_wait(command, &actions);
    posix_spawn_file_actions_destroy(&actions);
    off_t size = lseek(file, 0, SEEK_END);
    char *text = arena_zeroed(&process_arena, char, (size_t)size + 1);
    if (pread(file, text, (size_t)size, 0) != size)
        cannot_run(command);
    close(file);
    *messages = text;
    return status;
}

void become(const Words *command) {
    stop_if_asked();
    remove_temporary_folder();
    execvp(command->items[0], (char **)command->items);
    cannot_run(command);
}
