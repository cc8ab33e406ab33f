// Merging streams into an object. Nothing that is placed here moves again: only a function has
// parts whose size is open, and its worker has settled those.
#include "assemble/elf_object.h"
#include "object/elf_sections.h"
#include "support/leb128.h"

// The contents of a section are held in memory.
#define LARGEST_SECTION (UINT64_C(1) << 32)

// An array that grows leaves its old copies in the arena, and fresh memory costs time. So each
// starts with what a module of such globals usually needs.
void reserve_room_for_module(ElfObject *object, const Module *module) {
    enum { SYMBOLS_PER_GLOBAL = 3, FIXUPS_PER_GLOBAL = 5, USUAL_SECTIONS = 16 };
    Arena *arena = object->arena;
    size_t count = module->globals.count, groups = 0;
    array_for_each (global, &module->globals)
        groups += (*global)->comdat != NULL;
    array_reserve(arena, &object->symbols, SYMBOLS_PER_GLOBAL * count);
    array_reserve(arena, &object->fixups, FIXUPS_PER_GLOBAL * count);
    array_reserve(arena, &object->groups, groups);
    array_reserve(arena, &object->sections, groups + groups / 2 + USUAL_SECTIONS);
    array_reserve(arena, &object->subsections, groups + groups / 2 + USUAL_SECTIONS);
}

ElfObject *elf_object_create(const ElfMachine *machine, uint32_t function_count, Arena *arena) {
    ElfObject *object = arena_new(arena, ElfObject, 1);
    *object =
        (ElfObject){arena,
                    machine,
                    .labels = {.names = {.arena = arena},
                               .of_functions = arena_zeroed(arena, LabelSeries *, function_count)},
                    .section_keys = {.arena = arena},
                    .current = NO_INDEX,
                    .scratch = {.arena = arena},
                    .frames = NO_INDEX,
                    .common_frames = {.arena = arena}};
    return object;
}

static Subsection *current(const ElfObject *object) {
    return &object->subsections.items[object->current];
}

// ---- Symbols ----

uint32_t add_symbol(ElfObject *object, ElfSymbol symbol) {
    *array_add(object->arena, &object->symbols) = symbol;
    return object->symbols.count - 1;
}

static uint32_t symbol_named(ElfObject *object, Text name) {
    if (name.length && text_equal(name, object->last_name))
        return object->last_named;
    uint32_t number = table_add(&object->labels.names, name);
    uint32_t *entry = label_map_entry_of_name(&object->labels, number);
    if (*entry == NO_INDEX)
        *entry = add_symbol(object, (ElfSymbol){.name = number});
    object->last_name = object->labels.names.keys.items[number];
    return object->last_named = *entry;
}

uint32_t symbol_of(ElfObject *object, Label label) {
    if (label.kind == LABEL_NONE || label.kind == LABEL_HERE)
        return label.kind == LABEL_HERE ? SYMBOL_HERE : NO_INDEX;
    if (label_has_name(label))
        return symbol_named(object, label_name(label));
    uint32_t *entry = label_map_entry(&object->labels, label);
    if (*entry == NO_INDEX)
        *entry = add_symbol(object, (ElfSymbol){.name = NO_INDEX});
    return *entry;
}

uint32_t find_symbol(ElfObject *object, Text name) {
    uint32_t number = table_find(&object->labels.names, name);
    return number == NOT_IN_TABLE ? NO_INDEX : *label_map_entry_of_name(&object->labels, number);
}

static ElfSymbol *symbol_at(ElfObject *object, Label label) {
    uint32_t index = symbol_of(object, label);
    return &object->symbols.items[index];
}

static ElfSymbol *define(ElfObject *object, Label label, SymbolState state, uint32_t home,
                         uint64_t value) {
    ElfSymbol *symbol = symbol_at(object, label);
    if (symbol->state != SYMBOL_UNDEFINED) {
        object->culprit = elf_symbol_name(object, symbol);
        fail_at(object->arena->failure, NO_LOCATION, "the symbol '%.*s' is defined twice",
                TEXT_ARGUMENTS(object->culprit));
    }
    symbol->state = (uint8_t)state;
    symbol->home = home;
    symbol->value = value;
    return symbol;
}

static void mark_symbol(ElfSymbol *symbol, SymbolMark mark) {
    enum { STO_VARIANT_CONVENTION = 0x80 };
    switch (mark) {
    case MARK_GLOBAL: symbol->binding = symbol->binding == STB_WEAK ? STB_WEAK : STB_GLOBAL; break;
    case MARK_WEAK: symbol->binding = STB_WEAK; break;
    case MARK_HIDDEN: symbol->other |= STV_HIDDEN; break;
    case MARK_PROTECTED: symbol->other |= STV_PROTECTED; break;
    case MARK_FUNCTION: symbol->type = STT_FUNC; break;
    case MARK_VARIABLE: symbol->type = STT_OBJECT; break;
    case MARK_INDIRECT_FUNCTION: symbol->type = STT_GNU_IFUNC; break;
    case MARK_VARIANT_CONVENTION: symbol->other |= STO_VARIANT_CONVENTION; break;
    }
}

static void define_alias(ElfObject *object, const Record *record) {
    if (record->variant == ALIAS_UNLESS_DEFINED &&
        symbol_at(object, record->label)->state != SYMBOL_UNDEFINED)
        return;
    uint32_t target = symbol_of(object, record->value->added);
    SymbolState state = target == NO_INDEX                   ? SYMBOL_ABSOLUTE
                        : record->variant == ALIAS_REFERENCE ? SYMBOL_REFERENCE
                                                             : SYMBOL_ALIAS;
    define(object, record->label, state, target, (uint64_t)record->value->offset);
}

static void declare_common(ElfObject *object, const Record *record) {
    ElfSymbol *symbol =
        define(object, record->label, SYMBOL_COMMON, NO_INDEX, UINT64_C(1) << record->variant);
    symbol->size = (uint64_t)record->number;
    symbol->binding = STB_GLOBAL;
    symbol->type = STT_OBJECT;
}

// Evaluates a value that cannot wait for a fixup: a number, or the distance between two places that
// are already in one subsection.
static uint64_t known_value(ElfObject *object, const ObjectValue *value) {
    if (value->added.kind == LABEL_NONE)
        return (uint64_t)value->offset;
    ElfSymbol from = *symbol_at(object, value->subtracted);
    ElfSymbol to = value->added.kind == LABEL_HERE
                       ? (ElfSymbol){current(object)->bytes.length, .home = object->current,
                                     .state = SYMBOL_PLACED}
                       : *symbol_at(object, value->added);
    if (from.state != SYMBOL_PLACED || to.state != SYMBOL_PLACED || from.home != to.home)
        fail_internally(object->arena->failure, NO_LOCATION, "a distance is needed too early");
    return to.value - from.value + (uint64_t)value->offset;
}

// Marks the end of the subsection with $d or $x, which tell a disassembler that data or code
// follows. Of two marks at one place, only the later counts.
static void add_mapping_symbol(ElfObject *object, uint32_t index, bool is_data) {
    Subsection *subsection = &object->subsections.items[index];
    uint64_t offset = subsection->bytes.length;
    if (subsection->last_mapping == NO_INDEX ||
        object->symbols.items[subsection->last_mapping].value != offset)
        subsection->last_mapping =
            add_symbol(object, (ElfSymbol){offset, .home = index, .state = SYMBOL_PLACED});
    object->symbols.items[subsection->last_mapping].name =
        table_add(&object->labels.names, is_data ? TEXT("$d") : TEXT("$x"));
}

// ---- Sections ----

static uint32_t find_group(ElfObject *object, const Comdat *comdat) {
    uint32_t index = symbol_named(object, comdat->name);
    ElfSymbol *signature = &object->symbols.items[index];
    if (!signature->group) {
        array_push(object->arena, &object->groups,
                   (Group){index, .deduplicates = comdat->deduplicates});
        signature->group = object->groups.count;
    }
    return signature->group - 1;
}

static uint32_t find_subsection(ElfObject *object, uint32_t section, uint32_t number) {
    array_reserve(object->arena, &object->subsections, 1); // so that `link` stays valid
    Subsection *all = object->subsections.items;
    uint32_t *link = &object->sections.items[section].first_subsection;
    while (*link != NO_INDEX && all[*link].number < number)
        link = &all[*link].next;
    if (*link != NO_INDEX && all[*link].number == number)
        return *link;
    const SectionKey *key = &object->sections.items[section].key;
    uint32_t index = object->subsections.count++;
    all[index] = (Subsection){section,
                              number,
                              *link,
                              .last_mapping = NO_INDEX,
                              .holds_only_zeros = key->type == SHT_NOBITS,
                              .bytes = {.arena = object->arena}};
    *link = index;
    if (object->machine->has_mapping_symbols && (key->flags & SHF_EXECINSTR))
        add_mapping_symbol(object, index, false);
    return index;
}

// The scratch buffer holds the key, and then the name.
static uint32_t find_keyed_section(ElfObject *object, const SectionKey *key) {
    uint32_t section = table_add(&object->section_keys, buffer_contents(&object->scratch));
    if (section == object->sections.count) {
        Text stored = object->section_keys.keys.items[section];
        array_push(object->arena, &object->sections,
                   (ElfSection){*key,
                                {stored.bytes + sizeof *key, stored.length - sizeof *key},
                                .first_subsection = NO_INDEX,
                                .symbol = NO_INDEX});
    }
    return find_subsection(object, section, 0);
}

static void start_section_name(ElfObject *object, const SectionKey *key) {
    object->scratch.length = 0;
    buffer_text(&object->scratch, KEY_OF(*key));
}

uint32_t find_section(ElfObject *object, const Section *section) {
    const ElfSectionInfo *info = &elf_section_infos[section->kind];
    SectionKey key = {info->type,
                      info->flags | (section->comdat ? SHF_GROUP : 0) |
                          (section->is_retained ? SHF_GNU_RETAIN : 0) |
                          (section->is_associated ? SHF_LINK_ORDER : 0),
                      section->entry_size,
                      section->comdat ? find_group(object, section->comdat) : NO_INDEX,
                      section->associate.length ? symbol_of(object, named_label(section->associate))
                                                : NO_INDEX,
                      section->is_distinct,
                      !section->name.length && section->suffix.length && section->comdat &&
                          text_equal(section->suffix, section->comdat->name)};
    start_section_name(object, &key);
    if (section->name.length) {
        buffer_text(&object->scratch, section->name);
    } else {
        append_elf_section_stem(&object->scratch, section);
        buffer_text(&object->scratch, key.ends_in_signature ? TEXT("") : section->suffix);
    }
    return find_keyed_section(object, &key);
}

// The linker makes the stack executable if any object lacks this section, or has it executable.
static void note_stack(ElfObject *object, bool is_executable) {
    SectionKey key = {SHT_PROGBITS, is_executable ? SHF_EXECINSTR : 0, 0, NO_INDEX, NO_INDEX, 0, 0};
    start_section_name(object, &key);
    buffer_string(&object->scratch, ".note.GNU-stack");
    find_keyed_section(object, &key);
}

// ---- Contents ----

// Extends the current subsection, and returns the new bytes; or NULL if it holds only zeros.
static char *add_room(ElfObject *object, uint64_t size) {
    Subsection *subsection = current(object);
    uint64_t limit = subsection->holds_only_zeros ? SIZE_MAX / 2 : LARGEST_SECTION;
    if (size > limit - subsection->bytes.length)
        fail_at(object->arena->failure, NO_LOCATION,
                "so large a section is not supported by the built-in assembler");
    char *room = subsection->holds_only_zeros ? NULL : buffer_reserve(&subsection->bytes, size);
    subsection->bytes.length += size;
    return room;
}

static void add_bytes(ElfObject *object, Text bytes) {
    char *room = add_room(object, bytes.length);
    if (room)
        memcpy(room, bytes.bytes, bytes.length);
}

static void add_zeros(ElfObject *object, uint64_t count) {
    char *room = add_room(object, count);
    if (room)
        memset(room, 0, count);
}

static void align(ElfObject *object, uint8_t alignment_log2) {
    Subsection *subsection = current(object);
    subsection->alignment_log2 = MAX(subsection->alignment_log2, alignment_log2);
    uint64_t padding = -(uint64_t)subsection->bytes.length & low_mask(alignment_log2);
    if (object->sections.items[subsection->section].key.flags & SHF_EXECINSTR)
        object->machine->fill_with_no_ops(add_room(object, padding), padding);
    else
        add_zeros(object, padding);
}

static void add_fixup(ElfObject *object, unsigned kind, int32_t place, const ObjectValue *value) {
    Fixup fixup = {current(object)->bytes.length + (uint64_t)(int64_t)place, value->offset,
                   object->current, .kind = (uint8_t)kind, .unit = value->unit};
    fixup.added = symbol_of(object, value->added);
    fixup.subtracted = symbol_of(object, value->subtracted);
    *array_add(object->arena, &object->fixups) = fixup;
}

// A branch that reaches the merge leaves its function or its section, so it takes the long form.
static void add_branch(ElfObject *object, const Record *branch) {
    add_bytes(object, (Text){(const char *)&branch->detail, long_opcode_size(branch)});
    add_fixup(object, FIXUP_DISTANCE + floor_log2(LONG_DISTANCE_SIZE), 0,
              &(ObjectValue){branch->label, .offset = -LONG_DISTANCE_SIZE});
    add_zeros(object, LONG_DISTANCE_SIZE);
}

// Applies one record to the object, as an assembler would one directive.
static void merge_record(ElfObject *object, const Record *record) {
    switch (record->kind) {
    case RECORD_BYTES: add_bytes(object, record->bytes); break;
    case RECORD_ZEROS: add_zeros(object, (uint64_t)record->number); break;
    case RECORD_ALIGN: align(object, record->variant); break;
    case RECORD_SECTION:
        if (record->variant)
            array_push(object->arena, &object->pushed, object->current);
        object->current = find_section(object, record->section);
        break;
    case RECORD_POP_SECTION: object->current = array_pop(&object->pushed); break;
    case RECORD_SUBSECTION:
        object->current = find_subsection(object, current(object)->section, record->detail);
        break;
    case RECORD_LABEL:
        define(object, record->label, SYMBOL_PLACED, object->current,
               current(object)->bytes.length);
        break;
    case RECORD_MARK: mark_symbol(symbol_at(object, record->label), record->variant); break;
    case RECORD_SIZE: {
        uint64_t size = known_value(object, record->value);
        symbol_at(object, record->label)->size = size;
        break;
    }
    case RECORD_ALIAS: define_alias(object, record); break;
    case RECORD_COMMON: declare_common(object, record); break;
    case RECORD_DATUM: {
        unsigned run =
            record->value->form == FORM_THREAD_OFFSET ? FIXUP_THREAD_OFFSET : FIXUP_ADDRESS;
        bool is_signed = record->value->form == FORM_SIGNED;
        add_fixup(object, is_signed ? FIXUP_AUTHENTICATED : run + floor_log2(record->variant), 0,
                  record->value);
        break;
    }
    case RECORD_LEB128:
        buffer_unsigned_leb128(&current(object)->bytes, known_value(object, record->value));
        break;
    case RECORD_FIXUP:
        add_fixup(object, record->variant, (int32_t)record->detail,
                  &(ObjectValue){record->label, .offset = record->number});
        break;
    case RECORD_BRANCH: add_branch(object, record); break;
    case RECORD_FRAME: add_frame_description(object, record); break;
    case RECORD_MAPPING: add_mapping_symbol(object, object->current, record->variant); break;
    case RECORD_START:
        object->source_name =
            (Text){arena_duplicate(object->arena, record->bytes.bytes, record->bytes.length),
                   record->bytes.length};
        break;
    case RECORD_FINISH: note_stack(object, record->variant); break;
    case RECORD_ASSEMBLY:
        object->needs_assembler = true;
        object->assembly = record->detail;
        break;
    default:
        fail_internally(object->arena->failure, NO_LOCATION, "a record lies outside its function");
    }
}

size_t merge_stream(ElfObject *object, const char *stream, size_t length) {
    Record record = {0};
    RecordParts parts;
    const char *at = stream;
    while (at != stream + length && *at != RECORD_UNRELAXED && !object->needs_assembler) {
        if (at_instruction(at)) {
            add_bytes(object, (Text){at + 1, (uint8_t)*at});
            at += 1 + (uint8_t)*at;
        } else {
            at = take_record(at, &record, &parts);
            merge_record(object, &record);
        }
    }
    return (size_t)(at - stream);
}
