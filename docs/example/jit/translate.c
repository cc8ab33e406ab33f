// The front end. The stack exists only here: it holds the names of the IR's values. The operation
// at position N makes the value %vN, and N is also the id of its records in the stack map.
#include <ctype.h>
#include <string.h>

#include "formula.h"

#define REFERENCE "ptr addrspace(1)"

static const char prelude[] =
    "%value = type { ptr, i64, ptr }\n"
    "@integer_class = external constant i8\n"
    "declare " REFERENCE " @allocate()\n"
    "declare " REFERENCE " @deoptimize()\n"
    "define internal " REFERENCE " @new_integer(i64 %n) gc \"statepoint-example\" {\n"
    "  %new = call " REFERENCE " @allocate()\n"
    "  %field = getelementptr %value, " REFERENCE " %new, i32 0, i32 1\n"
    "  store ptr @integer_class, " REFERENCE " %new\n"
    "  store i64 %n, " REFERENCE " %field\n"
    "  ret " REFERENCE " %new\n"
    "}\n"
    "define internal i1 @is_integer(" REFERENCE " %v) {\n"
    "  %class = load ptr, " REFERENCE " %v\n"
    "  %is = icmp eq ptr %class, @integer_class\n"
    "  ret i1 %is\n"
    "}\n"
    "define internal i64 @bits(" REFERENCE " %v) {\n"
    "  %field = getelementptr %value, " REFERENCE " %v, i32 0, i32 1\n"
    "  %bits = load i64, " REFERENCE " %field\n"
    "  ret i64 %bits\n"
    "}\n";

typedef struct Translator {
    FILE *out;
    int position;
    int stack[LONGEST_FORMULA], depth;
} Translator;

// Prints a template. In it, # stands for the position, < for the value below the top of the stack,
// and > for the top.
static void print(const Translator *translator, const char *template) {
    for (const char *c = template; *c; c++) {
        if (*c == '#')
            fprintf(translator->out, "%d", translator->position);
        else if (*c == '<' || *c == '>')
            fprintf(translator->out, REFERENCE " %%v%d",
                    translator->stack[translator->depth - (*c == '<' ? 2 : 1)]);
        else
            fputc(*c, translator->out);
    }
}

// The deopt state is all that the interpreter needs: the position, the argument and the stack.
static void print_arithmetic(const Translator *translator, const char *name) {
    print(translator, "  %a# = call i64 @bits(<)\n"
                      "  %b# = call i64 @bits(>)\n"
                      "  %r# = call { i64, i1 } ");
    fprintf(translator->out, "@llvm.%s.with.overflow.i64", name);
    print(translator, "(i64 %a#, i64 %b#)\n"
                      "  %n# = extractvalue { i64, i1 } %r#, 0\n"
                      "  %overflows# = extractvalue { i64, i1 } %r#, 1\n"
                      "  %a.suits# = call i1 @is_integer(<)\n"
                      "  %b.suits# = call i1 @is_integer(>)\n"
                      "  %both# = and i1 %a.suits#, %b.suits#\n"
                      "  %won# = select i1 %overflows#, i1 false, i1 %both#\n"
                      "  br i1 %won#, label %fast#, label %slow#\n"
                      "slow#:\n"
                      "  %rest# = call " REFERENCE " @deoptimize() cold"
                      " [ \"deopt\"(i32 #, " REFERENCE " %x");
    for (int i = 0; i < translator->depth; i++)
        fprintf(translator->out, ", " REFERENCE " %%v%d", translator->stack[i]);
    print(translator, ") ]\n"
                      "  ret " REFERENCE " %rest#\n"
                      "fast#:\n"
                      "  %v# = call " REFERENCE " @new_integer(i64 %n#)\n");
}

// The patchpoint finds the method. Neither may collect, so the result is allocated before them.
static void print_halving(const Translator *translator) {
    print(translator,
          "  %v# = call " REFERENCE " @allocate()\n"
          "  %class# = load ptr, >\n"
          "  %method# = call ptr (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.p0(i64 #");
    fprintf(translator->out, ", i32 %d", CACHE_BYTES);
    print(translator, ", ptr null, i32 2, ptr %class#, i64 #)\n"
                      "  call void %method#(>, " REFERENCE " %v#) \"gc-leaf-function\"\n");
}

static void translate_operation(Translator *translator, char operation) {
    int operands = strchr("+*", operation) ? 2 : operation == 'h';
    if (translator->depth < operands)
        fail("an operation lacks an operand");
    if (operands == 2) {
        print_arithmetic(translator, operation == '+' ? "sadd" : "smul");
    } else if (operands == 1) {
        print_halving(translator);
    } else if (operation == 'x') {
        print(translator, "  %v# = bitcast " REFERENCE " %x to " REFERENCE "\n");
    } else if (isdigit((unsigned char)operation)) {
        print(translator, "  %v# = call " REFERENCE " @new_integer");
        fprintf(translator->out, "(i64 %c)\n", operation);
    } else {
        fail("a character is no operation");
    }
    translator->depth -= operands;
    translator->stack[translator->depth++] = translator->position;
}

void translate(const char *formula, FILE *out) {
    Translator translator = {.out = out};
    if (strlen(formula) > LONGEST_FORMULA)
        fail("the formula is too long");
    fputs(prelude, out);
    fputs("define " REFERENCE " @formula(" REFERENCE " %x) gc \"statepoint-example\" {\n", out);
    for (; formula[translator.position]; translator.position++)
        translate_operation(&translator, formula[translator.position]);
    if (translator.depth != 1)
        fail("the formula must leave one value");
    print(&translator, "  ret >\n}\n");
}
