// What each keyword stands for. Words that the IR can print come from the printer's own tables,
// and attributes that set no flag from the table of requests.
#include "read/text/keywords.h"

#include "ir/requests.h"

typedef struct KeywordRow {
    KeywordClass class;
    int32_t value;
    const char *words; // separated by spaces
} KeywordRow;

enum {
    ALL_FAST_MATH = INSTRUCTION_NO_NANS | INSTRUCTION_NO_SIGNED_ZEROS | INSTRUCTION_REASSOCIATE |
                    INSTRUCTION_CONTRACT,
};

static const KeywordRow rows[] = {
    {KEYWORDS_OPCODE, IR_PTRTOINT, "ptrtoaddr"},
    {KEYWORDS_OPCODE, WORD_TAIL, "tail"},
    {KEYWORDS_OPCODE, WORD_MUSTTAIL, "musttail"},
    {KEYWORDS_OPCODE, WORD_NOTAIL, "notail"},

    {KEYWORDS_FLAG, FLAGS_WRAP | INSTRUCTION_NO_UNSIGNED_WRAP, "nuw"},
    {KEYWORDS_FLAG, FLAGS_WRAP | INSTRUCTION_NO_SIGNED_WRAP, "nsw"},
    {KEYWORDS_FLAG, FLAGS_EXACT | INSTRUCTION_EXACT, "exact"},
    {KEYWORDS_FLAG, FLAGS_DISJOINT | INSTRUCTION_DISJOINT, "disjoint"},
    {KEYWORDS_FLAG, FLAGS_NON_NEGATIVE | INSTRUCTION_NON_NEGATIVE, "nneg"},
    {KEYWORDS_FLAG, FLAGS_SAME_SIGN, "samesign"},
    {KEYWORDS_FLAG, FLAGS_BOUNDS, "inbounds nusw"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH, "ninf arcp afn"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH | INSTRUCTION_NO_NANS, "nnan"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH | INSTRUCTION_NO_SIGNED_ZEROS, "nsz"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH | INSTRUCTION_REASSOCIATE, "reassoc"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH | INSTRUCTION_CONTRACT, "contract"},
    {KEYWORDS_FLAG, FLAGS_FAST_MATH | ALL_FAST_MATH, "fast"},

    {KEYWORDS_ORDERING, ORDERING_RELAXED, "unordered monotonic"},
    {KEYWORDS_ORDERING, ORDERING_ACQUIRE, "acquire"},
    {KEYWORDS_ORDERING, ORDERING_RELEASE, "release"},
    {KEYWORDS_ORDERING, ORDERING_ACQUIRE_RELEASE, "acq_rel"},
    {KEYWORDS_ORDERING, ORDERING_SEQUENTIAL, "seq_cst"},

    {KEYWORDS_CONSTANT, WORD_FALSE, "false"},
    {KEYWORDS_CONSTANT, WORD_TRUE, "true"},
    {KEYWORDS_CONSTANT, WORD_NULL, "null"},
    {KEYWORDS_CONSTANT, WORD_NONE, "none"},
    {KEYWORDS_CONSTANT, WORD_UNDEFINED, "undef poison"},
    {KEYWORDS_CONSTANT, WORD_ZERO, "zeroinitializer"},
    {KEYWORDS_CONSTANT, WORD_SPLAT, "splat"},
    {KEYWORDS_CONSTANT, WORD_BLOCK_ADDRESS, "blockaddress"},
    {KEYWORDS_CONSTANT, WORD_SAME_GLOBAL, "no_cfi"},
    {KEYWORDS_CONSTANT, WORD_LOCAL_EQUIVALENT, "dso_local_equivalent"},
    {KEYWORDS_CONSTANT, WORD_SIGNED_POINTER, "ptrauth"},

    {KEYWORDS_CONVENTION, CONVENTION_C, "ccc"},
    {KEYWORDS_CONVENTION, CONVENTION_FAST, "fastcc"},
    {KEYWORDS_CONVENTION, CONVENTION_COLD, "coldcc"},
    {KEYWORDS_CONVENTION, CONVENTION_GHC, "ghccc"},
    {KEYWORDS_CONVENTION, CONVENTION_ANYREG, "anyregcc"},
    {KEYWORDS_CONVENTION, CONVENTION_PRESERVE_MOST, "preserve_mostcc"},
    {KEYWORDS_CONVENTION, CONVENTION_PRESERVE_ALL, "preserve_allcc"},
    {KEYWORDS_CONVENTION, CONVENTION_SWIFT, "swiftcc"},
    {KEYWORDS_CONVENTION, CONVENTION_CXX_FAST_TLS, "cxx_fast_tlscc"},
    {KEYWORDS_CONVENTION, CONVENTION_TAIL, "tailcc"},
    {KEYWORDS_CONVENTION, CONVENTION_SWIFT_TAIL, "swifttailcc"},
    {KEYWORDS_CONVENTION, CONVENTION_PRESERVE_NONE, "preserve_nonecc"},
    {KEYWORDS_CONVENTION, CONVENTION_AAPCS, "arm_aapcscc"},
    {KEYWORDS_CONVENTION, CONVENTION_AAPCS_VFP, "arm_aapcs_vfpcc"},
    {KEYWORDS_CONVENTION, CONVENTION_SYSV64, "x86_64_sysvcc"},
    {KEYWORDS_CONVENTION, CONVENTION_WIN64, "win64cc"},
    {KEYWORDS_CONVENTION, CONVENTION_STDCALL, "x86_stdcallcc"},
    {KEYWORDS_CONVENTION, CONVENTION_FASTCALL, "x86_fastcallcc"},
    {KEYWORDS_CONVENTION, CONVENTION_THISCALL, "x86_thiscallcc"},
    {KEYWORDS_CONVENTION, CONVENTION_VECTORCALL, "x86_vectorcallcc"},
    {KEYWORDS_CONVENTION, CONVENTION_INTERRUPT, "x86_intrcc"},
    {KEYWORDS_CONVENTION, CONVENTION_VECTOR_PCS, "aarch64_vector_pcs"},
    {KEYWORDS_CONVENTION, CONVENTION_SCALABLE_PCS, "aarch64_sve_vector_pcs"},
    {KEYWORDS_CONVENTION, CONVENTION_GRAAL, "graalcc"},
    {KEYWORDS_CONVENTION, WORD_FOREIGN_CONVENTION,
     "x86_regcallcc intel_ocl_bicc arm_apcscc webkit_jscc hhvmcc hhvm_ccc cfguard_checkcc "
     "spir_func spir_kernel ptx_kernel ptx_device amdgpu_kernel"},

    {KEYWORDS_PARAMETER, PARAMETER_ZERO_EXTEND, "zeroext"},
    {KEYWORDS_PARAMETER, PARAMETER_SIGN_EXTEND, "signext"},
    {KEYWORDS_PARAMETER, PARAMETER_BY_VALUE, "byval"},
    {KEYWORDS_PARAMETER, PARAMETER_STRUCT_RETURN, "sret"},
    {KEYWORDS_PARAMETER, PARAMETER_IN_REGISTER, "inreg"},
    {KEYWORDS_PARAMETER, PARAMETER_NEST, "nest"},
    {KEYWORDS_PARAMETER, PARAMETER_RETURNED, "returned"},
    {KEYWORDS_PARAMETER, PARAMETER_SWIFT_SELF, "swiftself"},
    {KEYWORDS_PARAMETER, PARAMETER_SWIFT_ERROR, "swifterror"},
    {KEYWORDS_PARAMETER, PARAMETER_SWIFT_ASYNC, "swiftasync"},
    {KEYWORDS_PARAMETER, PARAMETER_NO_ALIAS, "noalias"},
    {KEYWORDS_PARAMETER, PARAMETER_NO_CAPTURE, "nocapture"},
    {KEYWORDS_PARAMETER, WORD_CAPTURES, "captures"},
    {KEYWORDS_PARAMETER, WORD_ALIGN, "align"},
    {KEYWORDS_PARAMETER, WORD_ALIGN_STACK, "alignstack"},
    {KEYWORDS_PARAMETER, WORD_ELEMENT_TYPE, "elementtype"},
    {KEYWORDS_PARAMETER, WORD_WINDOWS_ARGUMENT, "inalloca preallocated"},

    {KEYWORDS_FUNCTION, FUNCTION_NO_UNWIND, "nounwind"},
    {KEYWORDS_FUNCTION, FUNCTION_NO_RETURN, "noreturn"},
    {KEYWORDS_FUNCTION, FUNCTION_UNWIND_TABLE, "uwtable"},
    {KEYWORDS_FUNCTION, FUNCTION_COLD, "cold"},
    {KEYWORDS_FUNCTION, FUNCTION_NAKED, "naked"},
    {KEYWORDS_FUNCTION, FUNCTION_NO_RED_ZONE, "noredzone"},
    {KEYWORDS_FUNCTION, FUNCTION_OPTIMIZE_NONE, "optnone"},
    {KEYWORDS_FUNCTION, FUNCTION_OPTIMIZE_SIZE, "optsize"},
    {KEYWORDS_FUNCTION, FUNCTION_MINIMIZE_SIZE, "minsize"},
    {KEYWORDS_FUNCTION, FUNCTION_RETURNS_TWICE, "returns_twice"},
    {KEYWORDS_FUNCTION, FUNCTION_NO_BUILTIN, "nobuiltin"},
    {KEYWORDS_FUNCTION, FUNCTION_NON_LAZY_BIND, "nonlazybind"},
    {KEYWORDS_FUNCTION, FUNCTION_STRICT_FP, "strictfp"},
    {KEYWORDS_FUNCTION, FUNCTION_STACK_PROTECT, "ssp"},
    {KEYWORDS_FUNCTION, FUNCTION_STACK_PROTECT_STRONG, "sspstrong"},
    {KEYWORDS_FUNCTION, FUNCTION_STACK_PROTECT_REQUIRED, "sspreq"},
    {KEYWORDS_FUNCTION, FUNCTION_WRITES_NO_MEMORY, "readonly"},
    {KEYWORDS_FUNCTION, FUNCTION_NO_IMPLICIT_FLOAT, "noimplicitfloat"},
    {KEYWORDS_FUNCTION, FUNCTION_STAYS_APART, "nomerge"},
    {KEYWORDS_FUNCTION, FUNCTION_UNTRACKED, "nocf_check"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_ALWAYS_INLINE, "alwaysinline"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_NEVER_INLINE, "noinline"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_INLINE, "inlinehint"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_READS_NO_MEMORY, "writeonly"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_ONLY_ARGUMENT_MEMORY, "argmemonly"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_WILL_RETURN, "willreturn"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_SPECULATABLE, "speculatable"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_CONVERGENT, "convergent"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_MUST_PROGRESS, "mustprogress"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_NULL_IS_VALID, "null_pointer_is_valid"},
    {KEYWORDS_FUNCTION, WORD_HINT | HINT_SANITIZED,
     "sanitize_address sanitize_hwaddress sanitize_memory sanitize_thread"},
    {KEYWORDS_FUNCTION, WORD_ALIGN, "align"},
    {KEYWORDS_FUNCTION, WORD_ALIGN_STACK, "alignstack"},
    {KEYWORDS_FUNCTION, WORD_WINDOWS_ARGUMENT, "preallocated"},
    {KEYWORDS_FUNCTION, WORD_MEMORY, "memory"},
    {KEYWORDS_FUNCTION, WORD_READ_NONE, "readnone"},
    {KEYWORDS_FUNCTION, WORD_NO_DUPLICATE, "noduplicate"},
    {KEYWORDS_FUNCTION, WORD_VSCALE_RANGE, "vscale_range"},

    {KEYWORDS_LINKAGE, LINKAGE_EXTERNAL, "external"},
    {KEYWORDS_LINKAGE, LINKAGE_PRIVATE, "private"},
    {KEYWORDS_LINKAGE, LINKAGE_INTERNAL, "internal"},
    {KEYWORDS_LINKAGE, LINKAGE_AVAILABLE_EXTERNALLY, "available_externally"},
    {KEYWORDS_LINKAGE, LINKAGE_LINK_ONCE, "linkonce"},
    {KEYWORDS_LINKAGE, LINKAGE_LINK_ONCE_ODR, "linkonce_odr"},
    {KEYWORDS_LINKAGE, LINKAGE_WEAK, "weak"},
    {KEYWORDS_LINKAGE, LINKAGE_WEAK_ODR, "weak_odr"},
    {KEYWORDS_LINKAGE, LINKAGE_COMMON, "common"},
    {KEYWORDS_LINKAGE, LINKAGE_APPENDING, "appending"},
    {KEYWORDS_LINKAGE, LINKAGE_EXTERN_WEAK, "extern_weak"},

    {KEYWORDS_QUALIFIER, WORD_NO_EFFECT, "default dso_preemptable local_unnamed_addr"},
    {KEYWORDS_QUALIFIER, WORD_DSO_LOCAL, "dso_local"},
    {KEYWORDS_QUALIFIER, WORD_DLL_IMPORT, "dllimport"},
    {KEYWORDS_QUALIFIER, WORD_DLL_EXPORT, "dllexport"},
    {KEYWORDS_QUALIFIER, WORD_HIDDEN, "hidden"},
    {KEYWORDS_QUALIFIER, WORD_PROTECTED, "protected"},
    {KEYWORDS_QUALIFIER, WORD_THREAD_LOCAL, "thread_local"},
    {KEYWORDS_QUALIFIER, WORD_UNNAMED_ADDRESS, "unnamed_addr"},

    {KEYWORDS_ATTACHMENT, WORD_DEBUG_LOCATION, "dbg"},
    {KEYWORDS_ATTACHMENT, WORD_PROFILE, "prof"},
    {KEYWORDS_ATTACHMENT, WORD_SOURCE_COOKIE, "srcloc"},
    {KEYWORDS_ATTACHMENT, WORD_ACCESS_TAG, "tbaa"},
    {KEYWORDS_ATTACHMENT, INSTRUCTION_INVARIANT, "invariant.load"},
    {KEYWORDS_ATTACHMENT, INSTRUCTION_NONTEMPORAL, "nontemporal"},
    {KEYWORDS_ATTACHMENT, INSTRUCTION_UNPREDICTABLE, "unpredictable"},
};

// Adds words, separated by spaces or commas, that all stand for one value. Each goes to the end of
// its chain, so the words that are added first are found soonest.
static void add_words(KeywordTable *table, KeywordClass class, int32_t value, const char *words) {
    while (*words) {
        Keyword keyword = {.bytes = words, .class = (uint8_t) class, .value = value};
        keyword.length = (uint8_t)strcspn(words, " ,");
        keyword.head_mask = low_mask(8U * keyword.length);
        memcpy(&keyword.head, words, MIN(keyword.length, sizeof keyword.head));
        uint16_t *link = &table->chains[keyword_chain(class, words)];
        while (*link)
            link = &table->keywords[*link].next;
        *link = ++table->count;
        assert(table->count < MOST_KEYWORDS);
        table->keywords[table->count] = keyword;
        words += keyword.length + (words[keyword.length] != '\0');
    }
}

static void add_request(KeywordTable *table, const Request *request) {
    bool is_harmless = request->meaning == HARMLESS;
    if (request->kind == REQUEST_PARAMETER && is_harmless)
        add_words(table, KEYWORDS_PARAMETER, 0, request->names);
    else if (request->kind == REQUEST_KEYWORD && request->meaning != HONOURED)
        add_words(table, KEYWORDS_FUNCTION, is_harmless ? 0 : WORD_KEPT_BY_NAME, request->names);
    else if (request->kind == REQUEST_ATTACHMENT && request->meaning == REFUSED)
        add_words(table, KEYWORDS_ATTACHMENT, WORD_REFUSED_ATTACHMENT, request->names);
}

void keyword_table_fill(KeywordTable *table) {
    memset(table->chains, 0, sizeof table->chains);
    table->count = 0;
    for (int opcode = IR_ADD; opcode <= IR_UNREACHABLE; opcode++)
        add_words(table, KEYWORDS_OPCODE, opcode, ir_opcode_name(opcode));
    for (int predicate = INT_EQ; predicate <= INT_SLE; predicate++)
        add_words(table, KEYWORDS_INT_PREDICATE, predicate, int_predicate_name(predicate));
    for (int predicate = FLOAT_FALSE; predicate <= FLOAT_TRUE; predicate++)
        add_words(table, KEYWORDS_FLOAT_PREDICATE, predicate, float_predicate_name(predicate));
    for (int operation = ATOMIC_XCHG; operation <= ATOMIC_USUB_SAT; operation++)
        add_words(table, KEYWORDS_ATOMIC, operation, atomic_operation_name(operation));
    for (int kind = TYPE_VOID; kind <= TYPE_METADATA; kind++)
        if (type_kind_name(kind))
            add_words(table, KEYWORDS_TYPE, kind, type_kind_name(kind));
    for (const Request *request = requests; request->names; request++)
        add_request(table, request);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        add_words(table, rows[i].class, rows[i].value, rows[i].words);
}
