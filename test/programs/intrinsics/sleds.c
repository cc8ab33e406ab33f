// XRay's sleds do nothing until they are patched, and its table finds them.
// cflags: -fxray-instrument -fxray-instruction-threshold=1000
// not-on-windows: XRay is refused
#include <stddef.h>

#include "check.h"

typedef struct Sled {
    ptrdiff_t address, function; // each from its own place
    unsigned char kind, is_always_traced, version, padding[2 * sizeof(void *) - 3];
} Sled;

extern const Sled first_sled[] __asm__("__start_xray_instr_map");
extern const Sled end_of_sleds[] __asm__("__stop_xray_instr_map");

void on_entry(void) __asm__("__xray_FunctionEntry");
void on_exit_sled(void) __asm__("__xray_FunctionExit");

void on_entry(void) {
    abort();
}

void on_exit_sled(void) {
    abort();
}

__attribute__((xray_always_instrument, noinline)) int traced(int x) {
    return x * 3;
}

__attribute__((xray_never_instrument)) int main(int count, char **arguments) {
    CHECK(traced(count) == 3 && arguments && end_of_sleds - first_sled == 2);
    for (const Sled *sled = first_sled; sled != end_of_sleds; sled++) {
        const char *function = (const char *)&sled->function + sled->function;
        CHECK(function == (const char *)traced && sled->kind == sled - first_sled);
        CHECK(sled->is_always_traced && sled->version == 2);
        CHECK((size_t)((const char *)sled + sled->address - function) < 100);
    }
    return 0;
}
