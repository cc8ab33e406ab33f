// Choosing a target from triples and architecture names.
#include <ctype.h>
#include <sys/utsname.h>

#include "target/targets.h"

static bool has_architecture(const Target *target, Text name) {
    for (const char *const *spelling = target->isa->architectures; *spelling; spelling++)
        if (text_is(name, *spelling))
            return true;
    return text_is(name, target->name);
}

// The first, if several share the instruction set.
static const Target *target_of_architecture(Text name) {
    for (const Target *const *target = built_targets; *target; target++)
        if (has_architecture(*target, name))
            return *target;
    return NULL;
}

bool is_for_another_target(Text triple, const Target *target) {
    return triple.length && !has_architecture(target, text_take_until(&triple, '-'));
}

static const Target *require_architecture(Text name, Location location, Arena *arena) {
    const Target *found = target_of_architecture(name);
    if (found)
        return found;
    Buffer names = {.arena = arena};
    for (const Target *const *target = built_targets; *target; target++)
        if (!strchr((*target)->name, '-')) // which would make it a variant for another system
            buffer_format(&names, "%s%s", names.length ? ", " : "", (*target)->name);
    fail_at(arena->failure, location,
            "the architecture '%.*s' is not supported; give -target one of %.*s",
            TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(buffer_contents(&names)));
}

// ---- Platforms ----

// A word such as "msvc19.33" or "android21" may end in a version.
static bool is_listed(Text word, const char *list) {
    Text stem = word;
    while (stem.length && (isdigit((unsigned char)stem.bytes[stem.length - 1]) ||
                           stem.bytes[stem.length - 1] == '.'))
        stem.length--;
    return text_index_in(word, list, ',') >= 0 ||
           (stem.length && text_index_in(stem, list, ',') >= 0);
}

static bool names_system(Text word, const OperatingSystem *system) {
    return text_starts_with(word, system->word) || is_listed(word, system->other_words);
}

// Whether a word after the architecture can describe the platform.
static bool suits_platform(Text word, const Platform *platform) {
    return !word.length || names_system(word, platform->system) ||
           is_listed(word, platform->system->environments) ||
           is_listed(word, platform->environments);
}

// The first word that cannot describe the platform, or an empty text. The word after the
// architecture is free, as the name of a vendor, if more follow it. The exception is the system
// whose triples often leave the vendor out and end in a word that others have too.
static Text find_unsuited_word(Text triple, const Platform *platform) {
    text_take_until(&triple, '-');
    for (bool is_first = true; triple.length; is_first = false) {
        Text word = text_take_until(&triple, '-');
        bool is_vendor = is_first && triple.length && !text_is(word, "windows");
        if (!is_vendor && !suits_platform(word, platform))
            return word;
    }
    return TEXT("");
}

bool triple_names_system(Text triple, const OperatingSystem *system) {
    while (triple.length)
        if (names_system(text_take_until(&triple, '-'), system))
            return true;
    return false;
}

static bool names_environment(Text triple, const Platform *platform) {
    while (triple.length)
        if (is_listed(text_take_until(&triple, '-'), platform->environments))
            return true;
    return false;
}

// Of the targets with the instruction set of `usual`, the first whose system the triple names and
// whose platform it suits. Failing that, the first whose system it names, and then `usual`.
static const Target *choose_platform(const Target *usual, Text triple) {
    const Target *named = NULL;
    for (const Target *const *target = built_targets; *target; target++) {
        const Platform *platform = (*target)->platform;
        if ((*target)->isa != usual->isa || !triple_names_system(triple, platform->system))
            continue;
        if (!find_unsuited_word(triple, platform).length &&
            (!platform->needs_environment || names_environment(triple, platform)))
            return *target;
        named = named ? named : *target;
    }
    return named ? named : usual;
}

// A short name leaves it to the module's triple to choose among the platforms of one system, unless
// it is the name of one that is not the usual one.
static const Target *refine_by_module(const Target *target, Text module_triple) {
    const Target *asked = choose_platform(target, module_triple);
    const Platform *platform = target->platform;
    for (const Target *const *earlier = built_targets; *earlier != target; earlier++)
        if ((*earlier)->isa == target->isa && (*earlier)->platform->system == platform->system)
            return target;
    return asked->platform->system == platform->system ? asked : target;
}

const Target *choose_target(const Options *options, Text module_triple, Location location,
                            Arena *arena) {
    Text triple = options->triple ? text_from(options->triple) : module_triple;
    if (options->triple)
        location = NO_LOCATION;
    Text rest = triple;
    Text architecture = text_take_until(&rest, '-');
    const Target *target = target_of_architecture(triple); // some names hold a dash
    if (target) {
        target = refine_by_module(target, module_triple);
        triple = TEXT("");
    }

    struct utsname host;
    if (options->architecture)
        target = require_architecture(text_from(options->architecture), NO_LOCATION, arena);
    else if ((!architecture.length || text_is(architecture, "unknown")) && uname(&host) == 0)
        target = require_architecture(text_from(host.machine), NO_LOCATION, arena);
    else if (!target)
        target = require_architecture(architecture, location, arena);
    target = choose_platform(target, triple);
    Text word = find_unsuited_word(triple, target->platform);
    if (word.length)
        fail_at(arena->failure, location,
                "the triple '%.*s' is not supported: '%.*s' is not the system or ABI of any target "
                "for this architecture; -target overrides the module's triple",
                TEXT_ARGUMENTS(triple), TEXT_ARGUMENTS(word));
    return target;
}

const Target *host_target(Arena *arena) {
    return choose_target(&(Options){0}, TEXT(""), NO_LOCATION, arena);
}

// The name of an architecture alone stands for the target's usual triple.
Text features_of_triple(const Target *target, const Options *options, Text module_triple,
                        Arena *arena) {
    if (!target->platform->triple_features)
        return TEXT("");
    Text triple = options->triple ? text_from(options->triple) : module_triple;
    if (!triple.length || target_of_architecture(triple) || is_for_another_target(triple, target))
        triple = text_from(target->platform->triple);
    return target->platform->triple_features(triple, options, arena);
}

// The major version that follows the system's name, or 0.
static unsigned system_version(Text triple, const OperatingSystem *system) {
    unsigned version = 0;
    while (triple.length) {
        Text word = text_take_until(&triple, '-');
        Text major = text_take_until(&word, '.');
        for (uint32_t i = 0; i < major.length && text_starts_with(major, system->word); i++)
            if (isdigit((unsigned char)major.bytes[i]))
                version = MIN(10 * version + (unsigned)(major.bytes[i] - '0'), UINT16_MAX);
    }
    return version;
}

// A short name leaves the version to the module's triple.
bool emulates_tls(const Target *target, const Options *options, Text module_triple) {
    if (options->emulated_tls != CHOICE_DEFAULT)
        return options->emulated_tls == CHOICE_YES;
    bool is_given = options->triple && !target_of_architecture(text_from(options->triple));
    return system_version(is_given ? text_from(options->triple) : module_triple,
                          target->platform->system) < target->platform->first_version_with_tls;
}
