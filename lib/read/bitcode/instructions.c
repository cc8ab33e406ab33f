// The record of each instruction but the calls. Operand types are left to the verifier.
#include "read/bitcode/body.h"

typedef enum InstructionRecord {
    RECORD_BINARY = 2,
    RECORD_CAST = 3,
    RECORD_EXTRACT_ELEMENT = 6,
    RECORD_INSERT_ELEMENT = 7,
    RECORD_SHUFFLE = 8,
    RECORD_RETURN = 10,
    RECORD_BRANCH = 11,
    RECORD_SWITCH = 12,
    RECORD_INVOKE = 13,
    RECORD_UNREACHABLE = 15,
    RECORD_PHI = 16,
    RECORD_ALLOCA = 19,
    RECORD_LOAD = 20,
    RECORD_VA_ARG = 23,
    RECORD_EXTRACT_VALUE = 26,
    RECORD_INSERT_VALUE = 27,
    RECORD_COMPARE = 28,
    RECORD_SELECT = 29,
    RECORD_INDIRECT_BRANCH = 31,
    RECORD_CALL = 34,
    RECORD_FENCE = 36,
    RECORD_RESUME = 39,
    RECORD_ATOMIC_LOAD = 41,
    RECORD_ADDRESS = 43,
    RECORD_STORE = 44,
    RECORD_ATOMIC_STORE = 45,
    RECORD_COMPARE_EXCHANGE = 46,
    RECORD_LANDING_PAD = 47,
    RECORD_CLEANUP_RETURN = 48,
    RECORD_CATCH_RETURN = 49,
    RECORD_CATCH_PAD = 50,
    RECORD_CLEANUP_PAD = 51,
    RECORD_CATCH_SWITCH = 52,
    RECORD_NEGATE = 56,
    RECORD_BRANCHING_CALL = 57,
    RECORD_FREEZE = 58,
    RECORD_READ_MODIFY_WRITE = 59,
} InstructionRecord;

// Each appends an operand and returns its type.
static ALWAYS_INLINE const Type *take_operand(DecodedBody *body) {
    return add_operand(body, take_value(body));
}

static const Type *take_operand_of_type(DecodedBody *body, const Type *type) {
    return add_operand(body, take_value_of_type(body, type));
}

// Appends an operand that is written as an absolute value number, and not as a distance.
static const Type *take_numbered_operand(DecodedBody *body, const Type *type) {
    return add_operand(body,
                       value_of_type(body, take_field_below(&body->record, UINT32_MAX), type));
}

static const Type *take_named_type(DecodedBody *body) {
    return take_type(&body->scope, &body->record);
}

static const Type *truth_type(DecodedBody *body) {
    return type_integer(body->scope.types, 1, NO_LOCATION);
}

// ---- Flags ----

uint16_t decode_fast_math(uint64_t field) {
    enum { ALL = 1 << 0, NO_NANS = 1 << 1, NO_SIGNED_ZEROS = 1 << 3 };
    enum { CONTRACT = 1 << 5, REASSOCIATE = 1 << 7 };
    return (field & (ALL | NO_NANS) ? INSTRUCTION_NO_NANS : 0) |
           (field & (ALL | NO_SIGNED_ZEROS) ? INSTRUCTION_NO_SIGNED_ZEROS : 0) |
           (field & (ALL | CONTRACT) ? INSTRUCTION_CONTRACT : 0) |
           (field & (ALL | REASSOCIATE) ? INSTRUCTION_REASSOCIATE : 0);
}

// The bits of the flags field mean different things for different opcodes.
static uint16_t decode_flags(IrOpcode opcode, uint64_t field) {
    switch (opcode) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
    case IR_TRUNC:
        return (field & 1 ? INSTRUCTION_NO_UNSIGNED_WRAP : 0) |
               (field & 2 ? INSTRUCTION_NO_SIGNED_WRAP : 0);
    case IR_UDIV:
    case IR_SDIV:
    case IR_LSHR:
    case IR_ASHR: return field & 1 ? INSTRUCTION_EXACT : 0;
    case IR_OR: return field & 1 ? INSTRUCTION_DISJOINT : 0;
    case IR_ZEXT:
    case IR_UITOFP: return field & 1 ? INSTRUCTION_NON_NEGATIVE : 0;
    case IR_FADD ... IR_FNEG:
    case IR_FPTRUNC:
    case IR_FPEXT:
    case IR_FCMP:
    case IR_SELECT:
    case IR_PHI: return decode_fast_math(field);
    default: return 0;
    }
}

// The last field, which is left out if there are no flags.
static inline void take_flags(DecodedBody *body, Instruction *instruction) {
    if (fields_left(&body->record))
        instruction->flags = decode_flags(instruction->opcode, take_field(&body->record));
}

// ---- Values ----

static void decode_binary(DecodedBody *body, Instruction *instruction) {
    instruction->type = take_operand_of_type(body, take_operand(body));
    instruction->opcode = (uint8_t)take_binary_opcode(&body->record, instruction->type);
    take_flags(body, instruction);
}

static void decode_negation(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_FNEG;
    instruction->type = take_operand(body);
    take_field_below(&body->record, 1); // which operator: there is no other
    take_flags(body, instruction);
}

static void decode_cast(DecodedBody *body, Instruction *instruction) {
    take_operand(body);
    instruction->type = take_named_type(body);
    instruction->opcode = (uint8_t)take_cast_opcode(&body->record);
    take_flags(body, instruction);
}

static void decode_comparison(DecodedBody *body, Instruction *instruction) {
    const Type *operand = take_operand_of_type(body, take_operand(body));
    instruction->opcode = (uint8_t)take_predicate(&body->record, &instruction->variant);
    instruction->type = type_shaped_like(body->scope.types, operand, truth_type(body));
    take_flags(body, instruction);
}

static void decode_select(DecodedBody *body, Instruction *instruction) {
    Value if_true = take_value(body), if_false = take_value_of_type(body, if_true.type);
    instruction->opcode = IR_SELECT;
    take_operand(body);
    add_operand(body, if_true);
    instruction->type = add_operand(body, if_false);
    take_flags(body, instruction);
}

// A phi's operands are written as signed distances, since many of them refer forward.
static void decode_phi(DecodedBody *body, Instruction *instruction) {
    Bitstream *record = &body->record;
    instruction->opcode = IR_PHI;
    builder_check_phi(&body->builder, instruction);
    instruction->type = take_named_type(body);
    while (fields_left(record) >= 2) {
        uint32_t number = number_at_distance(body, take_signed_field(record));
        add_operand(body, value_of_type(body, number, instruction->type));
        array_push(record->arena, &body->builder.incoming_blocks,
                   take_field_below(record, body->block_count));
    }
    take_flags(body, instruction);
}

static const Type *take_path(DecodedBody *body, Instruction *instruction, const Type *aggregate) {
    Bitstream *record = &body->record;
    uint32_t count = MAX(fields_left(record), 1);
    uint32_t *indices = arena_new(record->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = take_field_below(record, UINT32_MAX);
    return builder_set_path(&body->builder, instruction, aggregate, indices, count);
}

static void decode_extract_value(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_EXTRACTVALUE;
    instruction->type = take_path(body, instruction, take_operand(body));
}

static void decode_insert_value(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_INSERTVALUE;
    instruction->type = take_operand(body);
    take_operand(body);
    take_path(body, instruction, instruction->type);
}

static void decode_extract_element(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_EXTRACTELEMENT;
    instruction->type = type_scalar(take_operand(body));
    take_operand(body);
}

static void decode_insert_element(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_INSERTELEMENT;
    instruction->type = take_operand(body);
    take_operand_of_type(body, type_scalar(instruction->type));
    take_operand(body);
}

static void decode_shuffle(DecodedBody *body, Instruction *instruction) {
    const Type *source = take_operand_of_type(body, take_operand(body));
    uint32_t mask = number_at_distance(body, take_field(&body->record));
    instruction->opcode = IR_SHUFFLEVECTOR;
    builder_set_mask(&body->builder, instruction, source,
                     scope_constant(&body->scope, &body->record, mask));
}

static void decode_freeze(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_FREEZE;
    instruction->type = take_operand(body);
}

// ---- Memory ----

static void decode_alloca(DecodedBody *body, Instruction *instruction) {
    enum { LOW_ALIGNMENT = 0x1f, IN_ALLOCA = 1 << 5, HIGH_ALIGNMENT = 7 << 8 };
    Bitstream *record = &body->record;
    instruction->opcode = IR_ALLOCA;
    instruction->element_type = take_named_type(body);
    take_numbered_operand(body, take_named_type(body));
    uint64_t flags = take_field(record);
    if (flags & IN_ALLOCA)
        bitstream_fail(record, "'inalloca' belongs to 32-bit Windows, which is not supported");
    uint32_t alignment =
        decode_storage_alignment(record, (flags & LOW_ALIGNMENT) | (flags & HIGH_ALIGNMENT) >> 3);
    if (!alignment)
        alignment = type_preferred_alignment(body->scope.types->layout, instruction->element_type);
    instruction->alignment_log2 = (uint8_t)floor_log2(alignment);
    instruction->type =
        type_pointer(body->scope.types, take_optional_field(record), record->location);
}

static void decode_address(DecodedBody *body, Instruction *instruction) {
    take_field(&body->record); // flags
    instruction->opcode = IR_GETELEMENTPTR;
    instruction->element_type = take_named_type(body);
    const Type *type = take_operand(body);
    while (fields_left(&body->record)) {
        const Type *index = take_operand(body);
        if (UNLIKELY(index->kind == TYPE_VECTOR && type->kind == TYPE_POINTER))
            type = type_shaped_like(body->scope.types, index, type);
    }
    instruction->type = type;
}

// The field is a logarithm plus 1, or 0 for the usual alignment.
static void take_access_alignment(Bitstream *record, Instruction *instruction, uint64_t usual) {
    uint64_t field = take_optional_field(record);
    uint64_t logarithm = field ? field - 1 : floor_log2(MAX(usual, 1));
    instruction->alignment_log2 = (uint8_t)MIN(logarithm, floor_log2(LARGEST_ALIGNMENT));
}

static void take_flag(Bitstream *record, Instruction *instruction, InstructionFlag flag) {
    instruction->flags |= take_field(record) ? (uint16_t)flag : 0;
}

static AtomicOrdering take_ordering(Bitstream *record) {
    static const uint8_t orderings[] = {ORDERING_RELAXED,         ORDERING_RELAXED,
                                        ORDERING_ACQUIRE,         ORDERING_RELEASE,
                                        ORDERING_ACQUIRE_RELEASE, ORDERING_SEQUENTIAL};
    uint64_t index = take_field(record) - 1;
    if (index >= COUNT_OF(orderings))
        fail_damaged(record, "an atomic instruction has no ordering");
    return orderings[index];
}

static void take_ordering_and_scope(Bitstream *record, Instruction *instruction) {
    instruction->ordering = (uint8_t)take_ordering(record);
    instruction->flags |= take_field(record) == 0 ? INSTRUCTION_SINGLE_THREAD : 0;
}

static void take_access(Bitstream *record, Instruction *instruction, const Type *type) {
    take_access_alignment(record, instruction, type->alignment);
    take_flag(record, instruction, INSTRUCTION_VOLATILE);
    if (record->code == RECORD_ATOMIC_LOAD || record->code == RECORD_ATOMIC_STORE)
        take_ordering_and_scope(record, instruction);
}

static void decode_load(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_LOAD;
    take_operand(body);
    instruction->type = take_named_type(body);
    take_access(&body->record, instruction, instruction->type);
}

static void decode_store(DecodedBody *body, Instruction *instruction) {
    Value address = take_value(body);
    const Type *type = take_operand(body);
    instruction->opcode = IR_STORE;
    add_operand(body, address);
    take_access(&body->record, instruction, type);
}

static void decode_compare_exchange(DecodedBody *body, Instruction *instruction) {
    Bitstream *record = &body->record;
    instruction->opcode = IR_CMPXCHG;
    take_operand(body);
    const Type *fields[] = {take_operand_of_type(body, take_operand(body)), truth_type(body)};
    take_flag(record, instruction, INSTRUCTION_VOLATILE);
    take_ordering_and_scope(record, instruction);
    builder_add_failure_ordering(&body->builder, instruction, take_ordering(record));
    take_flag(record, instruction, INSTRUCTION_WEAK);
    take_access_alignment(record, instruction, fields[0]->size);
    instruction->type =
        type_intern(body->scope.types, &(Type){.kind = TYPE_STRUCT, .count = 2, .members = fields},
                    record->location);
}

static void decode_read_modify_write(DecodedBody *body, Instruction *instruction) {
    static const uint8_t operations[] = {
        ATOMIC_XCHG,      ATOMIC_ADD,       ATOMIC_SUB,       ATOMIC_AND,      ATOMIC_NAND,
        ATOMIC_OR,        ATOMIC_XOR,       ATOMIC_MAX,       ATOMIC_MIN,      ATOMIC_UMAX,
        ATOMIC_UMIN,      ATOMIC_FADD,      ATOMIC_FSUB,      ATOMIC_FMAX,     ATOMIC_FMIN,
        ATOMIC_UINC_WRAP, ATOMIC_UDEC_WRAP, ATOMIC_USUB_COND, ATOMIC_USUB_SAT, ATOMIC_FMAXIMUM,
        ATOMIC_FMINIMUM};
    Bitstream *record = &body->record;
    instruction->opcode = IR_ATOMICRMW;
    take_operand(body);
    instruction->type = take_operand(body);
    instruction->variant = operations[take_field_below(record, COUNT_OF(operations))];
    take_flag(record, instruction, INSTRUCTION_VOLATILE);
    take_ordering_and_scope(record, instruction);
    take_access_alignment(record, instruction, instruction->type->size);
}

static void decode_fence(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_FENCE;
    take_ordering_and_scope(&body->record, instruction);
}

static void decode_va_arg(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_VA_ARG;
    take_operand_of_type(body, take_named_type(body));
    instruction->type = take_named_type(body);
}

// ---- Control ----

static void decode_landing_pad(DecodedBody *body, Instruction *instruction) {
    Bitstream *record = &body->record;
    instruction->opcode = IR_LANDINGPAD;
    instruction->type = take_named_type(body);
    take_flag(record, instruction, INSTRUCTION_CLEANUP);
    for (uint64_t clauses = take_field(record); clauses; clauses--) {
        bool is_filter = take_field(record);
        if ((take_operand(body)->kind == TYPE_ARRAY) != is_filter)
            fail_damaged(record, "a clause of a landing pad has the wrong type");
    }
}

static void decode_return(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_RET;
    if (fields_left(&body->record))
        take_operand(body);
}

static void decode_branch(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_BR;
    take_successor(body);
    if (fields_left(&body->record)) {
        take_successor(body);
        take_operand_of_type(body, truth_type(body));
    }
}

static void decode_switch(DecodedBody *body, Instruction *instruction) {
    const Type *type = take_operand_of_type(body, take_named_type(body));
    instruction->opcode = IR_SWITCH;
    take_successor(body);
    while (fields_left(&body->record)) {
        take_numbered_operand(body, type);
        take_successor(body);
    }
}

static void decode_indirect_branch(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_INDIRECTBR;
    take_operand_of_type(body, take_named_type(body));
    while (fields_left(&body->record))
        take_successor(body);
}

static void decode_resume(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_RESUME;
    take_operand(body);
}

// ---- Funclets. Each of their instructions begins with a pad. ----

static const Type *take_pad(DecodedBody *body) {
    body->builder.function->has_funclets = true;
    return take_operand_of_type(body, body->scope.types->simple[TYPE_TOKEN]);
}

static void decode_funclet_pad(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = body->record.code == RECORD_CATCH_PAD ? IR_CATCHPAD : IR_CLEANUPPAD;
    instruction->type = take_pad(body);
    for (uint64_t arguments = take_field(&body->record); arguments; arguments--)
        take_operand(body);
}

static void decode_catch_switch(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = IR_CATCHSWITCH;
    instruction->type = take_pad(body);
    for (uint64_t handlers = take_field(&body->record); handlers; handlers--)
        take_successor(body);
    instruction->variant = fields_left(&body->record) > 0;
    if (instruction->variant)
        take_successor(body);
}

static void decode_funclet_return(DecodedBody *body, Instruction *instruction) {
    instruction->opcode = body->record.code == RECORD_CATCH_RETURN ? IR_CATCHRET : IR_CLEANUPRET;
    take_pad(body);
    if (instruction->opcode == IR_CATCHRET || fields_left(&body->record))
        take_successor(body);
}

// Chooses the decoder by the record's code.
void decode_instruction(DecodedBody *body, Instruction *instruction) {
    switch (body->record.code) {
    case RECORD_BINARY: decode_binary(body, instruction); break;
    case RECORD_NEGATE: decode_negation(body, instruction); break;
    case RECORD_CAST: decode_cast(body, instruction); break;
    case RECORD_COMPARE: decode_comparison(body, instruction); break;
    case RECORD_SELECT: decode_select(body, instruction); break;
    case RECORD_PHI: decode_phi(body, instruction); break;
    case RECORD_EXTRACT_VALUE: decode_extract_value(body, instruction); break;
    case RECORD_INSERT_VALUE: decode_insert_value(body, instruction); break;
    case RECORD_EXTRACT_ELEMENT: decode_extract_element(body, instruction); break;
    case RECORD_INSERT_ELEMENT: decode_insert_element(body, instruction); break;
    case RECORD_SHUFFLE: decode_shuffle(body, instruction); break;
    case RECORD_FREEZE: decode_freeze(body, instruction); break;
    case RECORD_ALLOCA: decode_alloca(body, instruction); break;
    case RECORD_ADDRESS: decode_address(body, instruction); break;
    case RECORD_LOAD:
    case RECORD_ATOMIC_LOAD: decode_load(body, instruction); break;
    case RECORD_STORE:
    case RECORD_ATOMIC_STORE: decode_store(body, instruction); break;
    case RECORD_COMPARE_EXCHANGE: decode_compare_exchange(body, instruction); break;
    case RECORD_READ_MODIFY_WRITE: decode_read_modify_write(body, instruction); break;
    case RECORD_FENCE: decode_fence(body, instruction); break;
    case RECORD_VA_ARG: decode_va_arg(body, instruction); break;
    case RECORD_CALL: decode_call(body, instruction); break;
    case RECORD_INVOKE: decode_invoke(body, instruction); break;
    case RECORD_BRANCHING_CALL: decode_branching_call(body, instruction); break;
    case RECORD_LANDING_PAD: decode_landing_pad(body, instruction); break;
    case RECORD_RETURN: decode_return(body, instruction); break;
    case RECORD_BRANCH: decode_branch(body, instruction); break;
    case RECORD_SWITCH: decode_switch(body, instruction); break;
    case RECORD_INDIRECT_BRANCH: decode_indirect_branch(body, instruction); break;
    case RECORD_RESUME: decode_resume(body, instruction); break;
    case RECORD_UNREACHABLE: instruction->opcode = IR_UNREACHABLE; break;
    case RECORD_CATCH_PAD:
    case RECORD_CLEANUP_PAD: decode_funclet_pad(body, instruction); break;
    case RECORD_CATCH_SWITCH: decode_catch_switch(body, instruction); break;
    case RECORD_CATCH_RETURN:
    case RECORD_CLEANUP_RETURN: decode_funclet_return(body, instruction); break;
    default:
        bitstream_fail(&body->record, "this kind of instruction is not supported: only the bitcode "
                                      "of LLVM 14 to 22 is");
    }
}
