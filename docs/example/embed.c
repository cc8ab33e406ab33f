// A front end that compiles a module without starting a process:
//
//     cc embed.c $(pkg-config --cflags --libs iselc)
#include <iselc/iselc.h>
#include <stdio.h>
#include <string.h>

static bool write_assembly(void *file, const char *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static void report(void *file, const iselc_diagnostic *diagnostic) {
    (void)file;
    fprintf(stderr, "line %zu: %s\n", diagnostic->line, diagnostic->message);
}

int main(void) {
    const char *module = "define i32 @main() {\n  ret i32 42\n}\n";
    iselc_options *options = iselc_options_create();
    if (!options || iselc_options_set(options, "O", "0"))
        return 1;
    iselc_job job = {.input = module,
                     .input_size = strlen(module),
                     .context = stdout,
                     .write = write_assembly,
                     .report = report};
    bool succeeded = iselc_compile(options, &job);
    iselc_options_destroy(options);
    return succeeded ? 0 : 1;
}
