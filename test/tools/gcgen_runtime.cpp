// The runtime of the programs that gcgen.py writes.
#include "rt_throw.h"

static uint32_t checksum;

extern "C" void run_seeds();

extern "C" void observe(uint32_t number) {
    checksum = checksum * 31 + number;
}

extern "C" void expect_checksum(int seed, uint32_t expected) {
    RT_CHECK(checksum == expected, "seed %d has the wrong checksum", seed);
    checksum = 0;
}

// The state is a reference, a double, and any number of i32.
RT_ENTRY(sum_deopt_state) {
    gc_collect(top);
    const rt_loc *state = rt_deopt(top->record);
    uint32_t sum = gc_value(rt_ptr(top, state)) + (uint32_t)rt_double(top, state + 1);
    for (int i = 2; i < rt_ndeopt(top->record); i++)
        sum += rt_i32(top, state + i);
    return sum;
}

int main() {
    rt_init();
    run_seeds();
    return 0;
}
