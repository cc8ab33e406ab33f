// targets: x86_64
// cflags: -mretpoline -mharden-sls=all -fzero-call-used-regs=all
// Calls, switches and computed jumps work through a thunk, which writes below the stack pointer.
#define APART __attribute__((noinline))

APART static int interpret(const unsigned char *code) {
    static void *const labels[] = {&&add, &&twice, &&end};
    volatile int stack[2] = {1, 0};
    goto *labels[*code++];
add:
    stack[1] += stack[0];
    goto *labels[*code++];
twice:
    stack[1] *= 2;
    goto *labels[*code++];
end:
    return stack[1];
}

APART static long double choose(int which, long double value) {
    switch (which) {
    case 0: return value + 1;
    case 1: return value * 3;
    case 2: return -value;
    case 3: return value / 2;
    case 4: return value * value;
    default: return 0;
    }
}

APART static int forward(int (*function)(const unsigned char *), const unsigned char *code) {
    return function(code);
}

int main(void) {
    static unsigned char code[] = {0, 1, 0, 1, 2};
    int (*volatile function)(const unsigned char *) = interpret;
    volatile int which = 4;
    return function(code) != 6 || forward(function, code + 2) != 2 || choose(which, 5) != 25;
}
