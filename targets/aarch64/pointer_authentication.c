// The sequences that sign and authenticate pointers. Each keeps its discriminator in x16.
#include "aarch64/hooks.h"
#include "aarch64/rules.h"
#include "emit/expand.h"
#include "machine/hardening.h"

#define SCRATCH operand_register(REG_SCRATCH)

// Gives the register that holds the discriminator, or none if that is zero.
static MachineOperand expand_discriminator(Printer *printer, MachineOperand address,
                                           SigningSchema schema) {
    MachineOperand number = operand_immediate(schema.number);
    if (!schema.number)
        return schema.uses_address ? address : operand_none();
    if (schema.uses_address) {
        expand_to(printer, I_MOV64, SCRATCH, address);
        expand_to(printer, I_MOVK64, SCRATCH, SCRATCH, number, operand_immediate(48));
    } else {
        expand_to(printer, I_MOVZ64, SCRATCH, number, operand_immediate(0));
    }
    return SCRATCH;
}

// The opcodes from `first` on come in pairs, one pair for each key. The second of a pair is for a
// discriminator of zero.
static MachineOpcode keyed_opcode(int64_t first, SigningSchema schema, MachineOperand modifier) {
    return (MachineOpcode)(first + 2 * (int64_t)schema.key + (modifier.kind == OPERAND_NONE));
}

static void expand_keyed(Printer *printer, MachineOpcode first, MachineOperand pointer,
                         MachineOperand address, MachineOperand packed) {
    SigningSchema schema = unpack_schema(packed.value);
    MachineOperand modifier = expand_discriminator(printer, address, schema);
    expand_to(printer, keyed_opcode(first, schema, modifier), pointer, pointer, modifier);
}

void aarch64_expand_signing(Printer *printer, MachineOperand pointer, MachineOperand address,
                            MachineOperand schema) {
    expand_keyed(printer, I_PACIA, pointer, address, schema);
}

void aarch64_expand_stripping(Printer *printer, MachineOperand pointer, MachineOperand key) {
    expand_to(printer, key.value >= KEY_DATA_A ? I_XPACD : I_XPACI, pointer, pointer);
}

// Unless the processor traps by itself, a failed authentication only leaves high bits set, which
// stripping would clear. A failure traps if the function asks for that. Otherwise the pointer is
// stripped, and control goes to `failed`.
static void expand_check(Printer *printer, MachineOperand pointer, MachineOperand schema,
                         MachineOperand failed) {
    MachineOperand key = operand_immediate(unpack_schema(schema.value).key);
    MachineOperand passed = expand_new_label(printer);
    expand_to(printer, I_MOV64, SCRATCH, pointer);
    aarch64_expand_stripping(printer, pointer, key);
    expand_to(printer, I_EOR64, SCRATCH, SCRATCH, pointer);
    if (machine_hardening(printer->machine)->traps_if_unauthentic) {
        expand_to(printer, I_CBZ64, operand_immediate(CONDITION_EQ), SCRATCH, passed);
        expand_to(printer, I_BRK, operand_immediate(AUTHENTICATION_TRAP + key.value));
        expand_label(printer, passed);
    } else {
        expand_to(printer, I_CBZ64, operand_immediate(CONDITION_NE), SCRATCH, failed);
    }
}

void aarch64_expand_authentication(Printer *printer, MachineOperand pointer, MachineOperand address,
                                   MachineOperand schema) {
    expand_keyed(printer, I_AUTIA, pointer, address, schema);
    if (machine_hardening(printer->machine)->traps_if_unauthentic)
        expand_check(printer, pointer, schema, operand_none());
}

// A pointer that fails is never signed, or this would sign whatever an attacker gave it.
void aarch64_expand_resigning(Printer *printer, MachineOperand pointer, MachineOperand address,
                              MachineOperand schema, MachineOperand new_address,
                              MachineOperand new_schema) {
    MachineOperand done = expand_new_label(printer);
    expand_keyed(printer, I_AUTIA, pointer, address, schema);
    expand_check(printer, pointer, schema, done);
    aarch64_expand_signing(printer, pointer, new_address, new_schema);
    expand_label(printer, done);
}

static MachineOpcode address_opcode(const MachineFunction *machine, bool is_in_got) {
    return is_in_got ? I_GOT : aarch64_is_far(machine) ? I_FAR_ADDRESS : I_ADDRESS;
}

// A weak symbol that is missing gives null, unsigned, as it does in data.
void aarch64_expand_signed_address(Printer *printer, MachineOperand result, MachineOperand symbol,
                                   MachineOperand is_in_got, MachineOperand offset,
                                   MachineOperand address, MachineOperand schema) {
    MachineOperand done = expand_new_label(printer);
    expand_to(printer, address_opcode(printer->machine, is_in_got.value), result, symbol);
    if (symbol.symbol->may_be_null)
        expand_to(printer, I_CBZ64, operand_immediate(CONDITION_EQ), result, done);
    if (offset.value) {
        aarch64_expand_pieces(printer, SCRATCH, offset);
        expand_to(printer, I_ADD64, result, result, SCRATCH);
    }
    aarch64_expand_signing(printer, result, address, schema);
    expand_label(printer, done);
}

// ---- Calls ----

void aarch64_expand_signed_call(Printer *printer, int64_t first, MachineOperand callee,
                                MachineOperand address, MachineOperand packed) {
    SigningSchema schema = unpack_schema(packed.value);
    MachineOperand modifier =
        expand_discriminator(printer, operand_register((Register)address.value), schema);
    expand_to(printer, keyed_opcode(first, schema, modifier), callee, modifier);
}

void aarch64_emit_signed_call(MachineFunction *machine, const CallDescription *call,
                              MachineOperand callee, const MachineOperand *extras,
                              uint32_t extra_count) {
    // A symbol's address has no signature, so this call fails unless the key is switched off.
    if (callee.kind == OPERAND_SYMBOL)
        callee = machine_emit_value(
            machine, address_opcode(machine, !aarch64_avoids_got(callee.symbol)), callee);
    Register address =
        call->schema.uses_address ? array_last(&call->arguments.parts).reg : NO_REGISTER;
    MachineOperand operands[] = {callee, operand_immediate(address),
                                 operand_immediate(pack_schema(call->schema))};
    machine_emit_with(machine, call->is_tail_call ? I_SIGNED_TAIL : I_SIGNED_BLR, operands, extras,
                      extra_count);
}

static bool authenticates_return_address(const MachineFunction *machine) {
    array_for_each (id, &machine->layout)
        for_each_instruction (instruction, &machine->blocks.items[*id])
            if (instruction->opcode == I_AUTIASP || instruction->opcode == I_AUTIBSP)
                return true;
    return false;
}

// Puts a check of the return address before each tail call, after the epilogue has authenticated
// it.
void aarch64_check_before_tail_calls(MachineFunction *machine) {
    if (!authenticates_return_address(machine))
        return;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        for_each_instruction (instruction, block) {
            if ((instruction->properties & PROPERTY_CALLS) && !is_non_tail_call(instruction))
                machine_emit_bare(machine, I_CHECK_RETURN_ADDRESS);
            machine_keep(machine, instruction);
        }
        machine_take_emitted(machine, block);
    }
}
