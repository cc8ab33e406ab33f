// Tidying up after a fatal signal.
#include "signals.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "output.h"
#include "support/bits.h"
#include "support/failure.h"

// The handler is reset as it is entered, so the signal then has its usual effect.
static void discard_and_die(int signal_number) {
    output_discard();
    raise(signal_number);
}

static void report_and_die(int signal_number) {
    char message[MESSAGE_SIZE];
    describe_internal_error(message, sigdescr_np(signal_number));
    const char *const parts[] = {"iselc: error: ", message, "\n"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        write_fully(STDERR_FILENO, parts[i], strlen(parts[i]));
    discard_and_die(signal_number);
}

static void handle(const int *signals, size_t count, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND}, before;
    for (size_t i = 0; i < count; i++) {
        sigaction(signals[i], &action, &before);
        if (before.sa_handler != SIG_DFL) // ignored, as under nohup, or a sanitiser's
            sigaction(signals[i], &before, NULL);
    }
}

void handle_fatal_signals(void) {
    static const int requests[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                   SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ};
    static const int faults[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    handle(requests, COUNT_OF(requests), discard_and_die);
    handle(faults, COUNT_OF(faults), report_and_die);
}
