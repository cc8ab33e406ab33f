// A block starts either with the whole frame or with none, so the directives that a layout needs
// follow from the prologue's notes and each block's `has_frame`.
#include "emit/unwind.h"

#include "machine/hardening.h"

static const RegisterInfo *register_info(const Unwinder *unwinder, Register reg) {
    return &unwinder->printer->machine->tables->registers[reg];
}

static UnitSet first_unit(const Unwinder *unwinder, Register reg) {
    unsigned unit = register_info(unwinder, reg)->units[0];
    UnitSet set = {{0}};
    set.words[unit / 64] = UINT64_C(1) << unit % 64;
    return set;
}

static void apply_note(const Unwinder *unwinder, FrameState *state,
                       const MachineInstruction *note) {
    Register reg = (Register)note->operands[1].index;
    switch ((UnwindNote)note->operands[0].value) {
    case UNWIND_FRAME_ADDRESS:
        state->base = reg;
        state->offset = note->operands[2].value;
        break;
    case UNWIND_SAVED: state->saved = units_union(state->saved, first_unit(unwinder, reg)); break;
    case UNWIND_RESTORED:
        state->saved = units_without(state->saved, first_unit(unwinder, reg));
        break;
    case UNWIND_SIGNED: state->is_signed = note->operands[2].value; break;
    case UNWIND_PUSHED: state->pushed = note->operands[2].value ? reg : NO_REGISTER; break;
    }
}

static void print_directive(const Unwinder *unwinder, const char *name, Register reg,
                            const int64_t *offset) {
    Buffer *out = unwinder->printer->out;
    buffer_string(out, name);
    if (reg)
        buffer_unsigned(out, register_info(unwinder, reg)->dwarf_number);
    if (reg && offset)
        buffer_string(out, ", ");
    if (offset)
        buffer_signed(out, *offset);
    buffer_char(out, '\n');
}

static void print_address(const Unwinder *unwinder, Register base, int64_t offset) {
    if (base != unwinder->state.base)
        print_directive(unwinder, "\t.cfi_def_cfa ", base, &offset);
    else if (offset != unwinder->state.offset)
        print_directive(unwinder, "\t.cfi_def_cfa_offset ", NO_REGISTER, &offset);
}

static void print_signing(const Unwinder *unwinder, bool is_signed) {
    if (is_signed != unwinder->state.is_signed)
        buffer_string(unwinder->printer->out, "\t.cfi_negate_ra_state\n");
}

// No directive says that the caller's value of a register is a word less, so this spells the bytes.
static void print_pushed(const Unwinder *unwinder, Register pushed) {
    enum { DW_CFA_val_expression = 0x16, DW_OP_breg0 = 0x70, LEB128_BITS = 0x7f };
    if (pushed == unwinder->state.pushed)
        return;
    if (!pushed) {
        print_directive(unwinder, "\t.cfi_restore ", unwinder->state.pushed, NULL);
        return;
    }
    unsigned number = register_info(unwinder, pushed)->dwarf_number;
    int word = unwinder->printer->machine->abi->layout.pointer_bits / 8;
    buffer_format(unwinder->printer->out, "\t.cfi_escape %#x, %u, 2, %#x, %#x\n",
                  DW_CFA_val_expression, number, DW_OP_breg0 + number, -word & LEB128_BITS);
}

Unwinder unwind_start(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    const FrameHooks *hooks = machine->abi->frame;
    FrameState entry = {.base = hooks->stack_pointer, .offset = hooks->entry_frame_size};
    Unwinder unwinder = {printer, entry, entry, entry, false};
    if (machine->frame.prologue)
        for_each_instruction (instruction, machine->frame.prologue)
            if (instruction->opcode == MACHINE_UNWIND)
                apply_note(&unwinder, &unwinder.framed, instruction);
    buffer_string(printer->out, "\t.cfi_startproc\n");
    if (unwinder.framed.is_signed && machine_hardening(machine)->signs_with_b_key)
        buffer_string(printer->out, "\t.cfi_b_key_frame\n");
    return unwinder;
}

void unwind_enter_block(Unwinder *unwinder) {
    const Printer *printer = unwinder->printer;
    if (unwinder->remembers_framed && printer->block->has_frame) {
        buffer_string(printer->out, "\t.cfi_restore_state\n");
        unwinder->remembers_framed = false;
        unwinder->state = unwinder->framed;
    }
    FrameState wanted = printer->block->has_frame ? unwinder->framed : unwinder->at_entry;
    print_address(unwinder, wanted.base, wanted.offset);
    print_signing(unwinder, wanted.is_signed);
    print_pushed(unwinder, wanted.pushed);
    if (memcmp(&wanted.saved, &unwinder->state.saved, sizeof wanted.saved) != 0) {
        for_each_instruction (note, printer->machine->frame.prologue) {
            if (note->opcode != MACHINE_UNWIND || note->operands[0].value != UNWIND_SAVED)
                continue;
            Register reg = (Register)note->operands[1].index;
            if (printer->block->has_frame)
                print_directive(unwinder, "\t.cfi_offset ", reg, &note->operands[2].value);
            else
                print_directive(unwinder, "\t.cfi_restore ", reg, NULL);
        }
    }
    unwinder->state = wanted;
}

void unwind_note(Unwinder *unwinder, const MachineInstruction *note, bool is_last_block) {
    if (unwinder->printer->block->has_frame && !unwinder->remembers_framed && !is_last_block) {
        buffer_string(unwinder->printer->out, "\t.cfi_remember_state\n");
        unwinder->remembers_framed = true;
    }
    Register reg = (Register)note->operands[1].index;
    const int64_t *offset = &note->operands[2].value;
    switch ((UnwindNote)note->operands[0].value) {
    case UNWIND_FRAME_ADDRESS: print_address(unwinder, reg, *offset); break;
    case UNWIND_SAVED: print_directive(unwinder, "\t.cfi_offset ", reg, offset); break;
    case UNWIND_RESTORED: print_directive(unwinder, "\t.cfi_restore ", reg, NULL); break;
    case UNWIND_SIGNED: print_signing(unwinder, *offset); break;
    case UNWIND_PUSHED: print_pushed(unwinder, *offset ? reg : NO_REGISTER); break;
    }
    apply_note(unwinder, &unwinder->state, note);
}
