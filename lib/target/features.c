// Which of its target's features a function may use.
#include "target/target.h"

static const FeatureInfo *find_named(const FeatureInfo *infos, unsigned count, Text name) {
    if (name.length == 0)
        return NULL;
    for (const FeatureInfo *info = infos; info != infos + count; info++)
        if (info->name[0] == name.bytes[0] && text_is(name, info->name))
            return info;
    return NULL;
}

static Text text_or_empty(const char *string) {
    return text_from(string ? string : "");
}

static FeatureSet features_of_cpu(const Compilation *compilation, Text function_cpu) {
    const TargetTables *tables = compilation->target->tables;
    const Text choices[] = {function_cpu, text_or_empty(compilation->options->cpu),
                            text_or_empty(compilation->target->default_cpu)};
    for (unsigned i = 0; i < COUNT_OF(choices); i++) {
        const FeatureInfo *cpu = find_named(tables->cpus, tables->cpu_count, choices[i]);
        if (cpu)
            return cpu->implied;
    }
    return 0;
}

// "+name" or "name" adds a feature and those it implies; "-name" removes it and those that imply
// it.
static FeatureSet apply_change(const TargetTables *tables, FeatureSet features, Text change) {
    bool removes = text_starts_with(change, "-");
    if (removes || text_starts_with(change, "+"))
        change = (Text){change.bytes + 1, change.length - 1};
    const FeatureInfo *feature = find_named(tables->features, tables->feature_count, change);
    if (!feature)
        return features;
    if (!removes)
        return features | feature->implied;
    for (unsigned i = 0; i < tables->feature_count; i++)
        if (tables->features[i].implied >> (feature - tables->features) & 1)
            features &= ~((FeatureSet)1 << i);
    return features;
}

static FeatureSet apply_changes(const TargetTables *tables, FeatureSet features, Text list) {
    for (uint32_t start = 0, end = 0; start < list.length; start = ++end) {
        while (end < list.length && list.bytes[end] != ',')
            end++;
        features = apply_change(tables, features, (Text){list.bytes + start, end - start});
    }
    return features;
}

FeatureSet target_features(const Compilation *compilation, const FunctionAttributes *attributes) {
    const TargetTables *tables = compilation->target->tables;
    FeatureSet features = features_of_cpu(compilation, attributes ? attributes->cpu : TEXT(""));
    if (attributes)
        features = apply_changes(tables, features, attributes->features);
    return apply_changes(tables, features, text_or_empty(compilation->options->features));
}
