// Bounding the size of inline assembly, so that branches over it reach.
#include "machine/inline_asm.h"
#include "support/cursor.h"

enum {
    INSTRUCTION_SIZE = 8,  // a pseudo-instruction may stand for two real ones
    DATUM_SIZE = 16,       // the widest item of a list of data
    UNKNOWN_SIZE = 1 << 20 // beyond the reach of any conditional branch
};

static void skip_blanks(Cursor *cursor) {
    while (cursor->at != cursor->end && isspace((unsigned char)*cursor->at))
        cursor->at++;
}

// A directive's first argument, if that is a plain decimal number.
static uint64_t read_count(Cursor *line) {
    skip_blanks(line);
    uint32_t count = cursor_decimal(line);
    skip_blanks(line);
    return line->at == line->end || *line->at == ',' ? MIN(count, UNKNOWN_SIZE) : UNKNOWN_SIZE;
}

static void skip_labels(Cursor *line) {
    skip_blanks(line);
    for (Cursor word = *line; word.at != word.end && !isspace((unsigned char)*word.at);) {
        // The colon of ${:uid} or ${0:c} ends no label.
        if (*word.at++ == ':' && (word.at == word.end || !isalpha((unsigned char)*word.at))) {
            skip_blanks(&word);
            *line = word;
        }
    }
}

static uint64_t directive_size(Cursor line) {
    if (cursor_accept(&line, ".space") || cursor_accept(&line, ".skip") ||
        cursor_accept(&line, ".zero") || cursor_accept(&line, ".balign") ||
        cursor_accept(&line, ".nops"))
        return read_count(&line);
    if (cursor_accept(&line, ".fill"))
        return read_count(&line) * sizeof(uint64_t);
    if (cursor_accept(&line, ".p2align") || cursor_accept(&line, ".align")) {
        uint64_t exponent = read_count(&line);
        return UINT64_C(1) << MIN(exponent, floor_log2(UNKNOWN_SIZE));
    }
    if (cursor_accept(&line, ".inc") || cursor_accept(&line, ".irp") ||
        cursor_accept(&line, ".macro") || cursor_accept(&line, ".org"))
        return UNKNOWN_SIZE;
    uint64_t size = DATUM_SIZE + (uint64_t)(line.end - line.at); // enough for any string
    for (; line.at != line.end; line.at++)
        size += *line.at == ',' ? DATUM_SIZE : 0;
    return size;
}

uint32_t inline_asm_size(const MachineInstruction *instruction) {
    Text text = asm_statement_of(instruction)->source->text;
    uint64_t size = 0;
    uint64_t repeats = 1; // of all the .rept blocks since the outermost began
    int depth = 0;
    for (uint32_t start = 0, end = 0; start < text.length && size < UNKNOWN_SIZE; start = ++end) {
        while (end < text.length && text.bytes[end] != '\n' && text.bytes[end] != ';')
            end++;
        Cursor line = {text.bytes + start, text.bytes + end};
        skip_labels(&line);
        if (cursor_accept(&line, ".rept")) {
            uint64_t count = read_count(&line);
            repeats = MIN(repeats * MAX(count, 1), UNKNOWN_SIZE);
            depth++;
        } else if (cursor_accept(&line, ".endr")) {
            repeats = --depth > 0 ? repeats : 1;
        } else if (line.at != line.end) {
            size += repeats * (*line.at == '.' ? directive_size(line) : INSTRUCTION_SIZE);
        }
    }
    return (uint32_t)align_up(MIN(size, UNKNOWN_SIZE), 4);
}
