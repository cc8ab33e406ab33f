// A program's own assembly is copied as it stands, but for what GNU as would read differently from
// LLVM's assembler. That one starts afresh for each piece, while GNU as reads one long text, so
// whatever mode a piece switches to is undone after it. Macros and symbols last in both.
#include "emit/foreign_text.h"

#include "assemble/stream.h"
#include "emit/line_markers.h"
#include "emit/sections.h"
#include "machine/inline_asm.h"
#include "target/asm_syntax.h"
#include "target/subtarget.h"

typedef struct Piece {
    Buffer *out;
    const Compilation *compilation;
    const Target *target;
    Text text;
    const MachineFunction *machine; // these two are NULL for the module's own assembly
    const MachineInstruction *instruction;
    bool is_intel_dialect;
    uint32_t changed_modes; // a bit for each of the target's
    bool changes_features, changes_syntax, changes_macro_syntax;
    bool leaves_section; // it may end in another than it began in
} Piece;

static Cursor start_of(const Piece *piece) {
    return (Cursor){piece->text.bytes, piece->text.bytes + piece->text.length};
}

static AsmClause take_clause(const Piece *piece, Cursor *text) {
    return asm_take_clause(text, piece->target->platform->assembly->comment);
}

// ---- What a piece changes ----

// A piece that leaves a section pushed is taken to know what it is doing.
static void find_changes(Piece *piece) {
    const InlineAsmHooks *hooks = piece->target->isa->inline_asm;
    const AssemblerMode *modes = hooks->modes;
    int pushed = 0;
    for (Cursor text = start_of(piece); text.at != text.end;) {
        Text word = take_clause(piece, &text).word;
        if (!text_starts_with(word, "."))
            continue;
        for (unsigned i = 0; modes[i].directives; i++)
            piece->changed_modes |= (uint32_t)asm_word_is(word, modes[i].directives) << i;
        piece->changes_features |=
            hooks->feature_directives && asm_word_is(word, hooks->feature_directives);
        piece->changes_syntax |= asm_word_is(word, ".intel_syntax .att_syntax");
        piece->changes_macro_syntax |= asm_word_is(word, ".altmacro");
        pushed += asm_word_is(word, ".pushsection") - asm_word_is(word, ".popsection");
        if (pushed == 0 && asm_word_is(word, ".section .subsection .text .data .bss .previous"))
            piece->leaves_section = !asm_word_is(word, ".previous");
    }
    piece->leaves_section &= pushed == 0;
}

static void save_modes(const Piece *piece) {
    const AssemblerMode *modes = piece->target->isa->inline_asm->modes;
    for (unsigned i = 0; modes[i].directives; i++)
        if (piece->changed_modes >> i & 1)
            buffer_string(piece->out, modes[i].before);
}

static void restore_modes(const Piece *piece, const Subtarget *subtarget) {
    const InlineAsmHooks *hooks = piece->target->isa->inline_asm;
    if (piece->changes_features)
        buffer_text(piece->out, subtarget->directives);
    for (unsigned i = 0; hooks->modes[i].directives; i++)
        if (piece->changed_modes >> i & 1)
            buffer_string(piece->out, hooks->modes[i].after);
    if (piece->changes_syntax && hooks->leave_intel_syntax)
        buffer_string(piece->out, hooks->leave_intel_syntax);
    if (piece->changes_macro_syntax)
        buffer_string(piece->out, "\t.noaltmacro\n");
}

// ---- Copying ----

// In Intel's dialect, 0FFh is a hexadecimal number. Strings hold none.
static void print_intel_arguments(Buffer *out, Text arguments) {
    const char *end = arguments.bytes + arguments.length;
    for (const char *start = arguments.bytes, *after; start != end; start = after) {
        const char *digits = start;
        while (digits != end && isxdigit((unsigned char)*digits))
            digits++;
        for (after = digits; after != end && asm_is_in_name(*after);)
            after++;
        if (isdigit((unsigned char)*start) && after == digits + 1 && tolower(*digits) == 'h') {
            buffer_format(out, "0x%.*s", (int)(digits - start), start);
            continue;
        }
        after = *start == '"' ? end : MAX(after, start + 1);
        buffer_bytes(out, start, (size_t)(after - start));
    }
}

// To GNU as, `//` may be a division, and a bare .intel_syntax wants registers to keep their prefix.
static void print_clause(const Piece *piece, const AsmClause *clause) {
    Buffer *out = piece->out;
    buffer_text(out, clause->labels);
    buffer_text(out, clause->word);
    (piece->is_intel_dialect ? print_intel_arguments : buffer_text)(out, clause->arguments);
    if (asm_word_is(clause->word, ".intel_syntax") && !asm_trimmed(clause->arguments).length)
        buffer_string(out, " noprefix");
    if (!text_starts_with(clause->comment, "//"))
        buffer_text(out, clause->comment);
    buffer_char(out, clause->end == ';' ? ';' : '\n');
}

static void mark_line(const Piece *piece, uint32_t line) {
    if (piece->machine)
        mark_function_assembly(piece->out, piece->machine, piece->instruction);
    else
        mark_module_assembly(piece->out, piece->compilation, line);
}

// GNU as would read on into the compiled code, and might drop that in silence.
static _Noreturn void refuse_unclosed(const Piece *piece) {
    const IndexArray *lines = &piece->compilation->module->assembly_locations;
    Location location = piece->instruction
                            ? machine_location(piece->machine, piece->instruction->origin)
                        : lines->count ? array_last(lines)
                                       : NO_LOCATION;
    fail_at(piece->out->arena->failure, location,
            "this assembly ends within a comment or a string");
}

// A statement may span lines, within a comment.
static void print_piece(const Piece *piece) {
    AsmClause clause = {.end = '\n'};
    uint32_t line = 0;
    for (Cursor text = start_of(piece); text.at != text.end;) {
        const char *start = text.at;
        if (clause.end == '\n')
            mark_line(piece, line);
        clause = take_clause(piece, &text);
        print_clause(piece, &clause);
        for (; start != text.at; start++)
            line += *start == '\n';
    }
    if (!clause.end && piece->text.bytes[piece->text.length - 1] == '\n')
        refuse_unclosed(piece);
    if (clause.end == ';')
        buffer_char(piece->out, '\n');
    end_line_markers(piece->out, piece->compilation);
}

static void print_in_dialect(Piece *piece) {
    if (piece->is_intel_dialect) {
        buffer_string(piece->out, piece->target->isa->inline_asm->enter_intel_syntax);
        piece->changes_syntax = true;
    }
    print_piece(piece);
}

static void write_as_excerpt(Piece piece) {
    const Subtarget *subtarget = piece.machine->global->subtarget;
    Buffer *records = piece.out, text = {.arena = piece.machine->arena};
    piece.out = &text;
    buffer_text(&text, subtarget->directives);
    print_in_dialect(&piece);
    restore_modes(&piece, subtarget);
    write_excerpt(records, buffer_contents(&text));
}

// The built-in assembler reads no assembly. GNU as must have the piece, or else the whole module.
static void leave_to_assembler(const Piece *piece, Location location) {
    const char *comment = piece->target->platform->assembly->comment;
    if (asm_says_nothing(piece->text, comment))
        return;
    if (piece->machine && piece->compilation->takes_excerpts &&
        asm_has_only_instructions(piece->text, comment))
        write_as_excerpt(*piece);
    else
        write_need_for_assembler(piece->out, location);
}

// Pieces in a row may share the work of filling another section. Compiled code never goes there.
static bool is_followed_by_assembly(const Printer *printer, const MachineInstruction *instruction) {
    const MachineBlock *block = printer->block;
    return instruction + 1 != block->instructions + block->instruction_count &&
           instruction[1].opcode == MACHINE_INLINE_ASM;
}

void print_function_assembly(Printer *printer, const MachineInstruction *instruction, Text text) {
    Piece piece = {printer->out,
                   printer->machine->compilation,
                   printer->machine->target,
                   text,
                   printer->machine,
                   instruction,
                   .is_intel_dialect = asm_statement_of(instruction)->source->is_intel_syntax};
    if (printer->encoder) {
        leave_to_assembler(&piece, machine_location(printer->machine, instruction->origin));
        return;
    }
    find_changes(&piece);
    save_modes(&piece);
    print_in_dialect(&piece);
    if (piece.leaves_section && !is_followed_by_assembly(printer, instruction)) {
        Section section = section_of_code(printer->machine);
        object_section(printer->object, &section);
    }
    restore_modes(&piece, printer->machine->global->subtarget);
}

// Whatever is printed next chooses its own section. The text may use what -mcpu or -mattr allows,
// or without those, what the first function may.
void print_module_assembly(Object object, const Compilation *compilation) {
    Buffer *out = object_assembly(object);
    Piece piece = {out, compilation, compilation->target, .text = compilation->module->assembly};
    if (compilation->encoder) {
        const IndexArray *lines = &compilation->module->assembly_locations;
        leave_to_assembler(&piece, lines->count ? lines->items[0] : NO_LOCATION);
        return;
    }
    find_changes(&piece);
    if (compilation->options->cpu || compilation->options->features) {
        buffer_text(out, compilation->subtarget->additions);
        piece.changes_features = true;
    }
    object_section(object, &(Section){.kind = SECTION_TEXT});
    save_modes(&piece);
    print_piece(&piece);
    restore_modes(&piece, compilation->usual_subtarget);
}
