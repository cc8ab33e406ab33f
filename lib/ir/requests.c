// The table of requests. `make` writes docs/requests.md from it.
#include "ir/requests.h"

// The reader searches the harmless keywords in this order, so the commonest come first.
const Request requests[] = {
    {REQUEST_PARAMETER, HARMLESS,
     "noundef,nonnull,dereferenceable,dereferenceable_or_null,"
     "readonly,readnone,writeonly,writable,immarg,nofree,nofpclass,range,initializes,"
     "dead_on_unwind,dead_on_return,allocalign,allocptr,byref,noext",
     "they are promises about a value, which nothing relies on"},
    {REQUEST_PARAMETER, HONOURED,
     "zeroext,signext,byval,sret,inreg,nest,returned,swiftself,swifterror,swiftasync,align,"
     "alignstack,elementtype",
     "the value travels as it does in llc's code"},
    {REQUEST_PARAMETER, HONOURED, "noalias,nocapture,captures",
     "they guide the alias analysis of -optimize-ir"},
    {REQUEST_PARAMETER, REFUSED, "inalloca,preallocated", "they belong to 32-bit Windows"},

    {REQUEST_KEYWORD, HARMLESS,
     "allockind,allocsize,builtin,inaccessiblememonly,inaccessiblemem_or_argmemonly,"
     "nocallback,nocreateundeforpoison,nofree,norecurse,nosync",
     "they are promises about a function, which nothing relies on"},
    {REQUEST_KEYWORD, HARMLESS, "hot,jumptable,optdebug,optforfuzzing",
     "they guide LLVM's optimiser"},
    {REQUEST_KEYWORD, HARMLESS, "nodivergencesource,hybrid_patchable",
     "they concern other processors and platforms"},
    {REQUEST_KEYWORD, HARMLESS,
     "coro_elide_safe,coro_only_destroy_when_complete,presplitcoroutine,"
     "disable_sanitizer_instrumentation,noprofile,skipprofile,nosanitize_bounds,"
     "nosanitize_coverage,sanitize_alloc_token,sanitize_numerical_stability,sanitize_realtime,"
     "sanitize_realtime_blocking,sanitize_type",
     "LLVM's passes have acted on them before any back end runs"},
    {REQUEST_KEYWORD, HONOURED, "alwaysinline,inlinehint,noinline",
     "they guide the inliner of -optimize-ir; without that option, every call is kept"},
    {REQUEST_KEYWORD, HONOURED, "argmemonly,writeonly,willreturn,mustprogress,speculatable",
     "they are promises about a function, on which -optimize-ir may rely"},
    {REQUEST_KEYWORD, HONOURED, "convergent,null_pointer_is_valid",
     "they limit what -optimize-ir may assume"},
    {REQUEST_KEYWORD, HONOURED,
     "sanitize_address,sanitize_hwaddress,sanitize_memory,sanitize_thread",
     "they limit what -optimize-ir may do; the checks themselves must already be in the IR"},
    {REQUEST_KEYWORD, HONOURED, "nomerge,noduplicate",
     "the call or trap is neither shared with an equal one nor copied"},
    {REQUEST_KEYWORD, HONOURED, "nocf_check", "under CET, the function or call is not tracked"},
    {REQUEST_KEYWORD, HONOURED,
     "nounwind,uwtable,noreturn,returns_twice,naked,noredzone,alignstack,align",
     "they shape the frame and its unwind table"},
    {REQUEST_KEYWORD, HONOURED, "optnone,optsize,minsize,cold",
     "they choose which optimisations apply"},
    {REQUEST_KEYWORD, HONOURED, "memory,readnone,readonly,nobuiltin,strictfp",
     "they decide which library calls may be compiled inline, and guide -optimize-ir"},
    {REQUEST_KEYWORD, HONOURED, "nonlazybind", "calls go through the GOT"},
    {REQUEST_KEYWORD, HONOURED, "noimplicitfloat",
     "floating-point and vector registers serve only values of their own types"},
    {REQUEST_KEYWORD, HONOURED, "vscale_range", "a range that iselc cannot serve is refused"},
    {REQUEST_KEYWORD, HONOURED, "ssp,sspstrong,sspreq",
     "a guard lies above the function's buffers"},
    {REQUEST_KEYWORD, HONOURED_BY_SOME, "shadowcallstack,fn_ret_thunk_extern",
     "returns are protected"},
    {REQUEST_KEYWORD, REFUSED, "safestack,speculative_load_hardening,sanitize_memtag",
     "iselc lacks this hardening"},

    {REQUEST_STRING, HONOURED, "target-cpu,target-features,use-soft-float",
     "they choose the function's instructions and registers"},
    {REQUEST_STRING, HONOURED,
     "frame-pointer,stackrealign,no-realign-stack,probe-stack,stack-probe-size,no-stack-arg-probe,"
     "stack-protector-buffer-size",
     "they shape the frame"},
    {REQUEST_STRING, HONOURED, "no-jump-tables,disable-tail-calls,no-builtins,no-builtin-*",
     "the optimisation is left out"},
    {REQUEST_STRING, HONOURED, "dontcall-error,dontcall-warn,warn-stack-size",
     "they give a diagnostic"},
    {REQUEST_STRING, HONOURED,
     "implicit-section-name,bss-section,data-section,rodata-section,relro-section",
     "they choose a section"},
    {REQUEST_STRING, HONOURED,
     "patchable-function-entry,patchable-function-prefix,function-instrument,xray-*",
     "no-ops or sleds are left for a tracer"},
    {REQUEST_STRING, HONOURED, "gc-leaf-function,statepoint-id,statepoint-num-patch-bytes",
     "see stack-maps.md"},
    {REQUEST_STRING, HONOURED, "indirect-tls-seg-refs",
     "thread-local variables are always reached by way of the thread pointer"},
    {REQUEST_STRING, HONOURED, "sign-return-address-key", "it matters where returns are signed"},
    {REQUEST_STRING, HONOURED_BY_SOME,
     "branch-target-enforcement,sign-return-address,"
     "guarded-control-stack,zero-call-used-regs",
     "see calls.md"},
    {REQUEST_STRING, HONOURED_BY_SOME,
     "ptrauth-calls,ptrauth-returns,ptrauth-auth-traps,ptrauth-indirect-gotos,"
     "aarch64-jump-table-hardening",
     "see pointer-authentication.md"},
    {REQUEST_STRING, HONOURED_BY_SOME, "no_callee_saved_registers,no_caller_saved_registers",
     "they change which registers a call preserves"},
    {REQUEST_STRING, HONOURED,
     "instrument-function-entry,instrument-function-exit,instrument-function-entry-inlined,"
     "instrument-function-exit-inlined,trap-func-name",
     "the routine is called"},
    {REQUEST_STRING, HONOURED, "prefer-vector-width,min-legal-vector-width",
     "with AVX-512, they say whether vectors of 512 bits are used; elsewhere they only guide "
     "optimisation"},
    {REQUEST_STRING, HONOURED_BY_SOME, "fentry-call,mnop-mcount,mrecord-mcount",
     "a call or a no-op comes before the prologue"},
    {REQUEST_STRING, HARMLESS,
     "unsafe-fp-math,approx-func-fp-math,less-precise-fpmad,no-infs-fp-math,no-nans-fp-math,"
     "no-signed-zeros-fp-math,no-trapping-math,reciprocal-estimates,denormal-fp-math,"
     "denormal-fp-math-f32",
     "they allow results that are less exact, and the exact ones are given"},
    {REQUEST_STRING, HONOURED, "tune-cpu",
     "instructions are scheduled for it where that pays, and it may prefer narrower vectors"},
    {REQUEST_STRING, HARMLESS,
     "tls-load-hoist,nooutline,deopt-lowering,use-sample-profile,profile-sample-accurate",
     "they only guide optimisation"},
    {REQUEST_STRING, HARMLESS,
     "alloc-family,alloc-variant-zeroed,modular-format,vector-function-abi-variant,"
     "no-inline-line-tables,cfi-canonical-jump-table,fmv-features,thunk",
     "LLVM's passes have acted on them before any back end runs"},
    {REQUEST_STRING, HARMLESS, "guard_nocf", "it matters only under cfguard"},
    {REQUEST_STRING, HARMLESS, "loader-replaceable,marked_for_windows_hot_patching",
     "they concern only Windows, where iselc lacks this kind of patching"},
    {REQUEST_STRING, HARMLESS, "toc-data,save-reg-params,aix-*,wasm-*",
     "they concern other platforms"},
    {REQUEST_STRING, REFUSED, "ptrauth-*,branch-protection-pauth-lr", "iselc lacks this hardening"},
    {REQUEST_STRING, REFUSED,
     "aarch64_pstate_*,aarch64_new_*,aarch64_in_*,aarch64_out_*,aarch64_inout_*,"
     "aarch64_preserves_*,aarch64_za_state_agnostic",
     "SME's streaming mode and state are never set up, for a body or around a call"},
    {REQUEST_STRING, REFUSED, "split-stack", "stacks are never segmented"},
    {REQUEST_STRING, REFUSED, "interrupt,cmse_nonsecure_entry", "iselc lacks this kind of entry"},
    {REQUEST_STRING, REFUSED, "patchable-function,patchable-function-entry-section",
     "iselc lacks this kind of patch site"},

    {REQUEST_CALLEE, REFUSED,
     "aarch64_pstate_sm_enabled,aarch64_pstate_za_shared,aarch64_in_*,aarch64_out_*,"
     "aarch64_inout_*,aarch64_preserves_*",
     "iselc cannot set up that mode or state of the processor"},

    {REQUEST_ATTACHMENT, HONOURED, "dbg,DIAssignID,srcloc", "see debugging.md"},
    {REQUEST_ATTACHMENT, HONOURED, "prof,unpredictable,nontemporal,invariant.load",
     "they guide optimisation"},
    {REQUEST_ATTACHMENT, HONOURED, "tbaa", "it guides the alias analysis of -optimize-ir"},
    {REQUEST_ATTACHMENT, HONOURED, "absolute_symbol,associated,exclude",
     "they shape a symbol or its section"},
    {REQUEST_ATTACHMENT, HONOURED, "func_sanitize,kcfi_type",
     "the function's type stands before its entry"},
    {REQUEST_ATTACHMENT, HARMLESS,
     "tbaa.struct,alias.scope,noalias,noalias.addrspace,range,nonnull,noundef,align,"
     "dereferenceable,dereferenceable_or_null,invariant.group,captures,nofree,callees,callback,"
     "llvm.access.group,llvm.mem.parallel_loop_access",
     "they are promises, which nothing relies on"},
    {REQUEST_ATTACHMENT, HARMLESS, "fpmath,mmra,make.implicit,stack-protector",
     "they allow code that is less exact, less ordered or less checked"},
    {REQUEST_ATTACHMENT, HARMLESS, "llvm.loop,irr_loop,section_prefix",
     "they only guide optimisation"},
    {REQUEST_ATTACHMENT, HARMLESS,
     "type,vcall_visibility,annotation,nosanitize,memprof,callsite,coro.outside.frame,"
     "alloc_token",
     "LLVM's passes have acted on them before any back end runs"},
    {REQUEST_ATTACHMENT, HARMLESS,
     "callee_type,heapallocsite,implicit.ref,llvm.preserve.access.index",
     "they concern other platforms, or options that iselc lacks"},
    {REQUEST_ATTACHMENT, REFUSED, "pcsections", "iselc writes no such sections"},

    {REQUEST_LIST, HONOURED, "llvm.module.flags,llvm.dbg.cu",
     "they hold the module's flags and its debug information"},
    {REQUEST_LIST, HONOURED, "llvm.dependent-libraries,llvm.linker.options,llvm.commandline",
     "each has a section, or in COFF the first two are directives to the linker"},
    {REQUEST_LIST, HARMLESS,
     "llvm.ident,llvm.stats,llvm.errno.tbaa,llvm.gcov,llvm.embedded.objects",
     "they only inform other tools"},
    {REQUEST_LIST, REFUSED, "llvm.pseudo_probe_desc", "iselc writes no pseudo-probes"},

    {REQUEST_FLAG, HONOURED, "PIE Level,Code Model,RtLibUseGOT,SemanticInterposition",
     "they decide how symbols are reached"},
    {REQUEST_FLAG, HONOURED, "Debug Info Version,Dwarf Version", "see debugging.md"},
    {REQUEST_FLAG, HONOURED, "override-stack-alignment,stack-protector-guard*", "see calls.md"},
    {REQUEST_FLAG, HONOURED, "wchar_size,min_enum_size,executable-stack,target-abi",
     "the object records them, or they are checked, where the platform does so"},
    {REQUEST_FLAG, HONOURED, "sign-return-address-all", "it matters where returns are signed"},
    {REQUEST_FLAG, HONOURED_BY_SOME,
     "cf-protection-branch,cf-protection-return,branch-target-enforcement,sign-return-address,"
     "sign-return-address-with-bkey,guarded-control-stack,kcfi,"
     "kcfi-offset,indirect_branch_cs_prefix",
     "see calls.md"},
    {REQUEST_FLAG, HONOURED_BY_SOME,
     "ptrauth-sign-personality,aarch64-elf-pauthabi-platform,aarch64-elf-pauthabi-version",
     "see pointer-authentication.md"},
    {REQUEST_FLAG, HARMLESS,
     "uwtable,frame-pointer,probe-stack,stack-probe-size,function_return_thunk_extern",
     "they are for functions that LLVM's passes add, and each function has its own attributes"},
    {REQUEST_FLAG, HARMLESS,
     "PIC Level,Large Data Threshold,direct-access-external-data,SkipRaxSetup,ibt-seal,DWARF64,"
     "float-abi,SmallDataLimit",
     "they allow a shorter or another way, and the usual way is right"},
    {REQUEST_FLAG, HARMLESS, "riscv-isa", "it repeats the features that each function has"},
    {REQUEST_FLAG, HARMLESS, "cf-branch-label-scheme",
     "it matters only beside cf-protection-branch on RISC-V, which is refused"},
    {REQUEST_FLAG, HARMLESS,
     "CG Profile,ProfileSummary,CSProfileSummary,EnableSplitLTOUnit,ThinLTO,UnifiedLTO,"
     "LTOPostLink,Virtual Function Elim,StrictVTablePointers*,Cross-DSO CFI,"
     "CFI Canonical Jump Tables,cfi-normalize-integers,kcfi-hash,MemProfProfileFilename,"
     "EnableValueProfiling,nosanitize_*,openmp*,debug-info-assignment-tracking",
     "they are for LLVM's optimiser or for the linker's"},
    {REQUEST_FLAG, HARMLESS,
     "cfguard*,ehcontguard,eh-asynch,ms-*,import-call-optimization,winx64-*",
     "they concern only Windows, where iselc lacks the tables that they ask for"},
    {REQUEST_FLAG, HARMLESS, "CodeView*",
     "debug information is written as DWARF, and on Windows a warning says so"},
    {REQUEST_FLAG, HARMLESS, "MaxTLSAlign", "it limits what LLVM's optimiser may do"},
    {REQUEST_FLAG, HARMLESS,
     "NumRegisterParameters,SDK Version,Objective-C Version,"
     "Objective-C Garbage Collection,Objective-C Class Properties,Objective-C Image Info Version,"
     "Swift*",
     "they concern other platforms"},
    {REQUEST_FLAG, HARMLESS, "julia.*,halide_*", "they are notes of a front end's own"},
    {REQUEST_FLAG, REFUSED, "branch-protection-pauth-lr,ptrauth-*,kcfi-arity",
     "iselc lacks this hardening"},
    {REQUEST_FLAG, REFUSED, "Objective-C Image Info Section", "iselc writes no such section"},

    {REQUEST_BUNDLE, HONOURED, "deopt,gc-live,gc-transition",
     "they belong to statepoints: see stack-maps.md"},
    {REQUEST_BUNDLE, HONOURED_BY_SOME, "kcfi", "the callee's type is checked"},
    {REQUEST_BUNDLE, HONOURED_BY_SOME, "ptrauth", "the call authenticates its callee"},
    {REQUEST_BUNDLE, HARMLESS, "convergencectrl", "it concerns other processors"},
    {REQUEST_BUNDLE, HARMLESS, "align",
     "like every bundle of llvm.assume, it is a promise that nothing relies on"},
    {REQUEST_BUNDLE, HARMLESS, "funclet", "the flow graph says which funclet a call is in"},
    {REQUEST_BUNDLE, REFUSED, "cfguardtarget", "iselc lacks Control Flow Guard"},
    {REQUEST_BUNDLE, REFUSED, "preallocated,clang.arc.attachedcall",
     "they belong to other platforms"},
    {REQUEST_BUNDLE, REFUSED, "deactivation-symbol", "iselc lacks this hardening"},

    {REQUEST_COLLECTOR, HONOURED, "statepoint-example,coreclr,shadow-stack", "see stack-maps.md"},
    {REQUEST_COLLECTOR, REFUSED, "erlang,ocaml", "iselc writes no tables of frames for them"},

    {.names = NULL},
};

bool request_is_listed(Text name, const char *names) {
    for (Text rest = text_from(names ? names : ""); rest.length;) {
        Text listed = text_take_until(&rest, ',');
        bool is_start = listed.bytes[listed.length - 1] == '*';
        listed.length -= is_start;
        if ((is_start ? name.length >= listed.length : name.length == listed.length) &&
            memcmp(name.bytes, listed.bytes, listed.length) == 0)
            return true;
    }
    return false;
}

const Request *find_request(RequestKind kind, Text name) {
    for (const Request *request = requests; request->names; request++)
        if (request->kind == kind && request_is_listed(name, request->names))
            return request;
    return NULL;
}

const Request *find_refusal(RequestKind kind, Text name) {
    for (const Request *request = requests; request->names; request++)
        if (request->kind == kind &&
            (request->meaning == REFUSED || request->meaning == HONOURED_BY_SOME) &&
            request_is_listed(name, request->names))
            return request;
    return NULL;
}
