// The ELF systems on AArch64: their triples, tools and code models, and where a thread's data is.
#include "aarch64/hooks.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "systems.h"

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, I_THREAD_POINTER, VT_I64, NULL, 0);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_SYSTEM_REGISTER || !guard->base.length || guard->symbol)
        refuse_stack_guard(dag->machine);
    Access base = {dag_instruction(dag, I_GUARD_BASE, VT_I64, NULL, 0), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64, dag_access_at(dag, base, guard->has_offset ? guard->offset : 0));
}

// Bionic keeps the secret in the sixth of a thread's slots.
static NodeId load_android_guard(Dag *dag) {
    if (machine_hardening(dag->machine)->guard.place != GUARD_USUAL)
        return load_stack_guard(dag);
    Access slots = {read_thread_pointer(dag), 3, NODE_VOLATILE};
    return dag_load(dag, VT_I64, dag_access_at(dag, slots, 40));
}

// Any function's caller may keep its shadow call stack in x18.
static Text android_features(Text triple, const Options *options, Arena *arena) {
    (void)triple, (void)options, (void)arena;
    return TEXT("+reserve-x18");
}

#define ON_ELF                                                                                   \
    .host_feature_names = "crc32=crc,atomics=lse,asimdrdm=rdm,asimddp=dotprod,asimdhp=fullfp16", \
    .tool_prefix = "aarch64-linux-gnu", .binutils_package = "binutils-aarch64-linux-gnu",        \
    .assembly = &aarch64_assembly, .unwind_format = UNWIND_DWARF,                                \
    .code_models = 1 << CODE_MODEL_TINY | 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_LARGE,         \
    .read_thread_pointer = read_thread_pointer, .mcount_takes_return_address = true

const Platform aarch64_linux = {
    ON_ELF,
    .system = &linux_system,
    .triple = "aarch64-unknown-linux-gnu",
    .environments = "pauthtest",
    .load_stack_guard = load_stack_guard,
};

const Platform aarch64_android = {
    ON_ELF,
    ON_ANDROID,
    .triple = "aarch64-unknown-linux-android",
    .triple_features = android_features,
    .first_version_with_tls = FIRST_ANDROID_WITH_TLS,
    .load_stack_guard = load_android_guard,
};

const Platform aarch64_freebsd = {
    ON_ELF,
    ON_FREEBSD,
    .triple = "aarch64-unknown-freebsd",
    .load_stack_guard = load_stack_guard,
};
