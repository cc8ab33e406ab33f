// Printing a function as it was understood. The text is LLVM's, but values are named by their
// index, phis follow the order of the predecessors, and what does not bear on code is gone.
#include <inttypes.h>

#include "ir/function.h"

// The keyword of the opcode in the IR's text.
const char *ir_opcode_name(IrOpcode opcode) {
    static const char names[][16] = {
        "parameter",
        "add",
        "sub",
        "mul",
        "udiv",
        "sdiv",
        "urem",
        "srem",
        "shl",
        "lshr",
        "ashr",
        "and",
        "or",
        "xor",
        "fadd",
        "fsub",
        "fmul",
        "fdiv",
        "frem",
        "fneg",
        "freeze",
        "trunc",
        "zext",
        "sext",
        "fptrunc",
        "fpext",
        "fptoui",
        "fptosi",
        "uitofp",
        "sitofp",
        "ptrtoint",
        "inttoptr",
        "bitcast",
        "addrspacecast",
        "icmp",
        "fcmp",
        "select",
        "phi",
        "extractelement",
        "insertelement",
        "shufflevector",
        "extractvalue",
        "insertvalue",
        "bitextract",
        "bitinsert",
        "alloca",
        "getelementptr",
        "load",
        "store",
        "fence",
        "cmpxchg",
        "atomicrmw",
        "va_arg",
        "landingpad",
        "catchpad",
        "cleanuppad",
        "call",
        "ret",
        "br",
        "switch",
        "indirectbr",
        "invoke",
        "callbr",
        "resume",
        "catchswitch",
        "catchret",
        "cleanupret",
        "unreachable",
    };
    static_assert(COUNT_OF(names) == IR_UNREACHABLE + 1, "one name for each opcode, in order");
    return names[opcode];
}

const char *atomic_operation_name(AtomicOperation operation) {
    static const char names[][12] = {
        "xchg", "add",      "sub",      "and",       "nand",      "or",        "xor",
        "max",  "min",      "umax",     "umin",      "fadd",      "fsub",      "fmax",
        "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
    };
    return names[operation];
}

static void print_block_name(Buffer *out, const Block *block) {
    if (block->name.length)
        name_print(out, '%', block->name);
    else
        buffer_format(out, "%%%u", block->number);
}

const char *block_spelling(const Block *block, Arena *arena) {
    Buffer out = {.arena = arena};
    print_block_name(&out, block);
    return buffer_terminated(&out);
}

// ---- Constants ----

// Floats are shown by their bits.
static void print_scalar(Buffer *out, const Constant *constant) {
    const Type *type = constant->type;
    if (type->kind == TYPE_POINTER && !constant->bits) {
        buffer_string(out, "null");
    } else if (type_is_integer(type, 1)) {
        buffer_string(out, constant->bits ? "true" : "false");
    } else if (type->bits <= 64 && !type_is_floating(type)) {
        buffer_signed(out, sign_extend(constant->bits, type->bits));
    } else {
        const uint64_t *words = constant_words(constant);
        uint32_t word = (type->bits - 1) / 64;
        buffer_format(out, "%c0x%" PRIX64, type_is_floating(type) ? 'f' : 'u', words[word]);
        while (word-- > 0)
            buffer_format(out, "%016" PRIX64, words[word]);
    }
}

static void print_elements(Buffer *out, const Constant *constant, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        buffer_string(out, i ? ", " : "");
        type_print(out, constant->elements[i]->type);
        buffer_char(out, ' ');
        constant_print(out, constant->elements[i]);
    }
}

static void print_aggregate(Buffer *out, const Constant *constant) {
    const Type *type = constant->type;
    const char *brackets = type->kind == TYPE_STRUCT ? "{}" : "[]";
    if (type->kind == TYPE_VECTOR)
        brackets = "<>";
    buffer_format(out, "%s%c", type->is_packed ? "<" : "", brackets[0]);
    print_elements(out, constant, type->count);
    buffer_format(out, "%c%s", brackets[1], type->is_packed ? ">" : "");
}

static void print_expression(Buffer *out, const Constant *constant) {
    bool is_cast = ir_opcode_is_cast(constant->opcode);
    buffer_format(out, "%s (", ir_opcode_name(constant->opcode));
    print_elements(out, constant, is_cast ? 1 : 2);
    if (is_cast) {
        buffer_string(out, " to ");
        type_print(out, constant->type);
    }
    buffer_char(out, ')');
}

static void print_inline_assembly(Buffer *out, const InlineAsm *assembly) {
    buffer_format(out, "asm %s%s%s%s", assembly->has_side_effects ? "sideeffect " : "",
                  assembly->aligns_stack ? "alignstack " : "",
                  assembly->is_intel_syntax ? "inteldialect " : "",
                  assembly->may_unwind ? "unwind " : "");
    string_print(out, assembly->text);
    buffer_string(out, ", ");
    string_print(out, assembly->constraints);
}

// Prints the constant without its type.
void constant_print(Buffer *out, const Constant *constant) {
    switch ((ConstantKind)constant->kind) {
    case CONSTANT_SCALAR: print_scalar(out, constant); break;
    case CONSTANT_ZERO: buffer_string(out, "zeroinitializer"); break;
    case CONSTANT_UNDEFINED: buffer_string(out, "undef"); break;
    case CONSTANT_BYTES:
        buffer_char(out, 'c');
        string_print(out, (Text){constant->bytes, (uint32_t)constant->type->count});
        break;
    case CONSTANT_AGGREGATE: print_aggregate(out, constant); break;
    case CONSTANT_SPLAT:
        buffer_string(out, "splat (");
        print_elements(out, constant, 1);
        buffer_char(out, ')');
        break;
    case CONSTANT_GLOBAL:
        name_print(out, '@', constant->global->name);
        if (constant->offset)
            buffer_format(out, "%+" PRId64, constant->offset);
        break;
    case CONSTANT_BLOCK_ADDRESS:
        buffer_string(out, "blockaddress(");
        name_print(out, '@', constant->block_address->function->name);
        buffer_string(out, ", ");
        name_print(out, '%', constant->block_address->block_name);
        buffer_char(out, ')');
        break;
    case CONSTANT_EXPRESSION: print_expression(out, constant); break;
    case CONSTANT_SIGNED_POINTER:
        buffer_string(out, "ptrauth (");
        print_elements(out, constant, SIGNED_OPERAND_COUNT);
        buffer_char(out, ')');
        break;
    case CONSTANT_INLINE_ASM: print_inline_assembly(out, constant->inline_asm); break;
    case CONSTANT_METADATA:
        buffer_char(out, '!');
        string_print(out, constant->string);
        break;
    }
}

// ---- Instructions ----

// Prints the word of each flag that is set, given a word for each bit from the lowest up.
static void print_flags(Buffer *out, unsigned flags, const char *words) {
    for (; flags; flags >>= 1) {
        size_t length = strcspn(words, " ");
        if (flags & 1)
            buffer_format(out, " %.*s", (int)length, words);
        words += length + 1;
    }
}

static void print_attributes(Buffer *out, const ParameterAttributes *attributes) {
    print_flags(out, attributes->flags,
                "zeroext signext byval sret inreg nest returned swiftself swifterror swiftasync "
                "noalias nocapture");
    if (attributes->type) {
        buffer_string(out, " elementtype(");
        type_print(out, attributes->type);
        buffer_char(out, ')');
    }
    if (attributes->alignment)
        buffer_format(out, " align %u", attributes->alignment);
}

static void print_value(Buffer *out, const Function *function, ValueId value) {
    if (value_is_constant(value))
        constant_print(out, value_constant(function, value));
    else
        buffer_format(out, "%%v%u", value);
}

// `attributes` is NULL or has an entry for each value.
static void print_typed_values(Buffer *out, const Function *function, const ValueId *values,
                               uint32_t count, const ParameterAttributes *attributes) {
    for (uint32_t i = 0; i < count; i++) {
        buffer_string(out, i ? ", " : "");
        type_print(out, value_type(function, values[i]));
        if (attributes)
            print_attributes(out, &attributes[i]);
        buffer_char(out, ' ');
        print_value(out, function, values[i]);
    }
}

static void print_result(Buffer *out, Convention convention, const ParameterAttributes *attributes,
                         const Type *type) {
    if (convention != CONVENTION_C)
        buffer_format(out, " cc %d", convention);
    print_attributes(out, attributes);
    buffer_char(out, ' ');
    type_print(out, type);
    buffer_char(out, ' ');
}

static void print_call(Buffer *out, const Function *function, const Instruction *instruction) {
    const CallSite *call = instruction->call;
    const ValueId *operands = instruction_operands(function, instruction);
    print_result(out, call->convention, &call->result_attributes,
                 call->function_type->is_variadic ? call->function_type : instruction->type);
    print_value(out, function, operands[0]);
    buffer_char(out, '(');
    print_typed_values(out, function, operands + 1, call->argument_count,
                       call->argument_attributes);
    buffer_char(out, ')');
    for (uint32_t i = 0; i < call->bundle_count; i++) {
        const OperandBundle *bundle = &call->bundles[i];
        buffer_string(out, i ? ", " : " [ ");
        string_print(out, bundle->tag);
        buffer_char(out, '(');
        print_typed_values(out, function, operands + bundle->first_operand, bundle->operand_count,
                           NULL);
        buffer_string(out, i + 1 == call->bundle_count ? ") ]" : ")");
    }
}

static void print_phi(Buffer *out, const Function *function, const Block *block,
                      const Instruction *phi) {
    buffer_char(out, ' ');
    type_print(out, phi->type);
    for (uint32_t k = 0; k < phi->operand_count; k++) {
        BlockId source = function->predecessors.items[block->first_predecessor + k];
        buffer_string(out, k ? ", [ " : " [ ");
        print_value(out, function, instruction_operands(function, phi)[k]);
        buffer_string(out, ", ");
        print_block_name(out, &function->blocks.items[source]);
        buffer_string(out, " ]");
    }
}

// The type that is written before the operands, or NULL.
static const Type *leading_type(const Instruction *instruction) {
    switch (instruction->opcode) {
    case IR_ALLOCA:
    case IR_GETELEMENTPTR: return instruction->element_type;
    case IR_LOAD:
    case IR_VA_ARG:
    case IR_BITEXTRACT:
    case IR_LANDINGPAD: return instruction->type;
    default: return NULL;
    }
}

static void print_operands(Buffer *out, const Function *function, const Instruction *instruction) {
    IrOpcode opcode = instruction->opcode;
    if (opcode == IR_ICMP)
        buffer_format(out, " %s", int_predicate_name(instruction->variant));
    if (opcode == IR_FCMP)
        buffer_format(out, " %s", float_predicate_name(instruction->variant));
    if (opcode == IR_ATOMICRMW)
        buffer_format(out, " %s", atomic_operation_name(instruction->variant));
    if (leading_type(instruction)) {
        buffer_char(out, ' ');
        type_print(out, leading_type(instruction));
        buffer_string(out, instruction->operand_count ? "," : "");
    }
    buffer_string(out, instruction->operand_count ? " " : "");
    print_typed_values(out, function, instruction_operands(function, instruction),
                       instruction->operand_count, NULL);
}

// Prints what follows the operands: a cast's type, indices, a mask, an ordering, an alignment.
static void print_details(Buffer *out, const Instruction *instruction) {
    static const char orderings[][12] = {"",         " monotonic", " acquire",
                                         " release", " acq_rel",   " seq_cst"};
    IrOpcode opcode = instruction->opcode;
    if (ir_opcode_is_cast(opcode)) {
        buffer_string(out, " to ");
        type_print(out, instruction->type);
    }
    if (opcode == IR_EXTRACTVALUE || opcode == IR_INSERTVALUE)
        for (uint32_t i = 0; i < instruction->path->index_count; i++)
            buffer_format(out, ", %u", instruction->path->indices[i]);
    if (opcode == IR_SHUFFLEVECTOR) {
        for (uint32_t i = 0; i < instruction->type->count; i++)
            buffer_format(out, "%s%d", i ? ", " : ", <", instruction->mask[i]);
        buffer_char(out, '>');
    }
    buffer_string(out, orderings[instruction->ordering]);
    if (opcode == IR_ALLOCA || (opcode >= IR_LOAD && opcode <= IR_ATOMICRMW && opcode != IR_FENCE))
        buffer_format(out, ", align %" PRIu64, UINT64_C(1) << instruction->alignment_log2);
}

static void print_instruction(Buffer *out, const Function *function, const Block *block,
                              ValueId value) {
    const Instruction *instruction = &function->instructions.items[value];
    buffer_string(out, "  ");
    if (instruction->type->kind != TYPE_VOID)
        buffer_format(out, "%%v%u = ", value);
    if (instruction->opcode == IR_CALL && instruction->call->tail != TAIL_NEVER)
        buffer_string(out, instruction->call->tail == TAIL_REQUIRED ? "musttail " : "tail ");
    if (instruction->opcode == IR_CALL && instruction->call->forbids_tail_call)
        buffer_string(out, "notail ");
    buffer_string(out, ir_opcode_name(instruction->opcode));
    print_flags(out, instruction->flags,
                "nuw nsw exact disjoint nneg volatile weak singlethread cleanup invariant "
                "nontemporal unpredictable nnan nsz reassoc contract");
    if (ir_opcode_is_call(instruction->opcode))
        print_call(out, function, instruction);
    else if (instruction->opcode == IR_PHI)
        print_phi(out, function, block, instruction);
    else
        print_operands(out, function, instruction);
    print_details(out, instruction);
}

static void print_block(Buffer *out, const Function *function, const Block *block,
                        Explanation *explanation) {
    print_block_name(out, block);
    buffer_string(out, block->is_address_taken ? ": ; address taken" : ":");
    for (ValueId value = block->first_instruction; value < block->end_instruction; value++) {
        buffer_char(out, '\n');
        size_t start = out->length;
        print_instruction(out, function, block, value);
        explain_passage(explanation, out, start, (Origin){value});
    }
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId target = function->successors.items[block->first_successor + i].block;
        buffer_string(out, i ? ", " : " -> ");
        print_block_name(out, &function->blocks.items[target]);
        if (block->weights)
            buffer_format(out, " (weight %u)", block->weights[i]);
    }
    buffer_char(out, '\n');
}

void function_print(Buffer *out, const Function *function, Explanation *explanation) {
    const Global *global = function->global;
    const Type *type = global->value_type;
    buffer_string(out, "define");
    print_result(out, global->convention, &global->result_attributes, type->element);
    name_print(out, '@', global->name);
    buffer_char(out, '(');
    for (ValueId parameter = 0; parameter < type->count; parameter++) {
        buffer_string(out, parameter ? ", " : "");
        size_t start = out->length;
        print_typed_values(out, function, &parameter, 1, &global->parameter_attributes[parameter]);
        explain_passage(explanation, out, start, WHOLE_FUNCTION);
    }
    if (type->is_variadic)
        buffer_string(out, type->count ? ", ..." : "...");
    buffer_string(out, ") {\n");
    for (BlockId block = 0; block < function->blocks.count; block++)
        print_block(out, function, &function->blocks.items[block], explanation);
    buffer_string(out, "}\n");
}
