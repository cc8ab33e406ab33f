// Assembly is read as LLVM's assembler reads it, and each piece starts in the usual modes.
// flags: -function-sections
#include <string.h>

#include "../intrinsics/check.h"

__attribute__((visibility("hidden"))) extern const char slashes[], stray[], shared[];

#if defined __x86_64__
#define CHANGE_MODES ".intel_syntax\nmov eax, eax // bare\n.code32"
#elif defined __aarch64__
#define CHANGE_MODES ".arch armv8-a+nofp"
#elif defined __arm__
#define CHANGE_MODES ".arch armv4t\n.fpu softvfp\n.syntax divided\n.thumb"
#elif defined __riscv
#define CHANGE_MODES ".option arch, rv64i"
#else
#define CHANGE_MODES ".machine ppc"
#endif

__asm__(".data // it's data; and \"stays so\n"
        "slashes: .ascii \"a//b;\\\"//\" // a string is no comment\n"
        ".byte '/', '\"', /* // */ 0 // nor is a character\n"
        ".text\n.p2align 2\n" CHANGE_MODES);

static volatile double half = 0.5;

int main(void) {
    CHECK(strcmp(slashes, "a//b;\"///\"") == 0);
    __asm__ volatile(CHANGE_MODES "\n.altmacro");
    CHECK((long)(half * 8) == 4);
    __asm__ volatile(".data\nstray: .asciz \"stray\"");
    CHECK(strcmp(stray, "stray") == 0);
    __asm__ volatile(".data");
    __asm__ volatile("shared: .asciz \"by three pieces\"");
    __asm__ volatile(".text");
    CHECK(strcmp(shared, "by three pieces") == 0);
    return 0;
}
