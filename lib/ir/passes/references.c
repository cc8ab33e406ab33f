// Where values hold references, and which calls may move them.
#include "ir/passes/references.h"

#include "support/limits.h"

enum {
    DEEPEST_DERIVATION = 32, // in instructions that are followed back from a value
    MOST_LEAVES = 4096,      // of an aggregate: references in later ones are not checked
};

// ---- Values ----

static void add_leaves(const Type *type, ReferenceLeaf at, ReferenceLeaves *found, Arena *arena) {
    if (type_is_reference(type))
        array_push(arena, found, (ReferenceLeaf){at.leaf, at.offset, type->size});
    if (!type_is_aggregate(type) || type->leaf_count == 0)
        return;
    uint64_t leaf = at.leaf;
    for (uint64_t i = 0; i < type->count && leaf < MOST_LEAVES; i++) {
        const Type *member = type_member(type, i);
        ReferenceLeaf start = {(uint32_t)leaf, at.offset + type_member_offset(type, i), 0};
        add_leaves(member, start, found, arena);
        leaf += member->leaf_count;
    }
}

void find_reference_leaves(const Type *type, ReferenceLeaves *found, Arena *arena) {
    if (type->leaf_count > MOST_LEAVES)
        note_limit(LIMIT_REFERENCE_CHECKS);
    found->count = 0;
    add_leaves(type, (ReferenceLeaf){0}, found, arena);
}

ValueId source_of_leaf(const Function *function, ValueId value, uint32_t leaf) {
    for (int depth = 0; depth < DEEPEST_DERIVATION && !value_is_constant(value); depth++) {
        const Instruction *insertion = &function->instructions.items[value];
        if (insertion->opcode != IR_INSERTVALUE)
            break;
        const ValueId *operands = instruction_operands(function, insertion);
        uint32_t within = leaf - insertion->path->first_leaf;
        bool is_inserted = within < value_type(function, operands[1])->leaf_count;
        value = operands[is_inserted];
        leaf = is_inserted ? within : leaf;
    }
    return value;
}

bool value_may_move(const Function *function, ValueId value) {
    for (int depth = 0; depth < DEEPEST_DERIVATION && !value_is_constant(value); depth++) {
        const Instruction *instruction = &function->instructions.items[value];
        if (instruction->opcode != IR_GETELEMENTPTR && instruction->opcode != IR_BITCAST)
            return instruction->opcode != IR_ALLOCA;
        value = instruction_operands(function, instruction)[0];
    }
    return !value_is_constant(value);
}

// ---- Calls ----

// NULL for inline assembly and for a call through a pointer.
static const Global *callee_of(const Function *function, const Instruction *call) {
    const Constant *callee = value_constant(function, instruction_operands(function, call)[0]);
    return callee && callee->kind == CONSTANT_GLOBAL && callee->global->kind == GLOBAL_FUNCTION
               ? callee->global
               : NULL;
}

Intrinsic intrinsic_called_by(const Function *function, const Instruction *instruction) {
    const Global *callee =
        ir_opcode_is_call(instruction->opcode) ? callee_of(function, instruction) : NULL;
    return callee ? callee->intrinsic : INTRINSIC_NONE;
}

// LLVM's rewrite-statepoints-for-gc leaves calls of the C library as they are.
static bool is_c_library_function(Text name) {
    static const char routines[] =
        "abort,abs,atof,atoi,atol,bcmp,calloc,exit,fclose,fflush,fgetc,fgets,fopen,fprintf,fputc,"
        "fputs,fread,free,fwrite,getc,getchar,getenv,labs,malloc,memchr,memcmp,memcpy,memmove,"
        "memset,perror,printf,putc,putchar,puts,read,realloc,scanf,snprintf,sprintf,sscanf,strcat,"
        "strchr,strcmp,strcpy,strdup,strlen,strncmp,strncpy,strrchr,strstr,strtod,strtol,strtoll,"
        "strtoul,strtoull,vfprintf,vprintf,vsnprintf,write";
    static const char math[] =
        "acos,asin,atan,atan2,cbrt,ceil,cos,cosh,exp,exp2,expm1,fabs,floor,"
        "fmax,fmin,fmod,hypot,ldexp,log,log10,log1p,log2,modf,pow,rint,round,"
        "sin,sinh,sqrt,tan,tanh,trunc";
    bool has_suffix = name.length && strchr("fl", name.bytes[name.length - 1]);
    return text_index_in(name, routines, ',') >= 0 || text_index_in(name, math, ',') >= 0 ||
           (has_suffix && text_index_in((Text){name.bytes, name.length - 1}, math, ',') >= 0);
}

bool says_it_never_collects(const FunctionAttributes *attributes) {
    return (attributes->flags & FUNCTION_WRITES_NO_MEMORY) ||
           attributes_find(attributes, "gc-leaf-function");
}

bool function_may_collect(const Global *function) {
    if (function->intrinsic || says_it_never_collects(function->attributes))
        return false;
    return function->is_definition ? function->collector.length
                                   : !is_c_library_function(function->name);
}

static bool may_collect(const Function *function, const Instruction *call) {
    const Constant *literal = value_constant(function, instruction_operands(function, call)[0]);
    if (says_it_never_collects(call->call->attributes) ||
        (literal && literal->kind == CONSTANT_INLINE_ASM))
        return false;
    const Global *callee = callee_of(function, call);
    return !callee || function_may_collect(callee);
}

Safepoint safepoint_at(const Function *function, const Instruction *instruction) {
    if (!ir_opcode_is_call(instruction->opcode))
        return NO_SAFEPOINT;
    if (intrinsic_called_by(function, instruction) == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT)
        return SAFEPOINT_RELOCATING;
    if (!uses_statepoints(function->global))
        return NO_SAFEPOINT;
    if (call_has_state(instruction->call))
        return SAFEPOINT_WITH_SLOTS;
    return may_collect(function, instruction) ? SAFEPOINT_UNRECORDED : NO_SAFEPOINT;
}
