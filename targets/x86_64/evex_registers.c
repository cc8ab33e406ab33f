// Letting values of 128 and 256 bits use registers 16 to 31.
//
// Only an EVEX prefix can name those, and not every instruction of AVX has a counterpart with one.
// So the rules choose AVX's instructions, in the classes of 16 registers. Before allocation, each
// instruction that has a counterpart becomes that, and a value that only such instructions touch
// moves to a class of 32. Afterwards, each that has no high register gets its shorter form back.
#include "support/union_find.h"
#include "x86_64/hooks.h"

MachineOpcode x86_64_in_evex(const MachineFunction *machine, MachineOpcode opcode) {
    FeatureSet features = machine->features;
    MachineOpcode other = x86_64_evex_form(opcode);
    if (!other && (features & FEATURE_AVX512BW))
        other = x86_64_evex_form_with_bw(opcode);
    if (!other && (features & FEATURE_AVX512DQ))
        other = x86_64_evex_form_with_dq(opcode);
    return other && (features & FEATURE_AVX512VL) ? other : opcode;
}

// ---- Before allocation ----

// The allocator coalesces only values of one class. So those that a tie or an edge joins
// are kept together, as a set of a union-find structure.
typedef struct Groups {
    MachineFunction *machine;
    UnionFind sets;
    bool *is_low; // of a root: some operand limits it to the first 16 registers
} Groups;

// In bytes, or 0 if the class is not one of these four.
static unsigned width_of_class(ClassId class_id) {
    return class_id == CLASS_XMM || class_id == CLASS_EXMM   ? XMM_BYTES
           : class_id == CLASS_YMM || class_id == CLASS_EYMM ? YMM_BYTES
                                                             : 0;
}

static bool *is_low(const Groups *groups, VReg reg) {
    return &groups->is_low[union_find_root(groups->sets, reg)];
}

static void unite(Groups *groups, VReg a, VReg b) {
    const ClassId *classes = groups->machine->classes.items;
    if (!width_of_class(classes[a]) || width_of_class(classes[a]) != width_of_class(classes[b]))
        return;
    *is_low(groups, b) |= *is_low(groups, a);
    union_find_unite(groups->sets, a, b);
}

// A fixed operand is moved to its register, and so may come from any other.
static bool allows_high_register(const MachineFunction *machine,
                                 const MachineInstruction *instruction, uint32_t index) {
    const MachineOperand *operand = &instruction->operands[index];
    const InstructionInfo *info = machine_info(machine, instruction);
    if (operand->role & ROLE_FIXED)
        return is_vector_register(operand->constraint);
    if (instruction->opcode == MACHINE_COPY || instruction->opcode == MACHINE_UNDEFINED)
        return true;
    ClassId wanted = index < info->operand_count ? info->operands[index].class_id : NO_CLASS;
    if (instruction->opcode == MACHINE_INLINE_ASM)
        wanted = machine->classes.items[operand->index];
    return wanted == CLASS_EXMM || wanted == CLASS_EYMM;
}

static void note_operands(Groups *groups, const MachineInstruction *instruction) {
    const MachineOperand *operands = instruction->operands;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (operands[i].kind != OPERAND_VIRTUAL)
            continue;
        if (!allows_high_register(groups->machine, instruction, i))
            *is_low(groups, operands[i].index) = true;
        else if (operands[i].role == ROLE_TIED && instruction->opcode >= FIRST_TARGET_OPCODE)
            unite(groups, operands[i].index, operands[0].index);
    }
}

void x86_64_offer_high_registers(MachineFunction *machine) {
    uint32_t count = machine->classes.count;
    Groups groups = {machine, union_find_new(machine->arena, count),
                     arena_zeroed(machine->arena, bool, count)};
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block) {
            instruction->opcode = x86_64_in_evex(machine, instruction->opcode);
            note_operands(&groups, instruction);
        }
        for_each_edge (edge, block) {
            const MachineBlock *target = &machine->blocks.items[edge->target];
            for (uint32_t i = 0; i < target->parameter_count; i++)
                unite(&groups, edge->arguments[i], target->parameters[i]);
        }
    }
    for (VReg reg = 0; reg < count; reg++) {
        unsigned width = width_of_class(machine->classes.items[reg]);
        if (width && *is_low(&groups, reg))
            machine->classes.items[reg] = width == XMM_BYTES ? CLASS_XMM : CLASS_YMM;
        else if (width)
            machine->classes.items[reg] = width == XMM_BYTES ? CLASS_EXMM : CLASS_EYMM;
    }
}

// ---- After allocation ----

// Only a broadcast has a modifier on something other than a number.
static bool needs_evex(const MachineInstruction *instruction) {
    for_each_operand (operand, instruction) {
        bool is_register = operand->kind == OPERAND_REGISTER;
        if ((is_register && operand->index >= REG_XMM16) ||
            (operand->modifier && (is_register || operand->kind == OPERAND_NONE)))
            return true;
    }
    return false;
}

void x86_64_shorten_evex(MachineBlock *block) {
    for_each_instruction (instruction, block)
        if (x86_64_vex_form(instruction->opcode) && !needs_evex(instruction))
            instruction->opcode = x86_64_vex_form(instruction->opcode);
}
