// A JavaScript interpreter: one huge dispatch loop, setjmp, doubles.
// rounds: 40
// cflags: -I/usr/share
#include <duktape/duktape.c> // NOLINT(bugprone-suspicious-include): it ships as one source file

#include "bench.h"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var rows = [], caught = 0, wave = 0;"
    "for (var i = 0; i < 300; i++) rows.push({key: i * 7919 % 1009, name: 'row' + i.toString(16)});"
    "rows.sort(function (a, b) { return a.key - b.key; });"
    "for (i = 0; i < 20; i++) try { null.field; } catch (e) { caught++; }"
    "for (i = 1; i < 6000; i++) wave += Math.sqrt(i) / (i & 7 | 1);"
    "var text = JSON.stringify(rows).replace(/row([0-9a-f]+)/g, '$1');"
    "[fib(17), caught, wave.toFixed(6), JSON.parse(text).length, text.slice(0, 200)].join()";

static void interpret(void) {
    duk_context *context = duk_create_heap_default();
    if (duk_peval_string(context, script) != 0)
        exit(1);
    const char *result = duk_safe_to_string(context, -1);
    bench_mix_bytes(result, strlen(result));
    duk_destroy_heap(context);
}

BENCH_MAIN(interpret)
