// The formats of floats, and exact conversion from a double.
#include "ir/float_format.h"

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023, DOUBLE_TOP_EXPONENT = 2047 };

FloatEncoding float_encoding(const Type *type) {
    switch (type->kind) {
    case TYPE_HALF: return (FloatEncoding){10, 5, false, 'H'};
    case TYPE_BFLOAT: return (FloatEncoding){7, 8, false, 'R'};
    case TYPE_FLOAT: return (FloatEncoding){23, 8, false, 0};
    case TYPE_FP80: return (FloatEncoding){63, 15, true, 'K'};
    case TYPE_FP128: return (FloatEncoding){112, 15, false, 'L'};
    case TYPE_DOUBLE_DOUBLE: return (FloatEncoding){DOUBLE_FRACTION_BITS, 11, false, 'M'};
    default: return (FloatEncoding){DOUBLE_FRACTION_BITS, 11, false, 0};
    }
}

// Normalises the significand, gives the exponent the new format's bias, and shifts the significand
// further if the result is subnormal. The conversion is exact if no set bit is shifted out.
bool convert_double(uint64_t bits, FloatEncoding format, uint64_t *words) {
    int top = (1 << format.exponent_bits) - 1;
    int exponent = (int)(bits >> DOUBLE_FRACTION_BITS) & DOUBLE_TOP_EXPONENT;
    // The significand has its integer bit at bit 63.
    uint64_t significand = bits << 12 >> 1 | (uint64_t)(exponent != 0) << 63;
    int drop = 63 - (int)format.fraction_bits;
    if (exponent == DOUBLE_TOP_EXPONENT) {
        exponent = top;
    } else if (significand) {
        unsigned zeros = leading_zeros(significand);
        significand <<= zeros;
        exponent = MAX(exponent, 1) - (int)zeros - DOUBLE_BIAS + top / 2;
        if (exponent >= top)
            return false;
        drop += MAX(1 - exponent, 0);
        exponent = MAX(exponent, 0);
    }
    if (drop > 0 && (significand & low_mask((unsigned)drop)))
        return false;
    unsigned stored_bits = format.fraction_bits + format.has_integer_bit;
    if (drop < 0)
        words_deposit(words, (unsigned)-drop, 63, significand);
    else
        words_deposit(words, 0, stored_bits, significand >> drop);
    words_deposit(words, stored_bits, format.exponent_bits, (uint64_t)exponent);
    words_deposit(words, stored_bits + format.exponent_bits, 1, bits >> 63);
    return true;
}
