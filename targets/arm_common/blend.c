// Picks the instruction that overwrites the input whose register the result was given.
#include "arm_common/blend.h"
#include "emit/expand.h"

void expand_blend(Printer *printer, MachineOperand result, MachineOperand mask,
                  MachineOperand where_set, MachineOperand where_clear, MachineOpcode move,
                  MachineOpcode select) {
    MachineOpcode insert_if_set = select + 1, insert_if_clear = select + 2;
    if (result.index == where_clear.index) {
        expand_to(printer, insert_if_set, result, result, where_set, mask);
    } else if (result.index == where_set.index) {
        expand_to(printer, insert_if_clear, result, result, where_clear, mask);
    } else {
        if (result.index != mask.index)
            expand_to(printer, move, result, mask);
        expand_to(printer, select, result, result, where_set, where_clear);
    }
}
