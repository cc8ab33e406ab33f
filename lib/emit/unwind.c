// A block starts either with the whole frame or with none, so the records that a layout needs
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
    case UNWIND_FRAME_POINTER:
    case UNWIND_PROLOGUE_END: break;
    case UNWIND_SIGNED: state->is_signed = note->operands[2].value; break;
    case UNWIND_PUSHED: state->pushed = note->operands[2].value ? reg : NO_REGISTER; break;
    }
}

static inline void write_record(const Unwinder *unwinder, CfiKind kind, Register reg,
                                int64_t offset) {
    object_cfi(unwinder->printer->object,
               (CfiRecord){kind, register_info(unwinder, reg)->dwarf_number, .offset = offset});
}

static inline void write_bare_record(const Unwinder *unwinder, CfiKind kind) {
    object_cfi(unwinder->printer->object, (CfiRecord){.kind = kind});
}

static void write_address(const Unwinder *unwinder, Register base, int64_t offset) {
    if (base != unwinder->state.base)
        write_record(unwinder, CFI_DEFINE_CFA, base, offset);
    else if (offset != unwinder->state.offset)
        write_record(unwinder, CFI_CFA_OFFSET, base, offset);
}

static void write_signing(const Unwinder *unwinder, bool is_signed) {
    if (is_signed != unwinder->state.is_signed)
        write_bare_record(unwinder, CFI_TOGGLE_SIGNED);
}

static void write_pushed(const Unwinder *unwinder, Register pushed) {
    if (pushed == unwinder->state.pushed)
        return;
    int word = unwinder->printer->machine->abi->layout.pointer_bits / 8;
    if (pushed)
        write_record(unwinder, CFI_DISPLACED, pushed, -word);
    else
        write_record(unwinder, CFI_RESTORED, unwinder->state.pushed, 0);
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
    write_bare_record(&unwinder, CFI_START);
    if (unwinder.framed.is_signed && machine_hardening(machine)->signs_with_b_key)
        write_bare_record(&unwinder, CFI_SECOND_KEY);
    return unwinder;
}

void unwind_enter_block(Unwinder *unwinder) {
    const Printer *printer = unwinder->printer;
    if (unwinder->remembers_framed && printer->block->has_frame) {
        write_bare_record(unwinder, CFI_RESTORE_STATE);
        unwinder->remembers_framed = false;
        unwinder->state = unwinder->framed;
    }
    FrameState wanted = printer->block->has_frame ? unwinder->framed : unwinder->at_entry;
    write_address(unwinder, wanted.base, wanted.offset);
    write_signing(unwinder, wanted.is_signed);
    write_pushed(unwinder, wanted.pushed);
    if (memcmp(&wanted.saved, &unwinder->state.saved, sizeof wanted.saved) != 0) {
        for_each_instruction (note, printer->machine->frame.prologue) {
            if (note->opcode != MACHINE_UNWIND || note->operands[0].value != UNWIND_SAVED)
                continue;
            Register reg = (Register)note->operands[1].index;
            if (printer->block->has_frame)
                write_record(unwinder, CFI_SAVED, reg, note->operands[2].value);
            else
                write_record(unwinder, CFI_RESTORED, reg, 0);
        }
    }
    unwinder->state = wanted;
}

void unwind_note(Unwinder *unwinder, const MachineInstruction *note, bool is_last_block) {
    if (unwinder->printer->block->has_frame && !unwinder->remembers_framed && !is_last_block) {
        write_bare_record(unwinder, CFI_REMEMBER_STATE);
        unwinder->remembers_framed = true;
    }
    Register reg = (Register)note->operands[1].index;
    int64_t offset = note->operands[2].value;
    switch ((UnwindNote)note->operands[0].value) {
    case UNWIND_FRAME_ADDRESS: write_address(unwinder, reg, offset); break;
    case UNWIND_SAVED: write_record(unwinder, CFI_SAVED, reg, offset); break;
    case UNWIND_RESTORED: write_record(unwinder, CFI_RESTORED, reg, 0); break;
    case UNWIND_FRAME_POINTER:
    case UNWIND_PROLOGUE_END: break;
    case UNWIND_SIGNED: write_signing(unwinder, offset); break;
    case UNWIND_PUSHED: write_pushed(unwinder, offset ? reg : NO_REGISTER); break;
    }
    apply_note(unwinder, &unwinder->state, note);
}
