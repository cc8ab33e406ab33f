// targets: aarch64
// cflags: -ffixed-x18 -fsanitize=shadow-call-stack -mbranch-protection=pac-ret+b-key
// A function returns to where it was called from even if its frame record is overwritten, and the
// shadow call stack is as deep afterwards as it was before.
#define APART __attribute__((noinline))

APART static void **shadow_pointer(void) {
    void **pointer;
    __asm__ volatile("mov %0, x18" : "=r"(pointer));
    return pointer;
}

APART static long depth_from(void **base, int calls) {
    if (calls == 0)
        return shadow_pointer() - base;
    ((void *volatile *)__builtin_frame_address(0))[1] = 0;
    long depth = depth_from(base, calls - 1);
    __asm__ volatile("" : "+r"(depth));
    return depth;
}

__attribute__((no_sanitize("shadow-call-stack"))) int main(void) {
    static void *stack[16];
    __asm__ volatile("mov x18, %0" : : "r"(stack));
    return depth_from(stack, 5) < 5 || shadow_pointer() != stack;
}
