// A map from labels to indices. The compiler's own labels are numbered densely, so only a label
// that has a name needs hashing.
#ifndef ISELC_ASSEMBLE_LABELS_H
#define ISELC_ASSEMBLE_LABELS_H

#include "object/label.h"
#include "support/table.h"

#define NO_INDEX UINT32_MAX

// The labels that one function, or the module, has with one tag.
typedef struct LabelSeries {
    struct LabelSeries *next;
    IndexArray indices; // by the label's number
    char tag;
} LabelSeries;

// `(LabelMap){.names = {.arena = arena}}` is empty.
typedef struct LabelMap {
    Table names;
    IndexArray of_names;
    LabelSeries *of_module;
    // By the function's number. A map for one function leaves this NULL, and uses `of_module`.
    LabelSeries **of_functions;
} LabelMap;

// Where the label's index is kept, which is NO_INDEX at first. The next call may move it.
uint32_t *label_map_entry(LabelMap *map, Label label);
// The same for a number in `names`.
uint32_t *label_map_entry_of_name(LabelMap *map, uint32_t name);

#endif
