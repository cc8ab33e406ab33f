#include "rt_gc.h"

void constants(void *), allocas(void);
void emit_bits(void *p) {
    emit((uintptr_t)p);
}

int main(void) {
    rt_init();
    GC_RUN(constants(NULL));
    GC_RUN(allocas());
    gc_report();
    return 0;
}
