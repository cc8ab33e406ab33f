// The front end of a small Lisp. It reads a program from its input and prints the IR, in one pass.
//
//     program     (define (NAME PARAMETER...) EXPRESSION...) ...
//     expression  NUMBER | nil | PARAMETER | (NAME EXPRESSION...) | (set PARAMETER EXPRESSION)
//                 | (if EXPRESSION EXPRESSION EXPRESSION) | (while EXPRESSION EXPRESSION...)
//
// It knows nothing of the collector, except that a value has the type of a reference and that a
// function has a `gc`. It checks neither types nor the number of a call's arguments.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFERENCE "ptr addrspace(1)"

enum { LONGEST_WORD = 63, MOST_ARGUMENTS = 16 };

typedef struct Word {
    char text[LONGEST_WORD + 1]; // a parenthesis, a number or a name; empty at the end of the input
} Word;

static Word token;
static int line = 1;
static int serial; // values are %vN and blocks are %bN. In each function, %v0 is nil
static int block;  // that is being printed

// ---- Reading ----

static _Noreturn void fail(const char *complaint) {
    fprintf(stderr, "line %d, at '%s': %s\n", line, token.text, complaint);
    exit(1);
}

// A name holds nothing that would need an escape in the IR.
static bool is_in_word(int c) {
    return c > 0 && (isalnum(c) || strchr("+-*/<=>?!", c));
}

// Moves on to the next token, and gives the one before it.
static Word advance(void) {
    Word taken = token;
    int c = getchar();
    for (bool in_comment = false; c != EOF && (in_comment || isspace(c) || c == ';');
         c = getchar()) {
        in_comment = c == ';' || (in_comment && c != '\n');
        line += c == '\n';
    }
    token = (Word){{(char)(c == EOF ? 0 : c)}};
    if (c == EOF || c == '(' || c == ')')
        return taken;
    if (!is_in_word(c))
        fail("this character has no meaning");
    for (int length = 1; is_in_word(c = getchar()); token.text[length++] = (char)c)
        if (length == LONGEST_WORD)
            fail("this word is too long");
    ungetc(c, stdin);
    return taken;
}

static bool take(const char *text) {
    bool is_next = strcmp(token.text, text) == 0;
    if (is_next)
        advance();
    return is_next;
}

static void expect(const char *text) {
    if (!take(text))
        fail(*text == ')' ? "expected ')'" : "expected a definition");
}

static Word take_name(void) {
    if (!is_in_word(token.text[0]))
        fail("expected a name");
    return advance();
}

// ---- Expressions. Each function prints the code, and gives the number of the value. ----

static int expression(void);

static void start_block(int number) {
    printf("b%d:\n", block = number);
}

// Reads a condition, and branches on it.
static void branch(int if_true, int if_false) {
    int value = expression(), test = ++serial;
    printf("  %%v%d = icmp ne " REFERENCE " %%v%d, null\n", test, value);
    printf("  br i1 %%v%d, label %%b%d, label %%b%d\n", test, if_true, if_false);
}

// Up to and including a closing parenthesis. The value is that of the last.
static int sequence(void) {
    int value = 0;
    while (!take(")"))
        value = expression();
    return value;
}

static int conditional(void) {
    int first = serial + 1, done = serial += 3, values[2], ends[2];
    branch(first, first + 1);
    for (int side = 0; side < 2; side++) {
        start_block(first + side);
        values[side] = expression();
        ends[side] = block;
        printf("  br label %%b%d\n", done);
    }
    expect(")");
    start_block(done);
    printf("  %%v%d = phi " REFERENCE " [ %%v%d, %%b%d ], [ %%v%d, %%b%d ]\n", ++serial, values[0],
           ends[0], values[1], ends[1]);
    return serial;
}

static int loop(void) {
    int test = ++serial, body = ++serial, done = ++serial;
    printf("  br label %%b%d\n", test);
    start_block(test);
    branch(body, done);
    start_block(body);
    sequence();
    printf("  br label %%b%d\n", test);
    start_block(done);
    return 0;
}

static int assignment(void) {
    Word name = take_name();
    int value = expression();
    expect(")");
    printf("  store " REFERENCE " %%v%d, ptr %%\"slot.%s\"\n", value, name.text);
    return value;
}

// An argument is live while the later ones are computed, and any of those may collect.
static int call(void) {
    Word name = take_name();
    int arguments[MOST_ARGUMENTS], count = 0;
    for (; !take(")"); arguments[count++] = expression())
        if (count == MOST_ARGUMENTS)
            fail("too many arguments");
    printf("  %%v%d = call " REFERENCE " @\"lisp.%s\"(", ++serial, name.text);
    for (int i = 0; i < count; i++)
        printf("%s" REFERENCE " %%v%d", i ? ", " : "", arguments[i]);
    printf(")\n");
    return serial;
}

static int expression(void) {
    if (take("("))
        return take("if")      ? conditional()
               : take("while") ? loop()
               : take("set")   ? assignment()
                               : call();
    if (take("nil"))
        return 0;
    Word word = take_name();
    if (strspn(word.text, "0123456789") == strlen(word.text))
        printf("  %%v%d = call " REFERENCE " @box(i32 %s)\n", ++serial, word.text);
    else
        printf("  %%v%d = load " REFERENCE ", ptr %%\"slot.%s\"\n", ++serial, word.text);
    return serial;
}

// ---- Functions ----

// Each parameter lives in an alloca, so that `set` is just a store.
static void definition(void) {
    Word parameters[MOST_ARGUMENTS];
    int count = 0;
    expect("(");
    expect("define");
    expect("(");
    printf("define internal " REFERENCE " @\"lisp.%s\"(", take_name().text);
    for (; !take(")"); count++) {
        if (count == MOST_ARGUMENTS)
            fail("too many parameters");
        parameters[count] = take_name();
        printf("%s" REFERENCE " %%p%d", count ? ", " : "", count);
    }
    printf(") gc \"statepoint-example\" {\n");
    start_block(serial = 0);
    printf("  %%v0 = freeze " REFERENCE " null\n");
    for (int i = 0; i < count; i++) {
        printf("  %%\"slot.%s\" = alloca " REFERENCE "\n", parameters[i].text);
        printf("  store " REFERENCE " %%p%d, ptr %%\"slot.%s\"\n", i, parameters[i].text);
    }
    int result = sequence();
    printf("  ret " REFERENCE " %%v%d\n}\n\n", result);
}

int main(void) {
    for (advance(); token.text[0];)
        definition();
    return fflush(stdout) != 0;
}
