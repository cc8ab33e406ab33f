// The ELF systems on ARM: their triples, tools and code models, and where a thread's data is.
#include "arm/hooks.h"
#include "arm/rules.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"
#include "systems.h"

static bool mentions(Text triple, const char *word) {
    return memmem(triple.bytes, triple.length, word, strlen(word));
}

// Plain "arm" names no version. With the hard-float ABI it is ARMv7, as in Debian, unless a CPU or
// a feature says that it is older. With the soft-float ABI it is ARMv4T, unless they say that it is
// newer.
static Text triple_features(Text triple, const Options *options, Arena *arena) {
    bool is_hard =
        options->has_hard_float_abi || mentions(triple, "hf") || mentions(triple, "v7hl");
    Buffer list = {.arena = arena};
    if (text_starts_with(triple, "armv"))
        buffer_string(&list, text_starts_with(triple, "armv7") ? "+v7" : "+v8");
    else if (!is_hard)
        buffer_string(&list, "+v4t");
    if (!is_hard)
        buffer_string(&list, ",+soft-float-abi");
    if (mentions(triple, "linux"))
        buffer_string(&list, ",+read-tp-tpidruro");
    return buffer_contents(&list);
}

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, arm_thread_pointer_opcode(dag->machine->features), VT_I32, NULL, 0);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_THREAD_LOCAL || guard->base.length || guard->symbol ||
        !guard->has_offset)
        refuse_stack_guard(dag->machine);
    Access base = {dag_instruction(dag, I_GUARD_BASE, VT_I32, NULL, 0), 2, NODE_VOLATILE};
    return dag_load(dag, VT_I32, dag_access_at(dag, base, guard->offset));
}

#define ON_ELF                                                                                \
    .triple_features = triple_features,                                                       \
    .host_feature_names = "vfpv3=vfp3,vfpv4=vfp4,idiva=hwdiv-arm",                            \
    .tool_prefix = "arm-linux-gnueabihf", .binutils_package = "binutils-arm-linux-gnueabihf", \
    .assembly = &arm_assembly, .unwind_format = UNWIND_EHABI,                                 \
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_MEDIUM | 1 << CODE_MODEL_LARGE,    \
    .read_thread_pointer = read_thread_pointer, .load_stack_guard = load_stack_guard

const Platform arm_linux = {
    ON_ELF,
    .system = &linux_system,
    .triple = "armv7-unknown-linux-gnueabihf",
    .environments = "eabi,gnueabi,musleabi",
};

const Platform arm_android = {
    ON_ELF,
    ON_ANDROID,
    .triple = "armv7-unknown-linux-androideabi",
    .first_version_with_tls = FIRST_ANDROID_WITH_TLS,
};

const Platform arm_freebsd = {
    ON_ELF,
    ON_FREEBSD,
    .triple = "armv7-unknown-freebsd-gnueabihf",
    .environments = "eabi,eabihf,gnueabi,gnueabihf",
};
