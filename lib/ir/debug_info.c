// Looking at debug metadata.
#include "ir/debug_info.h"

// Longer chains of typedefs and qualifiers than this are not followed, since they may be cycles.
enum { MOST_QUALIFIERS = 256 };
enum { MOST_SCOPES = 1 << 16 };

// ---- Nodes ----

static const DebugField *node_field(const DebugNode *node, FieldName name) {
    static const DebugField nothing;
    for (uint32_t i = 0; node->kind != DEBUG_EXPRESSION && i < node->count; i++)
        if (node->fields[i].name == name)
            return &node->fields[i];
    return &nothing;
}

const DebugField *debug_field(const DebugInfo *info, DebugId id, FieldName name) {
    return node_field(&info->nodes.items[id], name);
}

bool field_integer(const DebugField *field, uint64_t words[2]) {
    if (field->kind == HOLDS_NUMBER || field->kind == HOLDS_WIDE_NUMBER) {
        words[0] = field->kind == HOLDS_NUMBER ? field->number : field->words[0];
        words[1] = field->kind == HOLDS_NUMBER ? -(uint64_t)field->is_negative : field->words[1];
        return true;
    }
    if (field->kind != HOLDS_CONSTANT || field->constant->kind != CONSTANT_SCALAR)
        return false;
    const uint64_t *own = constant_words(field->constant);
    unsigned bits = field->constant->type->bits;
    words[0] = bits == 1 ? own[0] : (uint64_t)sign_extend(own[0], bits);
    words[1] = (uint64_t)(bits > 64 ? sign_extend(own[1], bits - 64) : (int64_t)words[0] >> 63);
    return true;
}

DebugField wide_field(uint64_t low, uint64_t high, Arena *arena) {
    if (high == 0 || high == UINT64_MAX)
        return (DebugField){.kind = HOLDS_NUMBER, .is_negative = high, .number = low};
    const uint64_t words[] = {low, high};
    return (DebugField){.kind = HOLDS_WIDE_NUMBER, .words = arena_copy(arena, uint64_t, words, 2)};
}

static uint64_t field_number(const DebugField *field) {
    uint64_t words[2];
    return field_integer(field, words) ? words[0] : 0;
}

uint64_t debug_number(const DebugInfo *info, DebugId id, FieldName name) {
    return field_number(debug_field(info, id, name));
}

Text debug_string(const DebugInfo *info, DebugId id, FieldName name) {
    const DebugField *field = debug_field(info, id, name);
    Text string = field->kind == HOLDS_STRING ? (Text){field->bytes, field->length} : TEXT("");
    return text_take_until(&string, '\0');
}

DebugList debug_list(const DebugInfo *info, DebugId id, FieldName name) {
    const DebugNode *tuple = &info->nodes.items[debug_node(info, id, name)];
    return tuple->kind == DEBUG_TUPLE ? (DebugList){tuple->fields, tuple->count} : (DebugList){0};
}

DebugId debug_plain_type(const DebugInfo *info, DebugId type) {
    for (int step = 0; step < MOST_QUALIFIERS; step++) {
        switch (debug_number(info, type, FIELD_TAG)) {
        case DW_TAG_typedef:
        case DW_TAG_template_alias:
        case DW_TAG_const_type:
        case DW_TAG_volatile_type:
        case DW_TAG_restrict_type:
        case DW_TAG_atomic_type:
        case DW_TAG_immutable_type: type = debug_node(info, type, FIELD_BASE_TYPE); break;
        default: return type;
        }
    }
    return 0;
}

// Most kinds of node imply their tag. The others take it from their `tag` field, or have a default.
unsigned tag_of_node(const DebugInfo *info, DebugId id) {
    unsigned own = 0;
    switch (debug_kind(info, id)) {
    case DEBUG_NAMESPACE: return DW_TAG_namespace;
    case DEBUG_MODULE: return DW_TAG_module;
    case DEBUG_SUBPROGRAM: return DW_TAG_subprogram;
    case DEBUG_BLOCK: return DW_TAG_lexical_block;
    case DEBUG_STRING_TYPE: return DW_TAG_string_type;
    case DEBUG_SUBROUTINE_TYPE: return DW_TAG_subroutine_type;
    case DEBUG_SUBRANGE:
    case DEBUG_SUBRANGE_TYPE: return DW_TAG_subrange_type;
    case DEBUG_GENERIC_SUBRANGE: return DW_TAG_generic_subrange;
    case DEBUG_COMMON_BLOCK: return DW_TAG_common_block;
    case DEBUG_ENUMERATOR: return DW_TAG_enumerator;
    case DEBUG_LABEL: return DW_TAG_label;
    case DEBUG_TYPE_PARAMETER: return DW_TAG_template_type_parameter;
    case DEBUG_GLOBAL_VARIABLE: return DW_TAG_variable;
    case DEBUG_LOCAL_VARIABLE:
        return debug_number(info, id, FIELD_ARGUMENT) ? DW_TAG_formal_parameter : DW_TAG_variable;
    case DEBUG_BASIC_TYPE:
    case DEBUG_FIXED_POINT_TYPE: own = DW_TAG_base_type; break;
    case DEBUG_VALUE_PARAMETER: own = DW_TAG_template_value_parameter; break;
    case DEBUG_DERIVED_TYPE:
    case DEBUG_COMPOSITE_TYPE:
    case DEBUG_IMPORT: break;
    default: return 0;
    }
    uint16_t written = (uint16_t)debug_number(info, id, FIELD_TAG);
    return written ? written : own;
}

void require_acyclic(const DebugInfo *info, DebugId id, uint32_t steps, Arena *arena) {
    // The bound is more than the number of nodes, since a walk through inlined calls may pass the
    // same lexical block once for each call.
    if (steps > info->nodes.count + MOST_SCOPES)
        fail_at(arena->failure, info->nodes.items[id].location,
                "the debug information has a scope that lies within itself");
}

bool debug_units_are_sound(const DebugInfo *info) {
    array_for_each (unit, &info->units)
        if (debug_kind(info, *unit) != DEBUG_UNIT)
            return false;
    return true;
}

// ---- Expressions ----

unsigned operation_length(uint64_t operation) {
    switch (operation) {
    case DW_OP_bregx:
    case DW_OP_LLVM_fragment:
    case DW_OP_LLVM_convert:
    case DW_OP_LLVM_extract_bits_sext:
    case DW_OP_LLVM_extract_bits_zext: return 3;
    case DW_OP_constu:
    case DW_OP_consts:
    case DW_OP_plus_uconst:
    case DW_OP_deref_size:
    case DW_OP_LLVM_tag_offset:
    case DW_OP_LLVM_arg: return 2;
    default: return 1;
    }
}

bool expression_take_fragment(DebugExpression *expression, Fragment *fragment) {
    const uint64_t *words = expression->words;
    for (uint32_t at = 0; at + 3 <= expression->count; at += operation_length(words[at])) {
        if (words[at] == DW_OP_LLVM_fragment) {
            *fragment = (Fragment){words[at + 1], words[at + 1] + words[at + 2]};
            expression->count = at;
            return true;
        }
    }
    return false;
}

// ---- Functions ----

SourcePosition node_position(const DebugNode *location) {
    return (SourcePosition){(uint32_t)field_number(node_field(location, FIELD_LINE)),
                            (uint32_t)field_number(node_field(location, FIELD_COLUMN)),
                            field_node(node_field(location, FIELD_SCOPE)),
                            field_node(node_field(location, FIELD_INLINED_AT))};
}

ValueId add_debug_constant(Function *function, const Constant *constant, Arena *arena) {
    if (constant->kind == CONSTANT_UNDEFINED)
        return NO_VALUE;
    array_push(arena, &function->constants, constant);
    return (function->constants.count - 1) | CONSTANT_VALUE;
}

bool intrinsic_record_kind(Intrinsic intrinsic, DebugRecordKind *kind) {
    switch (intrinsic) {
    case INTRINSIC_DBG_VALUE: *kind = DBG_VALUE; return true;
    case INTRINSIC_DBG_DECLARE: *kind = DBG_DECLARE; return true;
    case INTRINSIC_DBG_ASSIGN: *kind = DBG_ASSIGN; return true;
    case INTRINSIC_DBG_LABEL: *kind = DBG_LABEL; return true;
    default: return false;
    }
}

void drop_debug_call(Function *function) {
    function->operands.count = array_pop(&function->instructions).first_operand;
}
