// Printing diagnostics. Text from the input is never sent to a terminal as control characters.
#include "messages.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// How much of a long line is shown on each side of the caret.
enum { CONTEXT_BYTES = 100 };

typedef struct Palette {
    const char *bold, *error, *warning, *caret, *plain;
} Palette;

void prepare_standard_streams(void) {
    // A descriptor that only names a path fails to read and write, as a closed one does.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/", O_PATH) != stream)
            exit(EXIT_FAILURE);
    // Each diagnostic is one write, so those of a parallel build do not mix.
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
}

static Palette choose_palette(void) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    if (!isatty(STDERR_FILENO) || !terminal || strcmp(terminal, "dumb") == 0 ||
        (refusal && refusal[0]))
        return (Palette){"", "", "", "", ""};
    return (Palette){"\33[0;1m", "\33[1;31m", "\33[1;35m", "\33[1;32m", "\33[0m"};
}

static void print_visibly(const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        fputc((byte < ' ' && byte != '\t') || byte == 0x7f ? '?' : byte, stderr);
    }
}

static bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

static void print_line_and_caret(const iselc_diagnostic *diagnostic, const Palette *palette) {
    const char *line = diagnostic->source_line;
    size_t length = diagnostic->source_line_length, caret = diagnostic->column - 1;
    size_t start = caret > CONTEXT_BYTES ? caret - CONTEXT_BYTES : 0;
    size_t end = length - caret > CONTEXT_BYTES ? caret + CONTEXT_BYTES : length;
    while (start < caret && continues_character(line[start]))
        start++;
    while (end > caret && end < length && continues_character(line[end]))
        end--;
    fputs(start ? "..." : "", stderr);
    print_visibly(line + start, end - start);
    fprintf(stderr, "%s\n%s", end < length ? "..." : "", start ? "   " : "");
    for (size_t i = start; i < caret; i++)
        if (!continues_character(line[i]))
            fputc(line[i] == '\t' ? '\t' : ' ', stderr);
    fprintf(stderr, "%s^%s\n", palette->caret, palette->plain);
}

static void print_place(const char *file_name, const iselc_diagnostic *diagnostic) {
    if (diagnostic->offset == ISELC_NO_OFFSET) {
        fputs("iselc", stderr);
        return;
    }
    print_visibly(file_name, strlen(file_name));
    if (diagnostic->line)
        fprintf(stderr, ":%zu:%zu", diagnostic->line, diagnostic->column);
    else
        fprintf(stderr, ": byte %zu", diagnostic->offset);
}

void print_diagnostic(const char *file_name, const iselc_diagnostic *diagnostic) {
    if (diagnostic->severity == ISELC_LISTING) {
        fputs(diagnostic->message, stderr);
        fflush(stderr);
        return;
    }
    Palette palette = choose_palette();
    bool is_error = diagnostic->severity == ISELC_ERROR;
    fputs(palette.bold, stderr);
    print_place(file_name, diagnostic);
    fprintf(stderr, ": %s%s:%s ", is_error ? palette.error : palette.warning,
            is_error ? "error" : "warning", palette.bold);
    print_visibly(diagnostic->message, strlen(diagnostic->message));
    fprintf(stderr, "%s\n", palette.plain);
    if (diagnostic->line)
        print_line_and_caret(diagnostic, &palette);
    fflush(stderr);
}

static void print_error(const char *format, va_list arguments) {
    char message[8192];
    vsnprintf(message, sizeof message, format, arguments);
    print_diagnostic("", &(iselc_diagnostic){.severity = ISELC_ERROR,
                                             .message = message,
                                             .offset = ISELC_NO_OFFSET});
}

bool complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return false;
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void *allocated(void *memory) {
    if (!memory)
        give_up("out of memory");
    return memory;
}
