// From a file to its statements: comments go, continued lines are joined and loops are unrolled.
#include <ctype.h>

#include "scan.h"

typedef ARRAY(Statement) Statements;

// ---- Lines ----

typedef struct Nesting {
    bool in_quotes;
    int braces;
} Nesting;

// Where the line's comment starts, or `end`.
static const char *find_comment(const char *at, const char *end, Nesting *nesting) {
    for (; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            nesting->in_quotes = !nesting->in_quotes;
        else if (!nesting->in_quotes && *at == '#' && nesting->braces <= 0)
            break;
        else if (!nesting->in_quotes)
            nesting->braces += (*at == '{') - (*at == '}');
    }
    return at;
}

static unsigned indentation(const char *line) {
    unsigned column = 0;
    for (; *line == ' ' || *line == '\t'; line++)
        column = *line == ' ' ? column + 1 : (column / 8 + 1) * 8;
    return column;
}

static bool begins_with(const char *text, const char *keyword) {
    size_t length = strlen(keyword);
    return strncmp(text, keyword, length) == 0 &&
           (!text[length] || isspace((unsigned char)text[length]) || text[length] == '#');
}

// Cuts a file into statements, without their comments. A line that is indented further than the
// first line of a statement continues it, except that `for` and `end` always stand alone.
static Statements join_lines(Generator *generator, const char *file, const char *contents) {
    Statements statements = {0};
    unsigned open_indentation = UINT32_MAX; // a line with more continues the last statement
    Nesting nesting = {0};
    unsigned number = 1;
    for (const char *line = contents, *next; *line; line = next + (*next != '\0'), number++) {
        next = line + strcspn(line, "\n");
        const char *start = line + strspn(line, " \t\r");
        if (start == next || *start == '#')
            continue;
        bool is_loop = begins_with(start, "for") || begins_with(start, "end");
        bool continues = !is_loop && indentation(line) > open_indentation;
        if (!continues)
            nesting = (Nesting){0};
        const char *end = find_comment(start, next, &nesting);
        while (isspace((unsigned char)end[-1]))
            end--;
        const char *text = substring(generator, start, end);
        if (continues) {
            Statement *last = &array_last(&statements);
            last->text = format(generator, "%s %s", last->text, text);
        } else {
            array_push(generator->arena, &statements,
                       (Statement){text, file, number, indentation(line)});
            open_indentation = is_loop ? UINT32_MAX : indentation(line);
        }
    }
    return statements;
}

// ---- Replacing a loop's names ----

typedef struct Scope {
    Words names;
    const char *const *row;
    const struct Scope *outer;
} Scope;

static const char *look_up(const Scope *scope, const char *name) {
    for (; scope; scope = scope->outer) {
        uint32_t index = find_name(&scope->names, name);
        if (index != NOT_FOUND)
            return scope->row[index];
    }
    return NULL;
}

static uint64_t compute_factor(Generator *generator, const Scope *scope) {
    const char *name = scan_name(generator);
    const char *word = look_up(scope, name);
    return (uint64_t)number_from(generator, word ? word : name);
}

static uint64_t compute_product(Generator *generator, const Scope *scope) {
    uint64_t value = compute_factor(generator, scope);
    while (peek(generator) && strchr("*/%", peek(generator))) {
        char operation = *generator->cursor++;
        uint64_t factor = compute_factor(generator, scope);
        if (operation == '*')
            value *= factor;
        else if (factor == 0)
            reject(generator, "division by zero");
        else
            value = operation == '/' ? value / factor : value % factor;
    }
    return value;
}

static int64_t compute_sum(Generator *generator, const Scope *scope) {
    uint64_t value = compute_product(generator, scope);
    while (!accept(generator, ")")) {
        if (accept(generator, "+"))
            value += compute_product(generator, scope);
        else if (accept(generator, "-"))
            value -= compute_product(generator, scope);
        else
            reject_expecting(generator, "an operator or ')'");
    }
    return (int64_t)value;
}

// Whether one of the scope's names comes before the next closing parenthesis.
static bool mentions_scope(Generator *generator, const Scope *scope) {
    const char *start = generator->cursor;
    bool found = false;
    while (!found && *generator->cursor && *generator->cursor != ')') {
        if (is_name_character(*generator->cursor))
            found = look_up(scope, scan_name(generator));
        else
            generator->cursor++;
    }
    generator->cursor = start;
    return found;
}

// What the text after a dollar sign stands for, or NULL if it is not the loop's.
static const char *replacement(Generator *generator, const Scope *scope) {
    if (is_name_character(*generator->cursor))
        return look_up(scope, scan_name(generator));
    if (!accept_suffix(generator, '(') || !mentions_scope(generator, scope))
        return NULL;
    const char *start = generator->cursor;
    if (is_name_character(peek(generator))) {
        const char *word = look_up(scope, scan_name(generator));
        if (accept(generator, ")"))
            return word;
    }
    generator->cursor = start;
    return number_in_c(generator, compute_sum(generator, scope));
}

static Statement replace_names(Generator *generator, Statement statement, const Scope *scope) {
    Buffer out = {.arena = generator->arena};
    begin_statement(generator, statement);
    while (*generator->cursor) {
        const char *at = generator->cursor++;
        const char *word = *at == '$' ? replacement(generator, scope) : NULL;
        if (word) {
            buffer_string(&out, word);
        } else {
            buffer_char(&out, *at);
            generator->cursor = at + 1;
        }
    }
    statement.text = buffer_terminated(&out);
    return statement;
}

// ---- Loops ----

// Appends the words of each row up to the end of the statement.
static void read_rows(Generator *generator, unsigned width, Words *words) {
    while (peek(generator)) {
        uint32_t before = words->count;
        if (accept(generator, "(")) {
            while (!accept(generator, ")"))
                array_push(generator->arena, words, scan_word(generator));
        } else if (width == 1) {
            append_range(generator, words, scan_word(generator));
            continue;
        }
        if (words->count - before != width)
            reject(generator, "each row must be %u words in parentheses", width);
    }
}

static const Statement *find_loop_end(Generator *generator, const Statement *header,
                                      const Statement *end) {
    int depth = 0;
    for (const Statement *statement = header; statement != end; statement++) {
        depth += begins_with(statement->text, "for") - same(statement->text, "end");
        if (depth == 0)
            return statement;
    }
    reject(generator, "this 'for' has no 'end'");
}

static void unroll(Generator *generator, const Statement *start, const Statement *end,
                   const Scope *scope);

// The cursor is after the `for` of the header.
static void unroll_loop(Generator *generator, const Statement *header, const Statement *end,
                        const Scope *outer) {
    Scope scope = {.outer = outer};
    do
        array_push(generator->arena, &scope.names, scan_name(generator));
    while (!accept_keyword(generator, "in"));
    Words words = {0};
    read_rows(generator, scope.names.count, &words);
    const Statement *body = header + 1;
    // Lines that are indented more than the body continue the header.
    while (body < end && body->indentation > end[-1].indentation) {
        begin_statement(generator, replace_names(generator, *body++, outer));
        read_rows(generator, scope.names.count, &words);
    }
    for (uint32_t i = 0; i < words.count; i += scope.names.count) {
        scope.row = &words.items[i];
        unroll(generator, body, end, &scope);
    }
}

static void unroll(Generator *generator, const Statement *start, const Statement *end,
                   const Scope *scope) {
    for (const Statement *at = start; at != end; at++) {
        Statement statement = replace_names(generator, *at, scope);
        begin_statement(generator, statement);
        if (accept_keyword(generator, "for")) {
            const Statement *loop_end = find_loop_end(generator, at, end);
            unroll_loop(generator, at, loop_end, scope);
            at = loop_end;
        } else if (accept_keyword(generator, "end")) {
            reject(generator, "this 'end' has no 'for'");
        } else if (peek(generator)) {
            array_push(generator->arena, &generator->statements, statement);
        }
    }
}

void read_source(Generator *generator, const char *file, const char *contents) {
    const char byte_order_mark[] = "\xef\xbb\xbf";
    if (text_starts_with(text_from(contents), byte_order_mark))
        contents += strlen(byte_order_mark);
    Statements statements = join_lines(generator, file, contents);
    if (statements.count)
        unroll(generator, statements.items, statements.items + statements.count, NULL);
}
