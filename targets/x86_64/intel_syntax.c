// Respells an instruction in Intel's syntax. The tables have only AT&T's, from which this follows:
// the operands go in reverse, without their marks, and a suffix becomes the size of an address.
#include <ctype.h>

#include "x86_64/hooks.h"

enum { MOST_OPERANDS = 5 };

// Those that take a suffix for their size, besides the conditional moves.
static const char sized_mnemonics[] =
    "mov,movabs,movbe,movnti,lea,push,pop,call,jmp,ret,xchg,xadd,cmpxchg,add,adc,adcx,adox,sub,sbb,"
    "and,andn,or,xor,not,neg,inc,dec,cmp,test,mul,mulx,imul,div,idiv,shl,shlx,shld,shr,shrx,shrd,"
    "sar,"
    "sarx,rol,ror,rorx,bt,bts,btr,btc,bsf,bsr,bswap,popcnt,lzcnt,tzcnt,blsr,blsi,blsmsk,bextr,bzhi,"
    "pdep,"
    "pext,crc32,rdrand,rdseed,cvtsi2ss,cvtsi2sd,vcvtsi2ss,vcvtsi2sd";

// Words that the assembler would not take for the name of a symbol, besides the registers.
static const char reserved_words[] = "and,or,xor,not,mod,shl,shr,eq,ne,lt,le,gt,ge,offset,short,"
                                     "near,far,flat,ptr,byte,word,dword,fword,"
                                     "qword,tbyte,oword,mmword,xmmword,ymmword,zmmword,bcst";

typedef struct Line {
    Text prefix, mnemonic, operands[MOST_OPERANDS];
    unsigned operand_count;
    const char *size; // of an operand in memory
} Line;

static bool contains(Text text, const char *part) {
    return memmem(text.bytes, text.length, part, strlen(part));
}

static Text skip(Text text, uint32_t count) {
    return (Text){text.bytes + count, text.length - count};
}

// A register's name has at most four letters before any digits, so a longer word cannot be one.
static bool may_be_misread(Text operand) {
    char word[8];
    uint32_t length = 0, letters = 0;
    if (operand.length && (operand.bytes[0] == '$' || operand.bytes[0] == '*'))
        operand = skip(operand, 1);
    for (; length < operand.length && !strchr("@+-(", operand.bytes[length]); length++) {
        unsigned char letter = (unsigned char)operand.bytes[length];
        if (!isalnum(letter) || length == sizeof word)
            return letter == '$' || letter == '"';
        word[length] = (char)tolower(letter);
        letters += letters == length && isalpha(letter);
    }
    bool is_like_register = letters < length ? letters <= 3 : length <= 3;
    return letters &&
           (is_like_register || text_index_in((Text){word, length}, reserved_words, ',') >= 0);
}

static const char *size_of_suffix(char suffix) {
    switch (suffix) {
    case 'b': return "byte ptr ";
    case 'w': return "word ptr ";
    case 'l': return "dword ptr ";
    case 'q': return "qword ptr ";
    default: return NULL;
    }
}

static void respell_mnemonic(Line *line, bool has_vectors) {
    Text *name = &line->mnemonic, stem = {name->bytes, name->length - 1};
    const char *size = size_of_suffix(name->bytes[stem.length]);
    bool extends = name->length == 6 && size && size_of_suffix(name->bytes[4]) &&
                   (text_starts_with(*name, "movz") || text_starts_with(*name, "movs"));
    line->size = "";
    if (extends) {
        line->size = size_of_suffix(name->bytes[4]);
        *name = text_from(name->bytes[3] == 'z'   ? "movzx"
                          : name->bytes[4] == 'l' ? "movsxd"
                                                  : "movsx");
    } else if (text_is(*name, "cltd") || text_is(*name, "cqto")) {
        *name = text_from(name->bytes[1] == 'l' ? "cdq" : "cqo");
    } else if (size && !(has_vectors && text_is(stem, "mov")) &&
               (text_starts_with(stem, "cmov") || text_index_in(stem, sized_mnemonics, ',') >= 0)) {
        line->size = text_is(stem, "lea") ? "" : size;
        *name = stem;
    }
}

// False if the line is better left as it is: a label, a directive, or something of the x87, whose
// mnemonics differ in more than spelling.
static bool take_apart(Text text, Line *line) {
    if (text.length < 2 || text.bytes[0] != '\t' || text.bytes[1] == '.' || text.bytes[1] == 'f')
        return false;
    text = skip(text, 1);
    bool has_vectors = contains(text, "%xmm");
    *line = (Line){.mnemonic = text_take_until(&text, ' ')};
    if (text_index_in(line->mnemonic, "lock,rep,notrack,{vex}", ',') >= 0) {
        line->prefix = line->mnemonic;
        line->mnemonic = text_take_until(&text, ' ');
    }
    respell_mnemonic(line, has_vectors);
    while (text.length) {
        const char *next = memmem(text.bytes, text.length, ", ", 2);
        Text operand = {text.bytes, next ? (uint32_t)(next - text.bytes) : text.length};
        if (line->operand_count == MOST_OPERANDS || may_be_misread(operand))
            return false;
        line->operands[line->operand_count++] = operand;
        text = skip(text, operand.length + (next ? 2 : 0));
    }
    return true;
}

// From segment:offset(base,index,scale).
static void print_address(Buffer *out, Text address) {
    if (address.bytes[0] == '%') {
        buffer_text(out, skip(text_take_until(&address, ':'), 1));
        buffer_char(out, ':');
    }
    Text offset = text_take_until(&address, '(');
    Text registers = text_take_until(&address, ')');
    buffer_char(out, '[');
    const char *separator = "";
    for (int part = 0; registers.length; part++) {
        Text word = text_take_until(&registers, ',');
        if (word.length == 0)
            continue;
        buffer_string(out, part == 2 ? "*" : separator);
        buffer_text(out, skip(word, part != 2));
        separator = " + ";
    }
    bool subtracts = *separator && offset.length && offset.bytes[0] == '-';
    if (offset.length)
        buffer_format(out, "%s%.*s", subtracts ? " - " : separator,
                      TEXT_ARGUMENTS(skip(offset, subtracts)));
    buffer_char(out, ']');
}

static void print_operand_of(Buffer *out, const Line *line, Text operand) {
    bool jumps = line->mnemonic.bytes[0] == 'j' || text_is(line->mnemonic, "call");
    if (jumps && operand.bytes[0] != '*') {
        buffer_text(out, operand);
        return;
    }
    operand = skip(operand, jumps);
    if (operand.bytes[0] == '$') {
        bool is_number = isdigit((unsigned char)operand.bytes[1]) || operand.bytes[1] == '-';
        buffer_format(out, "%s%.*s", is_number ? "" : "offset ", TEXT_ARGUMENTS(skip(operand, 1)));
    } else if (operand.bytes[0] == '%' && !contains(operand, ":")) {
        buffer_text(out, skip(operand, 1));
    } else {
        buffer_string(out, line->size);
        print_address(out, operand);
    }
}

bool x86_64_respell(Buffer *out, Text text) {
    Line line;
    if (!take_apart(text, &line))
        return false;
    buffer_format(out, "\t%.*s%s%.*s", TEXT_ARGUMENTS(line.prefix), line.prefix.length ? " " : "",
                  TEXT_ARGUMENTS(line.mnemonic));
    for (unsigned i = line.operand_count; i-- > 0;) {
        buffer_string(out, i + 1 == line.operand_count ? " " : ", ");
        print_operand_of(out, &line, line.operands[i]);
    }
    return true;
}
