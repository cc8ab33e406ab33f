// Naming globals for the assembler, and deciding which of them bind within the linked image.
#include "target/symbols.h"

#include "support/chunk.h"

// Variables larger than this, with no alignment of their own, are aligned to it.
enum { LARGE_VARIABLE_ALIGNMENT = 16 };

// The names lie far apart in the input, so each is asked for this many globals before its turn.
enum { NAMES_AHEAD = 4 };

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

// Whether the assembler has any spelling for the name.
static bool can_be_written(Text name) {
    if (text_starts_with(name, ".L"))
        if (resembles_own_label((Text){name.bytes + 2, name.length - 2}))
            return false;
    return name.length && !text_is(name, ".") && !memchr(name.bytes, '\n', name.length) &&
           !memchr(name.bytes, '\0', name.length);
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

// A label that is the global's only name has the tag 'P'. One that stands in has the tag 'Q'.
static Text symbol_name(const Global *global, Arena *arena) {
    Text name = unescaped_name(global);
    bool is_plain = is_plain_name(name);
    if (global->linkage == LINKAGE_PRIVATE && is_plain && !resembles_own_label(name))
        return private_label(arena, name);
    if (global->linkage != LINKAGE_PRIVATE && is_plain && name.bytes[0] != '.')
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
    return global_has_stand_in(global) ? unescaped_name(global) : global->symbol.name;
}

static bool binds_locally(const Compilation *compilation, const Global *global) {
    if (global->kind == GLOBAL_IFUNC || global->linkage == LINKAGE_EXTERN_WEAK)
        return false;
    if (global_has_local_linkage(global) || global->visibility != VISIBILITY_DEFAULT)
        return true;
    // In a shared library the linker refuses a direct reference to what it exports, dso_local or
    // not.
    return global_is_emitted(global) ? compilation->is_executable : global->is_dso_local;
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
    bool is_final = global->linkage == LINKAGE_EXTERNAL || global_has_local_linkage(global);
    if (global->is_definition && is_final && global->symbol.is_local)
        return (uint32_t)variable_alignment(global);
    return global->alignment ? global->alignment : MAX(global->value_type->alignment, 1);
}

static void mark_retained(Module *module, const Constant *list) {
    if (list->kind != CONSTANT_AGGREGATE)
        return;
    for (uint64_t i = 0; i < list->type->count; i++) {
        const Constant *entry = list->elements[i];
        while (entry->kind == CONSTANT_EXPRESSION)
            entry = entry->elements[0];
        if (entry->kind == CONSTANT_GLOBAL)
            module->globals.items[entry->global->number]->is_retained = true;
    }
}

void bind_symbols(const Compilation *compilation, Module *module, Arena *arena) {
    array_for_each (each, &module->globals) {
        Global *global = *each;
        if (each_end - each > NAMES_AHEAD)
            prefetch_bytes(each[NAMES_AHEAD]->name.bytes, each[NAMES_AHEAD]->name.length);
        const Type *type = global->value_type;
        global->symbol = (Symbol){
            .name = symbol_name(global, arena),
            .size = type->is_sized ? type->size : 0,
            .is_local = binds_locally(compilation, global),
            .is_definition = global_is_emitted(global),
            .is_function = type->kind == TYPE_FUNCTION,
            .is_far = compilation->has_far_data && type->kind != TYPE_FUNCTION,
            .may_be_null = global->linkage == LINKAGE_EXTERN_WEAK,
            .binds_eagerly = global->kind == GLOBAL_FUNCTION &&
                             (global->attributes->flags & FUNCTION_NON_LAZY_BIND),
        };
        global->symbol.alignment = known_alignment(global);
        global->symbol.tls = cheapest_tls_model(compilation, global);
        if (global->linkage == LINKAGE_APPENDING && global->initializer &&
            text_is(global->name, "llvm.used"))
            mark_retained(module, global->initializer);
    }
}

// In a quoted name, unlike a string, only the quote and the backslash have escapes.
void print_global_name(Buffer *out, const Global *global) {
    if (LIKELY(!global_has_stand_in(global))) {
        buffer_text(out, global->symbol.name);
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
    buffer_char(out, compilation->target->assembly->type_prefix);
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
