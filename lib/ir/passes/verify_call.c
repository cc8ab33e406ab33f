// The rules for calls: arguments, guaranteed tail calls, inline assembly and intrinsics.
#include "ir/passes/verifier.h"

static const Type *argument_type(const Verifier *verifier, uint32_t argument) {
    return verifier_operand_type(verifier, 1 + argument);
}

static const Constant *argument_constant(const Verifier *verifier, uint32_t argument) {
    return verifier_operand_constant(verifier, 1 + argument);
}

// The value of an argument that is known to be an integer literal of at most 64 bits.
static uint64_t literal(const Verifier *verifier, uint32_t argument) {
    return argument_constant(verifier, argument)->bits;
}

// The instruction that makes an argument, or NULL.
static const Instruction *argument_definition(const Verifier *verifier, uint32_t argument) {
    ValueId value = verifier->operands[1 + argument];
    return value_is_constant(value) ? NULL : &verifier->function->instructions.items[value];
}

static Intrinsic called_intrinsic(const Function *function, const Instruction *instruction) {
    if (!ir_opcode_is_call(instruction->opcode))
        return INTRINSIC_NONE;
    const Constant *callee = value_constant(function, *instruction_operands(function, instruction));
    return callee && callee->kind == CONSTANT_GLOBAL ? callee->global->intrinsic : INTRINSIC_NONE;
}

// Checks that `count` arguments, from number `first` on, can be passed to a function of this type.
static void verify_arguments_fit(const Verifier *verifier, const Type *type, uint32_t first,
                                 uint32_t count) {
    if (count < type->count || (count > type->count && !type->is_variadic))
        reject(verifier, "this call passes %u argument%s to a function of type %s", count,
               count == 1 ? "" : "s", type_spelling(type, verifier->arena));
    for (uint32_t i = 0; i < type->count; i++)
        if (argument_type(verifier, first + i) != type->members[i])
            reject(verifier, "argument %u is %s, but the function takes %s there", first + i + 1,
                   type_spelling(argument_type(verifier, first + i), verifier->arena),
                   type_spelling(type->members[i], verifier->arena));
}

static void verify_attributes(const Verifier *verifier, const ParameterAttributes *attributes,
                              const Type *type) {
    const char *fault = attributes->flags ? parameter_attributes_fault(attributes, type) : NULL;
    if (fault)
        reject(verifier, "%s", fault);
}

// Only an intrinsic's fixed parameters may be tokens or metadata.
static void verify_passed_type(const Verifier *verifier, const Type *type, bool may_be_abstract) {
    bool is_abstract = type->kind == TYPE_TOKEN || type->kind == TYPE_METADATA;
    if (!type->is_sized && !(is_abstract && may_be_abstract))
        reject(verifier, "this call cannot pass or return %s",
               type_spelling(type, verifier->arena));
}

static void verify_arguments(const Verifier *verifier, bool is_intrinsic) {
    const CallSite *call = verifier->instruction->call;
    const Type *type = call->function_type;
    verify_arguments_fit(verifier, type, 0, call->argument_count);
    verify_attributes(verifier, &call->result_attributes, type->element);
    if (type->element->kind != TYPE_VOID)
        verify_passed_type(verifier, type->element, is_intrinsic);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const Type *argument = argument_type(verifier, i);
        verify_passed_type(verifier, argument, is_intrinsic && i < type->count);
        verify_attributes(verifier, &call->argument_attributes[i], argument);
    }
}

static void verify_bundles(const Verifier *verifier) {
    const CallSite *call = verifier->instruction->call;
    for (uint32_t i = 0; i < call->bundle_count; i++) {
        const OperandBundle *bundle = &call->bundles[i];
        if (text_is(bundle->tag, "preallocated"))
            reject(verifier,
                   "the \"preallocated\" bundle belongs to 32-bit Windows, which is not supported");
        for (uint32_t k = 0; k < bundle->operand_count; k++)
            verify_passed_type(verifier, verifier_operand_type(verifier, bundle->first_operand + k),
                               true);
    }
}

// ---- Guaranteed tail calls ----

static bool uses_first(const Function *function, const Instruction *user, const Instruction *used) {
    ValueId operand = *instruction_operands(function, user);
    const Constant *constant = value_constant(function, operand);
    return constant ? constant->kind == CONSTANT_UNDEFINED
                    : &function->instructions.items[operand] == used;
}

static bool is_returned_at_once(const Function *function, const Instruction *result) {
    if (result[1].opcode == IR_BITCAST && uses_first(function, result + 1, result))
        result++;
    const Instruction *next = result + 1;
    return next->opcode == IR_RET && (!next->operand_count || uses_first(function, next, result));
}

static bool passed_alike(const ParameterAttributes *a, const ParameterAttributes *b) {
    const unsigned placing = PARAMETER_BY_VALUE | PARAMETER_STRUCT_RETURN | PARAMETER_IN_REGISTER |
                             PARAMETER_SWIFT_SELF | PARAMETER_SWIFT_ERROR | PARAMETER_SWIFT_ASYNC;
    return !((a->flags ^ b->flags) & placing) && a->stack_alignment == b->stack_alignment &&
           (!(a->flags & PARAMETER_BY_VALUE) ||
            (a->type->size == b->type->size && a->alignment == b->alignment));
}

static void verify_required_tail_call(const Verifier *verifier) {
    const Global *caller = verifier->function->global;
    const CallSite *call = verifier->instruction->call;
    const Type *own = caller->value_type;
    const Type *called = call->function_type;
    if (!is_returned_at_once(verifier->function, verifier->instruction))
        reject(verifier, "a 'musttail' call must be followed by a 'ret' of its result");
    if (call->convention != caller->convention)
        reject(verifier, "a 'musttail' call must use the calling convention of its caller");
    if (called_intrinsic(verifier->function, verifier->instruction) ==
        INTRINSIC_ICALL_BRANCH_FUNNEL)
        return; // it passes on its caller's arguments, and not its own
    bool may_differ =
        call->convention == CONVENTION_TAIL || call->convention == CONVENTION_SWIFT_TAIL;
    if (may_differ && (own->is_variadic || called->is_variadic))
        reject(verifier, "a 'musttail' call in this convention cannot be variadic");
    if (may_differ ? own->element != called->element : own != called)
        reject(verifier, "a 'musttail' call must have the type of its caller, %s, not %s",
               type_spelling(own, verifier->arena), type_spelling(called, verifier->arena));
    for (uint32_t i = 0; !may_differ && i < own->count; i++)
        if (!passed_alike(&caller->parameter_attributes[i], &call->argument_attributes[i]))
            reject(verifier,
                   "argument %u of a 'musttail' call must have the attributes of its caller's "
                   "parameter",
                   i + 1);
}

// ---- Inline assembly ----

typedef struct ConstraintCounts {
    uint32_t results, arguments, labels;
} ConstraintCounts;

static void count_constraint(const Verifier *verifier, Text constraint, ConstraintCounts *counts) {
    const CallSite *call = verifier->instruction->call;
    if (!constraint.length)
        reject(verifier, "this inline assembly has an empty constraint");
    char kind = constraint.bytes[0];
    bool is_indirect = text_starts_with(constraint, kind == '=' ? "=*" : "*");
    if (kind == '!') {
        counts->labels++;
    } else if (kind == '=' && !is_indirect) {
        counts->results++;
    } else if (kind != '~') {
        uint32_t argument = counts->arguments++;
        if (is_indirect && argument < call->argument_count &&
            argument_type(verifier, argument)->kind != TYPE_POINTER)
            reject(verifier, "the constraint '%.*s' needs a pointer as its argument",
                   TEXT_ARGUMENTS(constraint));
    }
}

static void verify_inline_assembly(const Verifier *verifier, Text constraints) {
    const Instruction *instruction = verifier->instruction;
    ConstraintCounts counts = {0};
    for (uint32_t start = 0, end = 0; constraints.length && end <= constraints.length; end++) {
        if (end == constraints.length || constraints.bytes[end] == ',') {
            count_constraint(verifier, (Text){constraints.bytes + start, end - start}, &counts);
            start = end + 1;
        }
    }
    const Type *result = instruction->type;
    uint64_t results = result->kind == TYPE_STRUCT ? result->count : result->kind != TYPE_VOID;
    if (counts.results != results || (results < 2 && result->kind == TYPE_STRUCT))
        reject(verifier, "the constraints name %u outputs, but the call's result is %s",
               counts.results, type_spelling(result, verifier->arena));
    if (counts.arguments != instruction->call->argument_count)
        reject(verifier, "the constraints call for %u arguments, but the call passes %u",
               counts.arguments, instruction->call->argument_count);
    // Labels with no constraints are of an old form that the reader could not bring up to date.
    uint32_t labels = instruction->opcode == IR_CALLBR ? verifier->block->successor_count - 1 : 0;
    if (counts.labels && counts.labels != labels)
        reject(verifier, "the constraints name %u labels, but the call lists %u", counts.labels,
               labels);
}

// ---- Intrinsics ----

static void refuse_foreign_intrinsic(const Verifier *verifier, const Global *callee) {
    static const struct {
        char prefix[32], reason[80];
    } refusals[] = {
        {"llvm.seh.", "it belongs to asynchronous exceptions, as clang's -EHa asks for"},
        {"llvm.eh.exceptionpointer", "it belongs to the exceptions of CoreCLR"},
        {"llvm.call.preallocated.", "it belongs to 32-bit Windows"},
        {"llvm.wasm.", "it belongs to WebAssembly"},
        {"llvm.amdgcn.", "it belongs to AMD GPUs"},
        {"llvm.instrprof.", "LLVM's 'instrprof' pass should have removed it"},
        {"llvm.coro.",
         "LLVM's 'coro-early', 'coro-split' and 'coro-cleanup' should have removed it"},
        {"llvm.type.test", "LLVM's 'lowertypetests' pass should have removed it"},
        {"llvm.public.type.test", "LLVM's 'lowertypetests' pass should have removed it"},
        {"llvm.type.checked.load", "LLVM's 'wholeprogramdevirt' pass should have removed it"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (text_starts_with(callee->name, refusals[i].prefix))
            reject(verifier, "%s is not supported: %s", global_spelling(callee, verifier->arena),
                   refusals[i].reason);
}

static void require_below(const Verifier *verifier, uint32_t argument, uint64_t limit) {
    if (literal(verifier, argument) >= limit)
        reject(verifier, "argument %u of this intrinsic must be less than %u", argument + 1,
               (unsigned)limit);
}

static void verify_subvector(const Verifier *verifier, const Type *whole, const Type *part,
                             uint64_t start) {
    bool is_comparable = whole->is_scalable == part->is_scalable;
    if (start % part->count ||
        (is_comparable && (start > whole->count || part->count > whole->count - start)))
        reject(verifier, "the subvector must lie within the vector and start at a multiple of its "
                         "own length");
}

// The type of the function that a statepoint calls, or NULL if it does not say.
static const Type *statepoint_callee_type(const Instruction *statepoint) {
    const CallSite *call = statepoint->call;
    const Type *type = call->argument_count > 2 ? call->argument_attributes[2].type : NULL;
    return type && type->kind == TYPE_FUNCTION ? type : NULL;
}

static void verify_statepoint(const Verifier *verifier) {
    enum { FIXED_ARGUMENTS = 5, TRAILING_COUNTS = 2 };
    const Type *callee = statepoint_callee_type(verifier->instruction);
    uint64_t count = literal(verifier, 3);
    if (!callee)
        reject(verifier, "a statepoint's callee needs elementtype(...) with its function type");
    if (FIXED_ARGUMENTS + count + TRAILING_COUNTS != verifier->instruction->call->argument_count)
        reject(verifier,
               "a statepoint passes as many arguments as it announces, then i32 0, i32 0");
    if (callee->element->kind != TYPE_VOID)
        verify_passed_type(verifier, callee->element, false);
    verify_arguments_fit(verifier, callee, FIXED_ARGUMENTS, (uint32_t)count);
    require_below(verifier, 4, 4);
}

// The statepoint that the first argument stands for; NULL if an optimiser has left it undefined.
// A landing pad of any type stands for its invoke, so that it can give the exception too.
static const Instruction *find_statepoint(const Verifier *verifier, bool may_be_unwinding) {
    const Function *function = verifier->function;
    const Instruction *source = argument_definition(verifier, 0);
    if (!source && argument_type(verifier, 0)->kind != TYPE_TOKEN)
        reject(verifier, "the token must come from a statepoint");
    if (!source)
        return NULL;
    if (source->opcode == IR_LANDINGPAD && may_be_unwinding) {
        BlockId home = verifier->homes[verifier->operands[1]];
        if (home == NO_BLOCK)
            return NULL;
        const Block *pad = &function->blocks.items[home];
        if (pad->predecessor_count != 1)
            reject(verifier, "the landing pad of a statepoint cannot be shared");
        BlockId invoker = function->predecessors.items[pad->first_predecessor];
        source = &function->instructions.items[function->blocks.items[invoker].end_instruction - 1];
    }
    if (called_intrinsic(function, source) != INTRINSIC_EXPERIMENTAL_GC_STATEPOINT)
        reject(verifier, "the token must come from a statepoint");
    return source;
}

static void verify_relocation(const Verifier *verifier) {
    const Instruction *statepoint = find_statepoint(verifier, true);
    if (!statepoint)
        return;
    const OperandBundle *live = NULL;
    for (uint32_t i = 0; i < statepoint->call->bundle_count && !live; i++)
        if (text_is(statepoint->call->bundles[i].tag, "gc-live"))
            live = &statepoint->call->bundles[i];
    if (!live || MAX(literal(verifier, 1), literal(verifier, 2)) >= live->operand_count)
        reject(verifier,
               "gc.relocate names a place that the statepoint's \"gc-live\" bundle lacks");
    const ValueId *values =
        instruction_operands(verifier->function, statepoint) + live->first_operand;
    const Type *base = value_type(verifier->function, values[literal(verifier, 1)]);
    const Type *derived = value_type(verifier->function, values[literal(verifier, 2)]);
    if (derived != verifier->instruction->type || type_scalar(base)->kind != TYPE_POINTER)
        reject(verifier, "gc.relocate must name two pointers and have the type of the second");
}

static void verify_statepoint_result(const Verifier *verifier) {
    const Instruction *statepoint = find_statepoint(verifier, false);
    const Type *callee = statepoint ? statepoint_callee_type(statepoint) : NULL;
    if (callee && callee->element != verifier->instruction->type)
        reject(verifier, "gc.result must have the type that the statepoint's callee returns, %s",
               type_spelling(callee->element, verifier->arena));
}

static void verify_lane_widths(const Verifier *verifier, bool narrows) {
    uint32_t from = type_scalar(argument_type(verifier, 0))->bits;
    uint32_t to = type_scalar(verifier->instruction->type)->bits;
    if (narrows ? to >= from : to <= from)
        reject(verifier, "the result of this intrinsic must be %s than its argument",
               narrows ? "narrower" : "wider");
}

// Checks the rules that a signature cannot express, such as the range of a literal argument.
static void verify_intrinsic_values(const Verifier *verifier, Intrinsic intrinsic) {
    const Instruction *instruction = verifier->instruction;
    const Type *result = instruction->type;
    uint32_t width = type_scalar(result)->bits;
    switch (intrinsic) {
    case INTRINSIC_BSWAP:
    case INTRINSIC_VP_BSWAP:
        if (width % 16)
            reject(verifier, "bswap needs an even number of bytes");
        break;
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP:
        if (width < 2)
            reject(verifier, "a three-way comparison needs a result of at least 2 bits");
        break;
    case INTRINSIC_SMUL_FIX:
    case INTRINSIC_SMUL_FIX_SAT:
    case INTRINSIC_SDIV_FIX:
    case INTRINSIC_SDIV_FIX_SAT: require_below(verifier, 2, width); break;
    case INTRINSIC_UMUL_FIX:
    case INTRINSIC_UMUL_FIX_SAT:
    case INTRINSIC_UDIV_FIX:
    case INTRINSIC_UDIV_FIX_SAT: require_below(verifier, 2, width + 1); break;
    case INTRINSIC_PREFETCH:
        require_below(verifier, 1, 2);
        require_below(verifier, 2, 4);
        require_below(verifier, 3, 2);
        break;
    case INTRINSIC_IS_FPCLASS:
    case INTRINSIC_VP_IS_FPCLASS: require_below(verifier, 1, 1024); break;
    case INTRINSIC_VP_TRUNC:
    case INTRINSIC_VP_FPTRUNC:
    case INTRINSIC_FPTRUNC_ROUND:
    case INTRINSIC_EXPERIMENTAL_CONSTRAINED_FPTRUNC: verify_lane_widths(verifier, true); break;
    case INTRINSIC_VP_ZEXT:
    case INTRINSIC_VP_SEXT:
    case INTRINSIC_VP_FPEXT:
    case INTRINSIC_EXPERIMENTAL_CONSTRAINED_FPEXT: verify_lane_widths(verifier, false); break;
    case INTRINSIC_VECTOR_INSERT:
        verify_subvector(verifier, result, argument_type(verifier, 1), literal(verifier, 2));
        break;
    case INTRINSIC_VECTOR_EXTRACT:
        verify_subvector(verifier, argument_type(verifier, 0), result, literal(verifier, 1));
        break;
    case INTRINSIC_VECTOR_PARTIAL_REDUCE_ADD:
    case INTRINSIC_VECTOR_PARTIAL_REDUCE_FADD:
        if (argument_type(verifier, 1)->count % result->count)
            reject(verifier, "the length of the second vector must be a multiple of the first's");
        break;
    case INTRINSIC_VA_START:
        if (!verifier->function->global->value_type->is_variadic)
            reject(verifier, "va_start is called in a function that has no '...'");
        break;
    default: break;
    }
}

static void verify_branch_funnel(const Verifier *verifier) {
    const CallSite *call = verifier->instruction->call;
    const Global *caller = verifier->function->global;
    if (call->tail != TAIL_REQUIRED || !caller->value_type->is_variadic ||
        caller->value_type->element->kind != TYPE_VOID)
        reject(verifier, "a branch funnel must be a 'musttail' call in a variadic void function");
    bool has_pairs = call->argument_count >= 3 && call->argument_count % 2;
    for (uint32_t i = 0; has_pairs && i < call->argument_count; i++)
        has_pairs = argument_type(verifier, i) == caller->pointer_type;
    if (!has_pairs)
        reject(verifier, "a branch funnel takes a pointer, and then one or more pairs of pointers");
}

static void verify_runtime_intrinsic(const Verifier *verifier, Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_EXPERIMENTAL_PATCHPOINT:
        require_below(verifier, 3, verifier->instruction->call->argument_count - 3);
        break;
    case INTRINSIC_EXPERIMENTAL_GC_STATEPOINT: verify_statepoint(verifier); break;
    case INTRINSIC_EXPERIMENTAL_GC_RELOCATE: verify_relocation(verifier); break;
    case INTRINSIC_EXPERIMENTAL_GC_RESULT: verify_statepoint_result(verifier); break;
    case INTRINSIC_EXPERIMENTAL_DEOPTIMIZE:
        if (verifier->instruction->opcode != IR_CALL ||
            !is_returned_at_once(verifier->function, verifier->instruction))
            reject(verifier, "a call of deoptimize must be followed by a 'ret' of its result");
        break;
    case INTRINSIC_ICALL_BRANCH_FUNNEL: verify_branch_funnel(verifier); break;
    case INTRINSIC_GCROOT:
        if (!verifier->function->global->collector.length || !argument_definition(verifier, 0) ||
            !argument_constant(verifier, 1))
            reject(verifier, "gcroot takes an alloca and a constant, in a function with a 'gc'");
        break;
    default: break;
    }
}

static bool may_be_invoked(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_DONOTHING || intrinsic == INTRINSIC_EXPERIMENTAL_PATCHPOINT ||
           intrinsic == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT;
}

// Checks a call against the intrinsic's signature, then its literal arguments, then its own rules.
static void verify_intrinsic(const Verifier *verifier, const Global *callee) {
    Intrinsic intrinsic = callee->intrinsic;
    const Type *type = verifier->instruction->call->function_type;
    Arena *arena = verifier->arena;
    if (intrinsic == INTRINSIC_UNKNOWN) {
        refuse_foreign_intrinsic(verifier, callee);
        return;
    }
    if (!intrinsic_has_type(intrinsic, type)) {
        if (type != callee->value_type)
            reject(verifier, "%s is declared as %s, but is called as %s",
                   global_spelling(callee, arena), type_spelling(callee->value_type, arena),
                   type_spelling(type, arena));
        reject(verifier, "the intrinsic llvm.%s has no form of the type %s",
               intrinsic_name(intrinsic), type_spelling(type, arena));
    }
    for (uint32_t rest = intrinsic_literal_arguments(intrinsic); rest; rest &= rest - 1) {
        const Constant *constant = argument_constant(verifier, trailing_zeros(rest));
        if (!constant || constant->kind != CONSTANT_SCALAR)
            reject(verifier, "argument %u of %s must be a literal", trailing_zeros(rest) + 1,
                   global_spelling(callee, arena));
    }
    if (verifier->instruction->opcode == IR_INVOKE && !may_be_invoked(intrinsic))
        reject(verifier, "%s cannot unwind, so use 'call' and not 'invoke'",
               global_spelling(callee, arena));
    verify_intrinsic_values(verifier, intrinsic);
    verify_runtime_intrinsic(verifier, intrinsic);
}

void verify_call(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    const Constant *callee = verifier_operand_constant(verifier, 0);
    bool is_intrinsic = called_intrinsic(verifier->function, instruction) != INTRINSIC_NONE;
    bool is_assembly = callee && callee->kind == CONSTANT_INLINE_ASM;
    verify_arguments(verifier, is_intrinsic);
    verify_bundles(verifier);
    if (instruction->opcode == IR_CALLBR && !is_assembly)
        reject(verifier, "'callbr' can only call inline assembly");
    if (is_intrinsic)
        verify_intrinsic(verifier, callee->global);
    else if (is_assembly)
        verify_inline_assembly(verifier, callee->inline_asm->constraints);
    // A musttail call of an unknown intrinsic is refused later, with a more helpful message.
    if (instruction->call->tail == TAIL_REQUIRED &&
        called_intrinsic(verifier->function, instruction) != INTRINSIC_UNKNOWN)
        verify_required_tail_call(verifier);
}
