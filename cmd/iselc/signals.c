// Tidying up after a fatal signal.
#include "signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assembler.h"
#include "output.h"
#include "support/bits.h"
#include "support/failure.h"

static Input watched_input;

// Several threads may fault at once. The first tidies up and ends the process; the others wait.
static void take_back_output(void) {
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_begun))
        for (;;)
            pause();
    assembler_abandon();
    output_discard();
}

static void say(const char *message) {
    const char *const parts[] = {"iselc: error: ", message, "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        write_fully(STDERR_FILENO, parts[i], strlen(parts[i]));
}

// The signal is blocked while its handler runs, so it takes its default effect when that returns.
static void die(int signal_number) {
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void on_request(int signal_number, siginfo_t *details, void *context) {
    (void)details, (void)context;
    take_back_output();
    die(signal_number);
}

static void on_fault(int signal_number, siginfo_t *details, void *context) {
    (void)context;
    take_back_output();
    uintptr_t offset = (uintptr_t)details->si_addr - (uintptr_t)watched_input.bytes;
    if (signal_number == SIGBUS && offset < watched_input.size) {
        say("the input was cut short while it was being read");
        _exit(EXIT_FAILURE);
    }
    char message[MESSAGE_SIZE];
    describe_internal_error(message, sigdescr_np(signal_number));
    say(message);
    die(signal_number);
}

static void handle(const int *signals, size_t count, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, before;
    sigfillset(&action.sa_mask); // no handler interrupts another
    for (size_t i = 0; i < count; i++) {
        sigaction(signals[i], &action, &before);
        if (before.sa_handler != SIG_DFL) // ignored, as under nohup, or a sanitiser's
            sigaction(signals[i], &before, NULL);
    }
}

void handle_fatal_signals(Input input) {
    static const int requests[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                   SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
    static const int faults[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    watched_input = input;
    handle(requests, COUNT_OF(requests), on_request);
    handle(faults, COUNT_OF(faults), on_fault);
}
