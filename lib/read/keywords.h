// The keywords of the text. A word can mean different things in different places, so the parser
// always asks for a keyword of one class.
#ifndef ISELC_READ_KEYWORDS_H
#define ISELC_READ_KEYWORDS_H

#include "ir/function.h"
#include "support/chunk.h"

// Each with what its keywords stand for.
typedef enum KeywordClass {
    KEYWORDS_OPCODE,          // IrOpcode or OpcodeWord
    KEYWORDS_FLAG,            // InstructionFlags and one FlagFamily
    KEYWORDS_INT_PREDICATE,   // IntPredicate
    KEYWORDS_FLOAT_PREDICATE, // FloatPredicate
    KEYWORDS_ORDERING,        // AtomicOrdering
    KEYWORDS_ATOMIC,          // AtomicOperation
    KEYWORDS_TYPE,            // TypeKind
    KEYWORDS_CONSTANT,        // ConstantWord
    KEYWORDS_CONVENTION,      // Convention or ConventionWord
    KEYWORDS_PARAMETER,       // ParameterFlags or AttributeWord
    KEYWORDS_FUNCTION,        // FunctionFlags or AttributeWord
    KEYWORDS_LINKAGE,         // Linkage
    KEYWORDS_QUALIFIER,       // QualifierWord
    KEYWORDS_ATTACHMENT,      // InstructionFlag or AttachmentWord
} KeywordClass;

enum { NO_KEYWORD = -1 };

typedef enum OpcodeWord {
    WORD_TAIL = IR_UNREACHABLE + 1,
    WORD_MUSTTAIL,
    WORD_NOTAIL,
    WORD_FUNCLET,
} OpcodeWord;

// Which instructions take a flag.
typedef enum FlagFamily {
    FLAGS_WRAP = 1 << 16,
    FLAGS_EXACT = 1 << 17,
    FLAGS_DISJOINT = 1 << 18,
    FLAGS_NON_NEGATIVE = 1 << 19,
    FLAGS_SAME_SIGN = 1 << 20,
    FLAGS_BOUNDS = 1 << 21,
    FLAGS_FAST_MATH = 1 << 22,
} FlagFamily;

typedef enum ConstantWord {
    WORD_FALSE,
    WORD_TRUE,
    WORD_NULL,
    WORD_NONE,
    WORD_UNDEFINED,
    WORD_ZERO,
    WORD_SPLAT,
    WORD_BLOCK_ADDRESS,
    WORD_SAME_GLOBAL,
    WORD_SIGNED_POINTER,
} ConstantWord;

typedef enum ConventionWord { WORD_FOREIGN_CONVENTION = 1 << 16 } ConventionWord;

// An attribute that has no bearing on code stands for 0.
typedef enum AttributeWord {
    WORD_ALIGN = 1 << 24,
    WORD_ALIGN_STACK,
    WORD_ELEMENT_TYPE,
    WORD_WINDOWS_ARGUMENT,
    WORD_MEMORY,
    WORD_VSCALE_RANGE,
} AttributeWord;

typedef enum QualifierWord {
    WORD_NO_EFFECT,
    WORD_DSO_LOCAL,
    WORD_HIDDEN,
    WORD_PROTECTED,
    WORD_THREAD_LOCAL,
    WORD_UNNAMED_ADDRESS,
} QualifierWord;

typedef enum AttachmentWord { WORD_DEBUG_LOCATION = 1 << 16, WORD_PROFILE } AttachmentWord;

enum { MOST_KEYWORDS = 400, KEYWORD_SLOT_BITS = 11, KEYWORD_PREFIXES = 2048 };

typedef struct Keyword {
    uint64_t head; // the first eight bytes, padded with zeros
    const char *bytes;
    uint16_t length, class;
    int32_t value;
} Keyword;

typedef struct KeywordTable {
    uint16_t classes[KEYWORD_PREFIXES];     // a bit for each class with a word that starts so
    uint16_t slots[1 << KEYWORD_SLOT_BITS]; // open addressing; 0 is empty
    Keyword keywords[MOST_KEYWORDS];
    uint16_t count;
} KeywordTable;

void keyword_table_fill(KeywordTable *table);

static inline unsigned keyword_prefix(const char *bytes) {
    return ((unsigned)bytes[0] & 127) << 4 | ((unsigned)bytes[1] & 15);
}

static inline unsigned keyword_slot(uint64_t head, unsigned length, KeywordClass class) {
    return (unsigned)(hash_word(0, head + (length << 4 | class)) >> (64 - KEYWORD_SLOT_BITS));
}

// Most questions are answered "no" by the first two bytes.
static inline bool keyword_may_start(const KeywordTable *table, KeywordClass class,
                                     const char *bytes) {
    return table->classes[keyword_prefix(bytes)] >> class & 1;
}

// Eight bytes must be readable from the start of the word.
static inline int32_t keyword_find(const KeywordTable *table, KeywordClass class, Text word) {
    uint64_t head = word_load(word.bytes) & low_mask(8 * MIN(word.length, 8));
    for (unsigned slot = keyword_slot(head, word.length, class);; slot++) {
        unsigned index = table->slots[slot % COUNT_OF(table->slots)];
        if (!index)
            return NO_KEYWORD;
        const Keyword *keyword = &table->keywords[index];
        if (keyword->head == head && keyword->length == word.length && keyword->class == class &&
            (word.length <= 8 || memcmp(keyword->bytes, word.bytes, word.length) == 0))
            return keyword->value;
    }
}

#endif
