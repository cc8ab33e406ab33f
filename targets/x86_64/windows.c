// Windows on x86-64, with the runtime of MinGW or of Microsoft. MinGW's GNU as serves both.
#include "dag/nodes.h"
#include "emit/expand.h"
#include "emit/styles.h"
#include "machine/hardening.h"
#include "systems.h"
#include "x86_64/hooks.h"
#include "x86_64/rules.h"

// ---- Addresses ----

// A symbol with no pointer is one that the input does not declare. Its whole address is in the
// code, which MinGW's start-up code can correct if it turns out to be in a DLL.
MachineOperand x86_64_coff_address(Selector *selector, NodeId node) {
    MachineOperand symbol = select_symbol(selector, node);
    return symbol.symbol->pointer
               ? EMIT(I_LOAD_POINTER, machine_address_pointer(selector->machine, symbol.symbol))
               : EMIT(I_MOVABS, symbol);
}

// The loader gives each image an index into every thread's array of blocks.
MachineOperand x86_64_tls_index(Printer *printer) {
    static const Symbol index = {.name = TEXT("_tls_index"), .alignment = 4, .is_local = true};
    (void)printer;
    return operand_symbol(&index, 0);
}

OperandGroup x86_64_tls_blocks(Printer *printer) {
    enum { IN_THREAD_ENVIRONMENT = 0x58 };
    OperandGroup address = {{BASE_PLUS(operand_none(), IN_THREAD_ENVIRONMENT)}};
    address.operands[ADDRESS_SCALE].modifier = MODIFIER_SEGMENT + SEGMENT_GS;
    (void)printer;
    return address;
}

// The image's TLS directory begins with the address of the template that each block is a copy of.
MachineOperand x86_64_tls_directory(Printer *printer) {
    static const Symbol directory = {.name = TEXT("_tls_used"), .alignment = 8, .is_local = true};
    (void)printer;
    return operand_symbol(&directory, 0);
}

MachineOperand x86_64_offset_in_section(Printer *printer, MachineOperand symbol) {
    (void)printer;
    symbol.modifier = MODIFIER_IN_SECTION;
    return symbol;
}

static NodeId read_thread_pointer(Dag *dag) {
    dag_unsupported(dag, "llvm.thread.pointer on Windows");
}

// ---- The stack protector ----

static NodeId load_mingw_guard(Dag *dag) {
    if (machine_hardening(dag->machine)->guard.place != GUARD_USUAL)
        refuse_stack_guard(dag->machine);
    return NO_NODE;
}

// A symbol of its own gives an address that no other load shares, as in dag_load_stack_guard.
static NodeId load_security_cookie(Dag *dag) {
    Symbol cookie = {.name = TEXT("__security_cookie"), .alignment = 8, .is_local = true};
    load_mingw_guard(dag);
    NodeId address = dag_symbol(dag, arena_copy(dag->arena, Symbol, &cookie, 1), 0);
    return dag_load(dag, VT_I64, (Access){address, 3, NODE_VOLATILE});
}

// ---- The platforms ----

static MachineOperand operand_of_label(Arena *arena, Label label, int64_t offset) {
    Symbol symbol = {.name = spell_label(arena, label), .is_local = true};
    return operand_symbol(arena_copy(arena, Symbol, &symbol, 1), (int32_t)offset);
}

// The stub has no frame, so it needs no unwind data.
static void print_once_stub(Object object, const Compilation *compilation, Label flag, Label done,
                            const ObjectValue *function) {
    Arena *arena = object.out->arena;
    MachineFunction empty = {.compilation = compilation, .tables = &x86_64_tables};
    Printer printer = start_printer(object, &empty);
    expand_to(&printer, I_ONCE_STUB, operand_of_label(arena, flag, 0),
              operand_of_label(arena, function->added, function->offset),
              operand_of_label(arena, done, 0));
    restore_usual_syntax(&printer);
}

static const AssemblyHooks assembly = {
    .comment = "#",
    .format = {&gnu_coff_writer, .is_coff = true},
    .print_function_entry = x86_64_print_function_entry,
    .print_file_end = x86_64_print_file_end,
    .print_once_stub = print_once_stub,
};

// Of Windows' own requests, these need tables or forms of code that iselc lacks. The others are for
// tools that read only ELF.
static const char refused_requests[] =
    "cfguard*,ehcontguard,eh-asynch,ms-*,import-call-optimization,winx64-*,loader-replaceable,"
    "marked_for_windows_hot_patching,function-instrument,xray-*,kcfi,kcfi-offset,mrecord-mcount,"
    "override-stack-alignment,executable-stack";

// An image is smaller than 2 GiB, so the larger code models need nothing more than the small one.
#define WINDOWS_PLATFORM                                                                   \
    .system = &windows_system, .refused_requests = refused_requests,                       \
    .tool_prefix = "x86_64-w64-mingw32", .binutils_package = "binutils-mingw-w64-x86-64",  \
    .assembly = &assembly, .unwind_format = UNWIND_SEH,                                    \
    .code_models = 1 << CODE_MODEL_SMALL | 1 << CODE_MODEL_MEDIUM | 1 << CODE_MODEL_LARGE, \
    .read_thread_pointer = read_thread_pointer

const Platform x86_64_mingw = {
    WINDOWS_PLATFORM,
    .triple = "x86_64-w64-windows-gnu",
    .environments = "gnu,mingw",
    .needs_environment = true,
    .imports_automatically = true,
    .probe_routine = "___chkstk_ms",
    .load_stack_guard = load_mingw_guard,
};

const Platform x86_64_msvc = {
    WINDOWS_PLATFORM,
    .triple = "x86_64-pc-windows-msvc",
    .environments = "msvc",
    .has_crt_sections = true,
    .missing_routines = "ldexpf,frexpf,sincosf,sincos,__powisf2,__powidf2",
    .default_environment = "_Fenv1",
    .probe_routine = "__chkstk",
    .load_stack_guard = load_security_cookie,
    .guard_checker = "__security_check_cookie",
};
