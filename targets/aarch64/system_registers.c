// The names that llvm.read_register and llvm.write_register give to system registers.
#include <stdio.h>

#include "aarch64/hooks.h"

// Fields of the processor's state that take a constant. Only the last five are also registers.
static const char state_fields[] = "daifset,daifclr,spsel,pan,uao,dit,ssbs";

// A name is the assembler's own, which it checks, or else five numbers: op0:op1:CRn:CRm:op2.
bool aarch64_spell_system_access(Buffer *out, const SystemAccess *access) {
    Buffer name = {.arena = out->arena};
    unsigned op0, op1, n, m, op2;
    int end = 0;
    if (!strchr(access->name, ':'))
        buffer_string(&name, access->name);
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): no number can overflow
    else if (sscanf(access->name, "%1u:%1u:%2u:%2u:%1u%n", &op0, &op1, &n, &m, &op2, &end) == 5 &&
             !access->name[end] && op0 < 4 && (op1 | op2) < 8 && (n | m) < 16)
        buffer_format(&name, "s%u_%u_c%u_c%u_%u", op0, op1, n, m, op2);
    if (!name.length || access->word_count != 1)
        return false;
    Text text = buffer_contents(&name);
    if (!access->writes && text_is(text, "pc"))
        buffer_string(out, "adr $0, .");
    else if (!access->writes)
        buffer_format(out, "mrs $0, %.*s", TEXT_ARGUMENTS(text));
    else if (access->is_constant && text_index_in(text, state_fields, ',') >= 0)
        buffer_format(out, "msr %.*s, #%u", TEXT_ARGUMENTS(text), (unsigned)access->constant);
    else
        buffer_format(out, "msr %.*s, $0", TEXT_ARGUMENTS(text));
    return true;
}
