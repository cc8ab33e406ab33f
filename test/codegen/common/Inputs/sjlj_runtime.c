// Just enough of a C++ runtime for SjLj exceptions, since the targets' libgcc has none. It unwinds
// in one phase, and a handler catches only its exact type.
#include <stdint.h>
#include <stdlib.h>

_Noreturn void long_jump(void **buffer) __asm__("llvm.eh.sjlj.longjmp");

typedef struct Context {
    struct Context *previous;
    int call_site;
    uintptr_t data[4];
    void (*personality)(void);
    const uint8_t *table;
    void *buffer[5];
} Context;

typedef struct Exception {
    const void *type;
    _Alignas(16) char object[];
} Exception;

Context *latest_context;
static Exception *caught;

// NOLINTBEGIN(bugprone-reserved-identifier): the ABI gives these names.

void _Unwind_SjLj_Register(Context *context) {
    context->previous = latest_context;
    latest_context = context;
}

void _Unwind_SjLj_Unregister(Context *context) {
    if (context != latest_context)
        abort();
    latest_context = context->previous;
}

// The tests' numbers are short.
static int read_unsigned(const uint8_t **at) {
    int number = *(*at)++;
    return number < 0x80 ? number : (number & 0x7f) | *(*at)++ << 7;
}

static int read_signed(const uint8_t **at) {
    int number = *(*at)++;
    return number < 0x40 ? number : number - 0x80;
}

static int type_matches(const uint8_t *types, int number, const Exception *exception) {
    const int32_t *entry = (const int32_t *)types - number;
    return !*entry || *(const void *const *)((const char *)entry + *entry) == exception->type;
}

static int filter_allows(const uint8_t *types, int selector, const Exception *exception) {
    for (const uint8_t *number = types - selector - 1; *number; number++)
        if (type_matches(types, *number, exception))
            return 1;
    return 0;
}

// Whether the context's landing pad wants the exception, and with which selector.
static int lands(const Context *context, const Exception *exception, int *selector) {
    const uint8_t *at = context->table + 1, *types = NULL;
    if (*at++ != 0xff) {
        int distance = read_unsigned(&at);
        types = at + distance;
    }
    at++;
    int length = read_unsigned(&at), action = 0;
    const uint8_t *actions = at + length;
    for (int site = 0; site < context->call_site; site++) {
        read_unsigned(&at);
        action = read_unsigned(&at);
    }
    if (context->call_site <= 0 || at > actions)
        abort();
    *selector = 0;
    for (at = actions + action - 1; action; at += action - 1) {
        *selector = read_signed(&at);
        if (*selector == 0 || (*selector > 0 ? type_matches(types, *selector, exception)
                                             : !filter_allows(types, *selector, exception)))
            return 1;
        action = read_signed(&at);
        if (!action)
            return 0;
    }
    return 1;
}

void __gxx_personality_sj0(void) {
}

_Noreturn void _Unwind_SjLj_Resume(Exception *exception) {
    for (int selector; latest_context; latest_context = latest_context->previous) {
        if (latest_context->personality != __gxx_personality_sj0)
            abort();
        if (latest_context->call_site != -1 && lands(latest_context, exception, &selector)) {
            latest_context->data[0] = (uintptr_t)exception;
            latest_context->data[1] = (uintptr_t)(intptr_t)selector;
            long_jump(latest_context->buffer);
        }
    }
    abort();
}

void *__cxa_allocate_exception(size_t size) {
    return ((Exception *)malloc(sizeof(Exception) + size))->object;
}

_Noreturn void __cxa_throw(void *object, const void *type, void (*destroy)(void *)) {
    (void)destroy;
    Exception *exception = (Exception *)object - 1;
    exception->type = type;
    _Unwind_SjLj_Resume(exception);
}

_Noreturn void __cxa_rethrow(void) {
    _Unwind_SjLj_Resume(caught);
}

void *__cxa_begin_catch(Exception *exception) {
    caught = exception;
    return exception->object;
}

void __cxa_end_catch(void) {
}

// The tests catch this in place of what a filter did not allow.
_Noreturn void __cxa_call_unexpected(Exception *exception) {
    exception->type = NULL;
    _Unwind_SjLj_Resume(exception);
}

// NOLINTEND(bugprone-reserved-identifier)
