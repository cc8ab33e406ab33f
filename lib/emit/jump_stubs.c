// Writing the stubs that jump to functions which may be far away.
#include "emit/jump_stubs.h"

#include "emit/styles.h"

enum { STUB_ALIGNMENT_LOG2 = 2 };

// Each has a section of its own, so that the linker can drop it along with an unused table. It has
// no frame, and like an entry of the PLT it has no unwind record.
void write_jump_stubs(Object object, const Compilation *compilation) {
    const Target *target = compilation->target;
    MachineFunction empty = {.compilation = compilation, .tables = target->isa->tables};
    array_for_each (function, &compilation->module->functions_with_stubs) {
        Label label = jump_stub_label(*function);
        object_section(object,
                       &(Section){SECTION_TEXT, .suffix = spell_label(object.out->arena, label)});
        object_align(object, STUB_ALIGNMENT_LOG2);
        object_label(object, label);
        Printer printer = start_printer(object, &empty);
        target->platform->assembly->print_jump_stub(&printer, &(*function)->symbol);
        restore_usual_syntax(&printer);
    }
}
