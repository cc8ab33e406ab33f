// Value types from IR types, and their names.
#include "target/value_type.h"

ValueType vt_from_other_ir(const Type *type) {
    switch (type->kind) {
    case TYPE_HALF: return VT_F16;
    case TYPE_BFLOAT: return VT_BF16;
    case TYPE_FLOAT: return VT_F32;
    case TYPE_DOUBLE: return VT_F64;
    case TYPE_FP128: return VT_F128;
    case TYPE_FP80: return VT_F80;
    case TYPE_DOUBLE_DOUBLE: return VT_DOUBLE_DOUBLE;
    case TYPE_VECTOR:
        return vt_vector(vt_from_ir(type->element), (unsigned)type->count) |
               (type->is_scalable ? VT_SCALABLE : 0);
    default: return VT_VOID;
    }
}

void vt_print(Buffer *out, ValueType type) {
    static const char *const prefixes[] = {"void", "i", "f", "bf"};
    if (vt_is_vector(type))
        buffer_format(out, "%sv%u", vt_is_scalable(type) ? "nx" : "", vt_lanes(type));
    buffer_string(out, vt_element(type) == VT_DOUBLE_DOUBLE ? "dd" : prefixes[vt_kind(type)]);
    if (type != VT_VOID)
        buffer_unsigned(out, vt_width(type));
}
