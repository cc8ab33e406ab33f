// Unwind and line records as GNU assembly. The assembler builds the tables from these directives.
#include "object/gnu.h"

// ---- Unwinding ----

static inline void print_register_and_offset(Buffer *out, const char *directive,
                                             const CfiRecord *record) {
    buffer_string(out, directive);
    buffer_unsigned(out, record->reg);
    buffer_string(out, ", ");
    buffer_signed(out, record->offset);
    buffer_char(out, '\n');
}

static void print_encoded_pointer(Buffer *out, const char *directive, PointerEncoding encoding,
                                  Label label) {
    buffer_string(out, directive);
    buffer_hex(out, encoding);
    buffer_char(out, ',');
    print_label(out, label);
    buffer_char(out, '\n');
}

// No directive has the meaning of CFI_DISPLACED, so this gives the bytes of DWARF's instruction.
static void print_displaced(Buffer *out, const CfiRecord *record) {
    enum { DW_CFA_val_expression = 0x16, DW_OP_breg0 = 0x70, LEB128_BITS = 0x7f };
    buffer_format(out, "\t.cfi_escape %#x, %u, 2, %#x, %#x\n", DW_CFA_val_expression, record->reg,
                  DW_OP_breg0 + record->reg, (unsigned)record->offset & LEB128_BITS);
}

// Spells a record of call frame information as its .cfi directive.
void gnu_cfi(Object object, const CfiRecord *record) {
    Buffer *out = object.out;
    switch (record->kind) {
    case CFI_FOR_DEBUGGER: buffer_string(out, "\t.cfi_sections .debug_frame\n"); break;
    case CFI_START: buffer_string(out, "\t.cfi_startproc\n"); break;
    case CFI_END: buffer_string(out, "\t.cfi_endproc\n"); break;
    case CFI_PERSONALITY:
        print_encoded_pointer(out, "\t.cfi_personality ", ENCODING_RELATIVE_INDIRECT,
                              record->label);
        break;
    case CFI_EXCEPTION_TABLE:
        print_encoded_pointer(out, "\t.cfi_lsda ", ENCODING_RELATIVE, record->label);
        break;
    case CFI_DEFINE_CFA: print_register_and_offset(out, "\t.cfi_def_cfa ", record); break;
    case CFI_CFA_OFFSET:
        buffer_string(out, "\t.cfi_def_cfa_offset ");
        buffer_signed(out, record->offset);
        buffer_char(out, '\n');
        break;
    case CFI_SAVED: print_register_and_offset(out, "\t.cfi_offset ", record); break;
    case CFI_RESTORED: print_line_with_number(out, "\t.cfi_restore ", record->reg); break;
    case CFI_DISPLACED: print_displaced(out, record); break;
    case CFI_REMEMBER_STATE: buffer_string(out, "\t.cfi_remember_state\n"); break;
    case CFI_RESTORE_STATE: buffer_string(out, "\t.cfi_restore_state\n"); break;
    case CFI_TOGGLE_SIGNED: buffer_string(out, "\t.cfi_negate_ra_state\n"); break;
    case CFI_SECOND_KEY: buffer_string(out, "\t.cfi_b_key_frame\n"); break;
    }
}

static void print_registers(Buffer *out, const EhabiRecord *record) {
    for (uint32_t i = 0; i < record->register_count; i++) {
        if (i)
            buffer_string(out, ", ");
        buffer_text(out, record->registers[i]);
    }
}

void gnu_ehabi(Object object, const EhabiRecord *record) {
    Buffer *out = object.out;
    switch (record->kind) {
    case EHABI_START: buffer_string(out, "\t.fnstart\n"); break;
    case EHABI_END: buffer_string(out, "\t.fnend\n"); break;
    case EHABI_CANNOT_UNWIND: buffer_string(out, "\t.cantunwind\n"); break;
    case EHABI_PERSONALITY:
        begin_line_about(out, "\t.personality ", record->label);
        buffer_string(out, "\n\t.handlerdata\n");
        break;
    case EHABI_PUSH_WORDS:
    case EHABI_PUSH_DOUBLES:
        buffer_string(out, record->kind == EHABI_PUSH_WORDS ? "\t.save {" : "\t.vsave {");
        print_registers(out, record);
        buffer_string(out, "}\n");
        break;
    case EHABI_ALLOCATE: print_line_with_number(out, "\t.pad #", (uint64_t)record->offset); break;
    case EHABI_FRAME_POINTER:
        buffer_string(out, "\t.setfp ");
        print_registers(out, record);
        print_line_with_number(out, ", #", (uint64_t)record->offset);
        break;
    }
}

// ---- Lines ----

static void print_file(Buffer *out, uint32_t number, const Text *directory, Text name) {
    buffer_string(out, "\t.file ");
    buffer_unsigned(out, number);
    if (directory) {
        buffer_char(out, ' ');
        print_string(out, *directory);
    }
    buffer_char(out, ' ');
    print_string(out, name);
    buffer_char(out, '\n');
}

// Naming a file 0 is what asks the assembler for DWARF 5, and file 1 repeats it for older tools.
// Clang's assembler drops a file that comes after file 0 and is spelt like it, so file 1 is spelt
// as a directory and a name. If its path has no directory to split off, it comes first instead.
static void print_main_file(Buffer *out, const LineFiles *files) {
    Text path = files->paths[0], name = path;
    for (Text rest = path; rest.length;)
        name = text_take_until(&rest, '/');
    uint32_t start = (uint32_t)(name.bytes - path.bytes);
    if (!start)
        print_file(out, 1, NULL, path);
    print_file(out, 0, &files->directory, path);
    if (start)
        print_file(out, 1, &(Text){path.bytes, MAX(start - 1, 1)}, name);
}

void gnu_line_files(Object object, const LineFiles *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (i == 0 && files->dwarf_version >= 5)
            print_main_file(object.out, files);
        else
            print_file(object.out, i + 1, NULL, files->paths[i]);
    }
}

// is_stmt holds until it is given again.
void gnu_line(Object object, const LineRecord *row, const LineRecord *previous) {
    Buffer *out = object.out;
    buffer_string(out, "\t.loc ");
    buffer_unsigned(out, row->file);
    buffer_char(out, ' ');
    buffer_unsigned(out, row->line);
    buffer_char(out, ' ');
    buffer_unsigned(out, row->column);
    if (row->ends_prologue)
        buffer_string(out, " prologue_end");
    if (!previous || row->is_statement != previous->is_statement)
        buffer_string(out, row->is_statement ? " is_stmt 1" : " is_stmt 0");
    if (row->discriminator) {
        buffer_string(out, " discriminator ");
        buffer_unsigned(out, row->discriminator);
    }
    buffer_char(out, '\n');
}
