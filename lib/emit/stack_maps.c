// The table in .llvm_stackmaps, its companion in .iselc_frames, and the directory that leads a
// running program to both.
//
// A table lists all its functions, then all its constants, then all its records. Each part is a
// subsection, so a function adds its share to each as it is printed, and the assembler works out
// the indices and counts from labels.
#include "emit/stack_maps.h"

#include "emit/coff.h"
#include "emit/data.h"
#include "support/sort.h"

enum { MAP_VERSION = 3, FRAMES_VERSION = 1, FUNCTION_ENTRY_SIZE = 24 };

typedef enum Part { PART_HEADER, PART_FUNCTIONS, PART_CONSTANTS, PART_RECORDS } Part;

typedef enum LocationKind {
    LOCATION_REGISTER = 1,
    LOCATION_DIRECT,
    LOCATION_INDIRECT,
    LOCATION_CONSTANT,
    LOCATION_POOLED,
} LocationKind;

// How many of a function's latest constants are searched for an equal one.
enum { CONSTANT_WINDOW = 64 };

// The numbers of a table's labels.
typedef enum Landmark {
    TABLE_START,
    TABLE_FUNCTIONS,
    TABLE_CONSTANTS,
    TABLE_RECORDS,
    TABLE_END,
    FRAMES_START,
    FRAMES_END,
    DIRECTORY_ENTRY,
} Landmark;

typedef struct Table {
    Object object;
    const Compilation *compilation;
    const Global *function; // whose own it is; NULL for the table that the module's functions share
} Table;

typedef struct RecordPrinter {
    Table table;
    const MachineFunction *machine;
    ARRAY(const MachineInstruction *) sites;
    ARRAY(int64_t) constants;
    const UnitSet *live_outs; // of the next patchpoint
} RecordPrinter;

// ---- Sections ----

static Label landmark(const Table *table, Landmark which) {
    return table->function ? function_label(table->function->number, TAG_STACK_MAP_TABLE, which)
                           : module_label(TAG_STACK_MAP_TABLE, which);
}

static ObjectValue bytes_between(const Table *table, Landmark from, Landmark to) {
    return distance_value(landmark(table, from), landmark(table, to));
}

// Nothing refers to these sections, so they are retained. The shared ones are distinct because
// clang's assembler has flags of its own for the first section of such a name.
static Section push_section(const Table *table, const char *name, SectionKind kind, Part part) {
    const Comdat *comdat = table->function ? table->function->comdat : NULL;
    Section section = {kind, text_from(name), .comdat = comdat, .is_distinct = !comdat,
                       .is_retained = true};
    object_push_section(table->object, &section);
    object_subsection(table->object, &section, part);
    return section;
}

// The table holds addresses, which the dynamic linker may have to fill in.
static Section push_map_part(const Table *table, Part part) {
    return push_section(
        table, ".llvm_stackmaps",
        table->compilation->is_position_independent ? SECTION_DATA : SECTION_READ_ONLY, part);
}

static void push_frames_part(const Table *table, Part part) {
    push_section(table, ".iselc_frames", SECTION_READ_ONLY, part);
}

static void end_part(const Table *table, Landmark end) {
    object_label(table->object, landmark(table, end));
    object_pop_section(table->object);
}

// ---- Locations ----

static void write_location(const RecordPrinter *records, LocationKind kind, unsigned size,
                           unsigned reg, ObjectValue offset) {
    object_integers(records->table.object, 2, kind, size, reg, 0);
    object_value(records->table.object, 4, offset);
}

static uint32_t pool_constant(RecordPrinter *records, int64_t value) {
    uint32_t count = records->constants.count;
    for (uint32_t i = count - MIN(count, CONSTANT_WINDOW); i < count; i++)
        if (records->constants.items[i] == value)
            return i;
    array_push(records->machine->arena, &records->constants, value);
    return count;
}

// A large constant is given by its index in the table, after those of the earlier functions.
static void write_constant_location(RecordPrinter *records, int64_t value) {
    if (fits_signed(value, 32)) {
        write_location(records, LOCATION_CONSTANT, sizeof value, 0, number_value(value));
        return;
    }
    ObjectValue index = distance_value(landmark(&records->table, TABLE_CONSTANTS),
                                       machine_label(records->machine, TAG_RECORD_CONSTANTS, 0));
    index.unit = sizeof value;
    index.offset = pool_constant(records, value);
    write_location(records, LOCATION_POOLED, sizeof value, 0, index);
}

static unsigned dwarf_number(const MachineFunction *machine, Register reg) {
    return machine->tables->registers[reg].dwarf_number;
}

static void write_value(RecordPrinter *records, const MapValue *value,
                        const MachineOperand *operand) {
    const MachineFunction *machine = records->machine;
    if (operand->kind == OPERAND_IMMEDIATE) {
        write_constant_location(records, operand->value);
        return;
    }
    LocationKind kind = LOCATION_REGISTER;
    FrameAddress at = {(Register)operand->index, 0};
    if (operand->kind == OPERAND_SLOT) {
        bool holds_value = (operand->role & ROLE_ANYWHERE) || value->placement == PLACED_IN_MEMORY;
        kind = holds_value ? LOCATION_INDIRECT : LOCATION_DIRECT;
        at = frame_address(machine, operand);
    }
    if (!fits_signed(at.offset, 32))
        machine_unsupported(machine, "a stack map in a frame of 2 GiB or more");
    write_location(records, kind, value->size, dwarf_number(machine, at.base),
                   number_value(at.offset));
}

// ---- Live-outs ----

// The widest register with this unit that is wholly live, as its number above its size in bytes.
// Its units are taken out of `live`. 0 if the unit is in no register that holds values. In a
// function with scalable vectors, a scalable register counts as wider than a fixed one of its size.
static SortItem take_live_register(const MachineFunction *machine, UnitSet *live, unsigned unit) {
    const TargetTables *tables = machine->tables;
    Register best = NO_REGISTER;
    unsigned size = 0;
    for (unsigned class_id = 0; class_id < tables->class_count; class_id++) {
        const RegisterClass *class = &tables->classes[class_id];
        Register reg = class->containing[unit];
        UnitSet units = machine_units(machine, reg);
        bool is_wider = class->is_scalable
                            ? machine->has_scalable_vectors && class->spill_size >= size
                            : class->spill_size > size;
        if (reg && is_wider && !(class->needs & ~machine->features) &&
            (!best || !units_overlap(units_without(units, *live), units))) {
            best = reg;
            size = class->spill_size;
        }
    }
    *live = units_without(*live, machine_units(machine, best));
    return best ? sort_item(dwarf_number(machine, best), size) : 0;
}

static void write_live_outs(RecordPrinter *records, UnitSet live) {
    const MachineFunction *machine = records->machine;
    const PatchHooks *hooks = machine->isa->patch;
    SortItem registers[MAX_UNITS];
    uint32_t count = 0;
    for_each_unit (unit, live) {
        SortItem found = units_contain(live, unit) ? take_live_register(machine, &live, unit) : 0;
        if (found)
            registers[count++] = found;
    }
    for (Register reg = 1; hooks->also_preserved && reg < machine->tables->register_count; reg++)
        if (units_overlap(units_common(live, *hooks->also_preserved), machine_units(machine, reg)))
            registers[count++] = sort_item(dwarf_number(machine, reg), sizeof(uint32_t));
    sort_items(registers, count, machine->arena);
    object_integers(records->table.object, 2, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        object_integers(records->table.object, 2, sort_key(registers[i]));
        object_integers(records->table.object, 1, 0, sort_value(registers[i]));
    }
}

// ---- A function's share of the table ----

// A statepoint's locations begin with three constants of its own.
static void write_record(RecordPrinter *records, uint32_t number) {
    const MachineFunction *machine = records->machine;
    const MachineInstruction *instruction = records->sites.items[number];
    const StackMap *map = stack_map_of(instruction);
    const PatchHooks *hooks = machine->isa->patch;
    Object object = records->table.object;
    const int64_t constants[] = {map->convention, map->flags, map->deopt_count};
    uint32_t constant_count = map->kind == MAP_STATEPOINT ? COUNT_OF(constants) : 0;
    ObjectValue place = distance_value(machine_label(machine, TAG_FUNCTION, 0),
                                       machine_label(machine, TAG_RECORD, number));
    if (hooks->bytes_after_return)
        place.offset = -(int64_t)hooks->bytes_after_return(instruction->opcode);

    object_integers(object, 8, (int64_t)map->id);
    object_value(object, 4, place);
    object_integers(object, 2, 0, constant_count + map->locations.count);
    for (uint32_t i = 0; i < constant_count; i++)
        write_constant_location(records, constants[i]);
    array_for_each (index, &map->locations) {
        const MapValue *value = &map->values.items[*index];
        write_value(records, value, recorded_operands(instruction) + value->operand);
    }
    object_align(object, 3);
    if (map->kind == MAP_PATCHPOINT)
        write_live_outs(records, *records->live_outs++);
    else
        object_integers(object, 2, 0, 0);
    object_align(object, 3);
}

// The address is that of a local label, so it is this copy of the function whatever else the
// program calls by its name.
static void write_function_entry(RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    const Frame *frame = &machine->frame;
    Object object = records->table.object;
    unsigned pointer_size = machine->abi->layout.pointer_bits / 8;
    int64_t frame_size = (int64_t)frame->size - machine->abi->frame->entry_frame_size;
    object_value(object, pointer_size, address_value(machine_label(machine, TAG_FUNCTION, 0)));
    if (pointer_size == 4)
        object_integers(object, 4, 0);
    object_integers(object, 8, frame->has_dynamic_size ? -1 : frame_size, records->sites.count);
}

static void write_constants(RecordPrinter *records) {
    object_label(records->table.object, machine_label(records->machine, TAG_RECORD_CONSTANTS, 0));
    array_for_each (value, &records->constants)
        object_value(records->table.object, 8, bits_value((uint64_t)*value));
}

// ---- A function's share of .iselc_frames ----

// Every record lies where the frame is whole, so the prologue's notes describe them all.
static void write_frame(const RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    const FrameHooks *hooks = machine->abi->frame;
    Object object = records->table.object;
    FrameAddress caller = {hooks->stack_pointer, hooks->entry_frame_size};
    int64_t return_offset = -(int64_t)hooks->entry_frame_size;
    ARRAY(FrameAddress) saves = {0}; // a register, and its place from the caller's stack pointer
    for_each_instruction (note, machine->frame.prologue) {
        if (note->opcode != MACHINE_UNWIND)
            continue;
        FrameAddress noted = {(Register)note->operands[1].index, note->operands[2].value};
        UnwindNote kind = (UnwindNote)note->operands[0].value;
        if (kind == UNWIND_FRAME_ADDRESS)
            caller = noted;
        else if (kind == UNWIND_SAVED && noted.base == hooks->return_address)
            return_offset = noted.offset;
        else if (kind == UNWIND_SAVED)
            array_push(machine->arena, &saves, noted);
    }
    if (!fits_signed(caller.offset, 32))
        machine_unsupported(machine, "a stack map in a frame of 2 GiB or more");
    object_integers(object, 2, dwarf_number(machine, caller.base), saves.count);
    object_integers(object, 4, caller.offset, return_offset);
    array_for_each (save, &saves)
        object_integers(object, 4, dwarf_number(machine, save->base), save->offset);
    array_for_each (site, &records->sites) {
        const StackMap *map = stack_map_of(*site);
        object_integers(object, 2, map->kind, map->pair_count);
        object_integers(object, 4, map->patch_size);
    }
}

// ---- Whole tables ----

static void finish_frames(const Table *table) {
    const Target *target = table->compilation->target;
    Object object = table->object;
    push_frames_part(table, PART_HEADER);
    object_align(object, 2);
    object_label(object, landmark(table, FRAMES_START));
    object_integers(object, 1, FRAMES_VERSION, target->abi->layout.pointer_bits / 8);
    object_integers(object, 2,
                    target->isa->tables->registers[target->abi->frame->stack_pointer].dwarf_number);
    object_pop_section(object);
    push_frames_part(table, PART_RECORDS);
    end_part(table, FRAMES_END);
}

static void write_extent(const Table *table, Landmark start, Landmark end) {
    object_value(table->object, 4, relative_value(landmark(table, start)));
    object_value(table->object, 4, bytes_between(table, start, end));
}

// An ELF linker names the bounds of a section whose own name is an identifier. A COFF linker sorts
// the parts of a section by their names, so iselc/stackmap.h can put one on each side.
static void write_directory_entry(const Table *table) {
    bool is_coff = table->object.format->is_coff;
    push_section(table, is_coff ? ".rdata$iselc_stackmaps$m" : "iselc_stackmaps", SECTION_READ_ONLY,
                 PART_HEADER);
    object_align(table->object, 2);
    if (is_coff)
        object_label(table->object, landmark(table, DIRECTORY_ENTRY));
    write_extent(table, TABLE_START, TABLE_END);
    if (table->compilation->options->frame_section)
        write_extent(table, FRAMES_START, FRAMES_END);
    else
        object_integers(table->object, 4, 0, 0);
    object_pop_section(table->object);
    if (is_coff)
        retain_coff_section(table->object, landmark(table, DIRECTORY_ENTRY));
}

static void write_count(const Table *table, Landmark start, Landmark end, uint8_t entry_size) {
    ObjectValue count = bytes_between(table, start, end);
    count.unit = entry_size;
    object_value(table->object, 4, count);
}

// Writes the header, and ends each part with the label at which the next one starts.
static void finish_table(const Table *table, uint32_t record_count) {
    Object object = table->object;
    push_map_part(table, PART_HEADER);
    object_align(object, 3);
    if (!table->function)
        object_label(object, named_label(TEXT("__LLVM_StackMaps")));
    object_label(object, landmark(table, TABLE_START));
    object_integers(object, 1, MAP_VERSION, 0, 0, 0);
    write_count(table, TABLE_FUNCTIONS, TABLE_CONSTANTS, FUNCTION_ENTRY_SIZE);
    write_count(table, TABLE_CONSTANTS, TABLE_RECORDS, sizeof(int64_t));
    object_integers(object, 4, record_count);
    end_part(table, TABLE_FUNCTIONS);
    push_map_part(table, PART_FUNCTIONS);
    end_part(table, TABLE_CONSTANTS);
    push_map_part(table, PART_CONSTANTS);
    end_part(table, TABLE_RECORDS);
    push_map_part(table, PART_RECORDS);
    end_part(table, TABLE_END);
    if (table->compilation->options->frame_section)
        finish_frames(table);
    write_directory_entry(table);
}

void write_stack_map_tables(Object object, const Compilation *compilation, uint32_t record_count) {
    finish_table(&(Table){object, compilation, NULL}, record_count);
}

static void find_sites(RecordPrinter *records) {
    const MachineFunction *machine = records->machine;
    array_for_each (id, &machine->layout) {
        for_each_instruction (instruction, &machine->blocks.items[*id]) {
            if (!(instruction->flags & MACHINE_HAS_STACK_MAP))
                continue;
            array_push(machine->arena, &records->sites, instruction);
            if (stack_map_of(instruction)->kind == MAP_PATCHPOINT && !records->live_outs)
                records->live_outs = find_live_outs(machine);
        }
    }
}

void write_stack_map_records(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    bool is_alone = has_own_stack_map_tables(machine->global);
    RecordPrinter records = {
        {printer->object, machine->compilation, is_alone ? machine->global : NULL},
        .machine = machine};
    const Table *table = &records.table;
    find_sites(&records);
    Section section = push_map_part(table, PART_FUNCTIONS);
    write_function_entry(&records);
    object_subsection(table->object, &section, PART_RECORDS);
    for (uint32_t number = 0; number < records.sites.count; number++)
        write_record(&records, number);
    if (records.constants.count) {
        object_subsection(table->object, &section, PART_CONSTANTS);
        write_constants(&records);
    }
    object_pop_section(table->object);
    if (machine->compilation->options->frame_section) {
        push_frames_part(table, PART_RECORDS);
        write_frame(&records);
        object_pop_section(table->object);
    }
    if (is_alone)
        finish_table(table, records.sites.count);
}

// ---- The shadow stack ----

void write_root_map(Object object, const MachineFunction *machine) {
    const RootMap *map = machine->root_map;
    Section section =
        section_beside_function(machine->compilation, machine->global, SECTION_RELOCATED);
    object_section(object, &section);
    object_align(object, 3);
    object_label(object, symbol_label(map->label));
    object_integers(object, 4, map->root_count, map->metadata.count);
    array_for_each (constant, &map->metadata)
        write_constant_data(object, *constant);
}
