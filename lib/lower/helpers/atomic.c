// What is aligned and no wider than a pointer goes to the target, as may a pair of words, and the
// rest to libatomic. An operation that the target lacks loops on cmpxchg.
#include "lower/helpers/atomic.h"
#include "lower/helpers/call.h"
#include "lower/helpers/segments.h"
#include "lower/helpers/target_nodes.h"

enum { MOST_PAIR_OPERANDS = 6 };

// One of the target's atomic nodes. A narrow integer is widened to an i32, in the way that any
// comparison in the operation needs.
static NodeId native(const Atomic *atomic, Opcode opcode, unsigned variant, NodeId a, NodeId b) {
    Dag *dag = atomic->dag;
    ValueType word = vt_width(atomic->type) < 32 ? VT_I32 : atomic->type;
    bool is_signed = opcode == OP_ATOMIC_RMW && (variant == ATOMIC_MAX || variant == ATOMIC_MIN);
    bool is_compared = opcode == OP_CMPXCHG || variant >= ATOMIC_MAX;
    Opcode extension = is_signed ? OP_SEXT : is_compared ? OP_ZEXT : OP_ANYEXT;
    unsigned flags = atomic->ordering << NODE_ORDERING_SHIFT | floor_log2(vt_bytes(atomic->type))
                                                                   << NODE_ACCESS_SHIFT;
    a = a ? dag_resize(dag, extension, word, a) : NO_NODE;
    b = b ? dag_resize(dag, OP_ANYEXT, word, b) : NO_NODE;
    ValueType type = opcode == OP_ATOMIC_STORE ? VT_VOID : word;
    NodeId result = dag_add(dag, (Node){opcode, (uint8_t)variant, (uint16_t)flags, type,
                                        .operands = {atomic->address, a, b}});
    return type == VT_VOID ? NO_NODE : dag_resize(dag, OP_ZEXT, atomic->type, result);
}

// ---- Bytes and halfwords, where the target can only update words ----

// A narrow integer, as some of the bits of the aligned word around it.
typedef struct Field {
    Atomic word;
    NodeId shift;
    NodeId others; // a mask of the word's other bits
} Field;

static bool is_field(const Atomic *atomic) {
    return atomic->is_native && vt_width(atomic->type) < 32 &&
           atomic->dag->isa->lowering->has_only_word_atomics;
}

static NodeId into_field(const Field *field, NodeId value) {
    Dag *dag = field->word.dag;
    return dag_binary(dag, OP_SHL, dag_unary(dag, OP_ZEXT, VT_I32, value), field->shift);
}

static NodeId out_of_field(const Field *field, ValueType type, NodeId word) {
    Dag *dag = field->word.dag;
    return dag_unary(dag, OP_TRUNC, type, dag_binary(dag, OP_LSHR, word, field->shift));
}

static Field find_field(const Atomic *atomic) {
    Dag *dag = atomic->dag;
    NodeId byte =
        dag_binary_constant(dag, OP_AND, dag_resize(dag, OP_ZEXT, VT_I32, atomic->address), 3);
    Field field = {*atomic, dag_binary_constant(dag, OP_SHL, byte, 3), NO_NODE};
    field.word.type = VT_I32;
    field.word.address = dag_binary_constant(dag, OP_AND, atomic->address, -4);
    field.others = dag_not(dag, into_field(&field, dag_constant(dag, atomic->type, -1)));
    return field;
}

// Exchanges the whole word, with a guess at its other bits. Only if that guess was wrong does it
// try again, so it fails only if the field itself differs.
static NodeId exchange_field(const Atomic *atomic, NodeId expected, NodeId desired) {
    Dag *dag = atomic->dag;
    Field field = find_field(atomic);
    expected = into_field(&field, expected);
    desired = into_field(&field, desired);
    BlockId attempt = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    NodeId first = dag_load(dag, VT_I32, access_aligned(field.word.address, 4));
    dag_jump(dag, attempt, (NodeId[]){dag_binary(dag, OP_AND, first, field.others)}, 1);

    dag_begin_block(dag, attempt);
    NodeId guess = dag_parameter(dag, VT_I32);
    expected = dag_binary(dag, OP_OR, guess, expected);
    NodeId found =
        native(&field.word, OP_CMPXCHG, 0, expected, dag_binary(dag, OP_OR, guess, desired));
    NodeId others = dag_binary(dag, OP_AND, found, field.others);
    dag_unary(dag, OP_BRANCH, VT_VOID, dag_compare(dag, INT_EQ, others, guess));
    dag_add_edge(dag, done, EDGE_ORDINARY, 0.9F);
    dag_add_argument(dag, others);
    dag_add_edge(dag, attempt, EDGE_ORDINARY, 0.1F);
    dag_begin_block(dag, done);
    return out_of_field(&field, atomic->type, found);
}

// `and`, `or` and `xor` need no loop, since each has an operand that leaves a bit as it is.
static NodeId update_field_bitwise(const Atomic *atomic, AtomicOperation operation,
                                   NodeId operand) {
    Field field = find_field(atomic);
    operand = into_field(&field, operand);
    if (operation == ATOMIC_AND)
        operand = dag_binary(atomic->dag, OP_OR, operand, field.others);
    NodeId found = native(&field.word, OP_ATOMIC_RMW, operation, operand, NO_NODE);
    return out_of_field(&field, atomic->type, found);
}

// ---- Pairs of words ----

// Of an operation that is one of the target's instructions.
static bool uses_vector_register(const Dag *dag, const TargetIntrinsic *own) {
    const InstructionInfo *info = &dag->machine->tables->instructions[own->variant];
    ClassId vectors = dag_find_class(dag, VT_V16I8);
    for (unsigned i = 0; vectors != NO_CLASS && i < info->operand_count; i++)
        if (info->operands[i].class_id == vectors)
            return true;
    return false;
}

// The target's instruction for the access's own ordering, or else the one that suits any. NULL if
// it has neither, or if the access is not an aligned pair.
static const TargetIntrinsic *find_pair_operation(const Atomic *atomic, const char *name) {
    static const char *const suffixes[ORDERING_SEQUENTIAL + 1] = {[ORDERING_RELAXED] = "_relaxed",
                                                                  [ORDERING_ACQUIRE] = "_acquire",
                                                                  [ORDERING_RELEASE] = "_release"};
    Dag *dag = atomic->dag;
    if (vt_bits(atomic->type) != 2 * vt_bits(dag->pointer_type) ||
        atomic->alignment < vt_bytes(atomic->type))
        return NULL;
    bool is_in_segment = dag_is_in_segment(dag, atomic->address);
    const char *suffix = is_in_segment ? "_in_segment" : suffixes[atomic->ordering];
    Buffer whole = {.arena = dag->arena};
    buffer_format(&whole, "%s%s", name, suffix ? suffix : "");
    const TargetIntrinsic *own =
        find_own_operation(dag, buffer_terminated(&whole), dag->pointer_type);
    if (!own && !is_in_segment)
        own = find_own_operation(dag, name, dag->pointer_type);
    return own && (dag_may_use_vectors_unasked(dag) || !uses_vector_register(dag, own)) ? own
                                                                                        : NULL;
}

// Fills in the first operand, which is the address. In a segment that is the offset, and the last
// operand is the segment's number.
static NodeId on_pair(const Atomic *atomic, const TargetIntrinsic *own, NodeId *operands) {
    Dag *dag = atomic->dag;
    operands[0] = dag_without_segment(dag, atomic->address);
    if (dag_is_in_segment(dag, atomic->address))
        operands[own->argument_count - 1] =
            dag_constant(dag, VT_I32, dag_at(dag, atomic->address)->variant);
    NodeId words[2];
    words[0] = dag_own_operation(dag, own, operands, words);
    if (!own->result_count)
        return NO_NODE;
    NodeId high = dag_binary_constant(dag, OP_SHL, dag_unary(dag, OP_ZEXT, atomic->type, words[1]),
                                      vt_bits(dag->pointer_type));
    return dag_binary(dag, OP_OR, dag_unary(dag, OP_ZEXT, atomic->type, words[0]), high);
}

// Low, then high.
static void split_pair(Dag *dag, NodeId pair, NodeId *words) {
    NodeId high = dag_binary_constant(dag, OP_LSHR, pair, vt_bits(dag->pointer_type));
    words[0] = dag_unary(dag, OP_TRUNC, dag->pointer_type, pair);
    words[1] = dag_unary(dag, OP_TRUNC, dag->pointer_type, high);
}

static NodeId exchange_pair(const Atomic *atomic, NodeId expected, NodeId desired) {
    NodeId operands[MOST_PAIR_OPERANDS];
    split_pair(atomic->dag, expected, operands + 1);
    split_pair(atomic->dag, desired, operands + 3);
    return on_pair(atomic, atomic->pair_exchange, operands);
}

Atomic describe_atomic(Dag *dag, NodeId address, ValueType type, AtomicOrdering ordering,
                       uint32_t alignment) {
    Atomic atomic = {dag, address, vt_integer(vt_bits(type)), ordering, alignment, false, NULL};
    atomic.is_native = vt_bits(type) <= vt_bits(dag->pointer_type) &&
                       is_power_of_two(vt_bytes(type)) && alignment >= vt_bytes(type);
    atomic.pair_exchange = find_pair_operation(&atomic, "exchange_pair");
    if (!atomic.is_native && !atomic.pair_exchange && dag_is_in_segment(dag, address))
        dag_unsupported(dag, "an atomic access in a segment that needs libatomic");
    return atomic;
}

// ---- libatomic's routines for any size, which take their values in memory ----

static Access in_memory(const Atomic *atomic, NodeId value) {
    uint32_t alignment = atomic->dag->abi->layout.stack_alignment;
    Access place =
        access_aligned(dag_temporary(atomic->dag, vt_bytes(atomic->type), alignment), alignment);
    if (value)
        dag_store(atomic->dag, place, value);
    return place;
}

// As C11 numbers them.
static NodeId memory_order(const Atomic *atomic, AtomicOrdering ordering) {
    return dag_constant(atomic->dag, VT_I32, ordering == ORDERING_RELAXED ? 0 : ordering);
}

static NodeId byte_count(const Atomic *atomic) {
    return dag_constant(atomic->dag, atomic->dag->pointer_type, vt_bytes(atomic->type));
}

NodeId dag_atomic_load(const Atomic *atomic) {
    if (atomic->is_native)
        return native(atomic, OP_ATOMIC_LOAD, 0, NO_NODE, NO_NODE);
    const TargetIntrinsic *own = find_pair_operation(atomic, "load_pair");
    if (own)
        return on_pair(atomic, own, (NodeId[MOST_PAIR_OPERANDS]){NO_NODE});
    // This writes, so it faults on read-only memory. Such a processor has no other way.
    if (atomic->pair_exchange) {
        NodeId zero = dag_constant(atomic->dag, atomic->type, 0);
        return exchange_pair(atomic, zero, zero);
    }
    Access result = in_memory(atomic, NO_NODE);
    dag_call_routine(atomic->dag, "__atomic_load", VT_VOID, byte_count(atomic), atomic->address,
                     result.address, memory_order(atomic, atomic->ordering));
    return dag_load(atomic->dag, atomic->type, result);
}

// Takes the first means that there is: an instruction for a word, one for a pair, an exchange of
// the pair, or libatomic.
void dag_atomic_store(const Atomic *atomic, NodeId value) {
    if (atomic->is_native) {
        native(atomic, OP_ATOMIC_STORE, 0, value, NO_NODE);
        return;
    }
    const TargetIntrinsic *own = find_pair_operation(atomic, "store_pair");
    if (own) {
        NodeId operands[MOST_PAIR_OPERANDS];
        split_pair(atomic->dag, value, operands + 1);
        on_pair(atomic, own, operands);
        return;
    }
    if (atomic->pair_exchange) {
        dag_atomic_read_modify_write(atomic, ATOMIC_XCHG, value);
        return;
    }
    NodeId source = in_memory(atomic, value).address;
    dag_call_routine(atomic->dag, "__atomic_store", VT_VOID, byte_count(atomic), atomic->address,
                     source, memory_order(atomic, atomic->ordering));
}

NodeId dag_access_by_libatomic(Dag *dag, ValueType type, NodeId address, NodeId value) {
    Atomic atomic = {dag, address, type, ORDERING_RELAXED, vt_bytes(type), false, NULL};
    if (!value)
        return dag_atomic_load(&atomic);
    dag_atomic_store(&atomic, value);
    return NO_NODE;
}

NodeId dag_atomic_compare_exchange(const Atomic *atomic, NodeId expected, NodeId desired) {
    if (is_field(atomic))
        return exchange_field(atomic, expected, desired);
    if (atomic->is_native)
        return native(atomic, OP_CMPXCHG, 0, expected, desired);
    if (atomic->pair_exchange)
        return exchange_pair(atomic, expected, desired);
    Access found = in_memory(atomic, expected);
    NodeId source = in_memory(atomic, desired).address;
    NodeId order = memory_order(atomic, ORDERING_SEQUENTIAL);
    dag_call_routine(atomic->dag, "__atomic_compare_exchange", VT_VOID, byte_count(atomic),
                     atomic->address, found.address, source, order, order);
    return dag_load(atomic->dag, atomic->type, found);
}

// ---- Read, modify, write ----

// The value that an atomicrmw stores, computed with ordinary nodes.
static NodeId modify(Dag *dag, AtomicOperation operation, NodeId old, NodeId operand) {
    static const uint8_t opcodes[] = {
        [ATOMIC_ADD] = OP_ADD,          [ATOMIC_SUB] = OP_SUB,
        [ATOMIC_AND] = OP_AND,          [ATOMIC_OR] = OP_OR,
        [ATOMIC_XOR] = OP_XOR,          [ATOMIC_MAX] = OP_SMAX,
        [ATOMIC_MIN] = OP_SMIN,         [ATOMIC_UMAX] = OP_UMAX,
        [ATOMIC_UMIN] = OP_UMIN,        [ATOMIC_FADD] = OP_FADD,
        [ATOMIC_FSUB] = OP_FSUB,        [ATOMIC_FMAX] = OP_MAXNUM,
        [ATOMIC_FMIN] = OP_MINNUM,      [ATOMIC_FMAXIMUM] = OP_MAXIMUM,
        [ATOMIC_FMINIMUM] = OP_MINIMUM, [ATOMIC_USUB_SAT] = OP_USUB_SAT};
    switch (operation) {
    case ATOMIC_XCHG: return operand;
    case ATOMIC_NAND: return dag_not(dag, dag_binary(dag, OP_AND, old, operand));
    case ATOMIC_UINC_WRAP: {
        NodeId wraps = dag_compare(dag, INT_UGE, old, operand);
        NodeId more = dag_binary_constant(dag, OP_ADD, old, 1);
        return dag_select(dag, wraps, dag_constant(dag, dag_type(dag, old), 0), more);
    }
    case ATOMIC_UDEC_WRAP:
        // Zero wraps round to the largest value, so one unsigned minimum covers both cases.
        return dag_binary(dag, OP_UMIN, dag_binary_constant(dag, OP_ADD, old, -1), operand);
    case ATOMIC_USUB_COND: {
        NodeId fits = dag_compare(dag, INT_UGE, old, operand);
        return dag_select(dag, fits, dag_binary(dag, OP_SUB, old, operand), old);
    }
    default: return dag_binary(dag, opcodes[operation], old, operand);
    }
}

// If the target lacks the operation, computes the new value and tries to swap it in, until memory
// is found unchanged.
NodeId dag_atomic_read_modify_write(const Atomic *atomic, AtomicOperation operation,
                                    NodeId operand) {
    Dag *dag = atomic->dag;
    bool has_rule = atomic->is_native && (dag->isa->lowering->atomic_operations >> operation & 1);
    if (has_rule && !is_field(atomic))
        return native(atomic, OP_ATOMIC_RMW, operation, dag_bitcast(dag, atomic->type, operand),
                      NO_NODE);
    if (has_rule && (operation == ATOMIC_AND || operation == ATOMIC_OR || operation == ATOMIC_XOR))
        return update_field_bitwise(atomic, operation, operand);
    BlockId attempt = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    NodeId guess = dag_load(dag, atomic->type, access_aligned(atomic->address, atomic->alignment));
    dag_jump(dag, attempt, &guess, 1);

    dag_begin_block(dag, attempt);
    NodeId old = dag_parameter(dag, atomic->type);
    NodeId changed = modify(dag, operation, dag_bitcast(dag, dag_type(dag, operand), old), operand);
    NodeId found =
        dag_atomic_compare_exchange(atomic, old, dag_bitcast(dag, atomic->type, changed));
    dag_unary(dag, OP_BRANCH, VT_VOID, dag_compare(dag, INT_EQ, found, old));
    dag_add_edge(dag, done, EDGE_ORDINARY, 0.9F);
    dag_add_argument(dag, found);
    dag_add_edge(dag, attempt, EDGE_ORDINARY, 0.1F);
    dag_begin_block(dag, done);
    return found;
}
