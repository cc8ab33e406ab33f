// Number and text formatting: 128-bit multiplies, division by constants, long double.
// rounds: 100
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <fmt/printf.h>

#include "bench.h"

static void print() {
    fmt::memory_buffer out;
    for (int i = 0; i < 2000; i++) {
        double real = bench_random() / (i + 0.3);
        fmt::format_to(fmt::appender(out), "{} {:>12.4f} {:e} {:#x} {:*^9} {}\n", real, real,
                       float(real), bench_random(), "mid", int64_t(bench_state));
        if (i % 100 == 0)
            fmt::format_to(fmt::appender(out), "{:.25} {}", real * 1e40L,
                           fmt::sprintf("%5d %s", i, "printf"));
    }
    bench_mix_bytes(out.data(), out.size());
    try {
        bench_mix(fmt::format(fmt::runtime("{:d}"), "text").size());
    } catch (const fmt::format_error &error) {
        bench_mix(strlen(error.what()));
    }
}

BENCH_MAIN(print)
