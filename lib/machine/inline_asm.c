// What the targets and the passes share in handling the operands of inline assembly.
#include "machine/inline_asm.h"

// ---- Constraints ----

bool asm_classify(const MachineFunction *machine, Text code, ValueType type,
                  AsmConstraint *constraint) {
    const InlineAsmHooks *hooks = machine->target->isa->inline_asm;
    *constraint = (AsmConstraint){.type = type};
    if (code.length > 2 && code.bytes[0] == '{')
        return hooks->classify_register((Text){code.bytes + 1, code.length - 2}, machine->features,
                                        constraint);
    return hooks->classify_code(code, machine->features, constraint);
}

bool asm_in_class(AsmConstraint *constraint, ClassId class_id, ValueType register_type) {
    constraint->kind = ASM_CLASS;
    constraint->class_id = class_id;
    constraint->register_type = register_type;
    return true;
}

bool asm_in_memory(AsmConstraint *constraint, ClassId base_class, AsmOffsets offsets) {
    constraint->kind = ASM_MEMORY;
    constraint->class_id = base_class;
    constraint->offsets = offsets;
    return true;
}

bool asm_in_range(AsmConstraint *constraint, int64_t least, int64_t greatest) {
    constraint->kind = ASM_IMMEDIATE;
    constraint->least = least;
    constraint->greatest = greatest;
    return true;
}

bool asm_in_set(AsmConstraint *constraint, int64_t least, int64_t greatest,
                bool (*accepts)(int64_t value)) {
    constraint->accepts = accepts;
    return asm_in_range(constraint, least, greatest);
}

bool asm_is_symbol(AsmConstraint *constraint) {
    constraint->takes_symbol = true;
    return asm_in_range(constraint, 1, 0);
}

bool asm_in_register(AsmConstraint *constraint, unsigned reg) {
    constraint->kind = ASM_REGISTER;
    constraint->reg = (Register)reg;
    return true;
}

bool asm_among(AsmConstraint *constraint, Register first, uint8_t count, uint8_t step) {
    constraint->reg = first;
    constraint->choice_count = count;
    constraint->choice_step = step;
    return true;
}

bool asm_in_special(AsmConstraint *constraint, MachineOpcode put, MachineOpcode get, int number) {
    constraint->kind = ASM_SPECIAL;
    constraint->put = put;
    constraint->get = get;
    constraint->number = number;
    return true;
}

bool asm_is_never_live(AsmConstraint *constraint) {
    constraint->kind = ASM_IGNORED;
    return constraint->type == VT_VOID;
}

int asm_register_number(Text name, const char *prefixes, int limit) {
    Text prefix = name;
    int number = 0;
    for (int scale = 1; prefix.length && scale <= 10; scale *= 10, prefix.length--) {
        char digit = name.bytes[prefix.length - 1];
        if (digit < '0' || digit > '9')
            break;
        number += (digit - '0') * scale;
    }
    return prefix.length < name.length && number < limit &&
                   text_index_in(prefix, prefixes, ' ') >= 0
               ? number
               : -1;
}

// ---- Registers ----

bool asm_class_has_run(const MachineFunction *machine, ClassId class_id, unsigned first,
                       unsigned count) {
    for (unsigned reg = first; reg < first + count; reg++)
        if (reg >= machine->tables->register_count ||
            !machine_class_has(machine, class_id, (Register)reg))
            return false;
    return true;
}

UnitSet asm_fixed_units(const MachineFunction *machine, const AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    if (constraint->kind == ASM_SPECIAL && constraint->reg && constraint->number != ANY_NUMBER)
        return machine_units(machine, (Register)(constraint->reg + constraint->number));
    UnitSet units = {0};
    for (uint32_t i = 0; constraint->kind == ASM_REGISTER && i < operand->part_count; i++)
        units = units_union(units, machine_units(machine, (Register)(constraint->reg + i)));
    return units;
}

UnitSet asm_named_units(const MachineFunction *machine, const AsmStatement *statement) {
    UnitSet units = statement->clobbers;
    array_for_each (operand, &statement->operands)
        units = units_union(units, asm_fixed_units(machine, operand));
    return units;
}

// ---- Addresses ----

// An operand that is an aggregate has no type, and the assembly is assumed to access it by words.
bool asm_offset_fits(const MachineFunction *machine, const AsmConstraint *constraint,
                     int64_t offset) {
    const Target *target = machine->target;
    ValueType type = constraint->type == VT_VOID ? vt_integer(target->abi->layout.pointer_bits)
                                                 : constraint->type;
    return offset == 0 || target->isa->lowering->is_address_mode(type, -1, offset);
}
