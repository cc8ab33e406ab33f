// Runs each program of a module on its inputs, and names those that go wrong. It also has the
// routines that the programs call. routines.py describes both to the generator.
//
// Besides what a program leaves in `memory`, the driver checks that it preserves the callee-saved
// registers, and that a program with stack probes never steps over a page of the stack.
// The macros CALLEE_SAVED, STACK_POINTER and RED_ZONE come from targets.py.

typedef int Vector __attribute__((vector_size(16)));

// As global register variables, these are left alone by all the code in this file.
#define RESERVE(type, name) register type in_##name asm(#name);
CALLEE_SAVED(RESERVE)

#include <cxxabi.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { WINDOW = 64, RESULT_OFFSET = 64, EXCEPTION_OFFSET = 72, FILLER = 0x5A };
enum { CALL_DEPTH = 3, JUMP_BUFFER_SIZE = 1024, TRIPWIRE_COUNT = 4, TRIPWIRE_SIZE = 65536 };
enum { STACK_SIZE = 8 << 20, SIGNAL_FRAME_SIZE = 4096, FAILED = 1 };
static const long JUNK = (long)0xDEADBEEFBAD5EED5;

// A program takes the first three arguments. The others fill registers with junk.
typedef uint64_t Entry(long, long, uint8_t *, long, long, long, long, long, Vector, Vector, Vector,
                       Vector, Vector, Vector, Vector, Vector, double, double, double, double);

struct Run {
    uint32_t arguments[2];
    uint8_t window[WINDOW];
};

struct Program {
    Entry *entry;
    const uint8_t *runs; // each Run is followed by the bytes that it leaves, and by their mask
    uint32_t seed, probes_stack, memory_used, run_count;
};

extern const Program *const programs[];
extern uint8_t memory[];
uint64_t kept[CALL_DEPTH];
alignas(16) char jump_buffers[CALL_DEPTH][JUMP_BUFFER_SIZE];
alignas(TRIPWIRE_SIZE) char tripwires[TRIPWIRE_COUNT][TRIPWIRE_SIZE];

static const Program *program;
static Run run;
static ucontext_t driver;
static char *stack, *stack_limit; // what lies between them is protected
static size_t page_size;
static volatile bool has_tripped = true;

[[noreturn]] static void fail(const char *format, ...) {
    char reason[100];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    printf("FAIL @f%u, seed %u: %s\n", program->seed, program->seed, reason);
    fflush(stdout);
    _exit(FAILED);
}

// ---- The stack ----

static void move_stack_limit(char *limit) {
    if (limit < stack_limit)
        mprotect(limit, stack_limit - limit, PROT_READ | PROT_WRITE);
    else if (limit > stack_limit)
        mprotect(stack_limit, limit - stack_limit, PROT_NONE);
    stack_limit = limit;
}

// Does the worst that a signal may do to the stack.
static void overwrite_below(char *stack_pointer) {
    char *top = stack_pointer - RED_ZONE;
    for (char *at = top - 1; at >= top - SIGNAL_FRAME_SIZE && at >= stack_limit; at--)
        *at = (char)JUNK;
}

// A fault is a tripwire, the stack growing by one page, or a failure.
static void on_fault(int, siginfo_t *fault, void *context) {
    char *address = (char *)fault->si_addr;
    size_t wire = (uintptr_t)(address - tripwires[0]) / TRIPWIRE_SIZE;
    if (wire < TRIPWIRE_COUNT) {
        has_tripped = true;
        mprotect(tripwires[wire], TRIPWIRE_SIZE, PROT_READ);
        overwrite_below((char *)((ucontext_t *)context)->uc_mcontext.STACK_POINTER);
    } else if (address < stack || address >= stack_limit) {
        fail("it accesses the address %p", address);
    } else if (address < stack_limit - page_size) {
        fail("it steps over a page of the stack");
    } else {
        move_stack_limit(stack_limit - page_size);
    }
}

static void prepare_faults() {
    if (has_tripped)
        mprotect(tripwires, sizeof tripwires, PROT_NONE);
    has_tripped = false;
    move_stack_limit(program->probes_stack ? stack + STACK_SIZE - page_size : stack);
}

// ---- Routines ----

[[gnu::noipa]] static uint64_t ignore(long, long, uint8_t *, long, long, long, long, long, Vector,
                                      Vector, Vector, Vector, Vector, Vector, Vector, Vector,
                                      double, double, double, double) {
    return JUNK;
}

// Above a 32-bit argument, its register holds junk too.
[[gnu::always_inline]] static inline uint64_t call_with_junk(Entry *entry) {
    const long high = JUNK & ~0xFFFFFFFFUL;
    const Vector v = {0x5EED5EED, -0x21524111, 0x7BADF00D, -0x35014542};
    const double d = -1.2345678e123;
    return entry(high | run.arguments[0], high | run.arguments[1], memory, JUNK, JUNK, JUNK, JUNK,
                 JUNK, v, v, v, v, v, v, v, v, d, d, d, d);
}

extern "C" {

uint32_t churn(uint32_t number) {
    [[maybe_unused]] volatile long frame[32];
    for (size_t i = 32; i-- > 0;)
        frame[i] = JUNK;
    call_with_junk(ignore);
    return number * 3;
}

void slide(uint8_t *window) {
    memmove(window, window + 1, WINDOW - 1);
}

// The unwinder has large frames and no probes.
void throw_if(int condition, uint32_t number) {
    if (condition) {
        move_stack_limit(stack);
        throw number;
    }
}

uint32_t caught(void *exception) {
    uint32_t number = *(uint32_t *)abi::__cxa_begin_catch(exception);
    abi::__cxa_end_catch();
    return number;
}

void jump_if(int condition, jmp_buf buffer) {
    if (condition)
        _longjmp(buffer, 1);
}

uint32_t next_i32(va_list *arguments) {
    return va_arg(*arguments, uint32_t);
}

uint64_t next_i64(va_list *arguments) {
    return va_arg(*arguments, uint64_t);
}

double next_double(va_list *arguments) {
    return va_arg(*arguments, double);
}
}

// ---- The driver ----

// A different value for each register.
template <typename Type> static Type mark(unsigned index) {
    Type value;
    memset(&value, 0x41 + index, sizeof value);
    return value;
}

template <typename Type> static void check_mark(Type value, unsigned index, const char *name) {
    Type wanted = mark<Type>(index);
    if (memcmp(&value, &wanted, sizeof value) != 0)
        fail("it changes %s", name);
}

static void call_program() {
    unsigned index = 0;
#define MARK(type, name) in_##name = mark<type>(index++);
    CALLEE_SAVED(MARK)
    try {
        uint64_t result = call_with_junk(program->entry);
        memcpy(memory + RESULT_OFFSET, &result, sizeof result);
    } catch (uint32_t number) {
        memcpy(memory + EXCEPTION_OFFSET, &number, sizeof number);
    }
    move_stack_limit(stack);
    index = 0;
#define CHECK(type, name) check_mark<type>(in_##name, index++, #name);
    CALLEE_SAVED(CHECK)
    setcontext(&driver); // The marks have replaced what a return would need.
}

// The input decides where in a page the stack starts.
static void call_on_own_stack() {
    static ucontext_t callee;
    getcontext(&callee);
    callee.uc_stack.ss_sp = stack;
    callee.uc_stack.ss_size = STACK_SIZE - 16 * run.window[0];
    makecontext(&callee, call_program, 0);
    prepare_faults();
    swapcontext(&driver, &callee);
}

static void check_program() {
    const itimerval patience = {{0, 0}, {1, 0}};
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    size_t size = program->memory_used;
    for (unsigned index = 0; index < program->run_count; index++) {
        const uint8_t *record = program->runs + index * (sizeof run + 2 * size);
        const uint8_t *wanted = record + sizeof run, *mask = wanted + size;
        memcpy(&run, record, sizeof run);
        memset(memory, FILLER, size);
        memcpy(memory, run.window, WINDOW);
        call_on_own_stack();
        for (size_t at = 0; at < size; at++)
            if ((memory[at] & mask[at]) != wanted[at])
                fail("run %u leaves %02x at offset %zu, for %02x under the mask %02x", index,
                     memory[at], at, wanted[at], mask[at]);
    }
}

static void catch_faults() {
    static char signal_stack[1 << 17];
    const stack_t alternate = {signal_stack, 0, sizeof signal_stack};
    sigaltstack(&alternate, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
}

// A child runs the programs until one fails, and another child takes over after that one.
int main() {
    catch_faults();
    page_size = sysconf(_SC_PAGESIZE);
    const int access = PROT_READ | PROT_WRITE;
    stack = stack_limit = (char *)mmap(0, STACK_SIZE, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    auto *next = (volatile size_t *)mmap(0, page_size, access, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool has_failed = false;
    while (programs[*next]) {
        if (fork() == 0) {
            for (; (program = programs[*next]); *next = *next + 1)
                check_program();
            _exit(0);
        }
        int status = -1;
        wait(&status);
        if (status == 0 && !programs[*next])
            break;
        uint32_t seed = programs[*next]->seed;
        if (!WIFEXITED(status) || WEXITSTATUS(status) != FAILED)
            dprintf(STDOUT_FILENO, "FAIL @f%u, seed %u: %s\n", seed, seed,
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exits");
        has_failed = true;
        *next = *next + 1;
    }
    _exit(has_failed);
}
