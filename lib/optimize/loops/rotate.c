// Loop rotation turns `while (c) body` into `if (c) do body while (c)`. An iteration then takes one
// branch, not two, and the body is sure to run once the loop is entered, which LICM needs to know.
//
// The preheader gets a copy of the header, and the old header is left as the loop's last block.
// Each path runs the same instructions as before, in the same order.
#include "optimize/loops/loops.h"

enum { LARGEST_HEADER = 16 }; // by size_of_block

// A loop whose latch can leave it has its test at the bottom already.
static bool should_rotate(const Editor *editor, const Loop *loop) {
    uint32_t exit;
    if ((loop->latch != NO_BLOCK && find_exit_edge(editor, loop, loop->latch, &exit)) ||
        !find_exit_edge(editor, loop, loop->header, &exit))
        return false;
    BlockId body = edit_successor(editor, loop->header, 1 - exit);
    return edit_lone_predecessor(editor, body) == loop->header &&
           size_of_block(editor, loop->header, LARGEST_HEADER) <= LARGEST_HEADER &&
           block_can_be_duplicated(editor, loop->header);
}

bool rotate_loops(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Loops loops = find_loops(editor);
    Duplicator duplicator = {.editor = editor};
    bool has_changed = false;
    array_for_each (loop, &loops) {
        if (!should_rotate(editor, loop))
            continue;
        edit_repeat_records(editor, loop->header);
        redirect_to_copy(&duplicator, loop->preheader, 0,
                         duplicate_block(&duplicator, loop->header));
        has_changed = true;
    }
    repair_ssa(&duplicator);
    return has_changed;
}
