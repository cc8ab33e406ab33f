// Directives for the linker, and the lists of constructors.
#include "emit/coff.h"

#include <ctype.h>

#include "emit/address.h"
#include "emit/coff_sections.h"
#include "object/gnu_syntax.h"

// ---- Directives ----

// The directives form one command line, with spaces between its words.
static void write_directive(Object object, const char *before, Text word, const char *after) {
    Buffer text = {.arena = object.out->arena};
    buffer_format(&text, " %s%.*s%s", before, TEXT_ARGUMENTS(word), after);
    object_string(object, buffer_contents(&text), false);
}

// A command line has no way to escape a quote.
static Text quotable(Text name, Location location, Failure *failure) {
    if (memchr(name.bytes, '"', name.length))
        fail_at(failure, location, "a name with '\"' is not supported in a linker's directive");
    return name;
}

// Where a DLL has no exports, MinGW's linker exports all that it is not told to leave out.
static bool is_hidden_from_exports(const Compilation *compilation, const Global *global) {
    return global->visibility == VISIBILITY_HIDDEN &&
           compilation->target->platform->imports_automatically;
}

static bool needs_directive(const Compilation *compilation, const Global *global) {
    return global_is_emitted(global) &&
           (global->dll_storage == DLL_EXPORT || is_hidden_from_exports(compilation, global));
}

static void write_export(Object object, const Global *global) {
    Text name = quotable(global_object_name(global), global->location, object.out->arena->failure);
    if (global->dll_storage == DLL_EXPORT)
        write_directive(object, "-export:\"", name, global->symbol.is_function ? "\"" : "\",data");
    else
        write_directive(object, "-exclude-symbols:\"", name, "\"");
}

// Every linker keeps the unwind data that is in no comdat, and so whatever that refers to.
void retain_coff_section(Object object, Label label) {
    object_section(
        object, &(Section){SECTION_READ_ONLY, .name = TEXT(".xdata"), .suffix = TEXT("llvm.used")});
    object_value(object, 4, image_offset_value(label, 0));
}

void write_linker_directives(Object object, const Compilation *compilation) {
    const Module *module = compilation->module;
    bool has_directives = module->string_lists[STRINGS_LINKER_OPTIONS].count ||
                          module->string_lists[STRINGS_LIBRARIES].count;
    array_for_each (global, &module->globals) {
        has_directives |= needs_directive(compilation, *global);
        if ((*global)->is_retained && global_is_emitted(*global) && !(*global)->is_number)
            retain_coff_section(object, global_label_in_data(*global));
    }
    if (!has_directives)
        return;
    object_section(object, &(Section){.kind = SECTION_LINKER_OPTIONS});
    array_for_each (option, &module->string_lists[STRINGS_LINKER_OPTIONS])
        write_directive(object, "", *option, "");
    array_for_each (library, &module->string_lists[STRINGS_LIBRARIES])
        write_directive(object, "-defaultlib:\"",
                        quotable(*library, NO_LOCATION, object.out->arena->failure), "\"");
    array_for_each (global, &module->globals)
        if (needs_directive(compilation, *global))
            write_export(object, *global);
}

// ---- Constructors ----

// Microsoft's runtime calls what lies between its sections .CRT$XCA and .CRT$XCZ, in order. It
// reserves C and L for the priorities 200 and 400. MinGW's calls .ctors backwards.
static Text list_name(Arena *arena, SectionKind kind, uint64_t priority, bool is_crt) {
    enum { OF_COMPILER = 200, OF_LIBRARY = 400 };
    bool constructs = kind == SECTION_CONSTRUCTORS;
    Buffer name = {.arena = arena};
    if (!is_crt) {
        buffer_string(&name, constructs ? ".ctors" : ".dtors");
        if (priority < DEFAULT_PRIORITY)
            buffer_format(&name, ".%05u", (unsigned)(DEFAULT_PRIORITY - priority));
    } else if (priority >= DEFAULT_PRIORITY) {
        buffer_string(&name, constructs ? ".CRT$XCU" : ".CRT$XTX");
    } else {
        buffer_string(&name, constructs ? ".CRT$XC" : ".CRT$XT");
        buffer_string(&name, priority < OF_COMPILER   ? "A"
                             : priority < OF_LIBRARY  ? "C"
                             : priority == OF_LIBRARY ? "L"
                                                      : "T");
        if (priority != OF_COMPILER && priority != OF_LIBRARY)
            buffer_format(&name, "%05u", (unsigned)priority);
    }
    return buffer_contents(&name);
}

// The flag that all objects share for one of a key's constructors. Its name is plain.
static Label once_flag(Arena *arena, const Global *key, SectionKind kind, uint32_t ordinal) {
    Buffer name = {.arena = arena};
    buffer_format(&name, "__iselc_%s.%u.", kind == SECTION_CONSTRUCTORS ? "ctor" : "dtor", ordinal);
    Text own = global_object_name(key);
    for (uint32_t i = 0; i < own.length; i++) {
        unsigned char byte = (unsigned char)own.bytes[i];
        buffer_format(&name, isalnum(byte) || byte == '_' ? "%c" : ".%02x", byte);
    }
    return named_label(buffer_contents(&name));
}

// A constructor whose key is in a comdat must run for only one of the key's copies. Its entry
// cannot be dropped along with the others, so it leads to a stub that lets the first call through.
static ObjectValue write_once_stub(Object object, const Compilation *compilation, Label flag,
                                   ObjectValue function, uint32_t number) {
    Label stub = module_label(TAG_ONCE_STUB, 2 * number);
    object_common(object, flag, 1, 1);
    object_section(object, &(Section){.kind = SECTION_TEXT});
    object_label(object, stub);
    compilation->target->platform->assembly->print_once_stub(
        object, compilation, flag, module_label(TAG_ONCE_STUB, 2 * number + 1), &function);
    return address_value(stub);
}

void write_coff_constructors(Object object, const Compilation *compilation, SectionKind kind,
                             const Constructor *constructors, uint32_t count) {
    Arena *arena = object.out->arena;
    bool is_crt = compilation->target->platform->has_crt_sections;
    unsigned size = compilation->target->abi->layout.pointer_bits / 8;
    uint32_t *ordinals = arena_zeroed(arena, uint32_t, compilation->module->globals.count);
    for (uint32_t i = 0; i < count; i++) {
        const Constructor *entry = &constructors[is_crt ? i : count - 1 - i];
        LinkedValue linked = evaluate_constant(entry->function, 0, arena->failure);
        ObjectValue function = value_in_object(&linked, arena);
        if (entry->key && entry->key->coff->leader && linked.added) {
            check_coff_distance(linked.added, entry->key->location, arena->failure); // the jump's
            function =
                write_once_stub(object, compilation,
                                once_flag(arena, entry->key, kind, ordinals[entry->key->number]++),
                                function, 2 * i + (kind == SECTION_DESTRUCTORS));
        }
        Section list = {is_crt ? SECTION_READ_ONLY : kind,
                        .name = list_name(arena, kind, entry->priority, is_crt)};
        unite_coff_section(compilation, &list);
        object_section(object, &list);
        object_align(object, floor_log2(size));
        object_value(object, size, function);
    }
}
