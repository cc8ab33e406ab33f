// The names of system registers, as llvm.read_register and llvm.write_register give them. One that
// is in the table here, or is written as numbers, needs no assembler. Any other is left to GNU as.
#include <inttypes.h>
#include <stdio.h>

#include "aarch64/encoding.h"
#include "aarch64/hooks.h"

// GNU as knows the name of a later register only if it is told of the extension that has it.
typedef enum Age { BASELINE, LATER } Age;

// Those that a program can usually reach, and those that may hold a thread's data.
static const struct {
    const char *name;
    uint16_t number;
    Age age;
} known[] = {
    {"nzcv", SYSTEM_REGISTER(3, 3, 4, 2, 0), BASELINE},
    {"daif", SYSTEM_REGISTER(3, 3, 4, 2, 1), BASELINE},
    {"currentel", SYSTEM_REGISTER(3, 0, 4, 2, 2), BASELINE},
    {"fpcr", SYSTEM_FPCR, BASELINE},
    {"fpsr", SYSTEM_FPSR, BASELINE},
    {"dit", SYSTEM_REGISTER(3, 3, 4, 2, 5), LATER},
    {"ssbs", SYSTEM_REGISTER(3, 3, 4, 2, 6), LATER},
    {"tco", SYSTEM_REGISTER(3, 3, 4, 2, 7), LATER},
    {"sp_el0", SYSTEM_REGISTER(3, 0, 4, 1, 0), BASELINE},
    {"tpidr_el0", SYSTEM_REGISTER(3, 3, 13, 0, 2), BASELINE},
    {"tpidrro_el0", SYSTEM_REGISTER(3, 3, 13, 0, 3), BASELINE},
    {"tpidr2_el0", SYSTEM_REGISTER(3, 3, 13, 0, 5), LATER},
    {"tpidr_el1", SYSTEM_REGISTER(3, 0, 13, 0, 4), BASELINE},
    {"tpidr_el2", SYSTEM_REGISTER(3, 4, 13, 0, 2), BASELINE},
    {"tpidr_el3", SYSTEM_REGISTER(3, 6, 13, 0, 2), BASELINE},
    {"cntfrq_el0", SYSTEM_REGISTER(3, 3, 14, 0, 0), BASELINE},
    {"cntpct_el0", SYSTEM_REGISTER(3, 3, 14, 0, 1), BASELINE},
    {"cntvct_el0", SYSTEM_CNTVCT_EL0, BASELINE},
    {"cntpctss_el0", SYSTEM_REGISTER(3, 3, 14, 0, 5), LATER},
    {"cntvctss_el0", SYSTEM_REGISTER(3, 3, 14, 0, 6), LATER},
    {"pmccntr_el0", SYSTEM_REGISTER(3, 3, 9, 13, 0), BASELINE},
    {"pmuserenr_el0", SYSTEM_REGISTER(3, 3, 9, 14, 0), BASELINE},
    {"rndr", SYSTEM_REGISTER(3, 3, 2, 4, 0), LATER},
    {"rndrrs", SYSTEM_REGISTER(3, 3, 2, 4, 1), LATER},
    {"ctr_el0", SYSTEM_REGISTER(3, 3, 0, 0, 1), BASELINE},
    {"dczid_el0", SYSTEM_REGISTER(3, 3, 0, 0, 7), BASELINE},
    {"midr_el1", SYSTEM_REGISTER(3, 0, 0, 0, 0), BASELINE},
    {"mpidr_el1", SYSTEM_REGISTER(3, 0, 0, 0, 5), BASELINE},
    {"revidr_el1", SYSTEM_REGISTER(3, 0, 0, 0, 6), BASELINE},
    {"id_aa64pfr0_el1", SYSTEM_REGISTER(3, 0, 0, 4, 0), BASELINE},
    {"id_aa64pfr1_el1", SYSTEM_REGISTER(3, 0, 0, 4, 1), BASELINE},
    {"id_aa64zfr0_el1", SYSTEM_REGISTER(3, 0, 0, 4, 4), LATER},
    {"id_aa64dfr0_el1", SYSTEM_REGISTER(3, 0, 0, 5, 0), BASELINE},
    {"id_aa64isar0_el1", SYSTEM_REGISTER(3, 0, 0, 6, 0), BASELINE},
    {"id_aa64isar1_el1", SYSTEM_REGISTER(3, 0, 0, 6, 1), BASELINE},
    {"id_aa64isar2_el1", SYSTEM_REGISTER(3, 0, 0, 6, 2), LATER},
    {"id_aa64mmfr0_el1", SYSTEM_REGISTER(3, 0, 0, 7, 0), BASELINE},
    {"id_aa64mmfr1_el1", SYSTEM_REGISTER(3, 0, 0, 7, 1), BASELINE},
    {"id_aa64mmfr2_el1", SYSTEM_REGISTER(3, 0, 0, 7, 2), LATER},
};

// Fields of the processor's state. A constant that is written to one is the field's value, although
// most are also registers that have it in a higher bit.
static const char state_fields[] = "daifset,daifclr,spsel,pan,uao,dit,ssbs,tco,allint,pm";

enum { NO_NUMBER = -1 };

static int number_of_name(Text name) {
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (text_is(name, known[i].name))
            return known[i].number;
    return NO_NUMBER;
}

// For "3:3:14:0:2" or "s3_3_c14_c0_2".
static int number_from_fields(const char *name) {
    unsigned op0, op1, n, m, op2;
    int end = 0;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): no number can overflow
    bool has_fields = sscanf(name, "%1u:%1u:%2u:%2u:%1u%n", &op0, &op1, &n, &m, &op2, &end) == 5 ||
                      sscanf(name, "s%1u_%1u_c%2u_c%2u_%1u%n", &op0, &op1, &n, &m, &op2, &end) == 5;
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
    return has_fields && !name[end] && op0 < 4 && (op1 | op2) < 8 && (n | m) < 16
               ? (int)SYSTEM_REGISTER(op0, op1, n, m, op2)
               : NO_NUMBER;
}

uint64_t aarch64_system_register_field(Printer *printer, Text name) {
    int number = number_of_name(name);
    if (number != NO_NUMBER)
        return (uint64_t)number;
    require_assembler(printer);
    return 0;
}

void aarch64_print_system_register(Printer *printer, const MachineOperand *operand) {
    unsigned number = (unsigned)operand->value;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].number == number && known[i].age == BASELINE) {
            buffer_string(printer->out, known[i].name);
            return;
        }
    }
    buffer_format(printer->out, "s%u_%u_c%u_c%u_%u", number >> 14, number >> 11 & 7,
                  number >> 7 & 15, number >> 3 & 15, number & 7);
}

static bool sets_state_field(const SystemAccess *access) {
    return access->writes && access->is_constant &&
           text_index_in(text_from(access->name), state_fields, ',') >= 0;
}

MachineOpcode aarch64_choose_system_access(const SystemAccess *access, int64_t *number) {
    Text name = text_from(access->name);
    if (!access->writes && text_is(name, "pc"))
        return I_READ_PC;
    *number = number_of_name(name);
    if (*number == NO_NUMBER)
        *number = number_from_fields(access->name);
    if (*number == NO_NUMBER || sets_state_field(access))
        return 0;
    return access->writes ? I_WRITE_SYSTEM : I_READ_SYSTEM;
}

// The assembler checks the name.
bool aarch64_spell_system_access(Buffer *out, const SystemAccess *access) {
    if (!access->name[0] || strchr(access->name, ':') || access->word_count != 1)
        return false;
    if (sets_state_field(access))
        buffer_format(out, "msr %s, #%" PRId64, access->name, access->constant);
    else if (access->writes)
        buffer_format(out, "msr %s, $0", access->name);
    else
        buffer_format(out, "mrs $0, %s", access->name);
    return true;
}
