// The keywords of the text. A word can mean different things in different places, so the parser
// always asks for a keyword of one class.
#ifndef ISELC_READ_TEXT_KEYWORDS_H
#define ISELC_READ_TEXT_KEYWORDS_H

#include "ir/function.h"
#include "support/chunk.h"

// The comment on each class is the type of the values that its keywords stand for.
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
    WORD_LOCAL_EQUIVALENT,
    WORD_SIGNED_POINTER,
} ConstantWord;

typedef enum ConventionWord { WORD_FOREIGN_CONVENTION = 1 << 16 } ConventionWord;

// The keywords of attributes that are more than a flag. One with no bearing on code has the value
// 0.
typedef enum AttributeWord {
    WORD_ALIGN = 1 << 24,
    WORD_ALIGN_STACK,
    WORD_ELEMENT_TYPE,
    WORD_WINDOWS_ARGUMENT,
    WORD_CAPTURES,
    WORD_MEMORY,
    WORD_READ_NONE,
    WORD_NO_DUPLICATE,
    WORD_VSCALE_RANGE,
    WORD_KEPT_BY_NAME,   // among the string attributes
    WORD_HINT = 1 << 25, // with a FunctionHint in the bits below
} AttributeWord;

typedef enum QualifierWord {
    WORD_NO_EFFECT,
    WORD_DSO_LOCAL,
    WORD_DLL_IMPORT,
    WORD_DLL_EXPORT,
    WORD_HIDDEN,
    WORD_PROTECTED,
    WORD_THREAD_LOCAL,
    WORD_UNNAMED_ADDRESS,
} QualifierWord;

typedef enum AttachmentWord {
    WORD_DEBUG_LOCATION = 1 << 16,
    WORD_PROFILE,
    WORD_SOURCE_COOKIE,
    WORD_ACCESS_TAG,
    WORD_REFUSED_ATTACHMENT
} AttachmentWord;

enum { MOST_KEYWORDS = 400, KEYWORD_CHAIN_BITS = 12 };

typedef struct Keyword {
    uint64_t head, head_mask; // the first eight bytes, or all if there are fewer
    const char *bytes;
    int32_t value;
    uint8_t length, class;
    uint16_t next; // in its chain
} Keyword;

// Keywords are chained by their class and first two bytes, so the search starts without waiting to
// learn where the word ends, and most searches for a word that is absent meet an empty chain.
typedef struct KeywordTable {
    uint16_t chains[1 << KEYWORD_CHAIN_BITS]; // index 0 ends a chain
    Keyword keywords[MOST_KEYWORDS];
    uint16_t count;
} KeywordTable;

void keyword_table_fill(KeywordTable *table);

static inline unsigned keyword_chain(KeywordClass class, const char *bytes) {
    uint16_t prefix = 0;
    memcpy(&prefix, bytes, sizeof prefix);
    return (prefix | (unsigned)class << 16) * 0x9e3779b1U >> (32 - KEYWORD_CHAIN_BITS);
}

static inline bool keyword_may_start(const KeywordTable *table, KeywordClass class,
                                     const char *bytes) {
    return table->chains[keyword_chain(class, bytes)];
}

// Whether the text starts with the keyword. The text is padded.
static inline bool keyword_starts(const Keyword *keyword, const char *text) {
    if ((word_load(text) & keyword->head_mask) != keyword->head)
        return false;
    for (unsigned done = 8; done < keyword->length; done += 8) {
        unsigned offset = MIN(done, keyword->length - 8U);
        if (word_load(text + offset) != word_load(keyword->bytes + offset))
            return false;
    }
    return true;
}

#endif
