// The names that llvm.read_register and llvm.write_register give to system registers.
#include <stdio.h>

#include "arm/hooks.h"

// "cp15:0:c13:c0:3" is one word of a coprocessor, and "cp15:1:c2" is two. The "c" of "cp" is
// optional. NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): no number can overflow
static bool spell_coprocessor_access(Buffer *out, const SystemAccess *access) {
    const char *name = access->name + (access->name[0] == 'c');
    unsigned unit, first, n, m, second;
    int end = 0;
    if (access->word_count == 2) {
        if (sscanf(name, "p%2u:%2u:c%2u%n", &unit, &first, &m, &end) != 3)
            return false;
        buffer_format(out, "%s p%u, #%u, $0, $1, c%u", access->writes ? "mcrr" : "mrrc", unit,
                      first, m);
        return !name[end] && (unit | first | m) < 16;
    }
    if (sscanf(name, "p%2u:%1u:c%2u:c%2u:%1u%n", &unit, &first, &n, &m, &second, &end) != 5)
        return false;
    buffer_format(out, "%s p%u, #%u, $0, c%u, c%u, #%u", access->writes ? "mcr" : "mrc", unit,
                  first, n, m, second);
    return !name[end] && (unit | n | m) < 16 && (first | second) < 8;
}
// NOLINTEND(bugprone-unchecked-string-to-number-conversion)

// A status register, perhaps with the fields to write, or a register of another mode: "sp_irq".
static bool is_special(Text name) {
    Text stem = text_take_until(&name, '_');
    return text_index_in(stem, "apsr,cpsr,spsr", ',') >= 0 ||
           text_index_in(name, "usr,fiq,irq,svc,abt,und,mon,hyp", ',') >= 0;
}

bool arm_spell_system_access(Buffer *out, const SystemAccess *access) {
    if (strchr(access->name, ':'))
        return spell_coprocessor_access(out, access);
    Text name = text_from(access->name);
    bool is_float = text_index_in(name, "fpscr,fpexc,fpsid,fpinst,fpinst2,mvfr0,mvfr1", ',') >= 0;
    if (access->word_count != 1 || !(is_float || is_special(name)))
        return false;
    // To the assembler, a write of plain "apsr" is deprecated.
    if (access->writes)
        buffer_format(out, "%smsr %s, $0", is_float ? "v" : "",
                      text_is(name, "apsr") ? "apsr_nzcvq" : access->name);
    else
        buffer_format(out, "%smrs $0, %s", is_float ? "v" : "", access->name);
    return true;
}
