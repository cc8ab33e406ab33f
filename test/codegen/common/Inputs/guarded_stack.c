// Usage: guarded_stack INTERVAL
// Runs each pair of frames on a stack that ends at memory which cannot be touched. After each fault
// the stack is made just deep enough for that access, so the next fault shows how far apart two
// accesses are. None may lie more than INTERVAL below the end.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "probed_frames.h"

enum { HALF = 1 << 20, FIRST_ROOM = 512, ALLOCA_SIZE = 5000 };

static sigjmp_buf on_fault;
static char *volatile fault;
static char *end_of_stack;
static Step chain[3];

static void handle_fault(int number, siginfo_t *info, void *context) {
    (void)number, (void)context;
    fault = info->si_addr;
    siglongjmp(on_fault, 1);
}

static void run_chain(void) {
    chain[0].run(chain + 1, ALLOCA_SIZE);
}

// How far below the end of the stack the chain faults, or 0 if it has room.
static long overrun(long room) {
    static ucontext_t caller, callee;
    if (sigsetjmp(on_fault, 0))
        return end_of_stack - fault;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = end_of_stack, .ss_size = (size_t)room};
    callee.uc_link = &caller;
    makecontext(&callee, run_chain, 0);
    swapcontext(&caller, &callee);
    return 0;
}

// Gives the number of faults.
static long walk_down(long interval) {
    long faults = 0;
    for (long room = FIRST_ROOM, distance; (distance = overrun(room)); faults++) {
        if (distance < 0 || distance > interval) {
            printf("with %ld bytes of stack, an access lies %ld below it\n", room, distance);
            return -1;
        }
        room += (distance + 15) / 16 * 16;
    }
    return faults;
}

int main(int count, char **arguments) {
    long interval = count == 2 ? strtol(arguments[1], NULL, 10) : 0, faults = 0;
    static char handler_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = handle_fault,
                                  .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
              NULL);
    char *area = mmap(NULL, (size_t)2 * HALF, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    end_of_stack = area + HALF;
    if (mprotect(end_of_stack, HALF, PROT_READ | PROT_WRITE))
        return 1;

    chain[2] = last_frame;
    for (int outer = 0; frames[outer].run; outer++) {
        for (int inner = 0; frames[inner].run; inner++) {
            chain[0] = frames[outer];
            chain[1] = frames[inner];
            long more = walk_down(interval);
            if (more < 0) {
                printf("in frames %d and %d\n", outer, inner);
                return 1;
            }
            faults += more;
        }
    }
    chain[0] = endless_frame;
    long distance = overrun(HALF / 2);
    return !(faults > 1000 && distance > 0 && distance <= interval);
}
