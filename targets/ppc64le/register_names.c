// -ppc-asm-full-reg-names: `addi 3, 4, 5` becomes `addi %r3, %r4, 5`. GNU as wants the percent
// sign. To it a name is only another way to write the number, so the code is the same either way.
#include <fnmatch.h>

#include "ppc64le/hooks.h"

typedef struct Shape {
    const char *mnemonics; // patterns as in the shell, separated by spaces
    // A letter for each operand: the register files r, f, v, x (vs) and c (cr); b for a base, which
    // is an r unless it is 0; or - for a number. Any further operands are numbers.
    const char *operands;
} Shape;

// The first that matches counts. A mnemonic that matches none keeps its numbers.
// clang-format off
static const Shape shapes[] = {
    // Integers and conditions.
    {"li lis mflr mtlr mtctr mfcr mfocrf mfspr mftbu m[ft]msr darn t[wd]nei tabort treclaim", "r"},
    {"addi addis", "rb"},
    {"ori oris xori xoris andi andis addic subfic mulli sra[wd]i extswsli", "rr"},
    {"rot[lr]wi rl[wd]i*", "rr"},
    {"maddld maddhd*", "rrrr"},
    {"add* sub* mul* div* mod* and* or orc xor nand nor eqv s[lr][wd] sra[wd] rotl[wd]", "rrr"},
    {"mr neg not exts? cnt[lt]z* popcnt? cmpb bpermd pdepd pextd cfuged cdtbcd cbcdtd", "rrr"},
    {"cmp[wd] cmpl[wd] cmpeqb", "crr"},
    {"cmp[wd]i cmpl[wd]i", "cr"},
    {"cmprb", "c-rr"},
    {"mcrf", "cc"},
    {"setb", "rc"},
    {"isel", "rbr"},
    {"mtcrf mtocrf mtspr tabort[wd]ci", "-r"},
    {"t[wd] tabort[wd]c", "-rr"},
    {"b[lg][te]* beq* bn[eu]* bun* tcheck", "c"},

    // Memory.
    {"lf* stf*", "fbr"},
    {"lv* stv*", "vbr"},
    {"lx* stx*", "xbr"},
    {"l[bhwdq]* st[bhwdq]*", "rbr"},
    {"dcb*", "br"},
    {"icbt", "-br"},

    // Floats, and moves between the files.
    {"fcmp?", "cff"},
    {"f* mffs*", "ffff"},
    {"mtfsf", "-f"},
    {"mtfpr*", "fr"},
    {"mffpr*", "rf"},
    {"mtvsr?m", "vr"},
    {"mtvsrdd", "xbr"},
    {"mtvsr*", "xr"},
    {"mfvsr* xsx???dp", "rx"},

    // AltiVec.
    {"m[ft]vscr vspltis?", "v"},
    {"vsplt? vcf[su]x vct[su]xs vshasigma? bcdc[ft][nz] bcdsetsgn", "vv"},
    {"vsldoi vs[lr]dbi bcd*", "vvv"},
    {"vc[lt]zlsbb vgnb vextract?m vcntmb?", "rv"},
    {"vclr[lr]b", "vvr"},
    {"vins?[lr]x", "vrr"},
    {"vins?v[lr]x", "vrv"},
    {"vins[wd]", "vr"},
    {"vextd*v[lr]x", "vvvr"},
    {"v*", "vvvv"},

    // VSX.
    {"xxspltib", "x"},
    {"xxspltw xxinsertw xxextractuw xvtstdc??", "xx"},
    {"xxpermdi xxsldwi", "xxx"},
    {"xxgenpcv?m", "xv"},
    {"xsiexpdp", "xrr"},
    {"xvtdiv?p xvtsqrt?p xvtlsbb xscmpexpdp", "cxx"},
    {"xststdc[sd]p", "cx"},
    {"xststdcqp", "cv"},
    {"xs*qp*", "vvv"},
    {"x[svx]*", "xxxx"},
};
// clang-format on

static bool has_mnemonic(const Shape *shape, const char *mnemonic) {
    for (Text rest = text_from(shape->mnemonics); rest.length;) {
        Text word = text_take_until(&rest, ' ');
        char pattern[32] = "";
        memcpy(pattern, word.bytes, word.length);
        if (fnmatch(pattern, mnemonic, 0) == 0)
            return true;
    }
    return false;
}

static const char *operands_of(Text word) {
    char mnemonic[32] = "";
    word = text_take_until(&word, '.'); // a record form has the operands of the plain one
    memcpy(mnemonic, word.bytes, MIN(word.length, sizeof mnemonic - 1));
    for (const Shape *shape = shapes; shape != shapes + COUNT_OF(shapes); shape++)
        if (has_mnemonic(shape, mnemonic))
            return shape->operands;
    return "";
}

static uint32_t count_final_digits(Text text) {
    uint32_t count = 0;
    while (count < text.length && text.bytes[text.length - count - 1] >= '0' &&
           text.bytes[text.length - count - 1] <= '9')
        count++;
    return count;
}

static void print_name(Buffer *out, Text number, char file) {
    switch (file) {
    case 'b': buffer_string(out, text_is(number, "0") ? "" : "%r"); break;
    case 'r': buffer_string(out, "%r"); break;
    case 'f': buffer_string(out, "%f"); break;
    case 'v': buffer_string(out, "%v"); break;
    case 'x': buffer_string(out, "%vs"); break;
    case 'c': buffer_string(out, "%cr"); break;
    default: break;
    }
    buffer_text(out, number);
}

// Only a bare number is a register, or the one at the end of an address such as 8(1).
static void respell_operand(Buffer *out, Text operand, char file) {
    bool is_address = operand.length && operand.bytes[operand.length - 1] == ')';
    uint32_t end = operand.length - is_address;
    uint32_t start = end - count_final_digits((Text){operand.bytes, end});
    bool is_register =
        start != end && (is_address ? start && operand.bytes[start - 1] == '(' : !start);
    buffer_bytes(out, operand.bytes, start);
    print_name(out, (Text){operand.bytes + start, end - start}, is_register ? file : '-');
    buffer_bytes(out, operand.bytes + end, is_address);
}

bool ppc64le_name_registers(Buffer *out, Text line) {
    if (!text_starts_with(line, "\t") || memchr(line.bytes, '"', line.length))
        return false; // a label, or a symbol in quotes, which may hold anything
    Text mnemonic = text_take_until(&line, ' ');
    const char *files = operands_of((Text){mnemonic.bytes + 1, mnemonic.length - 1});
    buffer_text(out, mnemonic);
    while (line.length) {
        buffer_char(out, ' ');
        Text operand = text_take_until(&line, ',');
        respell_operand(out, operand, *files ? *files++ : '-');
        if (line.length) {
            buffer_char(out, ',');
            text_take_until(&line, ' ');
        }
    }
    return true;
}
