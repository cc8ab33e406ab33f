// The public interface, as a front end would use it.
#include <criterion/criterion.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "iselc/iselc.h"
#include "support/arena.h"

static const char answer[] = "@text = constant [3 x i8] c\"hi\\00\"\n"
                             "define i32 @answer() {\n  ret i32 42\n}\n";

typedef struct Client {
    const iselc_options *options;
    const char *input;
    bool refuses_output, succeeded;
    char assembly[4096], message[512], source_line[128], target[32];
    size_t size, line, column;
    unsigned diagnostic_count;
} Client;

static bool start(void *context, const iselc_target_info *target) {
    Client *client = context;
    snprintf(client->target, sizeof client->target, "%s", target->name);
    return true;
}

static bool receive(void *context, const char *bytes, size_t size) {
    Client *client = context;
    if (client->refuses_output || client->size + size >= sizeof client->assembly)
        return false;
    memcpy(client->assembly + client->size, bytes, size);
    client->size += size;
    return true;
}

static void report(void *context, const iselc_diagnostic *diagnostic) {
    Client *client = context;
    client->diagnostic_count++;
    client->line = diagnostic->line;
    client->column = diagnostic->column;
    snprintf(client->message, sizeof client->message, "%s", diagnostic->message);
    if (diagnostic->line)
        snprintf(client->source_line, sizeof client->source_line, "%.*s",
                 (int)diagnostic->source_line_length, diagnostic->source_line);
}

static void *compile(void *context) {
    Client *client = context;
    iselc_job job = {client->input, strlen(client->input), false, client, start, receive, report,
                     NULL};
    client->succeeded = iselc_compile(client->options, &job);
    return NULL;
}

static iselc_options *options;
static iselc_target_info first_target;

static void set_up(void) {
    options = iselc_options_create();
    cr_assert(iselc_target_at(0, &first_target));
    cr_assert_null(iselc_options_set(options, "target", first_target.name));
}

static void tear_down(void) {
    iselc_options_destroy(options);
}

TestSuite(library, .init = set_up, .fini = tear_down);

Test(library, compiles_for_every_target) {
    iselc_target_info target;
    for (size_t i = 0; iselc_target_at(i, &target); i++) {
        cr_assert_null(iselc_options_set(options, "mtriple", target.triple));
        Client client = {.options = options, .input = answer};
        compile(&client);
        cr_assert(client.succeeded, "%s", client.message);
        cr_assert_str_eq(client.target, target.name);
        cr_assert_not_null(strstr(client.assembly, "\nanswer:\n"));
        cr_assert_not_null(strstr(client.assembly, ".asciz \"hi\""));
    }
}

Test(library, reports_where_an_error_is) {
    Client client = {.options = options, .input = "define i32 @f() {\r\n\tret i32 %x\r\n}\r\n"};
    compile(&client);
    cr_assert_not(client.succeeded);
    cr_assert_eq(client.diagnostic_count, 1);
    cr_assert_eq(client.line, 2);
    cr_assert_eq(client.column, 10);
    cr_assert_str_eq(client.source_line, "\tret i32 %x");
}

Test(library, a_byte_order_mark_is_not_a_column) {
    Client client = {.options = options, .input = "\xef\xbb\xbfnonsense\n"};
    compile(&client);
    cr_assert_eq(client.line, 1);
    cr_assert_eq(client.column, 1);
    cr_assert_str_eq(client.source_line, "nonsense");
}

Test(library, stops_quietly_when_the_client_refuses) {
    Client client = {.options = options, .input = answer, .refuses_output = true};
    compile(&client);
    cr_assert_not(client.succeeded);
    cr_assert_eq(client.diagnostic_count, 0);
}

// The library must copy an input that is not padded, and the limit leaves no room for that.
Test(library, survives_running_out_of_memory) {
    enum { SIZE = 256 << 20 };
    if (ARENA_GAP)
        cr_skip_test("AddressSanitizer needs more address space than this leaves");
    char *input = calloc(SIZE, 1);
    Client client = {0};
    iselc_job job = {input, SIZE, false, &client, start, receive, report, NULL};
    struct rlimit usual;
    cr_assert(input && getrlimit(RLIMIT_AS, &usual) == 0);
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){SIZE, usual.rlim_max}), 0);
    bool succeeded = iselc_compile(options, &job);
    setrlimit(RLIMIT_AS, &usual);
    free(input);
    cr_assert_not(succeeded);
    cr_assert_str_eq(client.message, "out of memory");
}

Test(library, explains_a_bad_option) {
    cr_assert_str_eq(iselc_options_set(options, "O", "7"), "-O takes 0|1|2|3, not '7'");
    cr_assert_str_eq(iselc_options_set(options, "O", NULL), "-O needs a value");
    cr_assert_str_eq(iselc_options_set(options, "colour", NULL), "unknown option '-colour'");
    cr_assert_null(iselc_options_set(options, "O", "0"));
}

Test(library, threads_may_share_options) {
    enum { COUNT = 4 };
    static Client clients[COUNT];
    pthread_t threads[COUNT];
    for (unsigned i = 0; i < COUNT; i++) {
        clients[i] = (Client){.options = options, .input = answer};
        cr_assert_eq(pthread_create(&threads[i], NULL, compile, &clients[i]), 0);
    }
    for (unsigned i = 0; i < COUNT; i++) {
        pthread_join(threads[i], NULL);
        cr_assert(clients[i].succeeded);
        cr_assert_str_eq(clients[i].assembly, clients[0].assembly);
    }
}
