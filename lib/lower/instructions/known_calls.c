// Calls of C library functions whose work is shorter than a call.
#include "lower/instructions/known_calls.h"
#include "lower/helpers/block_memory.h"
#include "lower/helpers/call.h"
#include "lower/helpers/routine_names.h"
#include "lower/values/values.h"

enum { MOST_WORDS_TO_TEST = 4, MOST_WORDS_TO_ORDER = 2 };

// ---- Memory ----

// The words that cover a block, of which the last may overlap the one before it.
typedef struct Words {
    ValueType type;
    uint64_t count, last_offset;
} Words;

static Words cover(const Dag *dag, uint64_t size) {
    unsigned bytes = MIN(1U << floor_log2(size), vt_bytes(dag->pointer_type));
    return (Words){vt_integer(bytes * 8), divide_rounding_up(size, bytes), size - bytes};
}

static NodeId load_word(Dag *dag, Words words, NodeId block, uint64_t index) {
    uint64_t offset = MIN(index * vt_bytes(words.type), words.last_offset);
    return dag_load(dag, words.type, dag_access_at(dag, access_aligned(block, 1), (int64_t)offset));
}

static NodeId test_words(Dag *dag, Words words, NodeId a, NodeId b) {
    NodeId difference = dag_constant(dag, words.type, 0);
    for (uint64_t index = 0; index < words.count; index++) {
        NodeId left = load_word(dag, words, a, index), right = load_word(dag, words, b, index);
        if (words.count == 1)
            return dag_resize(dag, OP_ZEXT, VT_I32, dag_compare(dag, INT_NE, left, right));
        difference = dag_binary(dag, OP_OR, difference, dag_binary(dag, OP_XOR, left, right));
    }
    return dag_resize(dag, OP_ZEXT, VT_I32, dag_compare_constant(dag, INT_NE, difference, 0));
}

// The first pair of words that differ decides, read with their first bytes highest.
static NodeId order_words(Dag *dag, Words words, NodeId a, NodeId b) {
    NodeId left = load_word(dag, words, a, words.count - 1);
    NodeId right = load_word(dag, words, b, words.count - 1);
    for (uint64_t index = words.count - 1; index-- > 0;) {
        NodeId earlier_left = load_word(dag, words, a, index);
        NodeId earlier_right = load_word(dag, words, b, index);
        NodeId differ = dag_compare(dag, INT_NE, earlier_left, earlier_right);
        left = dag_select(dag, differ, earlier_left, left);
        right = dag_select(dag, differ, earlier_right, right);
    }
    if (words.type != VT_I8) {
        left = dag_unary(dag, OP_BSWAP, words.type, left);
        right = dag_unary(dag, OP_BSWAP, words.type, right);
    }
    NodeId greater = dag_resize(dag, OP_ZEXT, VT_I32, dag_compare(dag, INT_UGT, left, right));
    NodeId less = dag_resize(dag, OP_ZEXT, VT_I32, dag_compare(dag, INT_ULT, left, right));
    return dag_binary(dag, OP_SUB, greater, less);
}

// For a call that takes two pointers and a third argument.
static NodeId build_block_function(Builder *builder, const Instruction *call, Text name) {
    Dag *dag = builder->dag;
    bool orders = text_is(name, "memcmp"), copies = text_is(name, "mempcpy");
    if ((!orders && !copies && !text_is(name, "bcmp")) ||
        vt_from_ir(call->type) != (copies ? dag->pointer_type : VT_I32) ||
        vt_from_ir(call->call->function_type->members[2]) != dag->pointer_type)
        return NO_NODE;
    NodeId a = build_operand(builder, call, 1), b = build_operand(builder, call, 2);
    NodeId size = build_operand(builder, call, 3);
    if (!dag_is(dag, size, OP_CONST) || dag_at(dag, size)->value <= 0 ||
        dag_at(dag, size)->value > INT32_MAX)
        return NO_NODE;
    if (copies) {
        dag_copy_memory(dag, access_aligned(a, 1), access_aligned(b, 1), size, INLINE_IF_SHORT);
        return dag_binary(dag, OP_ADD, a, size);
    }
    Words words = cover(dag, node_unsigned(dag_at(dag, size)));
    if (words.count > (orders ? MOST_WORDS_TO_ORDER : MOST_WORDS_TO_TEST))
        return NO_NODE;
    return orders ? order_words(dag, words, a, b) : test_words(dag, words, a, b);
}

// ---- Mathematics ----

// The operation that a function of libm is on the type; OPCODE_COUNT if there is none.
static Opcode math_operation(Text name, ValueType type) {
    static const struct {
        char name[10];
        uint8_t opcode;
    } functions[] = {
        {"sqrt", OP_SQRT},   {"fabs", OP_FABS},   {"copysign", OP_COPYSIGN},
        {"floor", OP_FLOOR}, {"ceil", OP_CEIL},   {"trunc", OP_FTRUNC},
        {"round", OP_ROUND}, {"rint", OP_RINT},   {"nearbyint", OP_NEARBYINT},
        {"fmin", OP_MINNUM}, {"fmax", OP_MAXNUM},
    };
    if (type == VT_F32 && (!name.length || name.bytes[--name.length] != 'f'))
        return OPCODE_COUNT;
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_is(name, functions[i].name))
            return functions[i].opcode;
    return OPCODE_COUNT;
}

// For a call that gives a float or a double. Of these functions only sqrt can set errno.
static NodeId build_math_function(Builder *builder, const Instruction *call, Text name,
                                  uint32_t flags) {
    Dag *dag = builder->dag;
    Node node = {.type = dag_type_for(builder->dag, call->type)};
    Opcode opcode = math_operation(name, node.type);
    uint32_t count = call->call->argument_count;
    if (opcode == OPCODE_COUNT || count != opcode_info[opcode].operand_count ||
        !dag_supports(dag, opcode, node.type, node.type))
        return NO_NODE;
    node.opcode = (uint8_t)opcode;
    if (opcode_is_minnum_or_maxnum(opcode))
        node.variant = EITHER_ZERO; // as C allows
    for (uint32_t i = 0; i < count; i++) {
        if (call->call->function_type->members[i] != call->type)
            return NO_NODE;
        node.operands[i] = build_operand(builder, call, i + 1);
    }
    if (opcode != OP_SQRT || (flags & FUNCTION_WRITES_NO_MEMORY))
        return dag_add(dag, node);
    if (machine_optimizes_for_size(dag->machine))
        return NO_NODE;
    NodeId root = dag_add(dag, node);
    NodeId is_usual =
        dag_float_compare(dag, FLOAT_UGE, node.operands[0], dag_constant(dag, node.type, 0));
    return dag_shortcut_or_call(dag, is_usual, root,
                                (LibraryCall){.name = math_routine_name(dag, "sqrt", node.type),
                                              .arguments = node.operands,
                                              .argument_count = 1,
                                              .result_type = node.type});
}

// By "no-builtins" or "no-builtin-NAME" on the caller.
static bool forbids_builtin(const FunctionAttributes *caller, Text name) {
    static const char prefix[] = "no-builtin-";
    const uint32_t length = sizeof prefix - 1;
    for (uint32_t i = 0; i < caller->string_count; i++) {
        Text key = caller->strings[i].key;
        if (text_is(key, "no-builtins") ||
            (text_starts_with(key, prefix) &&
             text_equal((Text){key.bytes + length, key.length - length}, name)))
            return true;
    }
    return false;
}

NodeId build_known_call(Builder *builder, const Instruction *call, const Global *callee) {
    const Type *type = call->call->function_type;
    bool gives_float = type->element->kind == TYPE_FLOAT || type->element->kind == TYPE_DOUBLE;
    bool takes_blocks = type->count == 3 && type->members[0]->kind == TYPE_POINTER &&
                        type->members[1]->kind == TYPE_POINTER;
    if (LIKELY(!gives_float && !takes_blocks))
        return NO_NODE;
    uint32_t flags = call_flags(builder->function, call);
    if (callee->is_definition || type->is_variadic || call->opcode != IR_CALL ||
        call->call->bundle_count || builder->dag->machine->compilation->options->level == 0 ||
        (flags & (FUNCTION_NO_BUILTIN | FUNCTION_STRICT_FP)) ||
        forbids_builtin(builder->function->global->attributes, callee->name))
        return NO_NODE;
    return gives_float ? build_math_function(builder, call, callee->name, flags)
                       : build_block_function(builder, call, callee->name);
}
