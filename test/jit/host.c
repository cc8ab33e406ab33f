// A program with a JIT in it, which does what its arguments say, one after another:
//
//     gdb, perf         come first, and ask for that tool
//     -NAME=VALUE       sets an option
//     add FILE          adds a module, or prints why it cannot; those added are numbered from 0
//     start FILE NAME   adds a module on another thread, and goes on once that has defined the name
//     remove NUMBER
//     call NAME         prints the result of `int NAME(int argc, char **argv)`
//     find NAME         prints whether it is defined
//     records NUMBER    prints the module's stack map
//     patch NUMBER ID OFFSET HEX
//     gap               makes sure that the next module lies far from the last
//     maps              prints whether any memory is both writable and executable
//     churn COUNT FILE  adds and removes a module, and prints whether the process grew
//     race              uses the JIT on several threads
//     patch-race NUMBER patches a module's first record while another thread runs its `spin`
//
// The resolver finds what the process has. A name that ends in ".ll" is a file, which it adds, and
// the name of a function in that. The head of the shadow stack is also called `root_chain`.
#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <iselc/jit.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_MODULES = 64, MOST_RECORDS = 64, THREADS = 4, ROUNDS = 200 };

typedef int Main(int argc, char **argv);

static iselc_jit *jit;
static iselc_options *options;
static iselc_jit_module *modules[MOST_MODULES];
static unsigned module_count;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "host: failed: %s\n", what);
        exit(1);
    }
}

// ---- Adding ----

static void report(void *name, const iselc_diagnostic *diagnostic) {
    printf("%s:%zu:%zu: %s\n", (const char *)name, diagnostic->line, diagnostic->column,
           diagnostic->message);
}

static iselc_jit_module *add_text(const char *name, const char *text, size_t size) {
    return iselc_jit_add(jit, options,
                         &(iselc_job){text, size, .context = (void *)name, .report = report});
}

static iselc_jit_module *add_file(const char *name) {
    FILE *file = fopen(name, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, name);
    size_t size = (size_t)ftell(file);
    char *text = malloc(size + 1);
    require(text && fseek(file, 0, SEEK_SET) == 0 && fread(text, 1, size, file) == size, name);
    fclose(file);
    iselc_jit_module *module = add_text(name, text, size);
    free(text);
    return module;
}

static void *resolve(void *context, const char *name) {
    require(context == &jit, "the resolver's context");
    static void *root_chain;
    if (strcmp(name, "llvm_gc_root_chain") == 0 || strcmp(name, "root_chain") == 0)
        return (void *)&root_chain;
    if (strstr(name, ".ll"))
        return add_file(name) ? iselc_jit_lookup(jit, name) : NULL;
    return dlsym(RTLD_DEFAULT, name);
}

// ---- Memory ----

// Takes all free address space near the place where the next module would go.
static void make_gap(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    intptr_t here = (intptr_t)mmap(NULL, page, PROT_NONE, flags, -1, 0);
    for (size_t size = (size_t)1 << 30; size >= page; size /= 2)
        for (intptr_t taken = here; imaxabs(taken - here) >> 33 == 0;)
            taken = (intptr_t)mmap(NULL, size, PROT_NONE, flags, -1, 0);
}

typedef struct Memory {
    size_t bytes;
    bool has_writable_code;
} Memory;

static Memory measure_memory(void) {
    Memory memory = {0};
    FILE *maps = fopen("/proc/self/maps", "r");
    require(maps, "reading the maps");
    size_t start, end;
    for (char rights[5]; fscanf(maps, "%zx-%zx %4s%*[^\n]", &start, &end, rights) == 3;) {
        memory.bytes += end - start;
        memory.has_writable_code |= strncmp(rights + 1, "wx", 2) == 0;
    }
    fclose(maps);
    require(memory.bytes, "reading the maps");
    return memory;
}

// The first tenth of the rounds lets the C library's heap settle.
static void churn(long count, const char *name) {
    size_t settled = 0;
    for (long round = 0; round < count; round++) {
        if (round == count / 10)
            settled = measure_memory().bytes;
        iselc_jit_module *module = add_file(name);
        require(module, "adding");
        iselc_jit_remove(module);
    }
    size_t now = measure_memory().bytes;
    if (now > settled)
        printf("grew by %zu bytes\n", now - settled);
    else
        puts("flat");
}

// ---- Stack maps ----

static iselc_index read_records(const iselc_jit_module *module) {
    static iselc_record records[MOST_RECORDS];
    size_t count = 0;
    require(iselc_jit_read_tables(module, records, MOST_RECORDS, &count) && count <= MOST_RECORDS,
            "reading the stack maps");
    return iselc_make_index(records, count);
}

static void print_records(const iselc_jit_module *module) {
    iselc_index index = read_records(module);
    printf("%zu records\n", index.count);
    for (const iselc_record *each = index.records; each != index.records + index.count; each++)
        printf("id %" PRIu64 ", kind %d, %" PRIu32 " bytes, %" PRIu32 " locations\n", each->id,
               each->kind, each->patch_size, each->location_count);
}

static void patch(iselc_jit_module *module, uint64_t id, size_t offset, const char *hex) {
    unsigned char bytes[64];
    size_t size = 0;
    while (size < sizeof bytes && sscanf(hex + 2 * size, "%2hhx", &bytes[size]) == 1)
        size++;
    iselc_index index = read_records(module);
    for (const iselc_record *each = index.records; each != index.records + index.count; each++)
        if (each->id == id)
            puts(iselc_jit_patch(module, each, offset, bytes, size) ? "patched" : strerror(errno));
}

// ---- Threads ----

// All the threads' modules have one weak variable, and count their calls in it.
static void *add_and_remove(void *number) {
    char name[32], text[512];
    snprintf(name, sizeof name, "f%d", (int)(intptr_t)number);
    for (int round = 0; round < ROUNDS; round++) {
        int size = snprintf(text, sizeof text,
                            "@calls = weak global i32 0\n"
                            "define i32 @%s() uwtable {\n"
                            "  atomicrmw add ptr @calls, i32 1 monotonic\n"
                            "  ret i32 %d\n"
                            "}",
                            name, round);
        iselc_jit_module *module = add_text(name, text, (size_t)size);
        int (*function)(void) = (int (*)(void))iselc_jit_lookup(jit, name);
        require(module && function && function() == round, "calling");
        iselc_jit_remove(module);
    }
    return NULL;
}

static void race(void) {
    static const char first[] = "@calls = global i32 0";
    require(add_text("first", first, sizeof first - 1), "adding");
    pthread_t threads[THREADS];
    for (intptr_t i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, add_and_remove, (void *)i) == 0, "a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d calls\n", *(int *)iselc_jit_lookup(jit, "calls"));
}

static void *add_meanwhile(void *name) {
    require(add_file(name), name);
    return NULL;
}

static pthread_t adder;
static bool has_adder;

static void start_adding(char *file, const char *name) {
    require(!has_adder && pthread_create(&adder, NULL, add_meanwhile, file) == 0, "a thread");
    has_adder = true;
    while (!iselc_jit_lookup(jit, name))
        sched_yield();
}

// `spin` sets the word to 1, and returns when it has become 2.
static void patch_race(iselc_jit_module *module) {
    atomic_int state = 0;
    pthread_t thread;
    void *(*spin)(void *) = (void *(*)(void *))iselc_jit_lookup(jit, "spin");
    require(spin && pthread_create(&thread, NULL, spin, &state) == 0, "a thread");
    while (!state)
        sched_yield();
    const iselc_record *record = read_records(module).records;
    for (int round = 0; round < ROUNDS; round++)
        require(iselc_jit_patch(module, record, 0, &round, sizeof round) &&
                    memcmp((void *)record->address, &round, sizeof round) == 0,
                "patching");
    state = 2;
    pthread_join(thread, NULL);
    puts("survived");
}

// ---- Commands ----

static char **arguments;

static char *take(void) {
    require(*arguments, "an argument is missing");
    return *arguments++;
}

static bool take_word(const char *word) {
    bool is_next = *arguments && strcmp(*arguments, word) == 0;
    arguments += is_next;
    return is_next;
}

static iselc_jit_module *take_module(void) {
    unsigned long number = strtoul(take(), NULL, 10);
    require(number < module_count, "the number of a module");
    return modules[number];
}

static void set_option(char *text) {
    require(*text == '-', text);
    char *value = text + 1, *name = strsep(&value, "=");
    require(!iselc_options_set(options, name, value), name);
}

static void call(char *name) {
    Main *function = (Main *)iselc_jit_lookup(jit, name);
    require(function, name);
    int result = function(1, (char *[]){name, NULL});
    printf("%s: %d\n", name, result);
}

static void run_command(void) {
    if (take_word("add")) {
        require(module_count < MOST_MODULES, "room for a module");
        modules[module_count] = add_file(take());
        module_count += modules[module_count] != NULL;
    } else if (take_word("start")) {
        char *file = take();
        start_adding(file, take());
    } else if (take_word("remove")) {
        iselc_jit_remove(take_module());
    } else if (take_word("call")) {
        call(take());
    } else if (take_word("find")) {
        const char *name = take();
        printf("%s is %s\n", name, iselc_jit_lookup(jit, name) ? "defined" : "unknown");
    } else if (take_word("records")) {
        print_records(take_module());
    } else if (take_word("patch")) {
        iselc_jit_module *module = take_module();
        uint64_t id = strtoull(take(), NULL, 10);
        size_t offset = strtoull(take(), NULL, 10);
        patch(module, id, offset, take());
    } else if (take_word("gap")) {
        make_gap();
    } else if (take_word("maps")) {
        puts(measure_memory().has_writable_code ? "writable code" : "no writable code");
    } else if (take_word("churn")) {
        long count = strtol(take(), NULL, 10);
        churn(count, take());
    } else if (take_word("race")) {
        race();
    } else if (take_word("patch-race")) {
        patch_race(take_module());
    } else {
        set_option(take());
    }
}

int main(int argc, char **argv) {
    arguments = argv + (argc > 0);
    unsigned tools = take_word("gdb") ? ISELC_JIT_GDB : 0;
    tools |= take_word("perf") ? ISELC_JIT_PERF : 0;
    jit = iselc_jit_create(resolve, (void *)&jit, tools);
    options = iselc_options_create();
    require(jit && options, "creating the JIT");
    while (*arguments)
        run_command();
    if (has_adder)
        pthread_join(adder, NULL);
    iselc_jit_destroy(jit);
    iselc_options_destroy(options);
    return 0;
}
