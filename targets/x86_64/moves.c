// The moves that the register allocator asks for: copies, spills and reloads, in every class.
#include "x86_64/hooks.h"

// ---- The x87 stack ----

// Whether the moves that are being emitted include an x87 push, or pop, already. The search stops
// at the previous call or inline assembly, where the x87 stack is known to be empty or freshly
// filled.
static bool has_just_emitted(const MachineFunction *machine, MachineOpcode opcode) {
    for (uint32_t i = machine->emitted.count; i-- > 0;) {
        const MachineInstruction *earlier = &machine->emitted.items[i];
        if (earlier->opcode == opcode)
            return true;
        if (earlier->opcode == MACHINE_INLINE_ASM || (earlier->properties & PROPERTY_CALLS))
            break;
    }
    return false;
}

// Moves a value to or from the x87 stack, by a push or a pop. The moves for st0 and st1 may come in
// either order, so an exchange is added if they come in the wrong one.
static void move_x87(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    if (to.kind == OPERAND_REGISTER) {
        bool goes_under = to.index == REG_ST1 && has_just_emitted(machine, I_X87_PUSH);
        machine_emit(machine, I_X87_PUSH, from);
        if (goes_under)
            machine_emit_bare(machine, I_X87_EXCHANGE);
    } else if (from.kind == OPERAND_REGISTER) {
        if (from.index == REG_ST1 && !has_just_emitted(machine, I_X87_POP))
            machine_emit_bare(machine, I_X87_EXCHANGE);
        machine_emit(machine, I_X87_POP, to);
    } else {
        machine_emit(machine, I_X87_COPY, to, from);
    }
}

// ---- SSE and AVX ----

static bool is_xmm(MachineOperand reg) {
    return reg.index >= REG_XMM0 && reg.index <= REG_XMM15;
}

// A move of less than 256 bits names the low half of a wide register.
static MachineOperand low_half(MachineOperand place) {
    if (operand_is_wide(&place))
        place.index -= REG_YMM0 - REG_XMM0;
    return place;
}

static void move_wide(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    if (to.kind == OPERAND_SLOT)
        machine_emit(machine, I_YMOVUPS_to, BASE_PLUS(to, 0), from);
    else if (from.kind == OPERAND_SLOT)
        machine_emit(machine, I_YMOVUPSm, to, BASE_PLUS(from, 0));
    else if (to.index != from.index)
        machine_emit(machine, I_YMOVAPS, to, from);
}

static bool can_be_wide(const MachineFunction *machine, MachineOperand place) {
    return place.kind == OPERAND_SLOT ? machine->frame.slots.items[place.index].size >= 32
                                      : operand_is_wide(&place);
}

// ---- AVX-512 ----

static unsigned bytes_in(const MachineFunction *machine, MachineOperand place) {
    return place.kind == OPERAND_SLOT ? (unsigned)machine->frame.slots.items[place.index].size
                                      : vector_bytes(place.index);
}

static bool is_high(MachineOperand place) {
    return place.kind == OPERAND_REGISTER && vector_number(place.index) >= LOW_VECTORS;
}

static MachineOperand viewed_as(unsigned bytes, MachineOperand place) {
    if (place.kind == OPERAND_REGISTER)
        place.index = vector_register(bytes, vector_number(place.index));
    return place;
}

// Moves as many bytes as both places have. Without AVX512VL, an instruction that names a high
// register must name all of it.
static void move_with_evex(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    static const MachineOpcode by_width[][3] = {{I_EXMOVUPS_to, I_EXMOVUPSm, I_EXMOVAPS},
                                                {I_EYMOVUPS_to, I_EYMOVUPSm, I_EYMOVAPS},
                                                {I_ZMOVUPS_to, I_ZMOVUPSm, I_ZMOVAPS}};
    static const MachineOpcode without_vl[][3] = {{I_ZSTORE128, I_ZLOAD128, I_ZMOVAPS},
                                                  {I_ZSTORE256, I_ZLOAD256, I_ZMOVAPS}};
    unsigned bytes = MIN(bytes_in(machine, to), bytes_in(machine, from));
    bool is_exact = bytes == ZMM_BYTES || (machine->features & FEATURE_AVX512VL);
    const MachineOpcode *opcodes =
        (is_exact ? by_width : without_vl)[floor_log2(bytes / XMM_BYTES)];
    to = viewed_as(is_exact ? bytes : ZMM_BYTES, to);
    from = viewed_as(is_exact ? bytes : ZMM_BYTES, from);
    if (to.kind == OPERAND_SLOT)
        machine_emit(machine, opcodes[0], BASE_PLUS(to, 0), from);
    else if (from.kind == OPERAND_SLOT)
        machine_emit(machine, opcodes[1], to, BASE_PLUS(from, 0));
    else if (to.index != from.index)
        machine_emit(machine, opcodes[2], to, from);
}

static bool is_mask(MachineOperand place) {
    return place.kind == OPERAND_REGISTER && place.index >= REG_K0;
}

// Without AVX512BW, a mask register has only 16 bits.
static void move_mask(MachineFunction *machine, MachineOperand to, MachineOperand from) {
    bool is_long = machine->features & FEATURE_AVX512BW;
    if (to.kind == OPERAND_SLOT)
        machine_emit(machine, is_long ? I_KMOV64_to : I_KMOV16_to, BASE_PLUS(to, 0), from);
    else if (from.kind == OPERAND_SLOT)
        machine_emit(machine, is_long ? I_KMOV64m : I_KMOV16m, to, BASE_PLUS(from, 0));
    else
        machine_emit(machine, is_long ? I_KMOV64 : I_KMOV16, to, from);
}

static bool is_beyond_avx(MachineOperand place) {
    return place.kind == OPERAND_REGISTER && place.index >= REG_XMM16;
}

// Emits a move that names a register of AVX-512. If it moves at most 256 bits among the first 16
// registers, AVX can do it: this then only renames the operands to that width, and returns false.
static bool move_beyond_avx(MachineFunction *machine, MachineOperand *to, MachineOperand *from) {
    if (is_mask(*to) || is_mask(*from)) {
        move_mask(machine, *to, *from);
        return true;
    }
    unsigned bytes = MIN(bytes_in(machine, *to), bytes_in(machine, *from));
    if (bytes == ZMM_BYTES || is_high(*to) || is_high(*from)) {
        move_with_evex(machine, *to, *from);
        return true;
    }
    *to = viewed_as(bytes, *to);
    *from = viewed_as(bytes, *from);
    return false;
}

// ---- Any move ----

// A vector is moved with all 256 bits if both places are that wide, and otherwise with 128. An
// integer is always moved with 64.
void x86_64_emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                      MachineOperand from) {
    if (UNLIKELY(class_id == CLASS_X87)) {
        move_x87(machine, to, from);
        return;
    }
    bool is_vector = class_id != CLASS_GPR && class_id != CLASS_ABCD && class_id != CLASS_LEGACY;
    if (UNLIKELY(is_vector)) {
        if ((is_beyond_avx(to) || is_beyond_avx(from)) && move_beyond_avx(machine, &to, &from))
            return;
        if ((machine->features & FEATURE_AVX) && can_be_wide(machine, to) &&
            can_be_wide(machine, from)) {
            move_wide(machine, to, from);
            return;
        }
        to = low_half(to);
        from = low_half(from);
    }
    if (to.kind == OPERAND_SLOT)
        machine_emit(machine, is_vector ? I_MOVUPS_to : I_MOV64_to, BASE_PLUS(to, 0), from);
    else if (from.kind == OPERAND_SLOT)
        machine_emit(machine, is_vector ? I_MOVUPSm : I_MOV64m, to, BASE_PLUS(from, 0));
    else if (!is_xmm(to))
        machine_emit(machine, is_xmm(from) ? I_FROM_XMM64 : I_MOV64, to, from);
    else if (to.index != from.index)
        machine_emit(machine, is_xmm(from) ? I_MOVAPS : I_TO_XMM64, to, from);
}
