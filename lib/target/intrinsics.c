// The table of intrinsics is sorted by name, so each search is a binary one.
#include "target/intrinsics.h"

const TargetIntrinsic *first_intrinsic_not_before(const TargetTables *tables, Text name) {
    unsigned low = 0, high = tables->intrinsic_count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (strncmp(tables->intrinsics[middle].name, name.bytes, name.length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return &tables->intrinsics[low];
}

static bool works_on(const TargetIntrinsic *row, ValueType type) {
    if (row->result_count)
        return row->values[0].type == type;
    if (vt_is_vector(type) && vt_width(type) == 1)
        return false;
    for (unsigned i = 0; i < row->argument_count; i++)
        if (row->values[i].type == type)
            return true;
    return false;
}

const TargetIntrinsic *find_own_intrinsic(const TargetTables *tables, FeatureSet features,
                                          Text name, ValueType type) {
    enum { PREFIX_LENGTH = sizeof OWN_PREFIX - 1, LONGEST_NAME = 40 };
    char bytes[PREFIX_LENGTH + LONGEST_NAME] = OWN_PREFIX;
    if (name.length > LONGEST_NAME)
        return NULL;
    memcpy(bytes + PREFIX_LENGTH, name.bytes, name.length);
    Text whole = {bytes, PREFIX_LENGTH + name.length};
    const TargetIntrinsic *row = first_intrinsic_not_before(tables, whole);
    for (; row->name && text_is(whole, row->name); row++)
        if (works_on(row, type) && !(row->needs & ~features))
            return row;
    return NULL;
}
