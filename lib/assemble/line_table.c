// Placing the parts of the line table in .debug_line.
#include "assemble/line_table.h"

#include "object/line_program.h"

// The debug information's own label for the table goes in subsection 0, and so at its start.
enum { SUBSECTION_OF_TABLE = 1, SUBSECTION_OF_END, ADDRESS_SIZE = 8 };

static const Section section = {SECTION_UNLOADED, .name = TEXT(".debug_line")};

static void push_line_section(Object object) {
    object_push_section(object, &section);
    object_subsection(object, &section, SUBSECTION_OF_TABLE);
}

void write_line_table_header(Object object, const LineFiles *files) {
    Label start = module_label(TAG_LINE_SEQUENCE, 0), end = module_label(TAG_LINE_SEQUENCE, 1);
    Buffer header = {.arena = object.out->arena};
    line_program_header(&header, files->paths, files->count);
    push_line_section(object);
    object_value(object, 4, distance_value(start, end));
    object_label(object, start);
    object_bytes(object, buffer_contents(&header));
    object_subsection(object, &section, SUBSECTION_OF_END);
    object_label(object, end);
    object_pop_section(object);
}

void write_line_sequence(Object object, Label start, Text program) {
    push_line_section(object);
    object_integers(object, 1, 0, 1 + ADDRESS_SIZE, DW_LNE_set_address);
    object_value(object, ADDRESS_SIZE, address_value(start));
    object_bytes(object, program);
    object_pop_section(object);
}
