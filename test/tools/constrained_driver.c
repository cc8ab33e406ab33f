// The driver of check-constrained. For each record of its input it calls a function in a rounding
// mode, and writes the result and the exceptions that were raised.
#include <fenv.h>
#include <stdint.h>
#include <stdio.h>

enum { ROW_BYTES = 32 };

extern void (*const functions[])(const void *operands, void *result);

int main(void) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    static const int flags[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW, FE_INEXACT};
    _Alignas(ROW_BYTES) struct {
        char operands[3][ROW_BYTES];
        uint32_t function, mode;
    } record;
    while (fread(&record, sizeof record, 1, stdin) == 1) {
        _Alignas(ROW_BYTES) unsigned char result[ROW_BYTES + 1] = {0};
        fesetround(modes[record.mode]);
        feclearexcept(FE_ALL_EXCEPT);
        functions[record.function](record.operands, result);
        for (unsigned i = 0; i < sizeof flags / sizeof *flags; i++)
            result[ROW_BYTES] |= (unsigned char)((fetestexcept(flags[i]) != 0) << i);
        fwrite(result, sizeof result, 1, stdout);
    }
    return 0;
}
