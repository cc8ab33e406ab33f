// Call frame information, as .eh_frame holds it. A worker encodes a function's records as DWARF's
// instructions, and hands them on in a RECORD_FRAME at the function's end:
//
//     variant      whether the function signs its return address with the second key
//     number       the size of the code, which ends where the record stands
//     label        the pointer to the personality routine, or none
//     value.added  the exception table, or none
//     bytes        the instructions
#ifndef ISELC_ASSEMBLE_CALL_FRAMES_H
#define ISELC_ASSEMBLE_CALL_FRAMES_H

#include "assemble/machine.h"
#include "assemble/stream.h"

// The unit of the offsets at which registers are saved.
enum { FRAME_DATA_UNIT = -8 };

typedef struct FrameEncoder {
    const ElfMachine *machine;
    Buffer instructions;
    uint32_t start, described; // code offsets: of the function, and of the latest instruction
    Record frame;
    ObjectValue table;
} FrameEncoder;

// Takes a RECORD_CFI that stands at this offset in the code. Returns whether it was the function's
// last, so that `frame` is complete.
bool encode_cfi(FrameEncoder *encoder, const Record *cfi, uint32_t offset);

#endif
