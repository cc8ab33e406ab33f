// Naming globals for the assembler, and deciding which of them bind within the linked image.
#include "target/symbols.h"

#include "support/chunk.h"

// Variables larger than this, with no alignment of their own, are aligned to it.
enum { LARGE_VARIABLE_ALIGNMENT = 16 };

// The names lie far apart in the input, so each is asked for this many globals before its turn.
enum { NAMES_AHEAD = 4 };

// ---- Names ----

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline ChunkMask is_odd_in_name(Chunk bytes) {
    return ~(((Chunk)(bytes - '0') <= 9) | ((Chunk)((bytes | 0x20) - 'a') <= 'z' - 'a') |
             (bytes == '_') | (bytes == '.') | (bytes == '$'));
}

bool is_plain_name(Text name) {
    if (!name.length || is_digit(name.bytes[0]) || name.bytes[0] == '$')
        return false;
    if (name.length < CHUNK_SIZE) {
        Chunk whole = {0};
        memcpy(&whole, name.bytes, name.length);
        return !(chunk_bits(is_odd_in_name(whole)) & low_mask(name.length));
    }
    const char *last = name.bytes + name.length - CHUNK_SIZE;
    ChunkMask odd = is_odd_in_name(chunk_load(last));
    for (const char *at = name.bytes; at < last; at += CHUNK_SIZE)
        odd |= is_odd_in_name(chunk_load(at));
    return !chunk_any(odd);
}

// The compiler's own labels are ".L", a tag and a number. Whether ".L" and `rest` could be one.
static bool resembles_own_label(Text rest) {
    return rest.length >= 2 && is_digit(rest.bytes[1]);
}

// Whether the assembler has any spelling for the name. It keeps a few for itself.
static bool can_be_written(Text name) {
    if (text_starts_with(name, ".L"))
        if (resembles_own_label((Text){name.bytes + 2, name.length - 2}))
            return false;
    return name.length && text_index_in(name, ". .text .data .bss", ' ') < 0 &&
           !memchr(name.bytes, '\n', name.length) && !memchr(name.bytes, '\0', name.length);
}

// A leading \01 asks for the rest as it stands, which on ELF is what any name gets.
static Text unescaped_name(const Global *global) {
    Text name = global->name;
    return text_starts_with(name, "\1") ? (Text){name.bytes + 1, name.length - 1} : name;
}

static Text numbered_name(Arena *arena, const char *prefix, uint32_t number) {
    Buffer name = {.arena = arena};
    buffer_string(&name, prefix);
    buffer_unsigned(&name, number);
    return buffer_contents(&name);
}

static Text private_label(Arena *arena, Text name) {
    char *bytes = arena_allocate(arena, name.length + 2);
    bytes[0] = '.';
    bytes[1] = 'L';
    memcpy(bytes + 2, name.bytes, name.length);
    return (Text){bytes, name.length + 2};
}

static const char local_alias_suffix[] = "$local";

static bool resembles_local_alias(Text name) {
    size_t length = strlen(local_alias_suffix);
    return name.length > length &&
           memcmp(name.bytes + name.length - length, local_alias_suffix, length) == 0;
}

static Text local_alias_name(Arena *arena, Text name) {
    Buffer alias = {.arena = arena};
    buffer_format(&alias, ".L%.*s%s", TEXT_ARGUMENTS(name), local_alias_suffix);
    return buffer_contents(&alias);
}

// A label that is the global's only name has the tag 'P'. One that stands in has the tag 'Q'.
static Text symbol_name(const Global *global, Arena *arena) {
    Text name = unescaped_name(global);
    bool is_plain = is_plain_name(name);
    if (global->has_local_alias)
        return local_alias_name(arena, name);
    if (global->linkage == LINKAGE_PRIVATE && is_plain && !resembles_own_label(name) &&
        !resembles_local_alias(name) && name.length == global->name.length)
        return private_label(arena, name);
    bool is_literal = global->linkage != LINKAGE_PRIVATE || name.length != global->name.length;
    // If module-level assembly gives it a value, the assembler would put that in place of its name.
    is_plain &= !global->metadata.is_absolute;
    if (is_literal && is_plain && name.bytes[0] != '.')
        return name;
    bool is_writable = can_be_written(name);
    if (global->linkage == LINKAGE_PRIVATE ||
        (global->linkage == LINKAGE_INTERNAL && (!is_writable || text_starts_with(name, ".L"))))
        return numbered_name(arena, ".LP", global->number);
    if (global->is_numbered)
        return numbered_name(arena, "__unnamed_", global->number);
    if (!is_writable)
        fail_at(arena->failure, global->location,
                "this name is not supported for a global: the assembler cannot spell it");
    return is_plain ? name : numbered_name(arena, ".LQ", global->number);
}

bool global_has_stand_in(const Global *global) {
    Text name = global->symbol.name;
    return text_starts_with(name, ".LQ") && name.length > 3 && is_digit(name.bytes[3]);
}

Text global_object_name(const Global *global) {
    return global_has_stand_in(global) ? unescaped_name(global) : global_name_in_data(global);
}

Text global_name_in_data(const Global *global) {
    return UNLIKELY(global->has_local_alias) ? unescaped_name(global) : global->symbol.name;
}

// ---- Binding ----

static bool is_replaceable(const Global *global) {
    if (!global_is_emitted(global) || global_has_local_linkage(global))
        return false;
    return global->linkage != LINKAGE_EXTERNAL || (global->comdat && global->comdat->deduplicates);
}

// Whether the dynamic linker could make another module's definition stand for this one.
static bool is_interposable(const Compilation *compilation, const Global *global) {
    return !compilation->is_executable && !global_has_local_linkage(global) &&
           global->visibility == VISIBILITY_DEFAULT;
}

static bool needs_local_alias(const Compilation *compilation, const Global *global) {
    return global->is_dso_local && global_is_emitted(global) && !is_replaceable(global) &&
           is_interposable(compilation, global) && global->kind != GLOBAL_IFUNC &&
           global->tls == TLS_NONE && is_plain_name(unescaped_name(global));
}

static bool binds_locally(const Compilation *compilation, const Global *global) {
    if (global->kind == GLOBAL_IFUNC || global->linkage == LINKAGE_EXTERN_WEAK ||
        global->metadata.is_absolute)
        return false;
    if (global_has_local_linkage(global) || global->visibility != VISIBILITY_DEFAULT ||
        global->has_local_alias)
        return true;
    if (!global_is_emitted(global))
        return global->is_dso_local;
    // A common variable gives way even to the definition in a shared library.
    return compilation->is_executable &&
           (global->linkage != LINKAGE_COMMON || global->is_dso_local);
}

static TlsModel cheapest_tls_model(const Compilation *compilation, const Global *global) {
    if (global->tls == TLS_NONE)
        return TLS_NONE;
    bool is_local = global->symbol.is_local;
    TlsModel possible = compilation->is_executable
                            ? (is_local ? TLS_LOCAL_EXEC : TLS_INITIAL_EXEC)
                            : (is_local ? TLS_LOCAL_DYNAMIC : TLS_GENERAL_DYNAMIC);
    return MAX(possible, global->tls);
}

uint64_t variable_alignment(const Global *variable) {
    const Type *type = variable->value_type;
    // Variables in a named section may be meant to lie end to end.
    if (variable->alignment && variable->section.length)
        return variable->alignment;
    uint32_t wanted = variable->alignment;
    if (!wanted && type->size > LARGE_VARIABLE_ALIGNMENT)
        wanted = LARGE_VARIABLE_ALIGNMENT;
    return MAX(MAX(wanted, type->alignment), 1);
}

// Another module's definition may win, and that one has only the alignment that is promised.
static uint32_t known_alignment(const Global *global) {
    if (global->kind != GLOBAL_VARIABLE)
        return 1;
    if (global->symbol.is_definition && !global->symbol.is_replaceable && global->symbol.is_local)
        return (uint32_t)variable_alignment(global);
    return global->alignment ? global->alignment : MAX(global->value_type->alignment, 1);
}

static Global *changeable(Module *module, const Global *global) {
    return module->globals.items[global->number];
}

static void mark_retained(Module *module, const Constant *list) {
    for (uint64_t i = 0; list->kind == CONSTANT_AGGREGATE && i < list->type->count; i++) {
        const Global *entry = constant_base_global(list->elements[i]);
        if (entry)
            changeable(module, entry)->is_retained = true;
    }
}

// The assembler works out a distance within one section, which merging would then change.
static void pin_subtracted_globals(Module *module, const Constant *constant) {
    if (!constant->operator_count)
        return;
    bool is_expression = constant->kind == CONSTANT_EXPRESSION;
    const Global *subtracted = is_expression && constant->opcode == IR_SUB
                                   ? constant_base_global(constant->elements[1])
                                   : NULL;
    if (subtracted)
        changeable(module, subtracted)->is_pinned = true;
    for (uint64_t i = 0; i < constant_operand_count(constant); i++)
        pin_subtracted_globals(module, constant->elements[i]);
}

static void bind_symbol(const Compilation *compilation, Global *global, Arena *arena) {
    const Type *type = global->value_type;
    global->has_local_alias = needs_local_alias(compilation, global);
    global->symbol = (Symbol){
        .name = symbol_name(global, arena),
        .size = type->is_sized ? type->size : 0,
        .is_local = binds_locally(compilation, global),
        .is_definition = global_is_emitted(global),
        .is_replaceable = is_replaceable(global),
        .is_function = type->kind == TYPE_FUNCTION,
        // Only a target with far data can reach a local symbol through its GOT.
        .is_far = (compilation->has_far_data && type->kind != TYPE_FUNCTION) ||
                  (global->is_large && compilation->target->platform->far_data_models),
        .may_be_null = global->linkage == LINKAGE_EXTERN_WEAK,
        .binds_eagerly =
            global->kind == GLOBAL_FUNCTION && (global->attributes->flags & FUNCTION_NON_LAZY_BIND),
    };
    global->symbol.alignment = known_alignment(global);
    global->symbol.tls = cheapest_tls_model(compilation, global);
}

// ---- Aliases ----

// What a chain of aliases ends in.
typedef struct Aliasee {
    const Global *object; // NULL for a literal address
    uint64_t address;
    bool is_found, knows_address;
} Aliasee;

// An alias names a place in this object, even if the global that it is written with is replaced.
// It shares only the nature of that place: code, a number, or what a resolver will choose.
static void bind_alias(const Compilation *compilation, Module *module, Global *alias,
                       const Aliasee *aliasee, Arena *arena) {
    if (aliasee->object && aliasee->object->kind != GLOBAL_IFUNC) {
        changeable(module, aliasee->object)->is_pinned = true;
        alias->symbol.is_function |= aliasee->object->symbol.is_function;
        if (alias->symbol.is_function)
            alias->symbol.size = 0;
        alias->symbol.is_far |= aliasee->object->symbol.is_far;
        return;
    }
    alias->is_number = aliasee->knows_address && !alias->symbol.is_replaceable &&
                       (alias->is_dso_local || !is_interposable(compilation, alias));
    alias->number_value = aliasee->address;
    alias->has_local_alias = alias->symbol.is_local = false;
    alias->symbol.name = symbol_name(alias, arena);
}

// `found` holds what is known of each alias, so that each link of a chain is followed once.
static void bind_alias_chain(const Compilation *compilation, Module *module, const Global *first,
                             Aliasee *found, Arena *arena) {
    IndexArray chain = {0};
    const Global *end = first;
    for (; end && end->kind == GLOBAL_ALIAS && !found[end->number].is_found;
         end = constant_base_global(end->initializer))
        array_push(arena, &chain, end->number);
    Aliasee aliasee = {end, 0, .is_found = true, .knows_address = !end};
    if (end && end->kind == GLOBAL_ALIAS)
        aliasee = found[end->number];
    while (chain.count) {
        Global *alias = module->globals.items[array_pop(&chain)];
        const Constant *link = alias->initializer;
        if (link->kind == CONSTANT_EXPRESSION)
            aliasee.knows_address = false;
        else
            aliasee.address += link->kind == CONSTANT_GLOBAL ? (uint64_t)link->offset : link->bits;
        found[alias->number] = aliasee;
        bind_alias(compilation, module, alias, &aliasee, arena);
    }
}

void bind_symbols(const Compilation *compilation, Module *module, Arena *arena) {
    IndexArray aliases = {0};
    array_for_each (each, &module->globals) {
        Global *global = *each;
        if (each_end - each > NAMES_AHEAD)
            prefetch_bytes(each[NAMES_AHEAD]->name.bytes, each[NAMES_AHEAD]->name.length);
        bind_symbol(compilation, global, arena);
        if (global->kind == GLOBAL_ALIAS)
            array_push(arena, &aliases, global->number);
        if (!global->initializer)
            continue;
        pin_subtracted_globals(module, global->initializer);
        if (global->linkage == LINKAGE_APPENDING && text_is(global->name, "llvm.used"))
            mark_retained(module, global->initializer);
    }
    Aliasee *found = aliases.count ? arena_zeroed(arena, Aliasee, module->globals.count) : NULL;
    array_for_each (number, &aliases)
        bind_alias_chain(compilation, module, module->globals.items[*number], found, arena);
}

// ---- Printing ----

// In a quoted name, unlike a string, only the quote and the backslash have escapes.
void print_global_name(Buffer *out, const Global *global) {
    if (LIKELY(!global_has_stand_in(global))) {
        buffer_text(out, global_name_in_data(global));
        return;
    }
    buffer_quoted(out, unescaped_name(global));
}

void print_global_directive(Buffer *out, const char *directive, const Global *global) {
    buffer_char(out, '\t');
    buffer_string(out, directive);
    buffer_char(out, ' ');
    print_global_name(out, global);
}

static void print_global_line(Buffer *out, const char *directive, const Global *global) {
    print_global_directive(out, directive, global);
    buffer_char(out, '\n');
}

void print_global_binding(Buffer *out, const Global *global) {
    switch (global->linkage) {
    case LINKAGE_PRIVATE:
    case LINKAGE_INTERNAL: return;
    case LINKAGE_COMMON: break;
    case LINKAGE_EXTERNAL:
    case LINKAGE_APPENDING:
    case LINKAGE_AVAILABLE_EXTERNALLY:
        // An undefined symbol is global by itself, but weak if only a stand-in mentions it.
        if (global_is_emitted(global) || global_has_stand_in(global))
            print_global_line(out, ".globl", global);
        break;
    default: print_global_line(out, ".weak", global);
    }
    if (global->visibility != VISIBILITY_DEFAULT)
        print_global_line(out, global->visibility == VISIBILITY_HIDDEN ? ".hidden" : ".protected",
                          global);
}

void print_global_type(Buffer *out, const Compilation *compilation, const Global *global,
                       const char *type) {
    print_global_directive(out, ".type", global);
    buffer_char(out, ',');
    buffer_char(out, compilation->target->platform->assembly->type_prefix);
    buffer_string(out, type);
    buffer_char(out, '\n');
}

void print_escaped(Buffer *out, Text bytes) {
    char *start = buffer_reserve(out, (size_t)bytes.length * 4), *next = start;
    uint32_t i = 0;
    for (; bytes.length - i >= CHUNK_SIZE; i += CHUNK_SIZE, next += CHUNK_SIZE) {
        Chunk chunk = chunk_load(bytes.bytes + i);
        if (chunk_any(((Chunk)(chunk - ' ') > '~' - ' ') | (chunk == '"') | (chunk == '\\')))
            break;
        memcpy(next, &chunk, CHUNK_SIZE);
    }
    for (; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.bytes[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            *next++ = (char)byte;
            continue;
        }
        *next++ = '\\';
        *next++ = (char)('0' + (byte >> 6));
        *next++ = (char)('0' + ((byte >> 3) & 7));
        *next++ = (char)('0' + (byte & 7));
    }
    out->length += (size_t)(next - start);
}

// Any byte of the block's name other than a letter, a digit or a dot is '_' and two more letters.
void print_block_address_label(Buffer *out, const BlockAddress *address) {
    buffer_string(out, ".LA");
    buffer_unsigned(out, address->function->number);
    buffer_char(out, '.');
    for (uint32_t i = 0; i < address->block_name.length; i++) {
        char byte = address->block_name.bytes[i];
        if (is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '.') {
            buffer_char(out, byte);
            continue;
        }
        buffer_char(out, '_');
        buffer_char(out, (char)('a' + ((byte >> 4) & 15)));
        buffer_char(out, (char)('a' + (byte & 15)));
    }
}

Text block_address_label(Arena *arena, const BlockAddress *address) {
    Buffer label = {.arena = arena};
    print_block_address_label(&label, address);
    return buffer_contents(&label);
}

const Symbol *escaped_locals_label(Arena *arena, const Global *function) {
    Buffer name = {.arena = arena};
    buffer_format(&name, ".Llocals%u", function->number);
    Symbol label = {
        .name = buffer_contents(&name), .alignment = 4, .is_local = true, .is_definition = true};
    return arena_copy(arena, Symbol, &label, 1);
}
