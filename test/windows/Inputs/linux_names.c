// What the scoreboard's cases expect of Linux's libraries, and MinGW's lack or name differently.

__asm__(".text\n.globl __gxx_personality_v0\n__gxx_personality_v0: jmp __gxx_personality_seh0");

// NOLINTNEXTLINE(bugprone-reserved-identifier): the name that compiled code uses
unsigned long long __stack_chk_guard = 0x2b992ddfa23200;

// No case that calls it has changed the rounding mode.
double roundeven(double number) {
    return __builtin_nearbyint(number);
}
