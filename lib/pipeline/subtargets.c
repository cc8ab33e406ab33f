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

// The reader limits how deeply types nest.
static bool holds_scalable_vector(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return holds_scalable_vector(type->element);
    bool has_members = type->kind == TYPE_STRUCT || type->kind == TYPE_FUNCTION;
    for (uint64_t i = 0; has_members && i < type->count; i++)
        if (type->members[i]->is_scalable)
            return true;
    return type->is_scalable;
}

static bool depends_on_vscale(const Function *function, const Instruction *instruction) {
    bool names_type = instruction->opcode == IR_ALLOCA || instruction->opcode == IR_GETELEMENTPTR;
    if (holds_scalable_vector(instruction->type) ||
        (names_type && holds_scalable_vector(instruction->element_type)))
        return true;
    const ValueId *operands = instruction_operands(function, instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (holds_scalable_vector(value_type(function, operands[i])))
            return true;
    const Global *callee =
        instruction->opcode == IR_CALL ? call_direct_callee(function, instruction) : NULL;
    return callee && callee->intrinsic == INTRINSIC_VSCALE;
}

void check_body_suits_subtarget(const Compilation *compilation, const Function *function,
                                Failure *failure) {
    static const char message[] = "scalable vectors and vscale are not supported in a function "
                                  "whose features let the processor choose their size";
    FeatureSet scalable = compilation->target->isa->tables->traits[TRAIT_SCALABLE_VECTORS];
    const Global *global = function->global;
    if (LIKELY(!(global->subtarget->features & scalable)))
        return;
    if (holds_scalable_vector(global->value_type))
        fail_at(failure, global->location, "%s", message);
    array_for_each (instruction, &function->instructions) {
        if (depends_on_vscale(function, instruction))
            fail_at(failure, instruction->location, "%s", message);
        if (instruction->opcode == IR_CALL || instruction->opcode == IR_INVOKE)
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
        previous = function;
    }
}
