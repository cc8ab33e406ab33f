// Refusing the hardening that a target lacks, and what those that protect branches share.
#include "machine/hardening.h"

// A target that has one of these lists it in AssemblyHooks.hardening.
static const char target_requests[] =
    "sign-return-address,branch-target-enforcement,cf-protection-branch,cf-protection-return";

static const char refused_attributes[] =
    "zero-call-used-regs,split-stack,interrupt,no_caller_saved_registers,"
    "branch-protection-pauth-lr,ptrauth-returns,ptrauth-calls,ptrauth-indirect-gotos,"
    "fentry-call,instrument-function-entry-inlined,instrument-function-exit-inlined,"
    "patchable-function";
static const char refused_flags[] =
    "function_return_thunk_extern,kcfi,sign-return-address-with-bkey";

static bool is_on(Text value) {
    return text_index_in(value, "none,false,skip", ',') < 0 || value.length == 0;
}

static bool is_lacking(const Target *target, Text key, const char *refused) {
    const char *honoured = target->assembly->hardening;
    return key.length && (text_index_in(key, refused, ',') >= 0 ||
                          (text_index_in(key, target_requests, ',') >= 0 &&
                           (!honoured || text_index_in(key, honoured, ',') < 0)));
}

void refuse_module_requests(const Compilation *compilation, Failure *failure) {
    array_for_each (flag, &compilation->module->flags)
        if (flag->integer && is_lacking(compilation->target, flag->key, refused_flags))
            fail_at(failure, NO_LOCATION, "the module flag \"%.*s\" is not supported on %s",
                    TEXT_ARGUMENTS(flag->key), compilation->target->name);
}

// Whether the attribute asks for a variety of something that iselc does in only one way.
static bool is_other_variety(const StringAttribute *attribute) {
    return (text_is(attribute->key, "probe-stack") && !text_is(attribute->value, "inline-asm")) ||
           (text_is(attribute->key, "sign-return-address-key") &&
            !text_is(attribute->value, "a_key"));
}

void refuse_function_requests(const Compilation *compilation, const Global *function,
                              Failure *failure) {
    const FunctionAttributes *attributes = function->attributes;
    const Target *target = compilation->target;
    if (attributes->flags & FUNCTION_OTHER_HARDENING)
        fail_at(failure, function->location,
                "hardening by safestack, shadowcallstack, speculative_load_hardening, "
                "sanitize_memtag or fn_ret_thunk_extern is not supported");
    for (uint32_t i = 0; i < attributes->string_count; i++) {
        const StringAttribute *attribute = &attributes->strings[i];
        if (is_other_variety(attribute) ||
            (is_lacking(target, attribute->key, refused_attributes) && is_on(attribute->value)))
            fail_at(failure, function->location,
                    "the attribute \"%.*s\"=\"%.*s\" is not supported on %s",
                    TEXT_ARGUMENTS(attribute->key), TEXT_ARGUMENTS(attribute->value), target->name);
    }
    if (attributes_number(attributes, "stack-probe-size", PROBE_INTERVAL) < PROBE_INTERVAL)
        fail_at(failure, function->location,
                "probing the stack more often than every %d bytes is not supported",
                PROBE_INTERVAL);
}

// ---- Protected branches ----

void mark_jump_targets(MachineFunction *machine, MachineOpcode marker) {
    bool *is_in_table = arena_zeroed(machine->arena, bool, machine->blocks.count);
    array_for_each (table, &machine->jump_tables)
        for_each_edge (edge, &machine->blocks.items[(*table)->block])
            is_in_table[edge->target] = true;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (is_in_table[*id] || block->address_label || block->landing_pad)
            machine_emit_bare(machine, marker);
        for_each_instruction (instruction, block) {
            machine_keep(machine, instruction);
            // longjmp jumps to where a call returns.
            if (machine->frame.returns_twice &&
                (instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS)
                machine_emit_bare(machine, marker);
        }
        machine_take_emitted(machine, block);
    }
}

void print_property_note(Buffer *out, uint32_t property, uint32_t bits) {
    if (bits)
        buffer_format(out,
                      "\t.section .note.gnu.property,\"a\"\n\t.p2align 3\n\t.long 4,16,5\n"
                      "\t.asciz \"GNU\"\n\t.long %#x,4,%u,0\n",
                      property, bits);
}
