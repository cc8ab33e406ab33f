// What code for the msvc triple expects of Microsoft's static libraries, which MinGW lacks.
#include <stdio.h>
#include <stdlib.h>

__asm__(".globl __chkstk\n__chkstk: jmp ___chkstk_ms");

// NOLINTBEGIN(bugprone-reserved-identifier): the names are Microsoft's
const void *const type_info_table __asm__("\"??_7type_info@@6B@\"") = NULL;
int _fltused;
unsigned long long __security_cookie = 0x2b992ddfa232;

void __security_check_cookie(unsigned long long guard) {
    if (guard != __security_cookie) {
        puts("the guard was overwritten");
        exit(0);
    }
}

void __std_terminate(void) {
    puts("terminated");
    exit(0);
}
// NOLINTEND(bugprone-reserved-identifier)
