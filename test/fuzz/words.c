// A mutator for IR as text. Changing bytes seldom gets past the verifier; changing a word for
// another of its kind often does, and so reaches the later passes.
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

enum { TRIES = 50, TYPE_KINDS = 2 };

// A type is replaced everywhere, and any other word in one place.
static const char *const kinds[] = {
    " i1 i2 i7 i8 i16 i24 i31 i32 i33 i48 i64 i65 i96 i128 i129 i256 i300 ",
    " half bfloat float double fp128 x86_fp80 ppc_fp128 ",
    " add sub mul udiv sdiv urem srem and or xor shl lshr ashr ",
    " fadd fsub fmul fdiv frem ",
    " eq ne ugt uge ult ule sgt sge slt sle ",
    " oeq ogt oge olt ole one ord ueq une uno ",
    " zext sext ",
    " signext zeroext noundef inreg ",
    " unordered monotonic acquire release acq_rel seq_cst ",
    " tail musttail notail ",
    " ccc fastcc coldcc tailcc swiftcc ghccc preserve_mostcc preserve_allcc anyregcc ",
    " undef poison zeroinitializer null ",
    (" 0 1 2 3 4 5 7 8 12 15 16 31 32 63 64 127 255 256 4095 4096 32768 65535 65536 2147483647 "
     "4294967296 9223372036854775807 -1 -2 -128 -32768 -2147483648 -9223372036854775808 "),
};

typedef struct Word {
    const char *start;
    size_t length;
} Word;

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("%@!#_.-", byte));
}

static Word word_around(const char *text, size_t size, size_t at) {
    size_t start = at, end = at;
    while (start && is_in_word(text[start - 1]))
        start--;
    while (end < size && is_in_word(text[end]))
        end++;
    return (Word){text + start, end - start};
}

static bool same_word(Word a, Word b) {
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool is_of_kind(Word word, const char *kind) {
    for (const char *space = kind; space[1]; space = strchr(space + 1, ' '))
        if (same_word(word, word_around(kind, strlen(kind), (size_t)(space + 1 - kind))))
            return true;
    return false;
}

// Returns the new size, or 0 if there is no room.
static size_t replace(char *text, size_t size, size_t room, Word old, Word new, bool everywhere) {
    char *result = malloc(room);
    size_t length = 0;
    for (size_t at = 0; at < size && length <= room;) {
        Word word = is_in_word(text[at]) ? word_around(text, size, at) : (Word){text + at, 1};
        at += word.length;
        if (everywhere ? same_word(word, old) : word.start == old.start)
            word = new;
        if (length + word.length <= room)
            memcpy(result + length, word.start, word.length);
        length += word.length;
    }
    length = length <= room ? length : 0;
    memcpy(text, result, length);
    free(result);
    return length;
}

static size_t change_a_word(char *text, size_t size, size_t room, unsigned *seed) {
    size_t at = (size_t)rand_r(seed) % size;
    Word old = word_around(text, size, at);
    if (old.length && old.start[0] == '%') { // another value, from a little earlier
        Word new = word_around(text, size, at - (size_t)rand_r(seed) % (at < 200 ? at + 1 : 200));
        return new.length &&new.start[0] == '%' ? replace(text, size, room, old, new, false) : 0;
    }
    for (size_t i = 0; old.length && i < sizeof kinds / sizeof *kinds; i++) {
        size_t length = strlen(kinds[i]);
        if (is_of_kind(old, kinds[i]))
            return replace(text, size, room, old,
                           word_around(kinds[i], length, 1 + (size_t)rand_r(seed) % (length - 1)),
                           i < TYPE_KINDS || rand_r(seed) % 4 == 0);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    bool is_text = size > 4 && memcmp(bytes, "BC\xc0\xde", 4) != 0;
    int tries = is_text && rand_r(&seed) % 4 ? TRIES : 0;
    while (tries--) {
        size_t new_size = change_a_word((char *)bytes, size, room, &seed);
        if (new_size)
            return new_size;
    }
    return LLVMFuzzerMutate(bytes, size, room);
}
