// Holding streams back until GNU as has encoded their excerpts.
#include "assemble/excerpts.h"

#include "assemble/function.h"

typedef struct StreamReader {
    const char *at, *end;
    Text whole; // the record that was taken last, as it stands in the stream
    Record record;
    RecordParts parts;
} StreamReader;

static StreamReader read_stream(const char *bytes, size_t length) {
    return (StreamReader){bytes, .end = bytes + length};
}

// Takes a record or an instruction, whose `kind` is then its length. Returns false at the end of
// the stream.
static bool take_next(StreamReader *reader) {
    const char *start = reader->at;
    if (start == reader->end)
        return false;
    reader->record.kind = (uint8_t)*start;
    reader->at = at_instruction(start) ? start + 1 + reader->record.kind
                                       : take_record(start, &reader->record, &reader->parts);
    reader->whole = (Text){start, (uint32_t)(reader->at - start)};
    return true;
}

// ---- Holding ----

static void add_excerpt(Excerpts *excerpts, Text text) {
    Object assembly = {excerpts->format, &excerpts->assembly};
    Label start = module_label(TAG_MEASURED, 2 * excerpts->count);
    Label end = module_label(TAG_MEASURED, 2 * excerpts->count + 1);
    object_value(assembly, sizeof(uint32_t), distance_value(start, end));
    object_label(assembly, start);
    buffer_text(assembly.out, text);
    object_label(assembly, end);
    excerpts->count++;
}

static void gather_excerpts(ElfObject *object, Excerpts *excerpts, StreamReader reader) {
    const Record *record = &reader.record;
    while (!object->needs_assembler && take_next(&reader)) {
        if (record->kind == RECORD_UNRELAXED)
            gather_excerpts(object, excerpts,
                            read_stream(record->bytes.bytes, record->bytes.length));
        else if (record->kind == RECORD_EXCERPT)
            add_excerpt(excerpts, record->bytes);
        else if (record->kind == RECORD_ASSEMBLY)
            object->needs_assembler = true;
    }
}

void merge_or_hold(ElfObject *object, Excerpts *excerpts, const Buffer *stream) {
    size_t merged = excerpts->held.length ? 0 : merge_stream(object, stream->bytes, stream->length);
    if (merged == stream->length)
        return;
    gather_excerpts(object, excerpts, read_stream(stream->bytes + merged, stream->length - merged));
    buffer_bytes(&excerpts->held, stream->bytes + merged, stream->length - merged);
}

// ---- Taking the bytes from GNU as ----

static bool copy_part(void *to, Text file, uint64_t offset, size_t size) {
    if (offset > file.length || size > file.length - offset)
        return false;
    memcpy(to, file.bytes + offset, size);
    return true;
}

// Gives the file's one section of code, or nothing if the file has a relocation.
static Text finished_code_in(Text file, const ElfMachine *machine) {
    Elf64_Ehdr header;
    Elf64_Shdr section;
    Text code = {0};
    if (!copy_part(&header, file, 0, sizeof header) || header.e_machine != machine->number)
        return (Text){0};
    for (unsigned i = 0; i < header.e_shnum; i++) {
        if (!copy_part(&section, file, header.e_shoff + i * sizeof section, sizeof section) ||
            section.sh_type == SHT_RELA)
            return (Text){0};
        if ((section.sh_flags & SHF_EXECINSTR) && section.sh_offset <= file.length &&
            section.sh_size <= file.length - section.sh_offset)
            code = (Text){file.bytes + section.sh_offset, (uint32_t)section.sh_size};
    }
    return code;
}

// Takes the next excerpt's bytes off `code`, and writes them as instructions.
static bool write_excerpt_bytes(Buffer *records, Text *code) {
    uint32_t size;
    if (!copy_part(&size, *code, 0, sizeof size) || size > code->length - sizeof size)
        return false;
    const char *at = code->bytes + sizeof size, *end = at + size;
    for (size_t step; at != end; at += step) {
        step = MIN((size_t)(end - at), LONGEST_INSTRUCTION);
        uint8_t *start = begin_instruction(records);
        end_instruction(records, start, mempcpy(start, at, step));
    }
    *code = (Text){end, code->length - (uint32_t)sizeof size - size};
    return true;
}

// Puts the bytes from `code` in place of a function's excerpts, and then assembles and merges it.
static void merge_unrelaxed(ElfObject *object, const Record *function, Text *code, Arena *scratch) {
    const ObjectFormat format = {&stream_writer, .machine = object->machine};
    Buffer records = {.arena = scratch}, stream = {.arena = scratch};
    StreamReader reader = read_stream(function->bytes.bytes, function->bytes.length);
    while (take_next(&reader)) {
        if (reader.record.kind != RECORD_EXCERPT)
            buffer_text(&records, reader.whole);
        else if (!write_excerpt_bytes(&records, code))
            object->needs_assembler = true;
    }
    assemble_function((Object){&format, &stream}, &records, function->detail);
    merge_stream(object, stream.bytes, stream.length);
    arena_reset(scratch);
}

void merge_with_excerpts(ElfObject *object, Excerpts *excerpts, Text file, Arena *scratch) {
    Text code = finished_code_in(file, object->machine);
    StreamReader reader = read_stream(excerpts->held.bytes, excerpts->held.length);
    excerpts->held.length = 0;
    while (!object->needs_assembler && take_next(&reader)) {
        merge_unrelaxed(object, &reader.record, &code, scratch);
        reader.at += merge_stream(object, reader.at, (size_t)(reader.end - reader.at));
    }
}
