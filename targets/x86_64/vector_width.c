// Whether a function with AVX-512 has vectors of 512 bits. Some processors slow down for those, so
// a function may keep to 256 if it prefers that and nothing in it needs more. The choice decides
// how such vectors are passed, so it must be the same as LLVM's.
#include "target/subtarget.h"
#include "x86_64/hooks.h"

#define PREFERENCES (FEATURE_PREFER_128_BIT | FEATURE_PREFER_256_BIT)

// The attribute's value, or `otherwise` if the function lacks it or it is no number.
static uint32_t bits_asked_for(const FunctionAttributes *attributes, const char *name,
                               uint32_t otherwise) {
    enum { MOST_DIGITS = 9 };
    const Text *text = attributes_find(attributes, name);
    if (!text || !text->length || text->length > MOST_DIGITS)
        return otherwise;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < text->length; i++) {
        if (text->bytes[i] < '0' || text->bytes[i] > '9')
            return otherwise;
        bits = 10 * bits + (uint32_t)(text->bytes[i] - '0');
    }
    return bits;
}

static bool prefers_widest(const Target *target, const FunctionAttributes *attributes,
                           FeatureSet features) {
    uint32_t preferred = bits_asked_for(attributes, "prefer-vector-width", 0);
    const Text *tuning = attributes_find(attributes, "tune-cpu");
    if (preferred)
        return preferred >= 8 * ZMM_BYTES;
    return !((tuning ? cpu_features(target, *tuning) : features) & PREFERENCES);
}

// The preferences are dropped, so that functions which differ only in those count as alike.
FeatureSet x86_64_choose_vector_width(const Target *target, const FunctionAttributes *attributes,
                                      FeatureSet features) {
    bool has_widest =
        (features & FEATURE_AVX512F) &&
        (!(features & FEATURE_AVX512VL) ||
         bits_asked_for(attributes, "min-legal-vector-width", UINT32_MAX) > 8 * YMM_BYTES ||
         prefers_widest(target, attributes, features));
    return (features & ~(PREFERENCES | FEATURE_EVEX512)) | (has_widest ? FEATURE_EVEX512 : 0);
}
