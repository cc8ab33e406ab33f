// Filling in a fixup.
#include "assemble/machine.h"

static bool is_in_range(int64_t value, unsigned width, FixupRange range) {
    if (range == RANGE_ANY || width == 64)
        return true;
    return (range != RANGE_UNSIGNED && fits_signed(value, width)) ||
           (range != RANGE_SIGNED && fits_unsigned(value, width));
}

bool apply_fixup(const FixupKind *kind, char *place, int64_t value) {
    value >>= kind->shift;
    if (!is_in_range(value, kind->fields[0].width + kind->fields[1].width, kind->range))
        return false;
    uint64_t word = 0, bits = (uint64_t)value;
    memcpy(&word, place, kind->size);
    for (const BitField *field = kind->fields; field != kind->fields + 2 && field->width; field++) {
        uint64_t mask = low_mask(field->width);
        word = (word & ~(mask << field->position)) | (bits & mask) << field->position;
        bits >>= field->width % 64;
    }
    memcpy(place, &word, kind->size);
    return true;
}
