// Turning the names of a CPU and features into a subtarget.
//
// The rules are LLVM's. A CPU gives a set of features, which a list then changes from left to
// right: adding a feature adds all that it implies, and removing one removes all that imply it.
// That is worked out on every feature of the target, since one that iselc never uses may imply one
// that it does. Only the result is narrowed to a FeatureSet.
#include <stdio.h>
#include <stdlib.h>

#include "target/subtarget.h"

static int compare_names(const void *key, const void *item) {
    const Text *name = key;
    const char *other = ((const FeatureInfo *)item)->name;
    int order = memcmp(name->bytes, other, name->length);
    return order ? order : -(other[name->length] != '\0');
}

static const FeatureInfo *find_by_name(const FeatureInfo *infos, unsigned count, Text name) {
    if (!name.length || name.length >= FEATURE_NAME_SIZE)
        return NULL;
    return bsearch(&name, infos, count, sizeof *infos, compare_names);
}

static const FeatureInfo *target_find_cpu(const Target *target, Text name) {
    return find_by_name(target->isa->tables->cpus, target->isa->tables->cpu_count, name);
}

// Until an extension is ratified, LLVM puts a prefix before its name. Older IR may still have it.
static const FeatureInfo *target_find_feature(const Target *target, Text name) {
    Text prefix = TEXT("experimental-");
    const TargetTables *tables = target->isa->tables;
    const FeatureInfo *feature = find_by_name(tables->features, tables->feature_count, name);
    if (feature || !text_starts_with(name, prefix.bytes))
        return feature;
    name = (Text){name.bytes + prefix.length, name.length - prefix.length};
    return find_by_name(tables->features, tables->feature_count, name);
}

const char *feature_name(const TargetTables *tables, FeatureSet set) {
    const FeatureInfo *feature = tables->features;
    while (feature->bit != (set & -set))
        feature++;
    return feature->name;
}

// ---- Sets of any features ----

typedef struct FeatureChoice {
    const Target *target;
    const TargetTables *tables;
    bool has[MAX_FEATURES]; // by index in TargetTables.features
} FeatureChoice;

static void set_each(FeatureChoice *choice, FeatureList list, bool value) {
    for (unsigned i = 0; i < list.count; i++)
        choice->has[choice->tables->feature_lists[list.start + i]] = value;
}

static bool has_each(const FeatureChoice *choice, FeatureList list) {
    for (unsigned i = 0; i < list.count; i++)
        if (!choice->has[choice->tables->feature_lists[list.start + i]])
            return false;
    return true;
}

static void set_feature(FeatureChoice *choice, const FeatureInfo *feature, bool value) {
    choice->has[feature - choice->tables->features] = value;
    set_each(choice, value ? feature->implied : feature->dependents, value);
}

// Applies a list such as "+a,-b". `findings` may be NULL.
static void apply_list(FeatureChoice *choice, Text list, SubtargetFindings *findings,
                       Arena *arena) {
    while (list.length) {
        Text word = text_take_until(&list, ',');
        bool removes = text_starts_with(word, "-");
        if (removes || text_starts_with(word, "+"))
            word = (Text){word.bytes + 1, word.length - 1};
        const FeatureInfo *feature = target_find_feature(choice->target, word);
        if (feature)
            set_feature(choice, feature, !removes);
        else if (word.length && findings)
            array_push(arena, &findings->unknown_features, word);
    }
}

static void apply_exclusions(FeatureChoice *choice) {
    const TargetTables *tables = choice->tables;
    for (unsigned i = 0; i < tables->feature_count; i++) {
        if (!choice->has[i] || tables->features[i].meaning == MEANING_REFUSED)
            continue;
        FeatureList excluded = tables->features[i].others;
        for (unsigned j = 0; j < excluded.count; j++)
            set_feature(choice, &tables->features[tables->feature_lists[excluded.start + j]],
                        false);
    }
}

// ---- What a set comes to ----

static Text directives_of(const FeatureChoice *choice, bool with_defaults, Arena *arena) {
    Buffer out = {.arena = arena};
    for (const FeatureDirective *entry = choice->tables->directives; entry->line[0]; entry++) {
        if (!has_each(choice, entry->needs))
            continue;
        if (with_defaults || entry->needs.count)
            buffer_string(&out, entry->line);
        while (entry->has_alternative)
            entry++;
    }
    return buffer_contents(&out);
}

static void count_units_and_types(const TargetTables *tables, Subtarget *subtarget) {
    UnitSet idle = subtarget->absent;
    for (unsigned i = 0; i < tables->class_count; i++)
        idle = units_union(idle, tables->classes[i].units);
    for (unsigned i = 0; i < tables->class_count; i++)
        if (!(tables->classes[i].needs & ~subtarget->features))
            idle = units_without(idle, tables->classes[i].units);
    subtarget->unit_count = tables->unit_count;
    while (units_contain(idle, subtarget->unit_count - 1U))
        subtarget->unit_count--;
    subtarget->type_count = tables->type_count;
    while (tables->types[subtarget->type_count - 1].needs & ~subtarget->features)
        subtarget->type_count--;
}

static Subtarget narrow(const FeatureChoice *choice) {
    const TargetTables *tables = choice->tables;
    Subtarget subtarget = {0};
    for (unsigned i = 0; i < tables->feature_count; i++) {
        if (!choice->has[i])
            continue;
        const FeatureInfo *feature = &tables->features[i];
        UnitSet units = tables->registers[feature->reg].unit_set;
        subtarget.features |= feature->bit;
        if (feature->meaning == MEANING_UNUSED)
            subtarget.unused_features[i / 64] |= UINT64_C(1) << i % 64;
        else if (feature->meaning == MEANING_RESERVING)
            subtarget.reserved = units_union(subtarget.reserved, units);
        else if (feature->meaning == MEANING_PRESERVING)
            subtarget.preserved = units_union(subtarget.preserved, units);
    }
    for (const OptionalRegisters *entry = tables->optional_registers; entry->needs; entry++)
        if (entry->needs & ~subtarget.features)
            subtarget.absent = units_union(subtarget.absent, entry->units);
    count_units_and_types(tables, &subtarget);
    return subtarget;
}

static const char *refusal_of(const char *what, const FeatureInfo *info, const TargetTables *tables,
                              Arena *arena) {
    Buffer message = {.arena = arena};
    buffer_format(&message, "the %s%s is not supported: %s", what, info->name,
                  tables->reasons[info->reason]);
    buffer_char(&message, '\0');
    return message.bytes;
}

static const char *find_refusal(const FeatureChoice *choice, const FeatureInfo *cpu, Arena *arena) {
    const TargetTables *tables = choice->tables;
    if (cpu->meaning == MEANING_REFUSED)
        return refusal_of("CPU ", cpu, tables, arena);
    for (unsigned i = 0; i < tables->feature_count; i++) {
        const FeatureInfo *feature = &tables->features[i];
        if (!choice->has[i] && feature->meaning == MEANING_REQUIRED)
            return refusal_of("feature -", feature, tables, arena);
        if (choice->has[i] && feature->meaning == MEANING_REFUSED &&
            !(feature->others.count && has_each(choice, feature->others)))
            return refusal_of("feature +", feature, tables, arena);
    }
    return NULL;
}

// ---- Resolving ----

static Text text_or_empty(const char *string) {
    return text_from(string ? string : "");
}

// A function's own CPU outranks that of -mcpu.
static const FeatureInfo *choose_cpu(const Compilation *compilation, Text own,
                                     SubtargetFindings *findings) {
    const Target *target = compilation->target;
    Text names[] = {own, text_or_empty(compilation->options->cpu)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const FeatureInfo *cpu = target_find_cpu(target, names[i]);
        if (cpu)
            return cpu;
        if (!findings->unknown_cpu.length)
            findings->unknown_cpu = names[i];
    }
    return target_find_cpu(target, text_from(target->isa->default_cpu));
}

static FeatureSet inexact_features(const Target *target, Text own_features) {
    const FeatureSet *traits = target->isa->tables->traits;
    if (!traits[TRAIT_ASKS_FOR_INEXACT])
        return 0;
    FeatureChoice alone = {.target = target, .tables = target->isa->tables};
    apply_list(&alone, own_features, NULL, NULL);
    return narrow(&alone).features & traits[TRAIT_ASKS_FOR_INEXACT] ? traits[TRAIT_INEXACT] : 0;
}

// Features are applied in this order, so that the later ones win: the CPU's, the triple's, the
// function's, and those of the options. The findings say what was unknown or must be refused.
const Subtarget *resolve_subtarget(const Compilation *compilation, const SubtargetRequest *request,
                                   SubtargetFindings *findings, Arena *arena) {
    const Target *target = compilation->target;
    FeatureChoice choice = {.target = target, .tables = target->isa->tables};
    *findings = (SubtargetFindings){0};
    findings->cpu = choose_cpu(compilation, request->cpu, findings);
    set_each(&choice, findings->cpu->implied, true);
    apply_list(&choice, compilation->triple_features, NULL, NULL);
    apply_list(&choice, request->features, findings, arena);
    FeatureSet inexact = inexact_features(target, request->features);
    if (inexact)
        apply_list(&choice, text_from(feature_name(target->isa->tables, inexact)), NULL, NULL);
    apply_list(&choice, text_or_empty(compilation->options->features), findings, arena);
    if (request->is_soft_float)
        apply_list(&choice, TEXT("+soft-float"), NULL, NULL);
    if (request->forbids_implicit_float)
        apply_list(&choice, TEXT("+no-implicit-float"), NULL, NULL);
    findings->refusal = find_refusal(&choice, findings->cpu, arena);

    // An exclusion binds the compiler, but inline assembly may still use all that the CPU has.
    Text directives = directives_of(&choice, true, arena);
    Text additions = directives_of(&choice, false, arena);
    apply_exclusions(&choice);
    Subtarget *subtarget = arena_new(arena, Subtarget, 1);
    *subtarget = narrow(&choice);
    subtarget->directives = directives;
    subtarget->additions = additions;
    return subtarget;
}

const Subtarget *subtarget_for_vector_width(const Target *target, const Subtarget *subtarget,
                                            const FunctionAttributes *attributes, Arena *arena) {
    if (!target->isa->choose_vector_width)
        return subtarget;
    FeatureSet features = target->isa->choose_vector_width(target, attributes, subtarget->features);
    if (features == subtarget->features)
        return subtarget;
    Subtarget *changed = arena_copy(arena, Subtarget, subtarget, 1);
    changed->features = features;
    count_units_and_types(target->isa->tables, changed);
    return changed;
}

FeatureSet cpu_features(const Target *target, Text name) {
    const FeatureInfo *cpu = target_find_cpu(target, name);
    FeatureChoice choice = {.target = target, .tables = target->isa->tables};
    if (!cpu)
        return 0;
    set_each(&choice, cpu->implied, true);
    return narrow(&choice).features;
}

// ---- This machine ----

// The kernel names most features as LLVM does, but with '_' for '.'. A platform lists the others.
static Text usual_name(const Target *target, Text name) {
    Text pairs =
        text_from(target->platform->host_feature_names ? target->platform->host_feature_names : "");
    while (pairs.length) {
        Text pair = text_take_until(&pairs, ',');
        if (text_equal(text_take_until(&pair, '='), name))
            return pair;
    }
    return name;
}

Text host_features(const Target *target, Arena *arena) {
    char info[16384];
    FILE *file = fopen("/proc/cpuinfo", "re");
    size_t length = file ? fread(info, 1, sizeof info, file) : 0;
    if (file)
        fclose(file);
    for (size_t i = 0; i < length; i++)
        if (info[i] == '_')
            info[i] = '.';
    Text rest = {info, (uint32_t)length}, line = {0};
    while (rest.length && !text_starts_with(line, "flags") && !text_starts_with(line, "Features"))
        line = text_take_until(&rest, '\n');
    Buffer list = {.arena = arena};
    while (line.length) {
        const FeatureInfo *feature =
            target_find_feature(target, usual_name(target, text_take_until(&line, ' ')));
        if (feature && feature->meaning <= MEANING_UNUSED)
            buffer_format(&list, "+%s,", feature->name);
    }
    return buffer_contents(&list);
}
