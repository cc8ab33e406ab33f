// Writing an object as an ELF file of 64 bits. The sections come in this order, both in the file
// and in the table of headers that ends it:
//
//     the strings, the symbols, and their section indices if there are too many for 16 bits
//     the groups, since each must come before its members
//     each of the object's sections, followed by its relocations
#include "assemble/elf_object.h"

enum { STRINGS_INDEX = 1, SYMBOLS_INDEX, LARGE_INDICES_INDEX };

// A section is aligned in the file only so that a linker can read it in place.
enum { MOST_FILE_ALIGNMENT = 16, WRITE_BYTES = 64 << 10 };

// For the names of the file's own tables.
enum { SPARE_STRING_BYTES = 64 };

static const char relocation_prefix[] = ".rela";

typedef struct FileBuilder {
    ElfObject *object;
    Buffer strings;
    uint32_t *section_names; // where in `strings`, for each of the object's sections
    uint32_t *symbol_names;  // the same for each name of a label, or 0 until it is there
    ARRAY(Elf64_Sym) symbols;
    IndexArray large_indices; // one for each symbol, if `has_many_sections`
    ARRAY(Elf64_Shdr) headers;
    uint32_t first_group, section_count, first_global;
    bool has_many_sections, needs_gnu_abi;
    uint64_t size; // of the file so far

    FileWriter *write;
    void *context;
    Buffer waiting;
} FileBuilder;

// ---- Names ----

static uint32_t add_string(FileBuilder *file, Text text) {
    size_t start = file->strings.length;
    if (start + text.length > UINT32_MAX / 2)
        fail_at(file->object->arena->failure, NO_LOCATION,
                "2 GiB of names are not supported by the built-in assembler");
    buffer_text(&file->strings, text);
    buffer_char(&file->strings, 0);
    return (uint32_t)start;
}

// What follows `name` in the section's whole name: its group's signature, or nothing.
static Text end_of_name(const ElfObject *object, const ElfSection *section) {
    if (!section->key.ends_in_signature)
        return TEXT("");
    const Group *group = &object->groups.items[section->key.group];
    return elf_symbol_name(object, &object->symbols.items[group->signature]);
}

static void reserve_strings(FileBuilder *file) {
    const ElfObject *object = file->object;
    size_t size = object->source_name.length + SPARE_STRING_BYTES;
    array_for_each (name, &object->labels.names.keys)
        size += name->length + 1;
    array_for_each (section, &object->sections)
        size +=
            sizeof relocation_prefix + section->name.length + end_of_name(object, section).length;
    buffer_reserve(&file->strings, size);
}

// One string serves as the three names in ".rela.text.f": of relocations, a section and a symbol.
static void name_sections(FileBuilder *file) {
    const ElfObject *object = file->object;
    file->section_names = arena_new(object->arena, uint32_t, object->sections.count);
    file->symbol_names = arena_zeroed(object->arena, uint32_t, object->labels.names.keys.count);
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const ElfSection *section = &object->sections.items[i];
        buffer_string(&file->strings, section->relocations.count ? relocation_prefix : "");
        file->section_names[i] = (uint32_t)file->strings.length;
        buffer_text(&file->strings, section->name);
        uint32_t end = add_string(file, end_of_name(object, section));
        if (section->key.ends_in_signature) {
            uint32_t signature = object->groups.items[section->key.group].signature;
            file->symbol_names[object->symbols.items[signature].name] = end;
        }
    }
}

static uint32_t name_symbol(FileBuilder *file, const ElfSymbol *symbol) {
    uint32_t *place = &file->symbol_names[symbol->name];
    if (!*place)
        *place = add_string(file, elf_symbol_name(file->object, symbol));
    return *place;
}

// ---- Sections ----

static void number_sections(FileBuilder *file) {
    ElfObject *object = file->object;
    uint32_t count = LARGE_INDICES_INDEX + object->groups.count + object->sections.count;
    array_for_each (section, &object->sections)
        count += section->relocations.count != 0;
    file->has_many_sections = count >= SHN_LORESERVE;
    file->first_group = LARGE_INDICES_INDEX + file->has_many_sections;
    file->section_count = file->first_group + object->groups.count;
    array_for_each (section, &object->sections) {
        section->index = file->section_count;
        file->section_count += 1 + (section->relocations.count != 0);
        file->needs_gnu_abi |= (section->key.flags & SHF_GNU_RETAIN) != 0;
        if (section->key.group == NO_INDEX)
            continue;
        for (uint32_t index = section->index; index < file->section_count; index++)
            array_push(object->arena, &object->groups.items[section->key.group].members, index);
    }
}

// ---- Symbols ----

// ELF names a group by a symbol, its signature. If the object would have no symbol of that name,
// this makes a local one.
static void find_signatures(ElfObject *object) {
    for (uint32_t i = 0; i < object->groups.count; i++) {
        Group *group = &object->groups.items[i];
        const ElfSymbol *named = &object->symbols.items[group->signature];
        if (named->state == SYMBOL_REFERENCE ||
            (named->state == SYMBOL_UNDEFINED && !named->is_needed))
            group->signature = add_symbol(
                object, (ElfSymbol){.home = i, .name = named->name, .state = SYMBOL_SIGNATURE});
        object->symbols.items[group->signature].is_needed = true;
    }
}

// Whether the symbol goes into the symbol table.
static bool is_listed(const ElfObject *object, const ElfSymbol *symbol) {
    if (symbol->state == SYMBOL_UNDEFINED)
        return symbol->is_needed || symbol->binding == STB_GLOBAL;
    return symbol->state != SYMBOL_REFERENCE &&
           (symbol->is_needed || symbol_is_for_linker(object, symbol));
}

static bool is_local(const ElfSymbol *symbol) {
    return symbol->binding == STB_LOCAL && symbol->state != SYMBOL_UNDEFINED;
}

// Appends to the symbol table. `section` is the index of the symbol's section, or 0 to keep the
// entry's own st_shndx, such as SHN_ABS.
static void add_entry(FileBuilder *file, Elf64_Sym entry, uint32_t section) {
    bool is_large = section >= SHN_LORESERVE;
    if (section)
        entry.st_shndx = is_large ? SHN_XINDEX : (uint16_t)section;
    *array_add(file->object->arena, &file->symbols) = entry;
    if (file->has_many_sections)
        array_push(file->object->arena, &file->large_indices, is_large ? section : 0);
}

static void list_symbol(FileBuilder *file, ElfSymbol *symbol) {
    const ElfObject *object = file->object;
    Elf64_Sym entry = {
        .st_other = symbol->other, .st_value = symbol->value, .st_size = symbol->size};
    unsigned binding = symbol->binding, type = symbol->type;
    uint32_t section = 0;
    if (symbol->name != NO_INDEX)
        entry.st_name = name_symbol(file, symbol);
    if (symbol->state == SYMBOL_PLACED) {
        entry.st_value = offset_of(object, symbol);
        section = section_of(object, symbol)->index;
        type = section_of(object, symbol)->key.flags & SHF_TLS ? STT_TLS : type;
    } else if (symbol->state == SYMBOL_SIGNATURE) {
        section = file->first_group + symbol->home;
    } else if (symbol->state == SYMBOL_UNDEFINED) {
        binding = binding == STB_WEAK ? STB_WEAK : STB_GLOBAL;
    } else {
        entry.st_shndx = symbol->state == SYMBOL_COMMON ? SHN_COMMON : SHN_ABS;
    }
    entry.st_info = (uint8_t)ELF64_ST_INFO(binding, type);
    file->needs_gnu_abi |= type == STT_GNU_IFUNC;
    symbol->index = file->symbols.count;
    add_entry(file, entry, section);
}

// Builds the symbol table, in which ELF wants the local symbols first.
static void list_symbols(FileBuilder *file) {
    ElfObject *object = file->object;
    Text source = object->source_name;
    add_entry(file, (Elf64_Sym){0}, 0);
    if (source.length && !memchr(source.bytes, 0, source.length))
        add_entry(file,
                  (Elf64_Sym){add_string(file, source), ELF64_ST_INFO(STB_LOCAL, STT_FILE),
                              .st_shndx = SHN_ABS},
                  0);
    array_for_each (symbol, &object->symbols)
        if (is_local(symbol) && is_listed(object, symbol))
            list_symbol(file, symbol);
    file->first_global = file->symbols.count;
    array_for_each (symbol, &object->symbols)
        if (!is_local(symbol) && is_listed(object, symbol))
            list_symbol(file, symbol);
}

// ---- Section headers ----

static void add_header(FileBuilder *file, Elf64_Shdr header) {
    *array_add(file->object->arena, &file->headers) = header;
}

static void add_table_header(FileBuilder *file, Elf64_Shdr header, size_t count,
                             size_t entry_size) {
    header.sh_size = count * entry_size;
    header.sh_entsize = entry_size;
    header.sh_addralign = MIN(entry_size, sizeof(uint64_t));
    add_header(file, header);
}

static void describe_section(FileBuilder *file, const ElfSection *section) {
    const ElfObject *object = file->object;
    const SectionKey *key = &section->key;
    uint32_t name = file->section_names[section - object->sections.items];
    const ElfSymbol *associate =
        key->associate == NO_INDEX ? NULL : &object->symbols.items[key->associate];
    if (associate && associate->state == SYMBOL_REFERENCE)
        associate = &object->symbols.items[associate->home];
    bool is_linked = associate && associate->state == SYMBOL_PLACED;
    add_header(file,
               (Elf64_Shdr){name, key->type, key->flags, section->address, .sh_size = section->size,
                            .sh_link = is_linked ? section_of(object, associate)->index : 0,
                            .sh_addralign = UINT64_C(1) << section->alignment_log2,
                            .sh_entsize = key->entry_size});
    if (section->relocations.count)
        add_table_header(file,
                         (Elf64_Shdr){name - (uint32_t)strlen(relocation_prefix), SHT_RELA,
                                      SHF_INFO_LINK | (key->flags & SHF_GROUP),
                                      .sh_link = SYMBOLS_INDEX, .sh_info = section->index},
                         section->relocations.count, sizeof(Elf64_Rela));
}

static void describe_sections(FileBuilder *file) {
    const ElfObject *object = file->object;
    add_header(file, (Elf64_Shdr){.sh_size = file->has_many_sections ? file->section_count : 0});
    add_header(file,
               (Elf64_Shdr){add_string(file, TEXT(".strtab")), SHT_STRTAB, .sh_addralign = 1});
    add_table_header(file,
                     (Elf64_Shdr){add_string(file, TEXT(".symtab")), SHT_SYMTAB,
                                  .sh_link = STRINGS_INDEX, .sh_info = file->first_global},
                     file->symbols.count, sizeof(Elf64_Sym));
    if (file->has_many_sections)
        add_table_header(file,
                         (Elf64_Shdr){add_string(file, TEXT(".symtab_shndx")), SHT_SYMTAB_SHNDX,
                                      .sh_link = SYMBOLS_INDEX},
                         file->symbols.count, sizeof(uint32_t));
    uint32_t group_name = object->groups.count ? add_string(file, TEXT(".group")) : 0;
    array_for_each (group, &object->groups)
        add_table_header(file,
                         (Elf64_Shdr){group_name, SHT_GROUP, .sh_link = SYMBOLS_INDEX,
                                      .sh_info = object->symbols.items[group->signature].index},
                         1 + (size_t)group->members.count, sizeof(uint32_t));
    array_for_each (section, &object->sections)
        describe_section(file, section);
    file->headers.items[STRINGS_INDEX].sh_size = file->strings.length;
}

// Returns where the table of headers goes.
static uint64_t place_sections(FileBuilder *file) {
    uint64_t end = sizeof(Elf64_Ehdr);
    for (uint32_t i = STRINGS_INDEX; i < file->headers.count; i++) {
        Elf64_Shdr *header = &file->headers.items[i];
        header->sh_offset = align_up(end, MIN(header->sh_addralign, MOST_FILE_ALIGNMENT));
        end = header->sh_offset + (header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
    }
    return align_up(end, sizeof(uint64_t));
}

// ---- Writing ----

static void flush(FileBuilder *file) {
    if (file->waiting.length)
        file->write(file->context, file->waiting.bytes, file->waiting.length);
    file->waiting.length = 0;
}

// Zeros fill the gap from what was written last.
static void write_at(FileBuilder *file, uint64_t offset, const void *bytes, size_t size) {
    size_t gap = offset - file->size;
    memset(buffer_reserve(&file->waiting, gap), 0, gap);
    file->waiting.length += gap;
    file->size = offset + size;
    if (file->waiting.length + size >= WRITE_BYTES)
        flush(file);
    if (size >= WRITE_BYTES)
        file->write(file->context, bytes, size);
    else if (size)
        buffer_bytes(&file->waiting, bytes, size);
}

static void write_table(FileBuilder *file, uint32_t index, const void *contents) {
    const Elf64_Shdr *header = &file->headers.items[index];
    write_at(file, header->sh_offset, contents, header->sh_size);
}

static void write_group(FileBuilder *file, uint32_t number) {
    const Group *group = &file->object->groups.items[number];
    uint32_t flags = group->deduplicates ? GRP_COMDAT : 0;
    write_at(file, file->headers.items[file->first_group + number].sh_offset, &flags, sizeof flags);
    write_at(file, file->size, group->members.items, group->members.count * sizeof(uint32_t));
}

static void write_section(FileBuilder *file, const ElfSection *section) {
    const ElfObject *object = file->object;
    uint64_t start = file->headers.items[section->index].sh_offset;
    for (uint32_t index = section->first_subsection; index != NO_INDEX;) {
        const Subsection *subsection = &object->subsections.items[index];
        if (!subsection->holds_only_zeros)
            write_at(file, start + subsection->start, subsection->bytes.bytes,
                     subsection->bytes.length);
        index = subsection->next;
    }
    array_for_each (relocation, &section->relocations)
        relocation->r_info =
            ELF64_R_INFO(object->symbols.items[ELF64_R_SYM(relocation->r_info)].index,
                         ELF64_R_TYPE(relocation->r_info));
    if (section->relocations.count)
        write_table(file, section->index + 1, section->relocations.items);
}

static void write_file_header(FileBuilder *file, uint64_t headers_offset) {
    Elf64_Ehdr header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                          file->needs_gnu_abi ? ELFOSABI_GNU : ELFOSABI_NONE},
                         ET_REL,
                         file->object->machine->number,
                         EV_CURRENT,
                         .e_shoff = headers_offset,
                         .e_ehsize = sizeof(Elf64_Ehdr),
                         .e_shentsize = sizeof(Elf64_Shdr),
                         .e_shnum = file->has_many_sections ? 0 : (uint16_t)file->section_count,
                         .e_shstrndx = STRINGS_INDEX};
    write_at(file, 0, &header, sizeof header);
}

// Builds the tables and gives each its offset first, so that the file can be written in one pass.
void write_elf_file(ElfObject *object, FileWriter *write, void *context) {
    FileBuilder file = {object, .strings = {.arena = object->arena}, .write = write,
                        .context = context, .waiting = {.arena = object->arena}};
    reserve_strings(&file);
    add_string(&file, TEXT(""));
    name_sections(&file);
    number_sections(&file);
    find_signatures(object);
    array_reserve(object->arena, &file.symbols, object->symbols.count);
    list_symbols(&file);
    array_reserve(object->arena, &file.headers, file.section_count);
    describe_sections(&file);
    uint64_t headers_offset = place_sections(&file);

    write_file_header(&file, headers_offset);
    write_table(&file, STRINGS_INDEX, file.strings.bytes);
    write_table(&file, SYMBOLS_INDEX, file.symbols.items);
    if (file.has_many_sections)
        write_table(&file, LARGE_INDICES_INDEX, file.large_indices.items);
    for (uint32_t i = 0; i < object->groups.count; i++)
        write_group(&file, i);
    array_for_each (section, &object->sections)
        write_section(&file, section);
    write_at(&file, headers_offset, file.headers.items, file.headers.count * sizeof(Elf64_Shdr));
    flush(&file);
}
