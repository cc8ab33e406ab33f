// The ELF systems on x86-64: their triples, tools and code models, and where a thread's data is.
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "systems.h"
#include "x86_64/hooks.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, I_THREAD_POINTER, VT_I64, NULL, 0);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_SYSTEM_REGISTER ||
        (guard->base.length && !text_is(guard->base, "fs") && !text_is(guard->base, "gs")))
        refuse_stack_guard(dag->machine);
    return dag_instruction(dag, I_STACK_GUARD, VT_I64, NULL, 0);
}

#define ON_ELF                                                                                     \
    .host_feature_names = "pni=sse3,abm=lzcnt,bmi1=bmi,pclmulqdq=pclmul,sha.ni=sha,rdrand=rdrnd",  \
    .tool_prefix = "x86_64-linux-gnu", .binutils_package = "binutils-x86-64-linux-gnu",            \
    .assembly = &x86_64_assembly, .unwind_format = UNWIND_DWARF,                                   \
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_KERNEL,                                 \
    .far_data_models = 1 << CODE_MODEL_MEDIUM | 1 << CODE_MODEL_LARGE, .has_large_sections = true, \
    .read_thread_pointer = read_thread_pointer, .load_stack_guard = load_stack_guard

const Platform x86_64_linux = {
    ON_ELF,
    .system = &linux_system,
    .triple = "x86_64-unknown-linux-gnu",
};

const Platform x86_64_android = {
    ON_ELF,
    ON_ANDROID,
    .triple = "x86_64-unknown-linux-android",
    .long_double = VT_F128,
    .first_version_with_tls = FIRST_ANDROID_WITH_TLS,
};

const Platform x86_64_freebsd = {
    ON_ELF,
    ON_FREEBSD,
    .triple = "x86_64-unknown-freebsd",
};
