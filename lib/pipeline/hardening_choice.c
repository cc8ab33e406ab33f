// Reading a module's flags and a function's attributes into a Hardening.
#include "pipeline/hardening_choice.h"
#include "target/intrinsics.h"
#include "target/requests.h"

enum { USUAL_PROBE_INTERVAL = 4096, RECENT_ATTRIBUTES = 61 };

typedef struct Chooser {
    const Target *target;
    Arena *arena;
    Location location; // of the function, or NO_LOCATION
} Chooser;

// The position of the value among the choices, which commas separate.
static int choice_of(const Chooser *chooser, Text key, Text value, const char *choices) {
    int index = text_index_in(value, choices, ',');
    if (index < 0 || !value.length)
        fail_at(chooser->arena->failure, chooser->location, "\"%.*s\" must be one of %s",
                TEXT_ARGUMENTS(key), choices);
    return index;
}

// ---- The module ----

static void override_alignment(const Chooser *chooser, Hardening *hardening, int64_t alignment) {
    const FrameHooks *hooks = chooser->target->abi->frame;
    if (alignment == 0 || !target_honours(chooser->target, TEXT("override-stack-alignment")))
        return;
    if (!is_power_of_two((uint64_t)alignment) || (uint64_t)alignment > LARGEST_STACK_ALIGNMENT)
        fail_at(chooser->arena->failure, NO_LOCATION,
                "\"override-stack-alignment\" must be a power of two, and at most %d",
                LARGEST_STACK_ALIGNMENT);
    hardening->module_alignment = MAX((uint32_t)alignment, hooks->least_alignment);
}

static void read_guard_flag(const Chooser *chooser, StackGuard *guard, const ModuleFlag *flag) {
    if (text_is(flag->key, "stack-protector-guard")) {
        guard->place = choice_of(chooser, flag->key, flag->string, "none,global,tls,sysreg");
    } else if (text_is(flag->key, "stack-protector-guard-reg")) {
        guard->base = named_symbol(flag->string, NO_LOCATION, chooser->arena)->name;
    } else if (text_is(flag->key, "stack-protector-guard-symbol")) {
        Symbol *variable = named_symbol(flag->string, NO_LOCATION, chooser->arena);
        variable->is_function = false;
        guard->symbol = variable;
    } else if (text_is(flag->key, "stack-protector-guard-offset")) {
        guard->offset = (int32_t)flag->integer;
        guard->has_offset = guard->offset != INT32_MAX; // which LLVM writes for none
    }
}

// Clang once asked for these protections only by module flags, of the value 1. Where each function
// has attributes for them, the value is 2.
static void read_old_branch_protection(const Module *module, Hardening *hardening) {
    hardening->marks_branch_targets |= module_flag(module, "branch-target-enforcement") == 1;
    hardening->has_shadow_stack |= module_flag(module, "guarded-control-stack") == 1;
    if (module_flag(module, "sign-return-address") == 1)
        hardening->signing =
            module_flag(module, "sign-return-address-all") ? SIGN_ALL : SIGN_IF_SAVED;
    hardening->signs_with_b_key = module_flag(module, "sign-return-address-with-bkey") == 1;
}

static Hardening read_module_flags(const Chooser *chooser, const Module *module) {
    Hardening hardening = {
        .module_alignment = chooser->target->abi->layout.stack_alignment,
        .marks_branch_targets = module_flag(module, "cf-protection-branch"),
        .has_shadow_stack = module_flag(module, "cf-protection-return"),
        .checks_callee_types = module_flag(module, "kcfi"),
        .type_offset = (uint16_t)module_flag(module, "kcfi-offset"),
        .pads_thunk_calls = module_flag(module, "indirect_branch_cs_prefix"),
    };
    read_old_branch_protection(module, &hardening);
    override_alignment(chooser, &hardening, module_flag(module, "override-stack-alignment"));
    hardening.slot_alignment = hardening.call_alignment = hardening.module_alignment;
    array_for_each (flag, &module->flags)
        read_guard_flag(chooser, &hardening.guard, flag);
    return hardening;
}

// ---- A function ----

static void choose_alignment(const Chooser *chooser, Hardening *hardening,
                             const FunctionAttributes *attributes) {
    if (!(attributes->stack_alignment || attributes_find(attributes, "stackrealign")) ||
        (attributes->flags & FUNCTION_NAKED) || attributes_find(attributes, "no-realign-stack"))
        return;
    hardening->slot_alignment = chooser->target->abi->frame->least_alignment;
    hardening->call_alignment = MAX(hardening->module_alignment, attributes->stack_alignment);
    hardening->realigns = hardening->call_alignment > hardening->slot_alignment;
}

// Probing more often than was asked is safe, and a power of two suits every target's immediates.
static void choose_probes(const Chooser *chooser, Hardening *hardening,
                          const FunctionAttributes *attributes) {
    const char *usual = chooser->target->platform->probe_routine;
    const Text *routine = attributes_find(attributes, "probe-stack");
    Text usual_name = text_from(usual ? usual : "");
    if (!routine && usual && !attributes_find(attributes, "no-stack-arg-probe"))
        routine = &usual_name;
    if (!routine)
        return;
    uint32_t size = attributes_number(attributes, "stack-probe-size", USUAL_PROBE_INTERVAL);
    if (size < LEAST_PROBE_INTERVAL)
        fail_at(chooser->arena->failure, chooser->location,
                "a \"stack-probe-size\" below %d is not supported", LEAST_PROBE_INTERVAL);
    hardening->probe_interval = 1U << floor_log2(MIN(size, GREATEST_PROBE_INTERVAL));
    const Target *target = chooser->target;
    ValueType word = vt_integer(target->abi->layout.pointer_bits);
    if (find_own_intrinsic(target->isa->tables, 0, TEXT("call_probe"), word) &&
        !text_is(*routine, "inline-asm"))
        hardening->probe_routine = named_symbol(*routine, chooser->location, chooser->arena);
}

static unsigned read_zeroing(const Chooser *chooser, Text key, Text value) {
    // In this order, the bits of a choice's position say which registers it leaves out.
    int index =
        choice_of(chooser, key, value,
                  "all,used,all-gpr,used-gpr,all-arg,used-arg,all-gpr-arg,used-gpr-arg,skip");
    return text_is(value, "skip") ? 0 : ZERO_REGISTERS | (unsigned)index * ZERO_ONLY_USED;
}

// Applies one string attribute. Those that have nothing to do with hardening are ignored.
static void read_attribute(const Chooser *chooser, Hardening *hardening, Text key, Text value) {
    bool is_on = !text_is(value, "false");
    if (text_is(key, "branch-target-enforcement"))
        hardening->marks_branch_targets = is_on;
    else if (text_is(key, "guarded-control-stack"))
        hardening->has_shadow_stack = is_on;
    else if (text_is(key, "sign-return-address"))
        hardening->signing = choice_of(chooser, key, value, "none,non-leaf,all");
    else if (text_is(key, "sign-return-address-key"))
        hardening->signs_with_b_key = choice_of(chooser, key, value, "a_key,b_key");
    else if (text_is(key, "ptrauth-auth-traps"))
        hardening->traps_if_unauthentic = true;
    else if (text_is(key, "ptrauth-indirect-gotos"))
        hardening->confines_jumps = true;
    else if (text_is(key, "shadowcallstack"))
        hardening->has_shadow_call_stack = true;
    else if (text_is(key, "fn_ret_thunk_extern"))
        hardening->returns_by_thunk = true;
    else if (text_is(key, "zero-call-used-regs"))
        hardening->zeroing = read_zeroing(chooser, key, value);
    else if (text_is(key, "instrument-function-entry"))
        hardening->entry_routines[1] = value;
    else if (text_is(key, "instrument-function-entry-inlined"))
        hardening->entry_routines[0] = value;
    else if (text_is(key, "instrument-function-exit"))
        hardening->exit_routines[0] = value;
    else if (text_is(key, "instrument-function-exit-inlined"))
        hardening->exit_routines[1] = value;
    else if (text_is(key, "fentry-call"))
        hardening->calls_fentry = text_is(value, "true");
    else if (text_is(key, "mnop-mcount"))
        hardening->fentry_is_no_op = is_on;
    else if (text_is(key, "mrecord-mcount"))
        hardening->records_fentry = is_on;
}

static const Hardening *read_attributes(const Chooser *chooser, const Hardening *of_module,
                                        const FunctionAttributes *attributes) {
    Hardening *hardening = arena_copy(chooser->arena, Hardening, of_module, 1);
    choose_alignment(chooser, hardening, attributes);
    choose_probes(chooser, hardening, attributes);
    for (uint32_t i = 0; i < attributes->string_count; i++)
        read_attribute(chooser, hardening, attributes->strings[i].key,
                       attributes->strings[i].value);
    const char *ban = chooser->target->isa->jump_table_ban;
    hardening->avoids_jump_tables = ban && attributes_find(attributes, ban);
    if (attributes_find(attributes, "ptrauth-returns")) { // whatever the other attributes say
        hardening->signing = MAX(hardening->signing, SIGN_IF_SAVED);
        hardening->signs_with_b_key = true;
    }
    if ((hardening->fentry_is_no_op || hardening->records_fentry) && !hardening->calls_fentry &&
        hardening->entry_routines[0].length)
        fail_at(chooser->arena->failure, chooser->location,
                "\"mnop-mcount\" and \"mrecord-mcount\" are not supported without \"fentry-call\"");
    hardening->type_offset =
        attributes_number(attributes, "patchable-function-prefix", hardening->type_offset);
    return hardening;
}

// Many functions share one set of attributes, so a small cache, indexed by the set's address, saves
// reading it again.
void choose_hardening(Compilation *compilation, Arena *arena) {
    const Module *module = compilation->module;
    const Hardening **chosen = compilation->hardening =
        arena_new(arena, const Hardening *, module->globals.count);
    Chooser chooser = {compilation->target, arena, NO_LOCATION};
    Hardening of_module = read_module_flags(&chooser, module);
    const Global *recent[RECENT_ATTRIBUTES] = {0}; // many functions share each set of attributes
    array_for_each (each, &module->globals) {
        const Global *function = *each;
        if (function->kind != GLOBAL_FUNCTION || !function->is_definition)
            continue;
        const FunctionAttributes *attributes = function->attributes;
        const Global **like =
            &recent[(uintptr_t)attributes / sizeof *attributes % COUNT_OF(recent)];
        chooser.location = function->location;
        chosen[function->number] = *like && (*like)->attributes == attributes
                                       ? chosen[(*like)->number]
                                       : read_attributes(&chooser, &of_module, attributes);
        *like = function;
    }
}
