// Encodings that are prefixes, an opcode, a ModRM byte and an immediate, as Intel's manual writes
// them. Each becomes the initialiser of an OpcodeEncoding, which the target defines and interprets.
// `[o32 81 /5,d iz]` is the opcode 81 on 32 bits, with 5 and `d` in its ModRM byte, and then `i`.
#include <ctype.h>

#include "scan.h"

// The translation of one encoding.
typedef struct Recipe {
    Generator *generator;
    const InstructionEntry *instruction;
    Buffer fields;      // of the initialiser, but for those that follow from the rest of this
    IndexArray bytes;   // prefixes, escapes and the opcode
    const char *scheme; // NULL for as long as the encoding is only bytes
    unsigned operand_bits;
    unsigned map; // if it is one that has no escape
    bool is_wide;
} Recipe;

static void set_field(Recipe *recipe, const char *name, const char *value) {
    buffer_format(&recipe->fields, ".%s = %s, ", name, value);
    if (!recipe->scheme)
        recipe->scheme = "LEGACY";
}

// ---- Operands ----

static const char *from_operand(const Recipe *recipe, unsigned index) {
    return format(recipe->generator, "FROM_OPERAND(%u)", index);
}

// Reads an operand's name, a number or a register's own name, and makes it the source of a field.
static void read_source_of(Recipe *recipe, const char *field) {
    Generator *generator = recipe->generator;
    if (at_number(generator)) {
        set_field(recipe, field, format(generator, "CONSTANT(%d)", (int)scan_number(generator)));
    } else if (accept(generator, "%")) {
        unsigned number = register_number(generator, scan_name(generator));
        set_field(recipe, field, format(generator, "CONSTANT(%u)", number));
    } else {
        const char *name = scan_name(generator);
        unsigned index = operand_named(generator, &recipe->instruction->operands, name);
        set_field(recipe, field, from_operand(recipe, index));
        if (strstr(recipe->instruction->source, format(generator, "{%s:b}", name)))
            set_field(recipe, format(generator, "%s_is_byte", field), "true");
    }
}

// segment:displacement@fixup(base,index,scale), of which any part may be missing.
static void read_address(Recipe *recipe) {
    Generator *generator = recipe->generator;
    if (strchr(generator->cursor, ':')) {
        read_source_of(recipe, "segment");
        expect(generator, ":");
    }
    if (peek(generator) != '(')
        read_source_of(recipe, "displacement");
    if (accept(generator, "@"))
        set_field(recipe, "fixup",
                  format(generator, "FIXUP_%s", capitals(generator, scan_name(generator))));
    expect(generator, "(");
    if (!strchr("),", peek(generator)) && !accept_keyword(generator, "rip"))
        read_source_of(recipe, "rm");
    if (accept(generator, ",")) {
        read_source_of(recipe, "index");
        expect(generator, ",");
        read_source_of(recipe, "scale");
    }
    expect(generator, ")");
}

// A register, an address, a group that is one, or a value that lives in a stack slot.
static void read_register_or_memory(Recipe *recipe) {
    static const char *const members[] = {"rm", "index", "scale", "displacement"};
    Generator *generator = recipe->generator;
    const Operands *operands = &recipe->instruction->operands;
    uint32_t index = find_operand(operands, generator->cursor);
    const Operand *operand = index == NOT_FOUND ? NULL : &operands->items[index];
    if (strchr(generator->cursor, '(')) {
        read_address(recipe);
    } else if (operand && operand->width == COUNT_OF(members)) {
        scan_name(generator);
        for (unsigned i = 0; i < COUNT_OF(members); i++)
            set_field(recipe, members[i], from_operand(recipe, index + i));
    } else if (operand && operand->info.class_id != NO_CLASS &&
               !generator->classes.items[operand->info.class_id].order.count) {
        read_source_of(recipe, "rm");
        set_field(recipe, "displacement", from_operand(recipe, index));
    } else {
        read_source_of(recipe, "rm");
        return;
    }
    set_field(recipe, "is_memory", "true");
}

// What follows the slash: reg,rm or reg,vvvv,rm.
static void read_modrm(Recipe *recipe) {
    Generator *generator = recipe->generator;
    read_source_of(recipe, "reg");
    expect(generator, ",");
    if (generator->cursor[strcspn(generator->cursor, ",(")] == ',') {
        read_source_of(recipe, "vvvv");
        expect(generator, ",");
    }
    read_register_or_memory(recipe);
}

// The letter after the i gives the size: z is that of the operands, but at most 4 bytes.
static void read_immediate(Recipe *recipe, char letter) {
    Generator *generator = recipe->generator;
    if (letter == 'z' && !recipe->operand_bits)
        reject(generator, "'iz' needs a size for the operands before it");
    static const char by_size[] = "bwdq";
    unsigned size = letter == 'z' ? MIN(recipe->operand_bits / 8, 4)
                                  : 1U << (strchr(by_size, letter) - by_size);
    set_field(recipe, "immediate_size", format(generator, "%u", size));
    if (!accept(generator, ":"))
        generator->cursor = "i";
    read_source_of(recipe, "immediate");
}

// ---- Words ----

// Pairs of digits. A number or an operand may be added to the last.
static void read_bytes(Recipe *recipe, const char *digits) {
    Generator *generator = recipe->generator;
    if (strlen(digits) % 2 || digits[strspn(digits, "0123456789ABCDEF")])
        reject(generator, "'%s' means nothing in an encoding", digits);
    for (; *digits; digits += 2)
        array_push(generator->arena, &recipe->bytes,
                   (uint32_t)number_from(generator, format(generator, "0x%.2s", digits)));
    if (!accept(generator, "+"))
        return;
    if (at_number(generator))
        array_last(&recipe->bytes) += (uint32_t)scan_number(generator);
    else
        read_source_of(recipe, "added");
}

static bool is_among(const char *word, const char *words) {
    return text_index_in(text_from(word), words, ' ') >= 0;
}

// Reads one word of an encoding. A word that is no keyword is bytes in hexadecimal.
static void read_word(Recipe *recipe) {
    Generator *generator = recipe->generator;
    if (accept(generator, "/")) {
        read_modrm(recipe);
        return;
    }
    const char *word = scan_name(generator);
    if (is_among(word, "v e")) {
        recipe->scheme = *word == 'v' ? "VEX" : "EVEX";
    } else if (same(word, "W")) {
        recipe->is_wide = true;
    } else if (is_among(word, "L1 L2")) {
        set_field(recipe, "length", word + 1);
    } else if (is_among(word, "MAP5 MAP6")) {
        recipe->map = (unsigned)number_from(generator, word + strlen("MAP"));
    } else if (is_among(word, "k kz")) {
        expect(generator, ":");
        read_source_of(recipe, "mask");
        set_field(recipe, "always_zeroes", same(word, "kz") ? "true" : "false");
    } else if (is_among(word, "er sae")) {
        expect(generator, ":");
        read_source_of(recipe, "rounding");
        set_field(recipe, "only_quietens", same(word, "sae") ? "true" : "false");
    } else if (is_among(word, "N1 N2 N4 N8 N16 N32")) {
        set_field(recipe, "memory_size", word + 1);
    } else if (is_among(word, "o8 o16 o32 o64")) {
        recipe->operand_bits = (unsigned)number_from(generator, word + 1);
    } else if (is_among(word, "ib iw id iq iz")) {
        read_immediate(recipe, word[1]);
    } else if (is_among(word, "cb cd")) {
        recipe->scheme = same(word, "cb") ? "BRANCH" : "CALL";
        expect(generator, ":");
        read_source_of(recipe, "displacement");
    } else {
        read_bytes(recipe, word);
    }
}

// ---- The whole ----

static void set_bytes(Recipe *recipe, const uint32_t *bytes, uint32_t count) {
    enum { OPERAND_SIZE_PREFIX = 0x66 };
    bool is_narrow = recipe->operand_bits == 16;
    buffer_format(&recipe->fields, ".byte_count = %u, .bytes = {", is_narrow + count);
    if (is_narrow)
        buffer_format(&recipe->fields, "0x%x, ", OPERAND_SIZE_PREFIX);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&recipe->fields, "0x%x, ", bytes[i]);
    buffer_string(&recipe->fields, is_narrow + count ? "}, " : "0}, ");
}

// The last byte is the opcode. Before it may come the escape to another map, and then prefixes. An
// operation on bytes has the opcode of that on words, without its lowest bit.
static void set_opcode(Recipe *recipe) {
    const uint32_t *bytes = recipe->bytes.items;
    uint32_t count = recipe->bytes.count - 1, opcode = bytes[count];
    unsigned map = 0;
    if (count >= 2 && bytes[count - 2] == 0x0f)
        map = bytes[count - 1] == 0x38 ? 2 : 3;
    else if (count >= 1 && bytes[count - 1] == 0x0f)
        map = 1;
    set_bytes(recipe, bytes, count - MIN(map, 2));
    buffer_format(&recipe->fields, ".map = %u, .opcode = 0x%x, .is_wide = %d, .is_narrowed = %d",
                  recipe->map ? recipe->map : map,
                  recipe->operand_bits == 8 ? opcode & ~1U : opcode,
                  recipe->is_wide || recipe->operand_bits == 64,
                  strstr(recipe->instruction->source, ":x}") != NULL);
}

void translate_opcode(Generator *generator, InstructionEntry *instruction, const char *source) {
    Recipe recipe = {generator, instruction, .fields = {.arena = generator->arena}};
    for (Text rest = text_from(source); rest.length;) {
        Text word = text_take_until(&rest, ' ');
        generator->cursor = substring(generator, word.bytes, word.bytes + word.length);
        if (word.length)
            read_word(&recipe);
        expect_end(generator);
    }
    if (!recipe.bytes.count)
        reject(generator, "the encoding has no opcode");
    if (!recipe.scheme && (recipe.is_wide || recipe.operand_bits))
        recipe.scheme = "LEGACY";
    if (recipe.scheme)
        set_opcode(&recipe);
    else
        set_bytes(&recipe, recipe.bytes.items, recipe.bytes.count);
    instruction->encoding =
        format(generator, "SCHEME_%s, %s", recipe.scheme ? recipe.scheme : "BYTES",
               buffer_terminated(&recipe.fields));
}
