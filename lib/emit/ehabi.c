// A function's entry in EHABI's index. It describes only the whole frame, since EHABI unwinds only
// from calls. So it is derived from the notes of the prologue, and written all at once.
#include "emit/ehabi.h"

enum { MOST_PUSHED = 32 };

// How much of the frame has been described, from the caller's stack pointer down.
typedef struct FrameDescription {
    Object object;
    int64_t depth;
} FrameDescription;

static void allocate_down_to(FrameDescription *described, int64_t depth) {
    if (depth > described->depth)
        object_ehabi(described->object,
                     (EhabiRecord){EHABI_ALLOCATE, .offset = depth - described->depth});
    described->depth = depth;
}

static Text register_name(const MachineFunction *machine, Register reg) {
    const RegisterName *name = &machine->tables->registers[reg].views[0];
    return (Text){name->bytes, name->length};
}

// One push is followed by a note for each of its registers, from the lowest address up. A register
// has a unit for each of its words. Returns the last of those notes.
static const MachineInstruction *describe_push(FrameDescription *described,
                                               const MachineFunction *machine,
                                               const MachineInstruction *first,
                                               const MachineInstruction *end) {
    Text names[MOST_PUSHED];
    uint32_t count = 0;
    for (; first + count != end && is_unwind_note(&first[count], UNWIND_SAVED); count++)
        names[count] = register_name(machine, (Register)first[count].operands[1].index);
    int64_t words = machine->tables->registers[first->operands[1].index].unit_count;
    int64_t depth = -first->operands[2].value;
    allocate_down_to(described, depth - 4 * words * count);
    object_ehabi(described->object,
                 (EhabiRecord){words == 1 ? EHABI_PUSH_WORDS : EHABI_PUSH_DOUBLES, count,
                               .registers = names});
    described->depth = depth;
    return &first[count - 1];
}

static void describe_frame(Object object, const MachineFunction *machine) {
    const MachineBlock *prologue = machine->frame.prologue;
    const MachineInstruction *end = prologue->instructions + prologue->instruction_count;
    FrameDescription described = {object, 0};
    for (const MachineInstruction *note = prologue->instructions; note != end; note++) {
        if (is_unwind_note(note, UNWIND_SAVED)) {
            note = describe_push(&described, machine, note, end);
        } else if (is_unwind_note(note, UNWIND_FRAME_POINTER)) {
            const Text names[] = {register_name(machine, (Register)note->operands[1].index),
                                  register_name(machine, machine->abi->frame->stack_pointer)};
            object_ehabi(object, (EhabiRecord){EHABI_FRAME_POINTER, COUNT_OF(names), names,
                                               .offset = note->operands[2].value});
        }
    }
    allocate_down_to(&described, (int64_t)machine->frame.size + machine->frame.tail_room);
}

void write_ehabi_start(Printer *printer) {
    object_ehabi(printer->object, (EhabiRecord){.kind = EHABI_START});
}

// The exception table follows the function's unwinding instructions, in their section.
void write_ehabi_end(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    uint32_t flags = machine->global->attributes->flags;
    if (machine->frame.prologue && machine->frame.prologue_block != NO_BLOCK)
        describe_frame(object, machine);
    if (needs_exception_table(machine)) {
        object_ehabi(object,
                     (EhabiRecord){EHABI_PERSONALITY,
                                   .label = symbol_label(&machine_personality(machine)->symbol)});
        write_exception_table_here(printer, ranges, count);
        object_align(object, 2);
    } else if (flags & FUNCTION_NO_UNWIND && !(flags & FUNCTION_UNWIND_TABLE) &&
               !machine->global->personality) {
        object_ehabi(object, (EhabiRecord){.kind = EHABI_CANNOT_UNWIND});
    }
    object_ehabi(object, (EhabiRecord){.kind = EHABI_END});
}
