// Turning the names of CPUs and features into a set.
#include <stdio.h>

#include "target/targets.h"

static const FeatureInfo *find_by_name(const FeatureInfo *infos, unsigned count, Text name) {
    for (const FeatureInfo *info = infos; name.length && info != infos + count; info++)
        if (info->name[0] == name.bytes[0] && text_is(name, info->name))
            return info;
    return NULL;
}

const FeatureInfo *target_find_cpu(const Target *target, Text name) {
    return find_by_name(target->tables->cpus, target->tables->cpu_count, name);
}

const FeatureInfo *target_find_feature(const Target *target, Text name) {
    return find_by_name(target->tables->features, target->tables->feature_count, name);
}

// Taking a feature away takes with it all those that imply it.
static FeatureSet without_feature(const TargetTables *tables, FeatureSet set, FeatureSet bit) {
    for (unsigned i = 0; i < tables->feature_count; i++)
        if (tables->features[i].implied & bit)
            set &= ~((FeatureSet)1 << i);
    return set;
}

// Applies a list such as "+a,-b". A feature that the tables lack changes no code.
static FeatureSet apply_features(const Target *target, FeatureSet set, Text list) {
    while (list.length) {
        Text word = text_take_until(&list, ',');
        bool removes = text_starts_with(word, "-");
        if (removes || text_starts_with(word, "+"))
            word = (Text){word.bytes + 1, word.length - 1};
        const FeatureInfo *feature = target_find_feature(target, word);
        if (!feature)
            continue;
        FeatureSet bit = (FeatureSet)1 << (feature - target->tables->features);
        set = removes ? without_feature(target->tables, set, bit) : set | feature->implied;
    }
    return set;
}

FeatureSet target_features(const Compilation *compilation, const FunctionAttributes *attributes) {
    const Target *target = compilation->target;
    const Options *options = compilation->options;
    const FeatureInfo *cpu = attributes ? target_find_cpu(target, attributes->cpu) : NULL;
    if (!cpu && options->cpu)
        cpu = target_find_cpu(target, text_from(options->cpu));
    if (!cpu)
        cpu = target_find_cpu(target, text_from(target->default_cpu));
    FeatureSet set = cpu ? cpu->implied : 0;
    if (attributes)
        set = apply_features(target, set, attributes->features);
    if (attributes && target->inexact.asked & apply_features(target, 0, attributes->features))
        set |= target->inexact.granted;
    return options->features ? apply_features(target, set, text_from(options->features)) : set;
}

// Most functions ask for the same as the one before.
void choose_features(const Compilation *compilation, Module *module) {
    const Global *previous = NULL;
    array_for_each (each, &module->globals) {
        Global *function = *each;
        if (function->kind != GLOBAL_FUNCTION || !function->is_definition)
            continue;
        const FunctionAttributes *asked = function->attributes;
        bool is_alike = previous && text_equal(asked->cpu, previous->attributes->cpu) &&
                        text_equal(asked->features, previous->attributes->features);
        function->features = is_alike ? previous->features : target_features(compilation, asked);
        previous = function;
    }
}

// Linux names most features as LLVM does, but with '_' for '.'. A target may list the others.
static Text usual_name(const Target *target, Text name) {
    Text pairs = text_from(target->linux_features ? target->linux_features : "");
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
        if (feature)
            buffer_format(&list, "+%s,", feature->name);
    }
    return buffer_contents(&list);
}
