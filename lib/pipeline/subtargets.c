// Giving each function its subtarget, and saying what is wrong with the names that it gave.
#include "pipeline/subtargets.h"

#include "ir/requests.h"
#include "lower/helpers/call_description.h"
#include "target/subtarget.h"
#include "target/targets.h"

// A module has a few distinct requests. In one that has more, the oldest are resolved again.
enum { REMEMBERED_REQUESTS = 32, MOST_WARNINGS = 100 };

// ---- The list of names ----

bool asks_for_feature_help(const Options *options) {
    return text_index_in(TEXT("help"), options->cpu, ',') >= 0 ||
           text_index_in(TEXT("help"), options->features, ',') >= 0;
}

static void print_name(Buffer *out, const TargetTables *tables, const FeatureInfo *info) {
    static const char *const meanings[] = {
        [MEANING_USED] = "used",
        [MEANING_UNUSED] = "not used, except for what it implies and by inline assembly",
        [MEANING_TUNING] = "tuning, which has no effect",
        [MEANING_HONOURED] = "honoured",
        [MEANING_RESERVING] = "honoured: reserves ",
        [MEANING_PRESERVING] = "honoured: calls preserve ",
        [MEANING_REQUIRED] = "cannot be removed",
        [MEANING_REFUSED] = "refused",
    };
    buffer_format(out, "  %-38s%s", info->name, meanings[info->meaning]);
    if (info->reg)
        buffer_string(out, tables->registers[info->reg].name);
    for (unsigned i = 0; info->meaning == MEANING_REFUSED && i < info->others.count; i++)
        buffer_format(out, " without %s",
                      tables->features[tables->feature_lists[info->others.start + i]].name);
    if (info->reason)
        buffer_format(out, ": %s", tables->reasons[info->reason]);
    buffer_char(out, '\n');
}

void print_cpus_and_features(Buffer *out, const Target *target) {
    const TargetTables *tables = target->isa->tables;
    buffer_format(out, "CPUs of %s, for -mcpu=NAME:\n", target->name);
    for (unsigned i = 0; i < tables->cpu_count; i++) {
        if (tables->cpus[i].reason)
            print_name(out, tables, &tables->cpus[i]);
        else
            buffer_format(out, "  %s\n", tables->cpus[i].name);
    }
    buffer_format(out, "\nFeatures of %s, for -mattr=+NAME,-NAME:\n", target->name);
    for (unsigned i = 0; i < tables->feature_count; i++)
        print_name(out, tables, &tables->features[i]);
}

// ---- Modes of the processor that iselc knows nothing of ----

// Each such attribute starts with the name of its target.
static void refuse_callee_mode(const Target *target, const FunctionAttributes *attributes,
                               Location location, Failure *failure) {
    for (uint32_t i = 0; i < attributes->string_count; i++) {
        Text key = attributes->strings[i].key;
        const Request *request =
            text_starts_with(key, target->name) ? find_refusal(REQUEST_CALLEE, key) : NULL;
        if (request)
            fail_at(failure, location, "the attribute \"%.*s\" is not supported: %s",
                    TEXT_ARGUMENTS(key), request->remark);
    }
}

// ---- Scalable vectors ----

static bool has_unknown_vscale(const Compilation *compilation, const Global *global) {
    return global->subtarget->features &
           compilation->target->isa->tables->traits[TRAIT_SCALABLE_VECTORS];
}

// Whether `question` is true of the instruction's type, of an operand's, or of the type that an
// alloca or a getelementptr names.
static bool any_type(const Function *function, const Instruction *instruction,
                     bool (*question)(const Type *)) {
    bool names_type = instruction->opcode == IR_ALLOCA || instruction->opcode == IR_GETELEMENTPTR;
    if (question(instruction->type) || (names_type && question(instruction->element_type)))
        return true;
    const ValueId *operands = instruction_operands(function, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (question(value_type(function, operands[i])))
            return true;
    return false;
}

static bool is_scalable(const Type *type) {
    return type->has_scalable_size;
}

// Whether all of its leaves are scalable vectors. The reader limits how deeply types nest.
static bool is_wholly_scalable(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return is_wholly_scalable(type->element);
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (!is_wholly_scalable(type->members[i]))
            return false;
    return type->has_scalable_size;
}

static bool is_large_and_scalable(const Type *type) {
    return type->has_scalable_size && type->leaf_count > MOST_LEAVES_APART;
}

// Such a struct has no layout, so it can be only in registers.
static bool is_partly_scalable(const Type *type) {
    return type->has_scalable_size && !is_wholly_scalable(type);
}

static bool reads_vscale(const Function *function, const Instruction *instruction) {
    const Global *callee =
        instruction->opcode == IR_CALL ? call_direct_callee(function, instruction) : NULL;
    return callee && (callee->intrinsic == INTRINSIC_VSCALE ||
                      callee->intrinsic == INTRINSIC_EXPERIMENTAL_GET_VECTOR_LENGTH);
}

bool has_scalable_vectors(const Compilation *compilation, const Function *function) {
    const Global *global = function->global;
    if (LIKELY(!has_unknown_vscale(compilation, global)))
        return false;
    array_for_each (instruction, &function->instructions)
        if (any_type(function, instruction, is_scalable))
            return true;
    return global->convention == CONVENTION_SCALABLE_PCS ||
           is_scalable(global->value_type->element);
}

static bool copies_scalable(const ParameterAttributes *attributes, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        if ((attributes[i].flags & PARAMETER_BY_VALUE) && attributes[i].type &&
            is_scalable(attributes[i].type))
            return true;
    return false;
}

// Whether the instruction is a parameter that is a copy of a scalable type, or a call with one.
static bool has_scalable_by_value(const Function *function, const Instruction *instruction) {
    if (instruction->opcode == IR_PARAMETER)
        return copies_scalable(
            &function->global->parameter_attributes[instruction - function->instructions.items], 1);
    if (!ir_opcode_is_call(instruction->opcode))
        return false;
    const CallSite *site = instruction->call;
    const Global *callee = call_direct_callee(function, instruction);
    return copies_scalable(site->argument_attributes, site->argument_count) ||
           (callee && callee->value_type == site->function_type &&
            copies_scalable(callee->parameter_attributes, callee->value_type->count));
}

// Why the instruction cannot be compiled where the processor chooses vscale, or NULL.
static const char *scalable_fault(const Compilation *compilation, const Function *function,
                                  const Instruction *instruction) {
    if (has_scalable_by_value(function, instruction))
        return "a 'byval' scalable vector is not supported";
    if (!any_type(function, instruction, is_scalable) && !reads_vscale(function, instruction))
        return NULL;
    const Target *target = compilation->target;
    if (!target->isa->tables->supports(OP_VSCALE, vt_integer(target->abi->layout.pointer_bits),
                                       VT_VOID, function->global->subtarget->features))
        return "scalable vectors and vscale are not supported in a function whose features give "
               "it no instructions for them";
    if (any_type(function, instruction, is_large_and_scalable))
        return "an aggregate of so many scalable vectors is not supported";
    bool needs_layout = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE ||
                        instruction->opcode == IR_ALLOCA || instruction->opcode == IR_GETELEMENTPTR;
    if (needs_layout && any_type(function, instruction, is_partly_scalable))
        return "an aggregate in memory with both scalable and fixed members is not supported";
    return NULL;
}

void check_body_suits_subtarget(const Compilation *compilation, const Function *function,
                                Failure *failure) {
    bool is_unknown = has_unknown_vscale(compilation, function->global);
    if (LIKELY(!is_unknown && function->global->attributes->least_vscale <= 1))
        return;
    array_for_each (instruction, &function->instructions) {
        // Types are otherwise laid out for a vscale of 1.
        const char *fault = is_unknown ? scalable_fault(compilation, function, instruction)
                            : any_type(function, instruction, is_scalable)
                                ? "a scalable vector is not supported where vscale_range begins "
                                  "above 1, without the features for scalable vectors"
                                : NULL;
        if (fault)
            fail_at(failure, instruction->location, "%s", fault);
        if (is_unknown && (instruction->opcode == IR_CALL || instruction->opcode == IR_INVOKE))
            refuse_callee_mode(compilation->target, instruction->call->attributes,
                               instruction->location, failure);
    }
}

// ---- Choosing ----

typedef struct Chooser {
    const Compilation *compilation;
    const iselc_job *job;
    Arena *arena;
    bool is_foreign; // the module is for another target, and has been told so
    struct {
        SubtargetRequest request;
        const Subtarget *subtarget;
    } remembered[REMEMBERED_REQUESTS];
    uint32_t resolved_count;
    ARRAY(Text) warned; // the names that warnings were about
} Chooser;

static bool is_new_warning(Chooser *chooser, Text name) {
    if (chooser->warned.count == MOST_WARNINGS)
        return false;
    array_for_each (earlier, &chooser->warned)
        if (text_equal(*earlier, name))
            return false;
    array_push(chooser->arena, &chooser->warned, name);
    return true;
}

static void warn_of_names(Chooser *chooser, const SubtargetFindings *findings, Location location) {
    const Target *target = chooser->compilation->target;
    const FeatureInfo *cpu = findings->cpu;
    if (findings->unknown_cpu.length && is_new_warning(chooser, findings->unknown_cpu))
        client_warn(chooser->job, location,
                    "ignoring '%.*s', which is not among the CPUs of %s in -mcpu=help",
                    TEXT_ARGUMENTS(findings->unknown_cpu), target->name);
    if (cpu->reason && cpu->meaning != MEANING_REFUSED &&
        is_new_warning(chooser, text_from(cpu->name)))
        client_warn(chooser->job, location, "ignoring the CPU %s: %s", cpu->name,
                    target->isa->tables->reasons[cpu->reason]);
    array_for_each (name, &findings->unknown_features)
        if (is_new_warning(chooser, *name))
            client_warn(chooser->job, location,
                        "ignoring '%.*s', which is not among the features of %s in -mattr=help",
                        TEXT_ARGUMENTS(*name), target->name);
}

// Of another target's names, those that mean something here are taken, unless they are refused.
static const Subtarget *resolve(Chooser *chooser, const SubtargetRequest *request,
                                Location location) {
    SubtargetFindings findings;
    const Subtarget *subtarget =
        resolve_subtarget(chooser->compilation, request, &findings, chooser->arena);
    if (chooser->is_foreign)
        return findings.refusal ? chooser->compilation->subtarget : subtarget;
    warn_of_names(chooser, &findings, location);
    if (findings.refusal)
        fail_at(chooser->arena->failure, location, "%s", findings.refusal);
    return subtarget;
}

static bool are_alike(const SubtargetRequest *a, const SubtargetRequest *b) {
    return text_equal(a->features, b->features) && text_equal(a->cpu, b->cpu) &&
           a->is_soft_float == b->is_soft_float &&
           a->forbids_implicit_float == b->forbids_implicit_float;
}

static const Subtarget *subtarget_of(Chooser *chooser, const Global *function) {
    const FunctionAttributes *attributes = function->attributes;
    const Text *soft_float = attributes_find(attributes, "use-soft-float");
    SubtargetRequest request = {attributes->cpu, attributes->features,
                                soft_float && text_is(*soft_float, "true"),
                                attributes->flags & FUNCTION_NO_IMPLICIT_FLOAT};
    // An empty name asks for the target's baseline, whatever -mcpu says.
    if (request.cpu.bytes && !request.cpu.length)
        request.cpu = text_from(chooser->compilation->target->isa->default_cpu);
    if (are_alike(&request, &(SubtargetRequest){0}))
        return chooser->compilation->subtarget;
    for (uint32_t i = 0; i < MIN(chooser->resolved_count, REMEMBERED_REQUESTS); i++)
        if (are_alike(&request, &chooser->remembered[i].request))
            return chooser->remembered[i].subtarget;
    uint32_t place = chooser->resolved_count++ % REMEMBERED_REQUESTS;
    chooser->remembered[place].request = request;
    return chooser->remembered[place].subtarget = resolve(chooser, &request, function->location);
}

void choose_subtargets(Compilation *compilation, Module *module, const iselc_job *job,
                       Arena *arena) {
    Chooser chooser = {.compilation = compilation, .job = job, .arena = arena};
    compilation->subtarget = resolve(&chooser, &(SubtargetRequest){0}, NO_LOCATION);
    compilation->usual_subtarget = compilation->subtarget;
    chooser.is_foreign = is_for_another_target(module->triple, compilation->target);
    const Global *previous = NULL;
    const FunctionAttributes *declared = NULL;
    array_for_each (each, &module->globals) {
        Global *function = *each;
        if (function->kind != GLOBAL_FUNCTION)
            continue;
        if (!function->is_definition) {
            // Declarations share a few sets of attributes, and most follow one that has the same.
            if (function->attributes != declared)
                refuse_callee_mode(compilation->target, function->attributes, function->location,
                                   arena->failure);
            declared = function->attributes;
            continue;
        }
        bool is_alike = previous && function->attributes == previous->attributes;
        function->subtarget =
            is_alike
                ? previous->subtarget
                : subtarget_for_vector_width(compilation->target, subtarget_of(&chooser, function),
                                             function->attributes, arena);
        if (!previous)
            compilation->usual_subtarget = function->subtarget;
        compilation->features_in_use |= function->subtarget->features;
        previous = function;
    }
}
