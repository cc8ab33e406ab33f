// What the writer of COFF and its callers both know of the format.
#ifndef ISELC_OBJECT_COFF_H
#define ISELC_OBJECT_COFF_H

#include "object/label.h"

// The IR spells an offset in the image as a distance from this symbol.
static inline bool is_image_base(Label label) {
    return label.kind == LABEL_NAMED && text_is(label_name(label), "__ImageBase");
}

#endif
